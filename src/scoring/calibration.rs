//! The one verdict on calibration. The way that its tests are joined is our own.

use std::{borrow::Cow, collections::hash_map::Entry};

use rayon::prelude::*;

use super::{
    CalibrationFault, Measures, Observation,
    footing::lot,
    tally::{Counted, Key, add_up, total_mass},
    track::Part,
};

/// A fault is named at this p-value or below.
pub const LEVEL: f64 = 0.05;
/// Hashing every row of a larger record would take longer than all the rest of its report.
const MOST_ROWS_HASHED: usize = 1_000_000;

/// An observation, and the lot by which it may be chosen.
type Drawn = (u128, Observation);

/// Sets the verdict from the p-value of the test of shape, and from that of the slope.
pub fn judge(measures: &mut Measures, shape_p: f64) {
    let smaller = shape_p.min(measures.workings.slope_p.unwrap_or(1.0));
    let p = (2.0 * smaller).min(1.0);
    measures.calibration_p = Some(p);
    name_fault(measures, p);
}

/// Holm's (1979) correction, so that one family in twenty has any false label.
pub fn adjust<'a>(family: impl IntoIterator<Item = &'a mut Measures>) {
    let mut tested: Vec<_> =
        family.into_iter().filter_map(|own| Some((own.calibration_p?, own))).collect();
    tested.sort_by(|a, b| a.0.total_cmp(&b.0));
    let count = tested.len();
    let mut adjusted: f64 = 0.0;
    for (place, (p, measures)) in tested.into_iter().enumerate() {
        adjusted = adjusted.max(p * (count - place) as f64).min(1.0);
        measures.calibration_p_adjusted = Some(adjusted);
        name_fault(measures, adjusted);
    }
}

fn name_fault(measures: &mut Measures, p: f64) {
    measures.calibration_fault = if p <= LEVEL { measures.workings.leaning } else { None };
}

/// How far the outcomes strayed from the forecasts, in standard deviations under calibration.
pub struct Drift {
    /// More happened than was said.
    surplus: f64,
    /// The errors were larger than was said. This is the statistic of Spiegelhalter (1986).
    errors: f64,
}

impl Drift {
    pub fn new(keys: &[Key]) -> Self {
        let [surplus, its_variance, errors, their_variance] = add_up(keys, |key| {
            let p = key.value();
            let variance = p * (1.0 - p);
            let factor = 1.0 - 2.0 * p;
            [key.events() - p, variance, factor * (key.events() - p), factor * factor * variance]
        });
        let standardised = |total: f64, variance: f64| total / variance.max(1e-12).sqrt();
        Self {
            surplus: standardised(surplus, its_variance),
            errors: standardised(errors, their_variance),
        }
    }

    /// Which fault stands out most: the level of the forecasts, or their strength.
    pub fn leaning(&self, measures: &Measures) -> CalibrationFault {
        let shrinking = (measures.workings.clusters / measures.n as f64).sqrt();
        let surplus = self.surplus * shrinking;
        // On rare events the two statistics are one, and the discount gives the plainer name.
        let by_errors = 0.8 * self.errors * shrinking;
        // The slope knows nothing of forecasts of 0 and 1.
        let trusts_slope = measures.slope.is_some() && measures.certain_misses == 0;
        let sureness = if trusts_slope { -measures.workings.slope_t } else { by_errors };
        if surplus.abs() > sureness.abs().max(by_errors.abs()) {
            if surplus > 0.0 { CalibrationFault::TooLow } else { CalibrationFault::TooHigh }
        } else if sureness > 0.0 {
            CalibrationFault::Overconfident
        } else {
            CalibrationFault::Underconfident
        }
    }
}

/// A p-value for the number of events, for a record that is too large to redraw. It is the bound
/// of Hoeffding (1963), which holds at any size.
pub fn count_p(keys: &[Key]) -> f64 {
    let n = total_mass(keys);
    let [said, happened] = add_up(keys, |key| [key.value(), key.events()]).map(|sum| sum / n);
    let part =
        |seen: f64, expected: f64| if seen > 0.0 { seen * (seen / expected).ln() } else { 0.0 };
    let divergence = part(happened, said) + part(1.0 - happened, 1.0 - said);
    (2.0 * (-n * divergence).exp()).min(1.0)
}

/// One forecast from each cluster and question: that with the least SHA-256 of its question's name,
/// a tab and its forecaster's name. A question that has no name goes by its number.
pub fn independent(parts: &[Part<'_>], names: &[String]) -> Vec<Observation> {
    let rows: usize = parts.iter().map(|part| part.observations.len()).sum();
    if rows <= MOST_ROWS_HASHED {
        return least_lots(parts, names, &[]);
    }
    let question_lots: Vec<_> = names.par_iter().map(|name| lot(name)).collect();
    least_lots(parts, names, &question_lots)
}

/// A row whose question is in `question_lots` takes that lot XOR its forecaster's, which no outcome
/// can sway either.
fn least_lots(parts: &[Part<'_>], names: &[String], question_lots: &[u128]) -> Vec<Observation> {
    // Nearly every row has already been beaten, and a short list shows that sooner than a map does.
    let unbeaten = || (Kept::default(), vec![u32::MAX; question_lots.len()]);
    let draw_from = |(mut kept, mut to_beat): (Kept, Vec<u32>), part: &Part<'_>| {
        let forecaster_lot = lot(part.forecaster);
        for (place, &row) in part.observations.iter().enumerate() {
            let drawn = match question_lots.get(row.question as usize) {
                Some(question_lot) => question_lot ^ forecaster_lot,
                None => lot(&format!("{}\t{}", question_name(row, place, names), part.forecaster)),
            };
            let first_bits = (drawn >> 96) as u32;
            match to_beat.get_mut(row.cluster as usize) {
                Some(least) if first_bits > *least => continue,
                Some(least) => *least = first_bits,
                None => {}
            }
            kept.offer(row.cluster, (drawn, row));
        }
        (kept, to_beat)
    };
    let each = parts.par_iter().fold(unbeaten, draw_from).map(|(kept, _)| kept);
    let by_cluster = each.reduce(Kept::default, Kept::join);

    // A question may reach across clusters.
    let mut by_question = Kept::default();
    for drawn in by_cluster.into_rows() {
        by_question.offer(drawn.1.question, drawn);
    }
    by_question.into_rows().into_iter().map(|(_, row)| row).collect()
}

fn question_name(row: Observation, place: usize, names: &[String]) -> Cow<'_, str> {
    match names.get(row.question as usize) {
        Some(name) => name.into(),
        None if row.question == Observation::ALONE => place.to_string().into(),
        None => row.question.to_string().into(),
    }
}

/// The row with the least lot in each group, and every row that is in none.
#[derive(Default)]
struct Kept {
    least: foldhash::HashMap<u32, Drawn>,
    alone: Vec<Drawn>,
}

impl Kept {
    /// Of two equal lots, the earlier stays.
    fn offer(&mut self, group: u32, drawn: Drawn) {
        if group == Observation::ALONE {
            self.alone.push(drawn);
            return;
        }
        match self.least.entry(group) {
            Entry::Occupied(mut kept) if drawn.0 < kept.get().0 => *kept.get_mut() = drawn,
            Entry::Occupied(_) => {}
            Entry::Vacant(room) => {
                room.insert(drawn);
            }
        }
    }

    fn join(mut self, later: Self) -> Self {
        self.alone.extend(later.alone);
        for (group, drawn) in later.least {
            self.offer(group, drawn);
        }
        self
    }

    fn into_rows(self) -> Vec<Drawn> {
        let mut grouped: Vec<_> = self.least.into_iter().collect();
        grouped.sort_unstable_by_key(|&(group, _)| group);
        grouped.into_iter().map(|(_, drawn)| drawn).chain(self.alone).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::probability::Probability;

    #[test]
    fn the_lots_of_a_large_record_keep_one_row_a_question_and_favour_no_one() {
        let names: Vec<_> = (0..1000).map(|question| format!("q{question}")).collect();
        let rows_saying = |chance: f64| -> Vec<_> {
            let row = Observation::new(Probability::saturating(chance), true);
            (0..1000).map(|question| row.about(question)).collect()
        };
        let [low, high] = [rows_saying(0.2), rows_saying(0.8)];
        let parts = [
            Part { observations: &low, forecaster: "oak", ..Part::default() },
            Part { observations: &high, forecaster: "elm", ..Part::default() },
        ];
        let question_lots: Vec<_> = names.iter().map(|name| lot(name)).collect();

        let kept = least_lots(&parts, &names, &question_lots);

        let least = |question: usize| {
            let is_oak =
                question_lots[question] ^ lot("oak") < question_lots[question] ^ lot("elm");
            if is_oak { low[question] } else { high[question] }
        };
        assert!(kept.iter().copied().eq((0..1000).map(least)));
        let from_oak = kept.iter().filter(|row| row.forecast().get() < 0.5).count();
        assert!((450..550).contains(&from_oak), "{from_oak}");
    }
}
