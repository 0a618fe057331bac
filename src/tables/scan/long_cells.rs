//! The numbers of cells that are over eight bytes long.
//!
//! One of up to 64 bytes is hashed as a fixed number of words, with those past its end made zero,
//! and compared sixteen bytes at a time. That spares a loop and a call to `memcmp` for each.

use std::hash::BuildHasher;

use foldhash::fast::RandomState;
use hashbrown::HashTable;
use wide::u8x16;

const MOST_WORDS: usize = 8;
const MOST_BYTES: usize = 8 * MOST_WORDS;
/// A run of ones and then one of zeros. A slice that starts n bytes before the middle is a mask
/// that keeps n bytes.
static MASKS: [[u8; MOST_BYTES]; 2] = [[0xff; MOST_BYTES], [0; MOST_BYTES]];

/// No record starts here.
const NOWHERE: usize = usize::MAX;
/// A record starts with its cell's length and number.
const HEAD: usize = 8;
/// So many cells are looked up together.
const AT_ONCE: usize = 64;
/// So many bytes of records stay in the cache, and need no fetching ahead.
const STAYS_IN_CACHE: usize = 64 << 10;

#[derive(Default)]
pub struct LongCells {
    table: HashTable<Known>,
    /// Each cell after its head, and then room to read past the last.
    records: Vec<u8>,
    longest: usize,
    hasher: WordHasher,
}

/// Small, so that more of the table stays in cache.
#[derive(Clone, Copy)]
#[repr(C, packed(4))]
struct Known {
    start: usize,
    /// Part of the hash, which nearly always tells a cell from the others without reading them.
    check: u32,
}

struct WordHasher {
    general: RandomState,
    factors: [u64; MOST_WORDS],
}

/// One cell on its way through [`LongCells::find_each`].
#[derive(Clone, Copy, Default)]
struct Lookup {
    start: usize,
    length: usize,
    hash: u64,
    /// Where the record that is probably its own starts.
    record: usize,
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

    /// Each step waits on memory that the one before points to. With a short loop for each step, the
    /// processor waits for many cells at once.
    #[inline(never)]
    fn find_each<const WORDS: usize>(
        &self,
        text: &[u8],
        mut spans: impl Iterator<Item = (usize, usize)>,
        numbers: &mut [u32],
    ) {
        let records = self.records.as_slice();
        let mut block = [Lookup::default(); AT_ONCE];
        for numbers in numbers.chunks_mut(AT_ONCE) {
            let lookups = &mut block[..numbers.len()];
            for (lookup, (start, end)) in lookups.iter_mut().zip(&mut spans) {
                let length = end - start;
                let words = words::<WORDS>(text, start, length);
                let hash = words.map_or(0, |words| self.hasher.of_words(words));
                *lookup = Lookup { start, length, hash, record: NOWHERE };
            }
            for lookup in lookups.iter_mut() {
                let check = check_of(lookup.hash);
                let likely = self.table.find(lookup.hash, |known| known.check == check);
                lookup.record = likely.map_or(NOWHERE, |known| known.start);
            }
            if records.len() > STAYS_IN_CACHE {
                for record in lookups.iter().filter_map(|lookup| records.get(lookup.record..)) {
                    // Reading both ends brings the record into the cache.
                    std::hint::black_box(record[0] | record[HEAD + 8 * WORDS - 1]);
                }
            }
            for (lookup, number) in lookups.iter().zip(numbers) {
                if let Some(found) = lookup.number_if_own::<WORDS>(text, records) {
                    *number = found;
                } else if lookup.length > 8 {
                    *number = self.find(&text[lookup.start..][..lookup.length]).unwrap_or(*number);
                }
            }
        }
    }

    #[inline(never)]
    pub fn find(&self, cell: &[u8]) -> Option<u32> {
        let is_same = |known: &Known| known.cell(&self.records) == cell;
        let known = self.table.find(self.hasher.of_cell(cell), is_same)?;
        Some(head(&self.records[known.start..]).1)
    }

    /// The cell must be new.
    pub fn insert(&mut self, cell: &[u8], number: u32) {
        let Self { table, records, hasher, longest } = self;
        *longest = cell.len().max(*longest);
        records.truncate(records.len().saturating_sub(MOST_BYTES));
        let hash = hasher.of_cell(cell);
        let new = Known { start: records.len(), check: check_of(hash) };
        records.extend((cell.len() as u32).to_le_bytes());
        records.extend(number.to_le_bytes());
        records.extend(cell);
        records.extend([0; MOST_BYTES]);
        table.insert_unique(hash, new, |known| hasher.of_cell(known.cell(records)));
    }
}

impl Known {
    fn cell(self, records: &[u8]) -> &[u8] {
        let record = &records[self.start..];
        &record[HEAD..][..head(record).0]
    }
}

impl Lookup {
    /// Returns `None` also where the cell is too long, or too near the end, to compare this way.
    #[inline(always)]
    fn number_if_own<const WORDS: usize>(&self, text: &[u8], records: &[u8]) -> Option<u32> {
        let lanes = WORDS.div_ceil(2);
        let own = text.get(self.start..)?.get(..16 * lanes)?.as_chunks::<16>().0;
        let record = records.get(self.record..)?.get(..HEAD + 16 * lanes)?;
        let other = record[HEAD..].as_chunks::<16>().0;
        let mut same_bytes = 0;
        for lane in 0..lanes {
            let same = u8x16::from_array(own[lane]).simd_eq(u8x16::from_array(other[lane]));
            same_bytes |= u64::from(same.to_bitmask()) << (16 * lane);
        }
        let (length, number) = head(record);
        (length == self.length && same_bytes.trailing_ones() as usize >= length).then_some(number)
    }
}

/// The length and number of a record's cell.
#[inline(always)]
fn head(record: &[u8]) -> (usize, u32) {
    let halves = record[..HEAD].as_chunks().0;
    (u32::from_le_bytes(halves[0]) as usize, u32::from_le_bytes(halves[1]))
}

/// The table itself goes by the lowest bits and the highest.
fn check_of(hash: u64) -> u32 {
    (hash >> 24) as u32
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
        let word = |place: usize| u64::from_ne_bytes(padded.as_chunks().0[place]);
        self.of_words::<MOST_WORDS>(std::array::from_fn(word))
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn cells_too_many_to_stay_in_cache_are_each_found() {
        let mut known = LongCells::default();
        let mut text = String::new();
        let mut spans = Vec::new();
        for number in 0..3000 {
            let cell = format!("Will project {number} ship?");
            known.insert(cell.as_bytes(), number);
            spans.push((text.len(), text.len() + cell.len()));
            text += &cell;
        }
        assert!(known.records.len() > STAYS_IN_CACHE);
        let mut numbers = vec![u32::MAX; spans.len()];

        known.find_all(text.as_bytes(), spans.into_iter(), &mut numbers);

        assert!(numbers.into_iter().eq(0..3000));
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn a_column_is_numbered_as_a_plain_map_would_number_it(cells in prop::collection::vec("(a{8}|a{22}|a{38}|a{62})[ab\\x00]{1,3}", 1..150)) {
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
