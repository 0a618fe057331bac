//! The numbers of cells that are over eight bytes long.
//!
//! One of up to 64 bytes is hashed and compared as a fixed number of words, with those past its end
//! made zero. That spares a loop and a call to `memcmp` for each.

use std::hash::BuildHasher;

use foldhash::fast::RandomState;
use hashbrown::HashTable;

const MOST_WORDS: usize = 8;
const MOST_BYTES: usize = 8 * MOST_WORDS;
/// A run of ones and then one of zeros. A slice that starts n bytes before the middle is a mask
/// that keeps n bytes.
static MASKS: [[u8; MOST_BYTES]; 2] = [[0xff; MOST_BYTES], [0; MOST_BYTES]];

#[derive(Default)]
pub struct LongCells {
    table: HashTable<Known>,
    /// Every cell, one after another, and then room to read past the last.
    text: Vec<u8>,
    longest: usize,
    hasher: WordHasher,
}

#[derive(Clone, Copy)]
struct Known {
    start: usize,
    length: u32,
    number: u32,
}

struct WordHasher {
    general: RandomState,
    factors: [u64; MOST_WORDS],
}

impl LongCells {
    /// Sets the number of each long cell that it knows. `spans` are their starts and ends in `text`.
    #[inline(always)]
    pub fn find_all<Spans: Iterator<Item = (usize, usize)>>(
        &self,
        text: &[u8],
        spans: Spans,
        numbers: &mut [u32],
    ) {
        match self.longest {
            ..=8 => {}
            9..=24 => self.find_each::<3>(text, spans, numbers),
            25..=40 => self.find_each::<5>(text, spans, numbers),
            _ => self.find_each::<MOST_WORDS>(text, spans, numbers),
        }
    }

    #[inline(never)]
    fn find_each<const WORDS: usize>(
        &self,
        text: &[u8],
        spans: impl Iterator<Item = (usize, usize)>,
        numbers: &mut [u32],
    ) {
        for (number, (start, end)) in numbers.iter_mut().zip(spans) {
            let length = end - start;
            let found = match words::<WORDS>(text, start, length) {
                Some(own) => {
                    let is_same = |known: &Known| {
                        known.length as usize == length
                            && words::<WORDS>(&self.text, known.start, length)
                                .is_some_and(|other| are_same(own, other))
                    };
                    self.table.find(self.hasher.of_words(own), is_same).map(|known| known.number)
                }
                None => self.find(&text[start..end]),
            };
            if let Some(found) = found {
                *number = found;
            }
        }
    }

    #[inline(never)]
    pub fn find(&self, cell: &[u8]) -> Option<u32> {
        let is_same = |known: &Known| known.within(&self.text) == cell;
        Some(self.table.find(self.hasher.of_cell(cell), is_same)?.number)
    }

    /// The cell must be new.
    pub fn insert(&mut self, cell: &[u8], number: u32) {
        let Self { table, text, hasher, longest } = self;
        *longest = cell.len().max(*longest);
        text.truncate(text.len().saturating_sub(MOST_BYTES));
        let new = Known { start: text.len(), length: cell.len() as u32, number };
        text.extend(cell);
        text.extend([0; MOST_BYTES]);
        table.insert_unique(hasher.of_cell(cell), new, |known| hasher.of_cell(known.within(text)));
    }
}

impl Known {
    fn within(self, text: &[u8]) -> &[u8] {
        &text[self.start..][..self.length as usize]
    }
}

/// Returns `None` if the cell does not fit in so many words, or the text ends before they do.
#[inline(always)]
fn words<const WORDS: usize>(text: &[u8], start: usize, length: usize) -> Option<[u64; WORDS]> {
    if length > 8 * WORDS {
        return None;
    }
    let bytes = text.get(start..start + 8 * WORDS)?.as_chunks::<8>().0;
    let masks = MASKS.as_flattened()[MOST_BYTES - length..][..8 * WORDS].as_chunks::<8>().0;
    Some(std::array::from_fn(|word| {
        u64::from_ne_bytes(bytes[word]) & u64::from_ne_bytes(masks[word])
    }))
}

#[inline(always)]
fn are_same<const WORDS: usize>(one: [u64; WORDS], other: [u64; WORDS]) -> bool {
    (0..WORDS).fold(0, |differences, word| differences | (one[word] ^ other[word])) == 0
}

impl Default for WordHasher {
    fn default() -> Self {
        let general = RandomState::default();
        Self { factors: std::array::from_fn(|word| general.hash_one(word) | 1), general }
    }
}

impl WordHasher {
    /// Words of zero add nothing, so the hash does not depend on how many are given.
    #[inline(always)]
    fn of_words<const WORDS: usize>(&self, words: [u64; WORDS]) -> u64 {
        let product = |word: usize| u128::from(words[word]) * u128::from(self.factors[word]);
        let sum = (0..WORDS).map(product).fold(0, u128::wrapping_add);
        self.general.hash_one(sum)
    }

    fn of_cell(&self, cell: &[u8]) -> u64 {
        let mut padded = [0; MOST_BYTES];
        let Some(start) = padded.get_mut(..cell.len()) else { return self.general.hash_one(cell) };
        start.copy_from_slice(cell);
        self.of_words::<MOST_WORDS>(std::array::from_fn(|word| {
            u64::from_ne_bytes(padded.as_chunks().0[word])
        }))
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn a_column_is_numbered_as_a_plain_map_would_number_it(cells in prop::collection::vec("(a{8}|a{22}|a{38}|a{62})[ab\\x00]{1,3}", 1..30)) {
            let mut known = LongCells::default();
            let mut plain = foldhash::HashMap::default();
            for (number, cell) in (0..).zip(cells.iter().step_by(2)) {
                plain.entry(cell).or_insert_with(|| {
                    known.insert(cell.as_bytes(), number);
                    number
                });
            }
            let mut text = String::new();
            let mut spans = Vec::new();
            for cell in &cells {
                spans.push((text.len(), text.len() + cell.len()));
                text += cell;
            }
            let mut numbers = vec![u32::MAX; cells.len()];
            known.find_all(text.as_bytes(), spans.iter().copied(), &mut numbers);
            let wanted: Vec<_> = cells.iter().map(|cell| *plain.get(cell).unwrap_or(&u32::MAX)).collect();
            prop_assert_eq!(numbers, wanted);
        }
    }
}
