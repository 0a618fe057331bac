//! Adding rows that were read a column at a time, from text or from a frame.

use super::{
    reader::Reader,
    sink::{Forecast, Sink},
};
use crate::{
    scoring::Observation,
    tables::cells::{Scale, ScaleEvidence, Scaling},
};

/// The number of a name that the thread has not met.
pub const UNMET: u32 = Observation::ALONE - 2;

/// The columns of a few hundred rows.
#[derive(Default)]
pub struct Batch {
    pub forecasters: Vec<u32>,
    pub questions: Vec<u32>,
    pub labels: Vec<Vec<u32>>,
    /// 0 or 1, or 2 for anything else.
    pub outcomes: Vec<u8>,
    /// Not a number for anything but a bare one.
    pub values: Vec<f64>,
    /// Room for looking up short names.
    pub words: Vec<u64>,
}

impl Reader<'_> {
    /// Whether most rows can be read a column at a time, into a [`Batch`].
    pub fn goes_by_column(&self) -> bool {
        let reading = &self.plan.reading;
        self.is_plain && !reading.forecasts.is_wide() && reading.question.len() <= 1
    }

    /// Adds the rows in order. Any that is not plain in every way goes to `read_whole`.
    #[inline(never)]
    pub fn take_rows<S: Sink>(
        &mut self,
        batch: &Batch,
        part: &mut S::Part,
        mut read_whole: impl FnMut(&mut Self, usize, &mut S::Part),
    ) {
        let scaling = self.plan.reading.forecasts.chances()[0].scaling;
        let rows =
            batch.forecasters.iter().zip(&batch.questions).zip(&batch.outcomes).zip(&batch.values);
        if matches!(scaling, Scaling::As(Scale::Fraction)) && self.is_all_plain(batch) {
            for (((&forecaster, &question), &outcome), &probability) in rows {
                let happened = outcome & 1 == 1;
                S::add(part, Forecast { probability, happened, forecaster, question, labels: &[] });
            }
            self.evidence[0].see_fractions(&batch.values);
            return;
        }

        let mut evidence = ScaleEvidence::default();
        for (row, (((&forecaster, &question), &outcome), &value)) in rows.enumerate() {
            let mut is_plain = self.is_expected(question, outcome);
            for (number, own) in self.label_numbers.iter_mut().zip(&batch.labels) {
                *number = own[row];
                is_plain &= own[row] != UNMET;
            }
            match scaling.plain_probability(value) {
                Some(probability) if is_plain && forecaster != UNMET => {
                    evidence.see_plain(value);
                    S::add(
                        part,
                        Forecast {
                            probability,
                            happened: outcome & 1 == 1,
                            forecaster,
                            question,
                            labels: &self.label_numbers,
                        },
                    );
                }
                _ => read_whole(self, row, part),
            }
        }
        self.evidence[0].add(evidence);
    }

    /// Whether every row is a plain fraction with no label. Whole columns are quicker to test than rows.
    #[inline(never)]
    fn is_all_plain(&self, batch: &Batch) -> bool {
        let mut outcomes = batch.questions.iter().zip(&batch.outcomes);
        batch.labels.is_empty()
            && !batch.forecasters.contains(&UNMET)
            && batch.values.iter().fold(true, |all, value| all & (0.0..=1.0).contains(value))
            && outcomes.all(|(&question, &outcome)| self.is_expected(question, outcome))
    }

    /// Whether the outcome is plain, and is the one that this thread has met for the question.
    #[inline(always)]
    fn is_expected(&self, question: u32, outcome: u8) -> bool {
        match self.outcomes.get(question as usize) {
            Some(&first) => u8::from(first) == outcome,
            None => question == Observation::ALONE && outcome < 2,
        }
    }
}
