//! A screen as HTML, for the drills and for a study's participants.

use askama::Template;
use axum::extract::RawQuery;

use super::page::explained;
use crate::{
    Error,
    scoring::Reliability,
    screen::{Block, Branch, Control, Input, RangePlot, Reply, Screen, amount, prose},
    text::{counted, grouped},
    view::charts::reliability::{Figure, Panel},
};

const DOT_COLUMNS: usize = 25;
const DOTS: usize = 200;

#[derive(Template)]
#[template(path = "screen/screen.html")]
pub struct ScreenView<'a> {
    pub screen: &'a Screen,
    /// Sent back with the reply, so that a stale one is known.
    pub turn: String,
    /// What was sent and why it was refused, so that nothing typed is lost.
    pub refused: Option<(&'a Reply, &'a Error)>,
    /// A drill can be stopped, and has keys.
    pub is_drill: bool,
}

#[derive(Template)]
#[template(path = "screen/blocks.html")]
pub struct Blocks<'a>(pub &'a [Block]);

#[derive(Template)]
#[template(path = "screen/branch.html")]
struct BranchView<'a>(&'a Branch);

#[derive(Template)]
#[template(path = "screen/input.html")]
struct InputView<'a> {
    input: &'a Input,
    typed: Option<&'a str>,
    error: Option<String>,
}

impl ScreenView<'_> {
    fn view<'v>(&'v self, input: &'v Input) -> InputView<'v> {
        let error = self
            .refused
            .map(|(_, error)| error)
            .filter(|error| error.diagnostic().field.as_ref() == Some(&input.name));
        InputView {
            input,
            typed: self.refused.and_then(|(reply, _)| reply.given(&input.name)),
            error: error.map(explained),
        }
    }

    /// An error that belongs to none of the inputs.
    fn general_error(&self) -> Option<String> {
        let mut inputs = self.screen.inputs.iter().chain(&self.screen.settings);
        let has_place = inputs.any(|input| self.view(input).error.is_some());
        self.refused.filter(|_| !has_place).map(|(_, error)| explained(error))
    }
}

impl InputView<'_> {
    /// What was typed, or else the present value.
    fn value(&self, present: &dyn ToString) -> String {
        self.typed.map_or_else(|| present.to_string(), str::to_owned)
    }
}

impl Blocks<'_> {
    /// Paths of the filled dots and the hollow ones.
    fn dots(share: &f64) -> [String; 2] {
        let filled = (share * DOTS as f64).round() as usize;
        let dot =
            |at: usize| format!("M{} {}h0", at % DOT_COLUMNS * 12 + 6, at / DOT_COLUMNS * 12 + 6);
        [(0..filled).map(dot).collect(), (filled..DOTS).map(dot).collect()]
    }

    /// Where the low end, guess, high end and truth are drawn.
    fn places(plot: &RangePlot) -> [f64; 4] {
        plot.shares().map(|share| (120.0 + share * 200.0).round())
    }

    fn angle(percent: &f64) -> String {
        format!("{:.1}", (percent - 50.0) * 1.8)
    }

    fn calibration(chart: &Reliability) -> Figure {
        let answers: u64 = chart.histogram.iter().map(|bin| bin.n).sum();
        Figure::of(vec![Panel::new("Your calibration", counted(answers, "answer"), chart)])
    }
}

/// Says how an amount would be read, while it is being typed.
pub async fn echo(RawQuery(query): RawQuery) -> String {
    let query = parse(query.unwrap_or_default().as_bytes());
    let [text, unit] = ["text", "unit"].map(|name| query.text(name).unwrap_or_default());
    amount::echo(text, unit).unwrap_or_default()
}

pub fn parse(encoded: &[u8]) -> Reply {
    Reply(serde_urlencoded::from_bytes(encoded).unwrap_or_default())
}
