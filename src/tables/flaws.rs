//! Cells that cannot be read, and what to do about them, which depends on how many there are.

use std::collections::BTreeMap;

use super::{
    cells::{Flaw, Scale, ScaleEvidence},
    formats::Layout,
    limits::bad_table,
    reading::Reading,
    skipping,
    truth::Rule,
};
use crate::{
    Code, Diagnostic, Error, Result,
    diagnostic::{Change, Control, Remedy, Suggestion},
    text::{counted, grouped, quoted},
};

/// How many different bad values are told apart.
const MOST_VALUES: usize = 1000;

/// The bad values of a table.
#[derive(Default)]
pub struct Strays {
    pub count: u64,
    values: BTreeMap<String, u64>,
}

/// What became of a whole table's rows.
pub struct Tally<'a> {
    pub layout: &'a Layout,
    pub reading: &'a Reading,
    pub strays: &'a Strays,
    /// The forecasts that were used, or would have been but for a bad value.
    pub settled: u64,
    /// Those that the conditions left out.
    pub unwanted: u64,
    /// Those that were left out for any other reason.
    pub others: u64,
    pub has_yes: bool,
}

/// The error for one bad cell, without its line.
pub fn refusal(flaw: Flaw, text: &str, column: Option<&String>) -> Error {
    let (code, problem) = match flaw {
        Flaw::NoProbability => (Code::BadProbability, "is not a probability"),
        Flaw::AboveOne => (Code::BadProbability, "is above 1 among fractions"),
        Flaw::Unsigned => (Code::AmbiguousProbability, "has no % sign in a column that has them"),
        Flaw::NoOutcome => (Code::BadOutcome, "is not an outcome"),
        Flaw::RunawayQuote => (Code::BadTable, "opens a quote that runs over later rows"),
        Flaw::ExtraCells => (Code::BadTable, "is past the last column of the header"),
    };
    let place = column.map(|name| format!(" in column {}", quoted(name))).unwrap_or_default();
    Error::new(code, format!("{}{place} {problem}", quoted(text)), remedy_for(flaw))
}

/// A note of the fractions that rounding had taken just past 0 or 1.
pub fn clipped(
    layout: &Layout,
    reading: &Reading,
    evidence: &[ScaleEvidence],
) -> Option<Diagnostic> {
    let mut count = 0;
    for (chances, evidence) in reading.forecasts.chances().iter().zip(evidence) {
        if chances.scaling.scale() == Scale::Fraction {
            count += evidence.overshoots;
        }
    }
    let message =
        format!("clipped {} that lay under 0.001 outside 0 to 1", counted(count, "fraction"));
    let hint = "So small an overshoot is rounding noise.";
    (count > 0)
        .then(|| Diagnostic::note(Code::DoubtfulReading, message, hint).in_file(&layout.name))
}

fn remedy_for(flaw: Flaw) -> Remedy {
    let [fraction, percent] =
        [Scale::Fraction, Scale::Percent].map(|scale| Control::Scale.set(scale));
    match flaw {
        Flaw::NoProbability => "Give a value from 0 to 1, or from 0% to 100%.".into(),
        Flaw::AboveOne => {
            Remedy::new("Correct it, or give {} if they are all percentages.", [percent])
        }
        Flaw::Unsigned => {
            Remedy::new("Say what such values are with {} or {}.", [fraction, percent])
        }
        Flaw::NoOutcome => "Use yes/no, true/false or 1/0, or leave it empty.".into(),
        Flaw::RunawayQuote => "Close it, or double it.".into(),
        Flaw::ExtraCells => "Put quotes around any cell that holds the delimiter.".into(),
    }
}

impl Strays {
    pub fn see(&mut self, text: &str, count: u64) {
        self.count += count;
        self.count_value(&text[..text.floor_char_boundary(100)], count);
    }

    pub fn add(&mut self, other: Self) {
        self.count += other.count;
        for (text, count) in other.values {
            self.count_value(&text, count);
        }
    }

    fn count_value(&mut self, text: &str, count: u64) {
        if let Some(total) = self.values.get_mut(text) {
            *total += count;
        } else if self.values.len() < MOST_VALUES {
            self.values.insert(text.to_owned(), count);
        }
    }

    /// Such as `"2.4" (7), "0.2" (3)`.
    fn commonest(&self) -> String {
        let mut values: Vec<_> = self.values.iter().collect();
        values.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
        let shown = values.iter().take(5);
        let shown: Vec<_> =
            shown.map(|(text, count)| format!("{} ({})", quoted(text), grouped(**count))).collect();
        shown.join(", ")
    }
}

impl Tally<'_> {
    /// The error for the first bad cell, with the ways on that would not bias the result.
    pub fn with_remedy(&self, error: Error, flaw: Flaw) -> Error {
        let mut remedy = remedy_for(flaw);
        let mut suggestions = Vec::new();
        let is_lone_slip = self.strays.count == 1 && self.settled >= 3;
        let are_few = self.is_under_a_twentieth() || (is_lone_slip && !self.are_outcomes_amounts());
        if self.strays.count > 1 {
            let count = grouped(self.strays.count);
            remedy = remedy
                .and(format!("There are {count} bad values, such as {}.", self.strays.commonest()));
        }
        if flaw == Flaw::Unsigned {
            for (scale, meaning) in
                [(Scale::Fraction, "0.3 means 30%"), (Scale::Percent, "0.3 means 0.3%")]
            {
                suggestions.push(Suggestion::new(meaning, vec![Control::Scale.set(scale)]));
            }
        }
        if flaw == Flaw::NoOutcome && !self.is_under_a_twentieth() {
            remedy = remedy.and(Remedy::new(
                "To say what the values mean, name the yes with {}, a void one with {}, or the amount that a yes is above with {}.",
                [Control::Yes, Control::Void, Control::YesAbove].map(Change::Use),
            ));
            suggestions.clone_from(&self.reading.outcome_advice);
        }
        if flaw == Flaw::NoProbability && !are_few && self.strays.commonest().starts_with("\"-") {
            remedy = remedy.and(Remedy::new(
                "If they are log-odds, give {}.",
                [Control::Scale.set(Scale::Logit)],
            ));
        }
        if are_few {
            let (with_offer, suggestion) = skipping::offer(remedy, self.strays.count, "row");
            remedy = with_offer;
            suggestions.push(suggestion);
        }
        error.with_hint(remedy).suggesting(suggestions)
    }

    /// Refuses a reading that left nothing, and warns of one that may have biased the rest.
    pub fn check(&self) -> Result<Option<Diagnostic>> {
        let name = &self.layout.name;
        if self.unwanted > 0 && self.settled + self.others == 0 {
            return Err(skipping::no_row_meets_conditions(name));
        }
        self.check_has_yes()?;
        if self.is_under_a_twentieth() {
            return Ok(None);
        }
        let message = format!(
            "{} of {} were skipped for a bad value, most often {}",
            grouped(self.strays.count),
            counted(self.settled, "forecast"),
            self.strays.commonest()
        );
        let remedy = Remedy::from("Leaving out so many can bias the scores.").and(Remedy::new(
            "Correct the values, or say what they mean with {}, {} or {}.",
            [Control::Yes, Control::YesAbove, Control::Scale].map(Change::Use),
        ));
        if self.strays.count >= self.settled {
            let advice = self.reading.outcome_advice.clone();
            return Err(bad_table(message, remedy).in_file(name).suggesting(advice));
        }
        Ok(Some(Diagnostic::warning(Code::LeftOut, message, remedy).in_file(name)))
    }

    /// A label that never occurs is a slip, and so is a prediction that is never in the labels' terms.
    fn check_has_yes(&self) -> Result<()> {
        let Some(truth) = &self.reading.truth else { return Ok(()) };
        if self.has_yes {
            return Ok(());
        }
        let control = match truth.rule {
            Rule::Labels { .. } if self.settled > 0 => Control::Yes,
            Rule::Matches(_) if self.settled >= 5 => Control::Predicted,
            _ => return Ok(()),
        };
        let yes = truth.meaning(&self.layout.header).unwrap_or_default();
        let message = format!("{} is never {yes}", quoted(&self.layout.header[truth.column]));
        let remedy = Remedy::new("Check what was given with {}.", [Change::Use(control)]);
        Err(Error::new(Code::BadOutcome, message, remedy).in_file(&self.layout.name))
    }

    fn are_outcomes_amounts(&self) -> bool {
        let mut changes = self.reading.outcome_advice.iter().flat_map(|advice| &advice.changes);
        changes.any(|change| matches!(change, Change::Set(Control::YesAbove, _)))
    }

    fn is_under_a_twentieth(&self) -> bool {
        skipping::is_a_twentieth_at_most(self.strays.count, self.settled)
    }
}
