//! The cells of regular text, found without a branch for each one.
//!
//! Text is regular when every line is one full row, and its quotes are well formed. Nearly all is,
//! and the rest goes through [`records::each`](crate::tables::formats::records::each).

use crate::tables::formats::records::{Record, bits_of};

#[derive(Default)]
pub struct Grid {
    /// 0, and then one past the end of each cell.
    bounds: Vec<usize>,
    width: usize,
    rows: usize,
}

impl Grid {
    /// Finds the cells of `text`, which starts with a record. Returns whether it is whole and regular.
    pub fn index(&mut self, text: &[u8], delimiter: u8, width: usize) -> bool {
        // A block may write 64 slots too many, and `spans` takes a whole row's worth from any column.
        self.bounds.resize(self.bounds.len().max(text.len() + 65 + width), 0);
        let mut count = 1;
        let mut stray_quotes = 0;
        // What the last byte of the previous block was.
        let mut quoted = 0u64;
        let mut may_open = 1;
        for (block, bytes) in text.chunks(64).enumerate() {
            let [separators, quotes] = bits_of(bytes, [[delimiter, b'\n'], [b'"', b'"']]);
            let inside = if quotes == 0 {
                quoted
            } else {
                [1, 2, 4, 8, 16, 32].iter().fold(quotes, |bits, shift| bits ^ (bits << shift))
                    ^ quoted
            };
            let mut ends = separators & !inside;
            stray_quotes |= quotes & inside & !((ends | quotes) << 1 | may_open);
            quoted = 0u64.wrapping_sub(inside >> 63);
            may_open = (ends | quotes) >> 63;
            let slots = &mut self.bounds[count..count + 64];
            let found = ends.count_ones() as usize;
            // Filling slots four at a time, needed or not, keeps the loop predictable.
            for four in slots.as_chunks_mut::<4>().0.iter_mut().take(found.div_ceil(4)) {
                for slot in four {
                    *slot = block * 64 + ends.trailing_zeros() as usize + 1;
                    ends &= ends.wrapping_sub(1);
                }
            }
            count += found;
        }
        self.width = width;
        self.rows = (count - 1) / width.max(1);

        let is_full = count == self.rows * width + 1 && self.bounds[count - 1] == text.len();
        if stray_quotes != 0 || width < 2 || !is_full {
            return false;
        }
        // If every line feed and carriage return is at the end of a row, none is inside a cell.
        let row_ends = || self.bounds[1..count].chunks_exact(width).map(|ends| ends[width - 1]);
        if !row_ends().all(|end| text[end - 1] == b'\n') {
            return false;
        }
        let ending_returns = || row_ends().filter(|&end| text[end - 2] == b'\r').count();
        let other_breaks = count_breaks(text) - self.rows;
        other_breaks == 0 || other_breaks == ending_returns()
    }

    pub fn rows(&self) -> usize {
        self.rows
    }

    /// The start and end of each row's cell in one column.
    #[inline(always)]
    pub fn spans(
        &self,
        text: &[u8],
        column: usize,
    ) -> impl ExactSizeIterator<Item = (usize, usize)> {
        let is_last = column + 1 == self.width;
        self.bounds[column..][..self.rows * self.width].chunks_exact(self.width).map(
            move |bounds| {
                let start = bounds[0];
                let end = bounds[1] - 1;
                (start, end - usize::from(is_last && text[end - 1] == b'\r'))
            },
        )
    }

    pub fn record<'a>(&'a self, text: &'a [u8], row: usize, first_line: u64) -> Record<'a> {
        Record {
            text,
            bounds: &self.bounds[row * self.width..=(row + 1) * self.width],
            line: first_line + row as u64,
        }
    }
}

/// How many line feeds and carriage returns there are. Counts that fit in a byte are kept sixteen at
/// a time, which is quicker than `memchr` counts.
fn count_breaks(text: &[u8]) -> usize {
    let is_break = |byte: u8| (byte == b'\n') | (byte == b'\r');
    let among = |bytes: &[u8]| bytes.iter().map(|&byte| u8::from(is_break(byte))).sum::<u8>();
    let (blocks, rest) = text.as_chunks::<224>();
    blocks.iter().map(|block| usize::from(among(block))).sum::<usize>() + usize::from(among(rest))
}

#[cfg(test)]
mod tests {
    use std::ops::ControlFlow;

    use proptest::prelude::*;

    use super::*;
    use crate::tables::formats::records;

    #[test]
    fn every_column_of_a_wide_and_nearly_empty_table_has_every_row() {
        let text = format!("{}1\n", ",".repeat(199)).repeat(3);
        let mut grid = Grid::default();

        assert!(grid.index(text.as_bytes(), b',', 200));

        for column in 0..200 {
            assert_eq!(grid.spans(text.as_bytes(), column).count(), 3, "{column}");
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 1000, ..crate::seeded() })]

        #[test]
        fn regular_text_has_the_cells_that_the_general_reader_finds(
            text in "((a{0,30}|\"(a|,|\"\"){0,9}\"),(a?|a?|a?|[a,\"\r\n]{2})\r?\n){1,6}"
        ) {
            let text = text.as_bytes();
            let mut grid = Grid::default();
            let mut general = Vec::new();
            records::each(text, b',', |record| {
                general.push((record.len(), record.span(0), record.span(1)));
                ControlFlow::Continue(())
            });
            if grid.index(text, b',', 2) {
                let rows = grid.spans(text, 0).zip(grid.spans(text, 1));
                prop_assert_eq!(rows.map(|(a, b)| (2, a, b)).collect::<Vec<_>>(), general);
            }
        }
    }
}
