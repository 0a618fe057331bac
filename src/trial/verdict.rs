//! The registered rule that turns an interval into a verdict.

use crate::{keyword::keywords, probability::Interval};

/// Limits are compared to within this, so that rounding never decides a trial.
const TOLERANCE: f64 = 1e-12;

keywords! {
    /// What a trial found. The first that holds is given.
    pub enum Verdict as "a verdict" {
        /// Too many of those randomised were excluded.
        TooManyLost = "not-interpretable-exclusions",
        /// The manipulation check failed.
        NotLearnt = "not-interpretable-manipulation",
        /// The whole interval shows an improvement of the smallest effect or more.
        ImprovesBySmallestEffect = "improves-by-smallest-effect",
        /// The whole interval shows an improvement.
        Improves = "improves",
        /// The whole interval shows harm.
        Worsens = "worsens",
        /// The interval lies within the smallest effect of zero.
        NoDifference = "no-difference",
        /// None of those.
        Unclear = "unclear",
    }
}

#[derive(Clone, Copy)]
pub struct Rule {
    pub smallest_effect: f64,
    pub most_excluded_percent: u32,
}

/// What must hold before the interval is read.
#[derive(Clone, Copy)]
pub struct Gates {
    pub excluded: u64,
    pub randomised: u64,
    pub was_learnt: bool,
}

impl Rule {
    /// `difference` is arm A's error minus arm B's, if it could be estimated.
    pub fn verdict(self, difference: Option<Interval>, gates: Gates) -> Verdict {
        if u128::from(gates.excluded) * 100
            > u128::from(gates.randomised) * u128::from(self.most_excluded_percent)
        {
            Verdict::TooManyLost
        } else if !gates.was_learnt {
            Verdict::NotLearnt
        } else {
            difference.map_or(Verdict::Unclear, |difference| self.reading(difference))
        }
    }

    /// The verdict when both gates are passed.
    pub fn reading(self, difference: Interval) -> Verdict {
        let low = difference.low();
        let high = difference.high();
        let effect = self.smallest_effect;
        if high <= -effect + TOLERANCE {
            Verdict::ImprovesBySmallestEffect
        } else if high < -TOLERANCE {
            Verdict::Improves
        } else if low > TOLERANCE {
            Verdict::Worsens
        } else if low >= -effect - TOLERANCE && high <= effect + TOLERANCE {
            Verdict::NoDifference
        } else {
            Verdict::Unclear
        }
    }
}

impl Verdict {
    pub fn in_words(self, smallest_effect: f64) -> String {
        match self {
            Self::TooManyLost => "Too many were lost to tell".to_owned(),
            Self::NotLearnt => "The lesson was not learnt, so the trial cannot tell".to_owned(),
            Self::ImprovesBySmallestEffect => format!("Better by {smallest_effect} or more"),
            Self::Improves => format!("Better, but possibly by less than {smallest_effect}"),
            Self::Worsens => "Worse".to_owned(),
            Self::NoDifference => "Any difference is too small to act on".to_owned(),
            Self::Unclear => "Too imprecise to say".to_owned(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::{Verdict::*, *};

    const RULE: Rule = Rule { smallest_effect: 0.06, most_excluded_percent: 15 };

    #[test]
    fn the_first_row_that_holds_is_the_verdict_even_on_a_limit() {
        let rows = [
            (-0.13, 0.04 - 0.1 + 1e-13, ImprovesBySmallestEffect),
            (-0.13, -0.0599, Improves),
            (-0.05, -0.001, Improves),
            (-0.05, -1e-13, NoDifference),
            (1e-13, 0.06 + 1e-13, NoDifference),
            (0.001, 0.05, Worsens),
            (-0.0601, 0.0, Unclear),
        ];
        for (low, high, verdict) in rows {
            assert_eq!(RULE.reading(Interval::new(low, high).unwrap()), verdict, "{low} to {high}");
        }
    }

    #[test]
    fn exclusions_are_compared_in_integers_and_come_before_the_manipulation_check() {
        let verdict = |excluded, was_learnt| {
            RULE.verdict(
                Interval::checked(-0.1, -0.01),
                Gates { excluded, randomised: 300, was_learnt },
            )
        };
        assert_eq!(
            [verdict(45, true), verdict(45, false), verdict(46, false)],
            [Improves, NotLearnt, TooManyLost]
        );
    }
}
