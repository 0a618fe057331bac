//! Scored rows by forecaster, for each kind of forecast.

use std::collections::BTreeMap;

use super::{ChoiceRow, Footing, QuantileRow, RangeRow, Scored, Track, Yardstick, stakes::Answer};
use crate::keyword::keywords;

keywords! {
    /// A kind of forecast.
    pub enum ForecastKind as "a kind of forecast" {
        /// The chance of yes.
        YesNo = "yes-no",
        /// A chance for each option.
        Choice = "choice",
        /// A range for a number.
        Number = "number" | "range",
        /// A range for a date.
        Date = "date",
        /// Quantiles of a number.
        Quantile = "quantile",
    }
}

/// The rows of each forecaster, by name. The lone forecaster of a table may have an empty name.
pub type ByForecaster<Row> = BTreeMap<String, Vec<Row>>;

/// One forecaster's answers of one kind.
pub type Answers<'a> = Box<dyn Iterator<Item = Answer> + 'a>;

#[derive(Default)]
pub struct Record {
    pub yes_no: Vec<Track>,
    pub choice: ByForecaster<ChoiceRow>,
    pub number: ByForecaster<RangeRow>,
    /// In days from the question's first forecast.
    pub date: ByForecaster<RangeRow>,
    pub quantile: ByForecaster<QuantileRow>,
}

impl Record {
    /// The names of those who made forecasts of one kind.
    pub fn forecasters(&self, kind: ForecastKind) -> Vec<&str> {
        match kind {
            ForecastKind::YesNo => self.yes_no.iter().map(|track| track.name.as_str()).collect(),
            ForecastKind::Choice => self.choice.keys().map(String::as_str).collect(),
            ForecastKind::Number => self.number.keys().map(String::as_str).collect(),
            ForecastKind::Date => self.date.keys().map(String::as_str).collect(),
            ForecastKind::Quantile => self.quantile.keys().map(String::as_str).collect(),
        }
    }

    /// The kinds that have any forecast.
    pub fn kinds(&self) -> Vec<ForecastKind> {
        let all = ForecastKind::ALL.iter().copied();
        all.filter(|&kind| !self.forecasters(kind).is_empty()).collect()
    }

    /// It is empty for someone who made no such forecast.
    pub fn answers(&self, kind: ForecastKind, who: &str, by: Yardstick) -> Answers<'_> {
        match kind {
            ForecastKind::YesNo => {
                let track = self.yes_no.iter().find(|track| track.name == who);
                Box::new(track.into_iter().flat_map(move |track| track.answers(by.loss())))
            }
            ForecastKind::Choice => {
                let rows = self.choice.get(who).into_iter().flatten();
                Box::new(rows.map(move |row| row.answer(by.loss())))
            }
            ForecastKind::Number | ForecastKind::Date => {
                let rows = self.ranges(kind).get(who).into_iter().flatten();
                if by == Yardstick::LogIntervalScore {
                    Box::new(rows.filter_map(|row| row.log_answer()))
                } else {
                    Box::new(rows.map(|row| row.answer()))
                }
            }
            ForecastKind::Quantile => {
                Box::new(self.quantile.get(who).into_iter().flatten().map(|row| row.answer()))
            }
        }
    }

    /// The ranges of dates if `kind` is that, and otherwise those of numbers.
    pub fn ranges(&self, kind: ForecastKind) -> &ByForecaster<RangeRow> {
        if kind == ForecastKind::Date { &self.date } else { &self.number }
    }

    /// Ranges in mixed units are compared by their logarithms, so that days are not added to dollars.
    pub fn usual_yardstick(&self, kind: ForecastKind) -> Yardstick {
        match kind {
            ForecastKind::YesNo | ForecastKind::Choice => Yardstick::Brier,
            ForecastKind::Number if self.has_mixed_units() => Yardstick::LogIntervalScore,
            ForecastKind::Number | ForecastKind::Date => Yardstick::IntervalScore,
            ForecastKind::Quantile => Yardstick::Wis,
        }
    }

    fn has_mixed_units(&self) -> bool {
        let mut units = self.number.values().flatten().map(|row| &row.unit);
        let first = units.next();
        units.any(|unit| Some(unit) != first)
    }

    pub fn keep_only(&mut self, who: &str) {
        self.yes_no.retain(|track| track.name == who);
        self.choice.retain(|name, _| name == who);
        self.number.retain(|name, _| name == who);
        self.date.retain(|name, _| name == who);
        self.quantile.retain(|name, _| name == who);
    }

    pub fn keep_kind(&mut self, kind: ForecastKind) {
        let all = std::mem::take(self);
        match kind {
            ForecastKind::YesNo => self.yes_no = all.yes_no,
            ForecastKind::Choice => self.choice = all.choice,
            ForecastKind::Number => self.number = all.number,
            ForecastKind::Date => self.date = all.date,
            ForecastKind::Quantile => self.quantile = all.quantile,
        }
    }

    /// Gives a name to the lone forecaster of a table that names none.
    pub fn name_the_nameless(&mut self, name: &str) {
        fn rename<Row>(rows: &mut ByForecaster<Row>, name: &str) {
            if let Some(own) = rows.remove("") {
                rows.insert(name.to_owned(), own);
            }
        }
        for track in self.yes_no.iter_mut().filter(|track| track.name.is_empty()) {
            name.clone_into(&mut track.name);
        }
        rename(&mut self.choice, name);
        rename(&mut self.number, name);
        rename(&mut self.quantile, name);
    }

    /// Puts each row in the cluster that `clusters` gives for its question.
    pub fn cluster_by(&mut self, clusters: &[u32]) {
        for row in self.yes_no.iter_mut().flat_map(|track| &mut track.observations) {
            *row = row.in_cluster(clusters[row.question as usize]);
        }
        for footing in self.footings_mut() {
            footing.cluster = clusters[footing.question as usize];
        }
    }

    /// Gives each question the number that `numbers` has for it, and makes it its own cluster.
    pub fn renumber(&mut self, numbers: &[u32]) {
        for row in self.yes_no.iter_mut().flat_map(|track| &mut track.observations) {
            row.question = numbers[row.question as usize];
            row.cluster = row.question;
        }
        for footing in self.footings_mut() {
            footing.question = numbers[footing.question as usize];
            footing.cluster = footing.question;
        }
    }

    /// The footings of every row but the yes/no ones, which are packed more tightly.
    fn footings_mut(&mut self) -> impl Iterator<Item = &mut Footing> {
        let choice = self.choice.values_mut().flatten().map(Scored::footing_mut);
        let number = self.number.values_mut().flatten().map(Scored::footing_mut);
        let date = self.date.values_mut().flatten().map(Scored::footing_mut);
        let quantile = self.quantile.values_mut().flatten().map(Scored::footing_mut);
        choice.chain(number).chain(date).chain(quantile)
    }
}
