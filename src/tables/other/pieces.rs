//! Putting together a forecast that takes a row for each option or each quantile.

use std::sync::Arc;

use super::{
    cells::{Cells, only_marked, option_named},
    forecast::{Forecast, Read, Unread},
};
use crate::{
    Code, Error,
    diagnostic::{Change, Control, Remedy},
    probability::{Probability, number::plain},
    scoring::Quantile,
    tables::{
        cells::{Chance, Scale, is_missing},
        chances::whole_forecast,
        formats::Layout,
        other_reading::OutcomeColumns,
        scan::Names,
    },
    text::quoted,
};

/// The rows of one choice so far.
#[derive(Default)]
pub struct OptionPieces {
    pub pieces: Vec<OptionPiece>,
    /// The number of the text in the column of answers, if there is one.
    answer: Option<u32>,
}

pub struct OptionPiece {
    pub line: u64,
    /// The number of its label.
    pub option: u32,
    chance: Chance,
    is_marked: bool,
}

/// The rows of one forecast of quantiles so far.
#[derive(Default)]
pub struct QuantilePieces {
    /// Each has its line. A value that is missing is not a number.
    pieces: Vec<(u64, Quantile)>,
    answer: f64,
}

impl OptionPieces {
    /// `labels` numbers the texts of options and answers alike.
    pub fn add(
        &mut self,
        cells: Cells<'_>,
        option: usize,
        chance: usize,
        labels: &mut Names,
    ) -> Read<()> {
        let line = cells.row.line;
        let mut is_marked = false;
        match &cells.reading.outcome {
            Some(OutcomeColumns::Marks(marks)) => is_marked = cells.mark(marks[0])?,
            Some(OutcomeColumns::Answer(column)) => {
                let answer = labels.number(cells.text(*column).to_owned(), line);
                if *self.answer.get_or_insert(answer) != answer {
                    return Err(mixed_up(cells.layout, line, "this forecast has two outcomes"));
                }
            }
            None => {}
        }
        let option = labels.number(cells.text(option).to_owned(), line);
        self.pieces.push(OptionPiece { line, option, chance: cells.chance(chance)?, is_marked });
        Ok(())
    }

    /// The chance of each of the question's `options`. One that has no row has none.
    pub fn chances(
        &self,
        options: &[u32],
        labels: &Names,
        scale: Scale,
        layout: &Layout,
    ) -> Read<Vec<Probability>> {
        if self.pieces.iter().all(|piece| piece.chance == Chance::Missing) {
            return Err(Unread::NoForecast);
        }
        let mut seen = foldhash::HashSet::default();
        for piece in &self.pieces {
            if !seen.insert(piece.option) {
                let label = quoted(&labels.names[piece.option as usize]);
                return Err(mixed_up(
                    layout,
                    piece.line,
                    &format!("the option {label} comes twice in one forecast"),
                ));
            }
        }
        let cells: Vec<_> = self.pieces.iter().map(|piece| piece.chance).collect();
        let given =
            whole_forecast(&cells, scale).map_err(|error| layout.at(self.pieces[0].line, error))?;
        let given: foldhash::HashMap<_, _> =
            self.pieces.iter().map(|piece| piece.option).zip(given).collect();
        let none = Probability::saturating(0.0);
        Ok(options.iter().map(|option| given.get(option).copied().unwrap_or(none)).collect())
    }

    pub fn finish(
        &self,
        options: &[u32],
        labels: &Names,
        scale: Scale,
        layout: &Layout,
    ) -> Read<Forecast> {
        let names: Arc<[String]> =
            options.iter().map(|&option| labels.names[option as usize].clone()).collect();
        let placed = |error| Unread::Invalid(layout.at(self.pieces[0].line, error));
        let happened = match self.answer {
            Some(answer) => match option_named(&labels.names[answer as usize], &names) {
                Err(Unread::Invalid(error)) => return Err(placed(error)),
                other => other?,
            },
            None => {
                let is_marked = |option: &u32| {
                    self.pieces.iter().any(|own| own.option == *option && own.is_marked)
                };
                only_marked(&options.iter().map(is_marked).collect::<Vec<_>>()).map_err(placed)?
            }
        };
        let chances = self.chances(options, labels, scale, layout)?;
        Ok(Forecast::Choice { options: names, chances, happened })
    }
}

impl QuantilePieces {
    pub fn add(&mut self, cells: Cells<'_>, level: usize, value: usize) -> Read<()> {
        let line = cells.row.line;
        let answer = cells.answer()?;
        if !self.pieces.is_empty() && answer != self.answer {
            return Err(mixed_up(cells.layout, line, "this forecast has two outcomes"));
        }
        self.answer = answer;
        let amount = cells.amount(value)?;
        if amount.is_some() {
            cells.check_percent_signs(&[value])?;
        } else if is_missing(cells.text(level)) {
            // The row holds only an answer.
            return Ok(());
        }
        let quantile =
            Quantile { level: cells.level(level)?.get(), value: amount.unwrap_or(f64::NAN) };
        self.pieces.push((line, quantile));
        Ok(())
    }

    pub fn finish(mut self, layout: &Layout) -> Read<Forecast> {
        if self.pieces.iter().all(|(_, quantile)| quantile.value.is_nan()) {
            return Err(Unread::NoForecast);
        }
        let refuse = |line, message: String, hint| {
            Err(layout.at(line, Error::new(Code::BadEstimate, message, hint)).into())
        };
        if let Some((line, gap)) = self.pieces.iter().find(|(_, quantile)| quantile.value.is_nan())
        {
            return refuse(
                *line,
                format!("the quantile {} has no value", gap.level),
                "Fill it in, or delete its row.",
            );
        }
        self.pieces.sort_by(|a, b| a.1.level.total_cmp(&b.1.level));
        for pair in self.pieces.windows(2) {
            if Quantile::key(pair[0].1.level) == Quantile::key(pair[1].1.level) {
                let problem =
                    format!("the quantile {} comes twice in one forecast", pair[1].1.level);
                return Err(mixed_up(layout, pair[1].0, &problem));
            }
        }
        for pair in self.pieces.windows(2) {
            let [(_, lower), (line, upper)] = [pair[0], pair[1]];
            if upper.value < lower.value {
                let message = format!(
                    "the quantiles cross: {} at {} is below {} at {}",
                    plain(upper.value),
                    upper.level,
                    plain(lower.value),
                    lower.level
                );
                return refuse(
                    line,
                    message,
                    "A higher quantile cannot have a lower value. Correct them, or sort them.",
                );
            }
        }
        let quantiles = self.pieces.into_iter().map(|(_, quantile)| quantile).collect();
        Ok(Forecast::Quantiles { quantiles, answer: self.answer })
    }
}

/// The error for rows that were taken for one forecast, and seem to be more.
fn mixed_up(layout: &Layout, line: u64, problem: &str) -> Unread {
    let remedy = Remedy::new(
        "Correct it. If these are different forecasts, name each column that tells them apart with {}, {} or {}.",
        [Control::Question, Control::Forecaster, Control::Time].map(Change::Use),
    );
    layout.at(line, Error::new(Code::BadTable, problem, remedy)).into()
}
