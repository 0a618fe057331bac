//! Keeping only running totals, whose memory does not grow with the rows.

use super::sink::{Forecast, Renumbering, Sink};
use crate::scoring::{Bin, Measures, uniform_edges};

const SMALLEST_PRODUCT: f64 = 1e-280;

/// The totals of each forecaster, and of each group if rows have a label.
pub struct Totals {
    edges: Vec<f64>,
    pub forecasters: Accounts,
    pub groups: Accounts,
}

#[derive(Default)]
pub struct Part {
    edges: Vec<f64>,
    forecasters: Accounts<u32>,
    groups: Accounts<u32>,
}

#[derive(Default)]
pub struct Accounts<Count = u64> {
    losses: Vec<Losses>,
    /// Each account's bins, one account after another.
    bins: Vec<BinTotals<Count>>,
    /// The accounts that this chunk has added to.
    touched: Vec<u32>,
    /// Forecasts not yet in their bins, each after its bin's place and its outcome.
    unbinned: Vec<(usize, f64)>,
}

#[derive(Clone, Copy, Default)]
struct Losses {
    n: u64,
    brier: f64,
    log: LogSum,
    clipped: LogSum,
    certain_misses: u64,
}

#[derive(Clone, Copy, Default)]
struct BinTotals<Count = u64> {
    /// Of those that did not happen, and of those that did.
    counts: [Count; 2],
    forecasts: f64,
}

/// A sum of −ln p, kept as a product between the rare times that it nears underflow, since a
/// logarithm for every row would take a third of the whole scan.
#[derive(Clone, Copy)]
struct LogSum {
    sum: f64,
    product: f64,
}

impl Totals {
    pub fn new(bins: usize) -> Self {
        Self {
            edges: uniform_edges(bins),
            forecasters: Accounts::default(),
            groups: Accounts::default(),
        }
    }

    /// The measures of these accounts together.
    pub fn measures(&self, accounts: &Accounts, which: std::ops::Range<usize>) -> Measures {
        let bins = self.edges.len() - 1;
        let mut sum = Accounts::<u64>::default();
        sum.open(0, bins);
        for account in which.start..which.end.min(accounts.losses.len()) {
            sum.take_in(0, accounts, account, bins);
        }
        let Losses { n, brier, log, clipped, certain_misses } = sum.losses[0];
        let mean = |total: f64| (n > 0).then(|| total / n as f64);
        let bin = |(totals, edges): (&BinTotals, &[f64])| {
            Bin::from_totals(
                edges,
                totals.counts[0] + totals.counts[1],
                totals.forecasts,
                totals.counts[1],
            )
        };
        Measures {
            n,
            brier: mean(brier),
            log: if certain_misses == 0 { mean(log.total()) } else { None },
            log_clipped: if certain_misses > 0 { mean(clipped.total()) } else { None },
            certain_misses,
            bins: sum.bins.iter().zip(self.edges.windows(2)).map(bin).collect(),
            ..Measures::default()
        }
    }
}

impl Sink for Totals {
    type Part = Part;

    fn part(&self) -> Part {
        Part { edges: self.edges.clone(), ..Part::default() }
    }

    #[inline(always)]
    fn add(part: &mut Part, forecast: Forecast<'_>) {
        let p = forecast.probability;
        let bins = part.edges.len() - 1;
        // The product can be a rounding error either side of an edge, so the edges have the last word.
        let nearest = nearest_whole(p * f64::from(bins as i32));
        let bin = (nearest - usize::from(p < part.edges[nearest])).min(bins - 1);
        part.forecasters.add(forecast.forecaster, p, forecast.happened, bin, bins);
        if let Some(&group) = forecast.labels.first() {
            part.groups.add(group, p, forecast.happened, bin, bins);
        }
    }

    fn merge(&mut self, part: &mut Part, numbers: &Renumbering<'_>) {
        let bins = self.edges.len() - 1;
        self.forecasters.merge(&mut part.forecasters, numbers.forecasters, bins);
        self.groups.merge(
            &mut part.groups,
            numbers.labels.first().copied().unwrap_or_default(),
            bins,
        );
    }
}

/// One chunk's counts are small, and narrow ones keep more accounts in cache.
impl Accounts<u32> {
    #[inline(always)]
    fn add(&mut self, account: u32, p: f64, happened: bool, bin: usize, bins: usize) {
        let index = account as usize;
        if self.losses.get(index).is_none_or(|losses| losses.n == 0) {
            self.open(index, bins);
            self.touched.push(account);
        }
        let losses = &mut self.losses[index];
        let outcome = f64::from(u8::from(happened));
        let given = (1.0 - outcome - p).abs();
        losses.n += 1;
        losses.brier += (p - outcome).powi(2);
        let product = losses.log.product * given;
        let clipped = losses.clipped.product * given.clamp(0.01, 0.99);
        if product > SMALLEST_PRODUCT && clipped > SMALLEST_PRODUCT {
            losses.log.product = product;
            losses.clipped.product = clipped;
        } else {
            losses.take_logarithms(given);
        }
        self.unbinned.push(((index * bins + bin) << 1 | usize::from(happened), p));
        if self.unbinned.len() == 256 {
            self.fill_bins();
        }
    }

    /// The bins are too many to stay in cache, and in a loop of their own their misses overlap.
    #[inline(never)]
    fn fill_bins(&mut self) {
        let bins = self.bins.as_mut_slice();
        for &(place, p) in &self.unbinned {
            let totals = &mut bins[place >> 1];
            totals.counts[place & 1] += 1;
            totals.forecasts += p;
        }
        self.unbinned.clear();
    }
}

impl<Count: Clone + Default> Accounts<Count> {
    #[inline(never)]
    fn open(&mut self, account: usize, bins: usize) {
        let count = self.losses.len().max(account + 1);
        self.losses.resize(count, Losses::default());
        self.bins.resize(count * bins, BinTotals::default());
    }
}

impl Accounts {
    fn merge(&mut self, part: &mut Accounts<u32>, numbers: &[u32], bins: usize) {
        part.fill_bins();
        // Another thread wrote these accounts last, and they come to this one soonest in order.
        let mut touched = std::mem::take(&mut part.touched);
        touched.sort_by_key(|&own| numbers[own as usize]);
        for own in touched.into_iter().map(|own| own as usize) {
            self.open(numbers[own] as usize, bins);
            self.take_in(numbers[own] as usize, part, own, bins);
            part.losses[own] = Losses::default();
            part.bins[own * bins..][..bins].fill(BinTotals::default());
        }
    }

    fn take_in<Count: Copy + Into<u64>>(
        &mut self,
        account: usize,
        other: &Accounts<Count>,
        theirs: usize,
        bins: usize,
    ) {
        let to = &mut self.losses[account];
        let from = other.losses[theirs];
        to.n += from.n;
        to.brier += from.brier;
        to.certain_misses += from.certain_misses;
        to.log.sum += from.log.total();
        to.clipped.sum += from.clipped.total();

        let their_bins = &other.bins[theirs * bins..][..bins];
        for (to, from) in self.bins[account * bins..].iter_mut().zip(their_bins) {
            to.counts[0] += from.counts[0].into();
            to.counts[1] += from.counts[1].into();
            to.forecasts += from.forecasts;
        }
    }
}

/// Adding 2⁵² leaves a small number, rounded, in the low bits. That is far quicker than a cast.
#[inline(always)]
fn nearest_whole(value: f64) -> usize {
    (value + (1u64 << 52) as f64).to_bits() as u32 as usize
}

impl Losses {
    #[cold]
    fn take_logarithms(&mut self, given: f64) {
        self.clipped = self.clipped.with(given.clamp(0.01, 0.99));
        match given {
            0.0 => self.certain_misses += 1,
            _ => self.log = self.log.with(given),
        }
    }
}

impl Default for LogSum {
    fn default() -> Self {
        Self { sum: 0.0, product: 1.0 }
    }
}

impl LogSum {
    fn with(self, p: f64) -> Self {
        Self { sum: self.total() - p.ln(), product: 1.0 }
    }

    fn total(self) -> f64 {
        self.sum - self.product.ln()
    }
}
