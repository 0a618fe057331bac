//! The isotonic fit of outcomes on forecasts, by pooling adjacent violators.
//!
//! The curve, and the split of the Brier score into `mcb`, `dsc` and `unc`, are those of
//! Dimitriadis, Gneiting and Jordan (2021), "Stable reliability diagrams for probabilistic
//! classifiers".

use super::tally::{Counted, by_piece};

/// So many stretches are found before they are pooled.
const STRETCHES: usize = 64;

/// A rising fit, built by pushing one cell at a time in order of forecast.
#[derive(Default)]
pub struct Fit {
    blocks: Vec<Block>,
}

/// Neighbouring cells that share one fitted value.
#[derive(Clone, Copy, Default)]
pub struct Block {
    /// The index after its last cell.
    pub end: usize,
    count: f64,
    happened: f64,
}

/// All that comes before some cell.
#[derive(Clone, Copy, Default)]
struct Totals {
    cells: u32,
    count: u32,
    happened: u32,
}

impl Block {
    pub fn frequency(self) -> f64 {
        self.happened / self.count
    }
}

impl Fit {
    /// Neighbours that are pooled in a piece are pooled in the whole, so the pieces are fitted apart.
    pub fn from_cells<C: Counted>(list: &[C]) -> Self {
        let mut pieces = by_piece(list, Self::from_piece).into_iter();
        let mut whole = pieces.next().unwrap_or_default();
        for piece in pieces {
            let start = whole.blocks.last().map_or(0, |last| last.end);
            for block in piece.blocks {
                whole.push(Block { end: start + block.end, ..block });
            }
        }
        whole
    }

    /// The same fit for cells of distinct values, given how many forecasts and events each has. Whole
    /// numbers can be kept as running totals, which is quicker for a fit that is made many times.
    #[inline(never)]
    pub fn from_counts(counts: &[u32], events: &[u32]) -> Self {
        let mut cuts = vec![Totals::default(); counts.len() + 1];
        let mut found = 0;
        let mut so_far = Totals::default();
        let mut had_non_event = false;
        for (&count, &happened) in counts.iter().zip(events) {
            // The place is kept only if a block can end here, as in `next_stretches`. If not, the next
            // cell writes over it.
            cuts[found] = so_far;
            found += usize::from(had_non_event & (happened > 0));
            so_far.cells += 1;
            so_far.count += count;
            so_far.happened += happened;
            had_non_event = happened < count;
        }
        cuts[found] = so_far;

        let mut fit = Self::default();
        let mut before = Totals::default();
        for &cut in cuts[..=found].iter().filter(|cut| cut.cells > 0) {
            fit.push(Block {
                end: cut.cells as usize,
                count: f64::from(cut.count - before.count),
                happened: f64::from(cut.happened - before.happened),
            });
            before = cut;
        }
        fit
    }

    fn from_piece<C: Counted>(piece: &[C]) -> Self {
        let mut fit = Self::default();
        let mut stretches = [Block::default(); STRETCHES];
        let mut start = 0;
        while start < piece.len() {
            for &stretch in next_stretches(piece, start, &mut stretches) {
                fit.push(stretch);
                start = stretch.end;
            }
        }
        fit
    }

    #[inline]
    fn push(&mut self, mut block: Block) {
        while let Some(&before) = self.blocks.last()
            && before.happened * block.count >= block.happened * before.count
        {
            block.count += before.count;
            block.happened += before.happened;
            self.blocks.pop();
        }
        self.blocks.push(block);
    }

    pub fn blocks(&self) -> &[Block] {
        &self.blocks
    }

    pub fn value_at(&self, cell: usize) -> f64 {
        self.blocks[self.blocks.partition_point(|block| block.end <= cell)].frequency()
    }

    /// The sum of squared errors of the fitted values.
    pub fn squared_error(&self) -> f64 {
        self.blocks.iter().map(|block| block.happened * (1.0 - block.frequency())).sum()
    }
}

/// The first few stretches from `start` on that no block ends within. There is at least one.
///
/// A block can end only where a non-event is followed by an event. Finding those places first,
/// without a branch, spares the pooling most of its unpredictable work.
#[inline(never)]
fn next_stretches<'s, C: Counted>(
    list: &[C],
    start: usize,
    stretches: &'s mut [Block; STRETCHES],
) -> &'s [Block] {
    let mut found = 0;
    let mut end = start;
    let mut count = 0.0;
    let mut happened = 0.0;
    let mut had_non_event = false;
    while let Some(&first) = list.get(end) {
        stretches[found % STRETCHES] = Block { end, count, happened };
        let (mut all, mut events) = (first.all(), first.events());
        end += 1;
        while let Some(tied) = list.get(end).filter(|next| next.value() == first.value()) {
            all += tied.all();
            events += tied.events();
            end += 1;
        }
        let is_cut = had_non_event & (events > 0.0);
        found += usize::from(is_cut);
        if found == STRETCHES {
            return stretches;
        }
        let kept = [1.0, 0.0][usize::from(is_cut)];
        count = kept * count + all;
        happened = kept * happened + events;
        had_non_event = events < all;
    }
    stretches[found] = Block { end, count, happened };
    &stretches[..=found]
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng, rngs::Xoshiro256PlusPlus};

    use super::*;
    use crate::{
        probability::{Probability, assert_near},
        scoring::{Observation, tally::cells},
    };

    /// The fit at a cell is the greatest, over starts, of the least mean over ends (Barlow and
    /// others, 1972).
    #[test]
    fn a_list_of_many_stretches_has_the_fit_that_the_definition_gives() {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
        let mut keys = Vec::new();
        for _ in 0..900 {
            let forecast = f64::from(random.random_range(0..500)) / 500.0;
            let happened = random.random_bool(forecast);
            keys.push(Observation::new(Probability::saturating(forecast), happened).key);
        }
        keys.sort_unstable();
        let cells = cells(&keys);
        let cuts = cells.windows(2).filter(|two| two[0].non_events() * two[1].events() > 0.0);
        assert!(cuts.count() > 2 * STRETCHES);

        let mut wanted = vec![0.0f64; cells.len()];
        for start in 0..cells.len() {
            let mut least = f64::INFINITY;
            let mut count: f64 = cells[start..].iter().map(|cell| cell.count).sum();
            let mut happened: f64 = cells[start..].iter().map(|cell| cell.happened).sum();
            for last in (start..cells.len()).rev() {
                least = least.min(happened / count);
                wanted[last] = wanted[last].max(least);
                count -= cells[last].count;
                happened -= cells[last].happened;
            }
        }

        let fit = Fit::from_cells(&keys);
        let counts: Vec<_> = cells.iter().map(|cell| cell.count as u32).collect();
        let events: Vec<_> = cells.iter().map(|cell| cell.happened as u32).collect();
        let from_counts = Fit::from_counts(&counts, &events);
        let mut first_key = 0;
        for (place, (cell, wanted)) in cells.iter().zip(wanted).enumerate() {
            assert_near(fit.value_at(first_key), wanted);
            assert_near(from_counts.value_at(place), wanted);
            first_key += cell.count as usize;
        }
    }
}
