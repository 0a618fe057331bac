//! The flags of a command that may show other people's forecasts.

use crate::{
    Result,
    cli::environment::Environment,
    operations::{Context, Sight},
};

/// A request that may show other people's forecasts.
#[derive(clap::Args)]
pub struct Sighted<T: clap::Args> {
    #[command(flatten)]
    pub request: T,
    /// Hide others' numbers and reasons on open questions until you have forecast
    #[arg(long)]
    blind: bool,
    /// Show them even so; an agent: name is blind without this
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
}
