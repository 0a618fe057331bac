//! How each sort of number is written.

use crate::probability::{
    Interval,
    number::{brief, signed_percent, whole_percent},
};

#[derive(Clone, Copy)]
pub enum NumberFormat {
    /// `0.224`
    Score,
    /// `+12%`
    Skill,
    /// `61%`
    Share,
    /// `61.4%`
    FineShare,
    /// `14.5`
    Tenths,
    /// Three significant figures.
    Brief,
    /// `−0.061`, with fewer decimals for a larger number.
    Effect,
}

impl NumberFormat {
    pub fn number(self, value: f64) -> String {
        match self {
            Self::Score if value == f64::INFINITY => "infinite".to_owned(),
            // Adding zero turns −0.0 into 0.0.
            Self::Score => format!("{:.3}", (value * 1e3).round() / 1e3 + 0.0),
            Self::Skill => signed_percent(value),
            Self::Share => whole_percent(value),
            Self::FineShare => format!("{:.1}%", value * 100.0),
            Self::Tenths => format!("{value:.1}"),
            Self::Brief => brief(value),
            Self::Effect => {
                let decimals = match value.abs() {
                    ..1.0 => 3,
                    ..10.0 => 2,
                    _ => 1,
                };
                format!("{value:.decimals$}").replace('-', "−")
            }
        }
    }

    /// A dash stands for a value that is undefined.
    pub fn or_dash(self, value: Option<f64>) -> String {
        match value {
            Some(value) => self.number(value),
            None => "–".to_owned(),
        }
    }

    pub fn between(self, low: f64, high: f64) -> String {
        format!("{} to {}", self.number(low), self.number(high))
    }

    /// Empty if there is no interval.
    pub fn interval(self, interval: Option<Interval>) -> String {
        match interval {
            Some(interval) => self.between(interval.low(), interval.high()),
            None => String::new(),
        }
    }
}
