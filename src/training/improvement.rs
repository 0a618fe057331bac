//! "Am I getting better?": a player's first answers beside their latest.

use serde::Serialize;
use statrs::statistics::Statistics;

use super::progress::latest;
use crate::{
    keyword::keywords,
    probability::number::whole_percent,
    probability::{Interval, number::fixed},
    scoring::uncertainty::t_quantile,
    view::{Block, Table},
};

/// How many go on each side, and what they are called.
#[derive(Clone, Copy)]
pub struct Sides {
    pub fewest: usize,
    pub most: usize,
    pub noun: &'static str,
}

pub const ANSWERS: Sides = Sides { fewest: 10, most: 50, noun: "answers" };

keywords! {
    /// How the latest answers compare with the first.
    pub enum Direction as "a direction" {
        /// Higher, by more than luck.
        Better = "better",
        /// No further apart than luck allows.
        Unclear = "unclear",
        /// Lower, by more than luck.
        Worse = "worse",
    }
}

#[derive(Debug, Serialize)]
pub struct Improvement {
    /// How many are on each side.
    pub compared: usize,
    pub first: f64,
    pub latest: f64,
    pub change: f64,
    pub change_interval: Interval,
    pub verdict: Direction,
    /// Whether the figures are shares from 0 to 1.
    #[serde(skip)]
    is_share: bool,
}

impl Sides {
    /// The first and the latest, which never overlap. Returns `None` if there are too few.
    pub fn split<T>(self, answers: &[T]) -> Option<[&[T]; 2]> {
        let size = (answers.len() / 2).min(self.most);
        (size >= self.fewest).then(|| [&answers[..size], latest(answers, size)])
    }

    /// The answer to the question, with the figures behind it. The first row gives the verdict.
    pub fn blocks(self, drill: &str, rows: &[(&str, Option<&Improvement>)]) -> Vec<Block> {
        let Some(&(_, Some(main))) = rows.first() else {
            let needed = 2 * self.fewest;
            return vec![Block::aside(format!(
                "After {needed} {}, this will say whether you are getting better.",
                self.noun
            ))];
        };
        let sides = format!("your latest {} {}", main.compared, self.noun);
        let verdict = match main.verdict {
            Direction::Better => format!("Yes: {sides} beat your first by more than luck."),
            Direction::Worse => format!("No: {sides} fell below your first by more than luck."),
            Direction::Unclear => format!("Not clearly yet, going by {sides} and your first."),
        };
        let rows: Vec<_> = rows.iter().filter_map(|&(name, row)| Some((name, row?))).collect();
        let table = Table::with_rows(&format!("{drill}: first and latest"), &rows)
            .text("", |(name, _)| *name)
            .figure("first", |(_, row)| row.level_in_words(row.first))
            .figure("latest", |(_, row)| row.level_in_words(row.latest))
            .prose("change (95% interval)", |(_, row)| row.change_in_words());
        vec![
            Block::Prose(format!("**Are you getting better?** {verdict}")),
            Block::Table(table.finish()),
        ]
    }
}

impl Improvement {
    /// In a score for which higher is better.
    pub fn in_scores(scores: &[f64], sides: Sides) -> Option<Self> {
        let [first, last] = sides.split(scores)?;
        let interval = difference_interval(last, first)?;
        Some(Self::new(first, last, interval))
    }

    /// In the share that were right. The interval is Agresti and Caffo's (2000), which holds
    /// even when a side is all right or all wrong. Student's t keeps its false alarms under 5%.
    pub fn in_share(marks: impl Iterator<Item = bool>) -> Option<Self> {
        let marks: Vec<f64> = marks.map(f64::from).collect();
        let [first, last] = ANSWERS.split(&marks)?;
        let size = first.len() as f64 + 2.0;
        let [before, after] = [first, last].map(|side| (side.iter().sum::<f64>() + 1.0) / size);
        let error = ((before * (1.0 - before) + after * (1.0 - after)) / size).sqrt();
        let margin = t_quantile(first.len() as f64 - 1.0) * error;
        let change = last.mean() - first.mean();
        // The recipe shrinks towards 0, so it is stretched to hold the plain change.
        let low = (after - before - margin).min(change).max(-1.0);
        let high = (after - before + margin).max(change).min(1.0);
        Some(Self { is_share: true, ..Self::new(first, last, Interval::checked(low, high)?) })
    }

    fn new(first: &[f64], last: &[f64], change_interval: Interval) -> Self {
        let verdict = if change_interval.low() > 0.0 {
            Direction::Better
        } else if change_interval.high() < 0.0 {
            Direction::Worse
        } else {
            Direction::Unclear
        };
        Self {
            compared: first.len(),
            first: first.mean(),
            latest: last.mean(),
            change: last.mean() - first.mean(),
            change_interval,
            verdict,
            is_share: false,
        }
    }

    fn level_in_words(&self, value: f64) -> String {
        if self.is_share { whole_percent(value) } else { whole(value) }
    }

    fn change_in_words(&self) -> String {
        let scale = if self.is_share { 100.0 } else { 1.0 };
        let [change, low, high] =
            [self.change, self.change_interval.low(), self.change_interval.high()];
        format!("{} ({} to {})", signed(change * scale), signed(low * scale), signed(high * scale))
    }
}

/// The 95% interval of the first sample's mean minus the second's. It is Welch's, with the smaller
/// sample's degrees of freedom, which errs on the wide side.
pub fn difference_interval(one: &[f64], other: &[f64]) -> Option<Interval> {
    let smaller = one.len().min(other.len());
    if smaller < 2 {
        return None;
    }
    let variance = one.variance() / one.len() as f64 + other.variance() / other.len() as f64;
    let margin = t_quantile(smaller as f64 - 1.0) * variance.sqrt();
    Interval::around(one.mean() - other.mean(), margin)
}

/// Rounded to a whole number, with a true minus sign.
pub fn whole(value: f64) -> String {
    fixed(value, 0).replace('-', "−")
}

/// A change too small to round to 1 keeps a decimal, so that its side of 0 can be seen.
fn signed(value: f64) -> String {
    let digits = fixed(value.abs(), usize::from(value.abs() < 0.95 && value != 0.0));
    format!("{}{digits}", if value < 0.0 { "−" } else { "+" })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::probability::assert_near;

    #[test]
    fn the_intervals_agree_with_scipy_and_statsmodels() {
        let scores: Vec<_> = (0..25).map(|place| f64::from(place * place % 17 + place)).collect();
        let change = Improvement::in_scores(&scores, ANSWERS).unwrap();
        assert_eq!((change.compared, change.verdict), (12, Direction::Better));
        assert_near(change.change_interval.low(), 4.801188042768357);

        // confint_proportions_2indep(16, 20, 9, 20, method="agresti-caffo"), at the level that t(19) gives
        let change = Improvement::in_share((0..40).map(|place| !(9..24).contains(&place))).unwrap();
        assert_near(change.change_interval.low(), 0.027768098853);
        assert_near(change.change_interval.high(), 0.608595537510);
        assert!(Improvement::in_scores(&scores[..19], ANSWERS).is_none());
    }
}
