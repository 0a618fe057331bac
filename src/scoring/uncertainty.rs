//! 95% intervals that allow for forecasts sharing their luck.
//!
//! Errors are clustered as in Liang and Zeger (1986). Padding a mean with its two extremes follows
//! the idea of Agresti and Coull (1998) for shares. Its use for losses and for skill is our own,
//! and rests on the simulations in `honesty/`.

use rayon::prelude::*;
use statrs::distribution::{Beta, ContinuousCDF, StudentsT};

use super::Observation;
use crate::{
    probability::{Interval, bisect},
    scoring::Scored,
};

/// The 97.5th percentile of the normal distribution.
pub const Z: f64 = 1.959_963_984_540_054;

/// Which rows share a cluster.
pub struct Clustering {
    pub count: u64,
    slots: Slots,
}

enum Slots {
    /// No two rows share a cluster.
    Unshared,
    /// A cluster's number is its slot, below this.
    Dense(usize),
    /// A cluster's slot is its place among these.
    Sparse(Vec<u32>),
}

/// Sums and products of `K` quantities, each first added up within its cluster.
#[derive(Clone, Copy)]
pub struct Moments<const K: usize> {
    pub clusters: u64,
    /// Whether the first quantity is each row's weight, and not 1.
    pub is_weighted: bool,
    sums: [f64; K],
    products: [[f64; K]; K],
}

impl Clustering {
    pub fn from_ids(ids: impl Iterator<Item = u32> + Clone) -> Self {
        // One more than `ALONE` is 0, so no test is needed for each id.
        let (all, alone, span) = ids.clone().fold((0, 0, 0), |(all, alone, span), id| {
            (all + 1, alone + u64::from(id == Observation::ALONE), id.wrapping_add(1).max(span))
        });
        let numbered = (all - alone) as usize;
        let span = span as usize;
        if numbered == 0 {
            return Self { count: alone, slots: Slots::Unshared };
        }

        let ids = ids.filter(|&id| id != Observation::ALONE);
        let (distinct, slots) = if span <= 2 * numbered {
            let mut seen = vec![false; span];
            ids.for_each(|id| seen[id as usize] = true);
            (seen.iter().filter(|&&seen| seen).count(), Slots::Dense(span))
        } else {
            let mut ids: Vec<_> = ids.collect();
            ids.sort_unstable();
            ids.dedup();
            (ids.len(), Slots::Sparse(ids))
        };
        Self {
            count: alone + distinct as u64,
            slots: if distinct == numbered { Slots::Unshared } else { slots },
        }
    }

    pub fn is_shared(&self) -> bool {
        !matches!(self.slots, Slots::Unshared)
    }

    /// How many running totals a pass over the rows keeps.
    pub fn slot_count(&self) -> usize {
        match &self.slots {
            Slots::Unshared => 0,
            Slots::Dense(slots) => *slots,
            Slots::Sparse(ids) => ids.len(),
        }
    }

    /// `rows` gives the same clusters as this was made from.
    pub fn moments<const K: usize>(
        &self,
        rows: impl Iterator<Item = (u32, [f64; K])>,
    ) -> Moments<K> {
        let mut gathered = self.gathering();
        gathered.add(rows);
        gathered.finish()
    }

    /// The same, where the rows come in stripes that can be gone through side by side.
    pub fn moments_of_stripes<Stripe: Sync, const K: usize>(
        &self,
        stripes: &[Stripe],
        add_rows: impl Fn(&Stripe, &mut Gathered<'_, K>) + Sync,
    ) -> Moments<K> {
        let gather = |stripe| {
            let mut gathered = self.gathering();
            add_rows(stripe, &mut gathered);
            gathered
        };
        let each: Vec<_> = stripes.par_iter().map(gather).collect();
        each.into_iter().reduce(Gathered::join).unwrap_or_else(|| self.gathering()).finish()
    }

    fn gathering<const K: usize>(&self) -> Gathered<'_, K> {
        let alone = Moments {
            clusters: self.count,
            is_weighted: false,
            sums: [0.0; K],
            products: [[0.0; K]; K],
        };
        Gathered { slots: &self.slots, alone, totals: vec![[0.0; K]; self.slot_count()] }
    }
}

/// The moments of some rows that are alone, and the total of the others in each cluster.
pub struct Gathered<'c, const K: usize> {
    slots: &'c Slots,
    alone: Moments<K>,
    totals: Vec<[f64; K]>,
}

impl<const K: usize> Gathered<'_, K> {
    /// Each row is its cluster and its quantities.
    #[inline(never)]
    pub fn add(&mut self, rows: impl Iterator<Item = (u32, [f64; K])>) {
        // A copy can stay in the processor's registers.
        let mut alone = self.alone;
        for (id, values) in rows {
            let slot = match self.slots {
                Slots::Sparse(ids) => ids.partition_point(|&other| other < id),
                Slots::Unshared | Slots::Dense(_) => id as usize,
            };
            // A row that is alone has no slot, and is a cluster by itself.
            match self.totals.get_mut(slot) {
                Some(total) => *total = plus(*total, values),
                None => alone.add(values),
            }
        }
        self.alone = alone;
    }

    fn join(mut self, other: Self) -> Self {
        self.alone.sums = plus(self.alone.sums, other.alone.sums);
        let own = self.alone.products.iter_mut().chain(&mut self.totals);
        for (own, other) in own.zip(other.alone.products.into_iter().chain(other.totals)) {
            *own = plus(*own, other);
        }
        self
    }

    fn finish(mut self) -> Moments<K> {
        for total in self.totals {
            self.alone.add(total);
        }
        self.alone
    }
}

fn plus<const K: usize>(a: [f64; K], b: [f64; K]) -> [f64; K] {
    std::array::from_fn(|i| a[i] + b[i])
}

/// In the methods below, a quantity is given as its weights on the `K` that were summed. The
/// intervals need the first of those to be each row's weight.
impl<const K: usize> Moments<K> {
    pub fn from_rows(rows: &[(u32, [f64; K])]) -> Self {
        Clustering::from_ids(rows.iter().map(|row| row.0)).moments(rows.iter().copied())
    }

    pub fn sum(&self, quantity: [f64; K]) -> f64 {
        (0..K).filter(|&i| quantity[i] != 0.0).map(|i| quantity[i] * self.sums[i]).sum()
    }

    pub fn mean(&self, quantity: [f64; K]) -> Option<f64> {
        Some(self.sum(quantity) / self.sums[0]).filter(|mean| mean.is_finite())
    }

    pub fn sum_of_squares(&self, quantity: [f64; K]) -> f64 {
        // Skipping unused terms keeps an infinite log loss out of the other measures.
        let used = || (0..K).filter(|&i| quantity[i] != 0.0);
        let terms = used()
            .flat_map(|i| used().map(move |j| quantity[i] * quantity[j] * self.products[i][j]));
        terms.sum::<f64>().max(0.0)
    }

    /// The interval of a mean loss between 0 and 1.
    pub fn bounded_interval(&self, loss: [f64; K]) -> Option<Interval> {
        let interval = self.loss_interval(loss, 1.0)?;
        Interval::checked(interval.low(), interval.high().min(1.0))
    }

    /// A t interval of a mean loss, after adding one cluster of no loss and one of `worst`. A short
    /// or lucky record may hold no large loss, and a plain interval would then be far too narrow.
    pub fn loss_interval(&self, loss: [f64; K], worst: f64) -> Option<Interval> {
        let mean = self.mean(loss)?;
        let size = self.mean_size();
        let rows = self.sums[0] + 2.0 * size;
        let centre = (self.sum(loss) + size * worst) / rows;
        let mut residual = loss;
        residual[0] -= centre;
        let squares = self.sum_of_squares(residual)
            + size.powi(2) * (centre.powi(2) + (worst - centre).powi(2));
        let margin = self.padded_margin(squares) / rows;
        Interval::checked((centre - margin).clamp(0.0, mean), (centre + margin).max(mean))
    }

    /// 1 − loss / reference, unless the reference made no error.
    pub fn skill(&self, loss: [f64; K], reference: [f64; K]) -> Option<f64> {
        let reference = self.sum(reference);
        (reference > 0.0).then(|| 1.0 - self.sum(loss) / reference)
    }

    /// A t interval on the logarithm of the ratio in [`skill`](Self::skill), after adding one
    /// cluster that each side gets wholly wrong and the other wholly right.
    pub fn skill_interval(&self, loss: [f64; K], reference: [f64; K]) -> Option<Interval> {
        let skill = self.skill(loss, reference)?;
        let size = self.mean_size();
        let over = self.sum(loss) + size;
        let under = self.sum(reference) + size;
        let influence = std::array::from_fn(|i| loss[i] / over - reference[i] / under);
        let squares =
            self.sum_of_squares(influence) + (size / over).powi(2) + (size / under).powi(2);
        let factor = self.padded_margin(squares).exp();
        Interval::checked(
            (1.0 - over / under * factor).min(skill),
            (1.0 - over / under / factor).max(skill),
        )
    }

    #[inline(always)]
    fn add(&mut self, values: [f64; K]) {
        for i in 0..K {
            self.sums[i] += values[i];
            self.products[i] = std::array::from_fn(|j| self.products[i][j] + values[i] * values[j]);
        }
    }

    /// How many clusters of one size would give as much evidence. See Kish (1965).
    pub fn effective_clusters(&self) -> f64 {
        if self.is_weighted {
            return self.sums[0].powi(2) / self.products[0][0];
        }
        self.clusters as f64
    }

    fn mean_size(&self) -> f64 {
        self.sums[0] / self.effective_clusters()
    }

    fn padded_margin(&self, squares: f64) -> f64 {
        let clusters = self.effective_clusters() + 2.0;
        t_quantile(clusters - 1.0) * (squares * clusters / (clusters - 1.0)).sqrt()
    }
}

/// The weights that pick out one of the summed quantities.
pub fn only<const K: usize>(index: usize) -> [f64; K] {
    std::array::from_fn(|i| f64::from(i == index))
}

/// The 97.5th percentile of Student's t.
pub fn t_quantile(freedom: f64) -> f64 {
    if freedom > 2000.0 {
        // Fisher's expansion is exact to ten places here, where inverting the CDF loses digits.
        let cube = Z.powi(3);
        let fifth = Z.powi(5);
        return Z
            + (cube + Z) / (4.0 * freedom)
            + (5.0 * fifth + 16.0 * cube + 3.0 * Z) / (96.0 * freedom.powi(2));
    }
    StudentsT::new(0.0, 1.0, freedom).map_or(f64::INFINITY, |t| t.inverse_cdf(0.975))
}

/// The two-sided p-value of a t statistic.
pub fn t_p_value(t: f64, freedom: f64) -> Option<f64> {
    // The tail is computed less well beyond this, where it is all but the normal's.
    let distribution = StudentsT::new(0.0, 1.0, freedom.min(1e5)).ok()?;
    t.is_finite().then(|| 2.0 * distribution.sf(t.abs()))
}

/// The score interval of Newcombe (2006) for an AUC from so many independent events and non-events.
pub fn auc_interval(auc: f64, events: f64, non_events: f64) -> Option<Interval> {
    let others = (events.midpoint(non_events) - 1.0).max(0.0);
    let margin = |a: f64| {
        let spread = 1.0 + others * ((1.0 - a) / (2.0 - a) + a / (1.0 + a));
        Z * (a * (1.0 - a) * spread / (events * non_events)).sqrt()
    };
    Interval::checked(
        bisect(0.0, auc, |a| a + margin(a) - auc),
        bisect(auc, 1.0, |a| a - margin(a) - auc),
    )
}

/// The quantity that [`Moments::from_values`] was given.
pub const VALUE: [f64; 2] = [0.0, 1.0];

impl Moments<2> {
    /// The moments of a single quantity, from each row's cluster and value.
    pub fn from_values(rows: impl Iterator<Item = (u32, f64)>) -> Self {
        let rows: Vec<_> = rows.map(|(cluster, value)| (cluster, [1.0, value])).collect();
        Self::from_rows(&rows)
    }

    /// The moments of one value of each row, with the rows' own weights and clusters.
    pub fn over<Row: Scored>(rows: &[&Row], value: impl Fn(&Row) -> f64) -> Self {
        let mut weighed = Vec::with_capacity(rows.len());
        for row in rows {
            let footing = row.footing();
            weighed.push((footing.cluster, [footing.mass(), footing.mass() * value(row)]));
        }
        let is_weighted = rows.iter().any(|row| row.footing().weight != 1.0);
        Self { is_weighted, ..Self::from_rows(&weighed) }
    }
}

/// The 95% interval of Clopper and Pearson (1934), which holds however few cases there are.
pub fn exact_interval(happened: usize, n: usize) -> Option<Interval> {
    let lowest_rate = |count: usize| match Beta::new(count as f64, (n - count + 1) as f64) {
        Ok(beta) => beta.inverse_cdf(0.025),
        // With a count of 0, no rate is too low.
        Err(_) => 0.0,
    };
    Interval::checked(lowest_rate(happened), 1.0 - lowest_rate(n - happened))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::probability::assert_near;

    #[test]
    fn t_quantiles_agree_with_scipy() {
        for (freedom, want) in [(1.0, 12.7062047362), (91.0, 1.9863771544), (1e4, 1.9602012399)] {
            assert_near(t_quantile(freedom), want);
        }
    }

    #[test]
    fn repeating_every_row_within_its_cluster_adds_no_certainty() {
        let losses = [0.04, 0.36, 0.09, 0.81];
        let interval = |copies: usize, spacing: u32| {
            let rows = (0..4).map(|i| (i * spacing, [1.0, losses[i as usize]]));
            Moments::from_rows(&rows.collect::<Vec<_>>().repeat(copies))
                .bounded_interval(only(1))
                .unwrap()
        };
        for repeated in [interval(5, 1), interval(5, 1000)] {
            assert_near(repeated.high(), interval(1, 1).high());
        }
    }
}
