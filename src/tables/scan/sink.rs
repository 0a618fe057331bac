//! What a scan hands on.

use crate::scoring::Observation;

/// The question of a wide row's later forecasts, when no column names it.
pub const SAME_ROW: u32 = Observation::ALONE - 1;

/// One forecast, with numbers that mean something only to the thread that read it.
#[derive(Clone, Copy)]
pub struct Forecast<'a> {
    pub probability: f64,
    pub happened: bool,
    pub forecaster: u32,
    pub question: u32,
    pub labels: &'a [u32],
}

/// Turns one thread's numbers into those of the whole table.
pub struct Renumbering<'a> {
    pub forecasters: &'a [u32],
    pub questions: &'a [u32],
    pub labels: Vec<&'a [u32]>,
}

pub trait Sink: Send + Sync {
    type Part: Default;

    fn part(&self) -> Self::Part;

    fn add(part: &mut Self::Part, forecast: Forecast<'_>);

    /// Hears of a row that gave no forecast.
    fn pass_over(_: &mut Self::Part) {}

    /// Takes what `part` gathered from one chunk, and leaves it ready for the next.
    fn merge(&mut self, part: &mut Self::Part, numbers: &Renumbering<'_>);
}

/// Why rows, or in a wide table cells, were left out.
#[derive(Clone, Copy, Debug, Default)]
pub struct Skips {
    pub no_probability: u64,
    pub no_outcome: u64,
    pub void: u64,
    pub invalid: u64,
    pub unwanted: u64,
    pub late: u64,
    pub weightless: u64,
    /// A hub's rows of means, samples and the like.
    pub other_types: u64,
    pub totals: u64,
}

impl Skips {
    pub fn reasons(self) -> [(&'static str, u64); 9] {
        [
            ("with no probability", self.no_probability),
            ("with no outcome yet", self.no_outcome),
            ("void", self.void),
            ("with a bad value", self.invalid),
            ("that the conditions leave out", self.unwanted),
            ("later than the answer", self.late),
            ("with a weight of 0", self.weightless),
            ("of other output types", self.other_types),
            ("of totals or averages", self.totals),
        ]
    }

    pub fn add(&mut self, other: Self) {
        self.no_probability += other.no_probability;
        self.no_outcome += other.no_outcome;
        self.void += other.void;
        self.invalid += other.invalid;
        self.unwanted += other.unwanted;
        self.late += other.late;
        self.weightless += other.weightless;
        self.other_types += other.other_types;
        self.totals += other.totals;
    }
}
