//! The flags of a command that may show other people's forecasts.

use crate::{
    Result,
    cli::{environment::Environment, output},
    ledger::Question,
    operations::{Context, Sight, revealing},
};

/// A request that may show other people's forecasts.
#[derive(clap::Args)]
pub struct Sighted<T: clap::Args> {
    #[command(flatten)]
    pub request: T,
    /// Hide others' numbers and reasons on open questions until you have forecast
    #[arg(long)]
    blind: bool,
    /// Show them even so, which the ledger notes; an agent: name is blind without this
    #[arg(long, conflicts_with = "blind")]
    reveal: bool,
}

impl<T: clap::Args> Sighted<T> {
    pub fn context(&self, environment: &Environment) -> Result<Context> {
        let mut context = environment.context()?;
        if self.blind {
            context.sight = Sight::Blind;
        } else if self.reveal {
            context.sight = Sight::Full;
        }
        Ok(context)
    }

    /// The context of a command that shows something of every question.
    pub fn context_for_all(&self, environment: &Environment) -> Result<Context> {
        let context = self.context(environment)?;
        self.record(&context, |_| true);
        Ok(context)
    }

    /// Call this before the questions are shown, so that no reveal goes without its note.
    pub fn note_reveal<'a>(&self, context: &Context, ids: impl IntoIterator<Item = &'a str>) {
        let ids: foldhash::HashSet<_> = ids.into_iter().collect();
        self.record(context, |question| ids.contains(question.id.as_str()));
    }

    fn record(&self, context: &Context, is_shown: impl Fn(&Question) -> bool) {
        if self.reveal {
            for warning in revealing::record(context, is_shown) {
                output::warn(&warning);
            }
        }
    }
}
