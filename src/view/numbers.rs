//! How each sort of number is written.

use crate::probability::{
    Interval,
    number::{brief, fixed, signed_percent, whole_percent},
};

/// A score that is smaller than this is only rounding.
const NOISE: f64 = 1e-12;

#[derive(Clone, Copy)]
pub enum NumberFormat {
    /// `0.224`, and `0.00031` where three decimals would say too little.
    Score,
    /// So many decimals.
    Fixed(usize),
    /// `61%`, but `0.42%` and `99.6%` near the ends.
    SmallShare,
    /// `+12%`
    Skill,
    /// `61%`
    Share,
    /// `61.4%`
    FineShare,
    /// `14.5`
    Tenths,
    /// Three significant figures.
    Brief,
    /// `−0.061`, with fewer decimals for a larger number.
    Effect,
}

/// A p-value as it is quoted in a sentence.
pub fn p_value(p: f64) -> String {
    match p {
        ..0.001 => "p < 0.001".to_owned(),
        0.999.. => "p > 0.99".to_owned(),
        _ => format!("p = {p:.3}"),
    }
}

impl NumberFormat {
    /// The decimals that give the largest of these values three significant figures.
    pub fn fitting(values: impl IntoIterator<Item = Option<f64>>) -> Self {
        let sizes = values.into_iter().flatten().map(f64::abs).filter(|size| size.is_finite());
        match sizes.fold(0.0, f64::max) {
            ..NOISE | 0.01..10.0 => Self::Fixed(3),
            largest => Self::Fixed(decimals_for(largest, 3)),
        }
    }

    pub fn number(self, value: f64) -> String {
        match self {
            Self::Score | Self::Fixed(_) if value == f64::INFINITY => "infinite".to_owned(),
            Self::Score if (NOISE..0.00995).contains(&value.abs()) => {
                fixed(value, decimals_for(value, 2))
            }
            Self::Score => fixed(value, 3),
            Self::Fixed(decimals) => fixed(value, decimals),
            Self::SmallShare => small_share(value),
            Self::Skill => signed_percent(value),
            Self::Share => whole_percent(value),
            Self::FineShare => fixed(value * 100.0, 1) + "%",
            Self::Tenths => fixed(value, 1),
            Self::Brief => brief(value),
            Self::Effect => {
                let decimals = match value.abs() {
                    ..1.0 => 3,
                    ..10.0 => 2,
                    _ => 1,
                };
                format!("{value:.decimals$}").replace('-', "−")
            }
        }
    }

    /// A dash stands for a value that is undefined.
    pub fn or_dash(self, value: Option<f64>) -> String {
        match value {
            Some(value) => self.number(value),
            None => "–".to_owned(),
        }
    }

    /// Scores get the same decimals, and enough to tell the two apart and each from 0.
    pub fn between(self, low: f64, high: f64) -> String {
        let usual = match self {
            Self::Score => Some(3),
            Self::Fixed(decimals) => Some(decimals),
            _ => None,
        };
        if let Some(usual) = usual {
            let sizes = [low, high, high - low].into_iter().filter(|size| size.abs() >= NOISE);
            let decimals = sizes.map(|size| decimals_for(size, 1)).fold(usual, usize::max);
            return format!("{} to {}", fixed(low, decimals), fixed(high, decimals));
        }
        format!("{} to {}", self.number(low), self.number(high))
    }

    /// Empty if there is no interval.
    pub fn interval(self, interval: Option<Interval>) -> String {
        match interval {
            Some(interval) => self.between(interval.low(), interval.high()),
            None => String::new(),
        }
    }
}

/// How many decimals show so many significant figures of a value that is not 0.
fn decimals_for(value: f64, figures: i32) -> usize {
    (figures - 1 - value.abs().log10().floor() as i32).max(0) as usize
}

fn small_share(share: f64) -> String {
    let from_end = share.min(1.0 - share) * 100.0;
    if !(NOISE..9.95).contains(&from_end) {
        return whole_percent(share);
    }
    let text = fixed(share * 100.0, decimals_for(from_end, if share < 0.5 { 2 } else { 1 }));
    let text =
        if text.contains('.') { text.trim_end_matches('0').trim_end_matches('.') } else { &text };
    format!("{text}%")
}

#[cfg(test)]
mod tests {
    use super::NumberFormat::{self, Score, SmallShare};

    #[test]
    fn a_small_figure_never_reads_as_zero() {
        assert_eq!(
            [0.2244, 0.000_314, 1e-17].map(|value| Score.number(value)),
            ["0.224", "0.00031", "0.000"]
        );
        assert_eq!(Score.between(-0.000_21, 0.000_04), "-0.00021 to 0.00004");
        assert_eq!(Score.between(0.250_01, 0.250_04), "0.25001 to 0.25004");
        assert_eq!(NumberFormat::fitting([Some(3132.2), None]).number(86.5), "87");
        let shares = [0.0, 0.004_21, 0.05, 0.614, 0.9, 0.996].map(|share| SmallShare.number(share));
        assert_eq!(shares, ["0%", "0.42%", "5%", "61%", "90%", "99.6%"]);
    }
}
