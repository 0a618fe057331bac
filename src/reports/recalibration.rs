//! The report of `recalibrate`.

use super::Report;
use crate::{
    Code, Diagnostic, Error, Result,
    operations::score::{MOST_PANELS, NAMELESS, Named, Recalibrated},
    probability::Probability,
    scoring::{ForecastKind, recalibration::Recalibration},
    text::{counted, grouped, listed},
    view::{
        Block, Document,
        NumberFormat::{Score, SmallShare, Tenths},
        Table,
        charts::{DiagonalChart, Panel},
    },
};

/// The forecasts for which the table says what to say instead.
const EXAMPLES: [f64; 11] = [0.001, 0.01, 0.05, 0.1, 0.3, 0.5, 0.7, 0.9, 0.95, 0.99, 0.999];
/// How many of those who gained have a sentence of their own.
const MOST_ADVISED: usize = 3;

type Row = Named<Recalibration>;

impl Report for Recalibrated {
    fn document(&self) -> Document {
        let gainers: Vec<_> = self.forecasters.iter().filter(|row| row.scores.gain).collect();
        let mut blocks = vec![Block::strong(verdict(&self.forecasters, &gainers))];
        for row in gainers.iter().take(MOST_ADVISED) {
            blocks.push(Block::text(advice(row, self.forecasters.len() == 1)));
        }
        let certain: usize = self.forecasters.iter().map(|row| row.scores.certain_n).sum();
        if certain > 0 {
            blocks.push(Block::notice(format!(
                "No correction moves a chance of exactly 0 or 1, so the figures leave out {}. \
                To have them corrected, clip them first, such as to 1–99%.",
                counted(certain, "forecast")
            )));
        }
        if let Some(applied) = &self.applied {
            blocks.push(Block::notice(format!(
                "Of the forecasts in {}, {} corrected and {} copied unchanged.",
                applied.source,
                were(applied.changed),
                were(applied.unchanged)
            )));
        }
        blocks.extend(self.provenance.iter().map(Block::aside));
        blocks.push(forward_test(self));
        if !gainers.is_empty() {
            blocks.push(corrections(self.kind, &gainers[..gainers.len().min(MOST_PANELS)]));
        }
        Document::new("Would a correction have helped?", blocks)
    }

    fn warnings(&self) -> &[Diagnostic] {
        &self.warnings
    }
}

/// The fitted curves as SVG, whether or not they gained.
pub fn correction_figure(report: &Recalibrated) -> Result<String> {
    let fitted = report.forecasters.iter().filter(|row| row.scores.n > 0);
    let panels: Vec<_> = fitted.take(MOST_PANELS).map(panel).collect();
    if panels.is_empty() {
        let hint = "A correction needs forecasts that are not exactly 0 or 1.";
        return Err(Error::new(Code::NoForecast, "there is nothing to draw", hint));
    }
    Ok(DiagonalChart::correction(panels).to_string())
}

fn were(count: usize) -> String {
    format!("{} {}", grouped(count as u64), if count == 1 { "was" } else { "were" })
}

fn verdict(all: &[Row], gainers: &[&Row]) -> String {
    let names = listed(gainers.iter().map(|row| &row.name));
    match (all.len(), gainers.len()) {
        _ if all.iter().all(|row| row.scores.n == 0) => {
            "Nothing could be tested, as every forecast is 0 or 1.".to_owned()
        }
        (_, 0) => "No, not by more than luck. Change nothing.".to_owned(),
        (1, _) => "Yes, by more than luck.".to_owned(),
        (all, gained) if all == gained => format!("Yes, by more than luck, for {names}."),
        _ => format!("Yes, by more than luck, for {names}. Anyone else should change nothing."),
    }
}

/// What to say in place of a high forecast and a low one that are usual for this forecaster.
fn advice(row: &Row, is_alone: bool) -> String {
    let [low, high] = row.scores.usual;
    let instead = |said: f64| {
        format!("{}, say {}", SmallShare.number(said), SmallShare.number(corrected(row, said)))
    };
    let opening = if is_alone { "When".to_owned() } else { format!("{}: when", row.name) };
    if row.scores.intercept.is_none() {
        return format!("{opening} you give your likeliest option {}.", instead(high));
    }
    if low == high {
        return format!("{opening} you say {}.", instead(high));
    }
    format!("{opening} you say {}; when you say {}.", instead(high), instead(low))
}

fn corrected(row: &Row, said: f64) -> f64 {
    row.scores.example(Probability::saturating(said)).get()
}

/// Round forecasts like those in the record, as the correction was tested on no others.
fn examples(row: &Row) -> Vec<f64> {
    let [least, greatest] = row.scores.span;
    let mut examples = EXAMPLES.to_vec();
    examples.retain(|said| (least..=greatest).contains(said));
    if examples.len() < 2 {
        examples = row.scores.usual.to_vec();
        examples.dedup();
    }
    examples
}

fn forward_test(report: &Recalibrated) -> Block {
    const TITLE: &str = "The forward test";
    let table = Table::with_many_rows(TITLE, &report.forecasters)
        .prose("forecaster", |row| row.name.clone())
        .count("n", |row| row.scores.n)
        .score("Brier before", |row| row.scores.brier_before)
        .score("after", |row| row.scores.brier_after)
        .score("log before", |row| row.scores.log_before)
        .score("after", |row| row.scores.log_after)
        .number("log saved", Tenths, |row| Some(row.scores.log_saved))
        .text("gain", |row| if row.scores.gain { "yes" } else { "no" })
        .finish();
    let note = "Each forecast was corrected by a fit on earlier questions alone. \
        A gain needs a total of 3.0 saved, which luck gives a calibrated forecaster less than once in twenty.";
    Block::section(TITLE, vec![Block::Table(table), Block::aside(note)])
}

fn corrections(kind: ForecastKind, gainers: &[&Row]) -> Block {
    const TITLE: &str = "What to say instead";
    let mut said: Vec<_> = gainers.iter().flat_map(|row| examples(row)).collect();
    said.sort_by(f64::total_cmp);
    said.dedup();
    let mut table = Table::with_rows(TITLE, &said).number("said", SmallShare, |&said| Some(said));
    let mut formulas = Vec::new();
    for row in gainers {
        let title = if row.name == NAMELESS { "say" } else { &row.name };
        let own = examples(row);
        table = table
            .number(title, SmallShare, |said| own.contains(said).then(|| corrected(row, *said)));
        let owner = if row.name == NAMELESS { String::new() } else { format!("{}: ", row.name) };
        formulas.push(owner + &formula(&row.scores));
    }
    let mut blocks = vec![Block::Table(table.finish()), Block::Lines(formulas)];
    if kind == ForecastKind::Choice {
        blocks.push(Block::aside(
            "The examples are for one option, when the others share what is left equally.",
        ));
    }
    let charts =
        gainers.iter().map(|row| Block::chart(DiagonalChart::correction(vec![panel(row)])));
    blocks.push(Block::Illustration(vec![Block::Gallery(charts.collect())]));
    Block::section(TITLE, blocks)
}

fn formula(scores: &Recalibration) -> String {
    let slope = Score.or_dash(scores.slope);
    match scores.intercept {
        Some(intercept) => format!("logit q = {} + {slope} × logit p", Score.number(intercept)),
        None => format!("q is in proportion to p^{slope}"),
    }
}

fn panel(row: &Row) -> Panel {
    let title = if row.name == NAMELESS { "All forecasts" } else { &row.name };
    let note = if row.scores.gain { "" } else { " (no gain)" };
    let subtitle = formula(&row.scores) + note;
    Panel::correction(title, subtitle, row.scores.span, &examples(row), |said| {
        row.scores.example(said)
    })
}
