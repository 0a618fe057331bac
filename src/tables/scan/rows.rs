//! Keeping every row, for the measures that need them all.

use std::ops::Range;

use super::sink::{Forecast, Renumbering, SAME_ROW, Sink};
use crate::{probability::Probability, scoring::Observation};

/// The forecaster of a row that only holds the place of one that was skipped.
const NO_ONE: u32 = u32::MAX;

/// A long table's rows go into one very large block, of which only the part that is used takes up
/// memory. Once it is freed the allocator puts the scorer's long lists there, as it would not in many
/// small blocks.
const LARGE_CHUNK: usize = 1 << 24;
const MOST_SMALL_CHUNKS: usize = 4;
/// So many rows are worth a thread's while.
const STRETCH: usize = 1 << 19;

#[derive(Clone, Copy)]
pub struct Row {
    key: u64,
    pub question: u32,
    pub forecaster: u32,
}

/// The rows in the table's order, in chunks.
#[derive(Default)]
pub struct Rows {
    pub chunks: Vec<Chunk>,
    /// Whether rows that name no question are numbered by their place, skipped ones included.
    pub numbers_unnamed: bool,
    pub unnamed: u32,
}

/// Kept as columns, since a model's log has only the first.
#[derive(Default)]
pub struct Chunk {
    keys: Vec<u64>,
    /// One more than each number, so that a row that is alone has 0.
    questions: Numbers,
    forecasters: Numbers,
    /// Each row's labels, one row after another.
    pub labels: Vec<u32>,
}

/// A column of numbers, as their low and high halves. A half that is 0 in every row takes no memory.
#[derive(Default)]
struct Numbers {
    halves: [Vec<u16>; 2],
}

#[derive(Default)]
pub struct Part {
    rows: Vec<Row>,
    labels: Vec<u32>,
    keeps_places: bool,
}

impl Numbers {
    /// Adds numbers after the first `before`, in a column that will hold up to `room`.
    fn add(&mut self, numbers: impl Iterator<Item = u32> + Clone, before: usize, room: usize) {
        let used_bits = numbers.clone().fold(0, |bits, number| bits | number);
        for (half, shift) in self.halves.iter_mut().zip([0, u16::BITS]) {
            if half.is_empty() && (used_bits >> shift) as u16 == 0 {
                continue;
            }
            half.reserve_exact(room.saturating_sub(half.len()));
            half.resize(before, 0);
            half.extend(numbers.clone().map(|number| (number >> shift) as u16));
        }
    }

    #[inline(always)]
    fn get(&self, place: usize) -> u32 {
        let half = |which: usize| u32::from(self.halves[which].get(place).copied().unwrap_or(0));
        half(0) | half(1) << u16::BITS
    }
}

impl Chunk {
    fn add(&mut self, rows: &[Row]) {
        let before = self.keys.len();
        let room = self.keys.capacity();
        self.keys.extend(rows.iter().map(|row| row.key));
        self.questions.add(rows.iter().map(|row| row.question.wrapping_add(1)), before, room);
        self.forecasters.add(rows.iter().map(|row| row.forecaster), before, room);
    }

    pub fn rows(&self) -> impl Iterator<Item = Row> {
        self.rows_at(0..self.keys.len())
    }

    pub fn rows_at(&self, places: Range<usize>) -> impl Iterator<Item = Row> {
        places.clone().zip(&self.keys[places]).map(|(place, &key)| Row {
            key,
            question: self.questions.get(place).wrapping_sub(1),
            forecaster: self.forecasters.get(place),
        })
    }
}

impl Row {
    /// Unnamed questions are numbered from here, which no table's named ones reach.
    pub const FIRST_UNNAMED: u32 = 1 << 31;

    pub fn observation(self) -> Observation {
        Observation { key: self.key, question: self.question, cluster: self.question }
    }
}

impl Rows {
    /// Every row in order, as places in a chunk, cut up to be shared among threads.
    pub fn stretches(&self) -> Vec<(&Chunk, Range<usize>)> {
        let mut stretches = Vec::new();
        for chunk in &self.chunks {
            let starts = (0..chunk.keys.len()).step_by(STRETCH);
            stretches
                .extend(starts.map(|start| (chunk, start..chunk.keys.len().min(start + STRETCH))));
        }
        stretches
    }

    fn numbered_by_place(&mut self, own: &[Row], numbers: &Renumbering<'_>) -> Vec<Row> {
        let mut rows = Vec::with_capacity(own.len());
        for row in own {
            let question = match row.question {
                unnamed @ (Observation::ALONE | SAME_ROW) => {
                    self.unnamed += u32::from(unnamed == Observation::ALONE);
                    Row::FIRST_UNNAMED + self.unnamed - 1
                }
                named => numbers.questions[named as usize],
            };
            if row.forecaster != NO_ONE {
                rows.push(Row {
                    key: row.key,
                    question,
                    forecaster: numbers.forecasters[row.forecaster as usize],
                });
            }
        }
        rows
    }
}

impl Sink for Rows {
    type Part = Part;

    fn part(&self) -> Part {
        Part { keeps_places: self.numbers_unnamed, ..Part::default() }
    }

    fn pass_over(part: &mut Part) {
        if part.keeps_places {
            part.rows.push(Row { key: 0, question: Observation::ALONE, forecaster: NO_ONE });
        }
    }

    #[inline]
    fn add(part: &mut Part, forecast: Forecast<'_>) {
        let key =
            Observation::new(Probability::saturating(forecast.probability), forecast.happened).key;
        part.rows.push(Row { key, question: forecast.question, forecaster: forecast.forecaster });
        if !forecast.labels.is_empty() {
            part.labels.extend(forecast.labels);
        }
    }

    fn merge(&mut self, part: &mut Part, numbers: &Renumbering<'_>) {
        if self.numbers_unnamed {
            part.rows = self.numbered_by_place(&part.rows, numbers);
        } else {
            for row in &mut part.rows {
                let question = numbers.questions.get(row.question as usize);
                row.question = question.copied().unwrap_or(Observation::ALONE);
                row.forecaster = numbers.forecasters[row.forecaster as usize];
            }
        }
        let labels = part
            .labels
            .iter()
            .zip(numbers.labels.iter().cycle())
            .map(|(&own, numbers)| numbers[own as usize]);
        let has_room = |last: &mut Chunk| last.keys.len() + part.rows.len() <= last.keys.capacity();
        let room = if self.chunks.len() < MOST_SMALL_CHUNKS { 0 } else { LARGE_CHUNK };
        let last = self.chunks.pop_if(has_room);
        let mut chunk =
            last.unwrap_or_else(|| Chunk { keys: Vec::with_capacity(room), ..Chunk::default() });
        chunk.add(&part.rows);
        chunk.labels.extend(labels);
        self.chunks.push(chunk);
        part.rows.clear();
        part.labels.clear();
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn a_chunk_gives_back_its_numbers_whichever_halves_they_use(
            batches in prop::collection::vec(prop::collection::vec([number(), number()], 0..3), 0..5)
        ) {
            let mut chunk = Chunk::default();
            for batch in &batches {
                let row = |&[question, forecaster]: &[u32; 2]| Row { key: 0, question, forecaster };
                chunk.add(&batch.iter().map(row).collect::<Vec<_>>());
            }

            let kept: Vec<_> = chunk.rows().map(|row| [row.question, row.forecaster]).collect();
            prop_assert_eq!(kept, batches.concat());
        }
    }

    fn number() -> impl Strategy<Value = u32> {
        prop::sample::select(vec![0, 1, 65_535, 65_536, 70_000, Observation::ALONE])
    }
}
