//! What a cell says: a probability on some scale, a name, or nothing.

use unicode_normalization::UnicodeNormalization;

use super::digits;
use crate::{
    Result, keyword::keywords, probability::Probability, probability::number, text::one_line,
};

/// How far rounding may take a fraction past 0 or 1.
const ROUNDING_NOISE: f64 = 0.001;

keywords! {
    /// What a number without a % sign is.
    pub enum Scale as "a scale" {
        /// Out of 1.
        Fraction = "fraction",
        /// Out of 100.
        Percent = "percent" | "percentage",
        /// The natural logarithm of the odds.
        Logit = "logit" | "log-odds",
        /// Decimal odds, of which a row has one for every option.
        Odds = "odds" | "decimal-odds",
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Chance {
    Missing,
    /// Written with a % sign, and already divided by 100.
    Signed(f64),
    /// Its meaning depends on the column's scale.
    Bare(f64),
    Text,
}

/// What a column's values say about its scale.
#[derive(Clone, Copy, Debug, Default)]
pub struct ScaleEvidence {
    pub signed: u64,
    pub above_one: u64,
    pub others: u64,
    /// Those of the others that rounding has taken just past 0 or 1.
    pub overshoots: u64,
}

impl Chance {
    pub fn parse(text: &str) -> Self {
        let text = undecorated(text);
        let signed = text.strip_suffix(['%', '％']).or(text.strip_prefix('%'));
        match signed {
            _ if is_missing(text) => Self::Missing,
            Some(percent) => number::percent(percent.trim()).map_or(Self::Text, Self::Signed),
            None => number::decimal(text).map_or(Self::Text, Self::Bare),
        }
    }

    /// The number in this span of `text`, if it holds nothing else, as nearly all do.
    #[inline(always)]
    pub fn plain(text: &[u8], (start, end): (usize, usize)) -> Option<f64> {
        digits::fraction(text, start, end).or_else(|| Self::number(&text[start..end]))
    }

    #[inline(never)]
    pub fn number(cell: &[u8]) -> Option<f64> {
        fast_float2::parse(cell).ok().filter(|value: &f64| value.is_finite())
    }

    /// Whether it is a probability on some scale that needs no flag.
    pub fn is_plausible(self) -> bool {
        matches!(self, Self::Signed(0.0..=1.0) | Self::Bare(0.0..=100.0))
    }
}

/// A hundredth of `value`, as near as a typed percentage would be.
#[inline]
pub fn from_percent(value: f64) -> f64 {
    let millionths = (value * 1e4 + 0.5) as i64 as f64;
    if millionths / 1e4 == value { millionths / 1e6 } else { value / 100.0 }
}

impl ScaleEvidence {
    #[inline]
    pub fn see(&mut self, chance: Chance) {
        match chance {
            Chance::Bare(value) if is_overshoot(value) => {
                self.others += 1;
                self.overshoots += 1;
            }
            Chance::Bare(value) => self.see_plain(value),
            Chance::Signed(_) => self.signed += 1,
            Chance::Missing | Chance::Text => {}
        }
    }

    /// Sees a bare number that is no overshoot.
    #[inline(always)]
    pub fn see_plain(&mut self, value: f64) {
        if value > 1.0 {
            self.above_one += 1;
        } else {
            // Zero is the same on either scale, so it is evidence for neither.
            self.others += u64::from(value > 0.0);
        }
    }

    /// Sees bare numbers that are all from 0 to 1.
    pub fn see_fractions(&mut self, values: &[f64]) {
        self.others += values.iter().filter(|&&value| value > 0.0).count() as u64;
    }

    pub fn add(&mut self, other: Self) {
        self.signed += other.signed;
        self.above_one += other.above_one;
        self.others += other.others;
        self.overshoots += other.overshoots;
    }

    /// The scale that was given, or else the one that the values show.
    pub fn scaling(self, given: Option<Scale>) -> Scaling {
        if let Some(scale) = given {
            Scaling::As(scale)
        } else if self.signed > 0 {
            Scaling::BySigns
        } else if self.above_one > self.others {
            Scaling::As(Scale::Percent)
        } else {
            Scaling::As(Scale::Fraction)
        }
    }
}

/// How a column's bare numbers are read.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Scaling {
    As(Scale),
    /// As percentages, since others have a % sign. One between 0 and 1 is then too doubtful to use.
    BySigns,
}

impl Scaling {
    pub fn scale(self) -> Scale {
        match self {
            Self::As(scale) => scale,
            Self::BySigns => Scale::Percent,
        }
    }

    /// The probability of a bare number that needs no second look, as nearly all do.
    #[inline(always)]
    pub fn plain_probability(self, value: f64) -> Option<f64> {
        match (self, value) {
            (Self::As(Scale::Fraction), 0.0..=1.0) => Some(value),
            (Self::As(Scale::Percent), 0.0..=100.0) if !is_overshoot(value) => {
                Some(from_percent(value))
            }
            _ => None,
        }
    }

    /// The probability, or what is wrong with the value.
    #[inline]
    pub fn probability(self, chance: Chance) -> Result<f64, Flaw> {
        match chance {
            Chance::Signed(value @ 0.0..=1.0) => Ok(value),
            Chance::Bare(value) => {
                self.plain_probability(value).map_or_else(|| self.unusual_probability(value), Ok)
            }
            _ => Err(Flaw::NoProbability),
        }
    }

    #[cold]
    fn unusual_probability(self, value: f64) -> Result<f64, Flaw> {
        match self {
            Self::As(Scale::Logit) if value.is_finite() => {
                Ok(Probability::from_log_odds(value).get())
            }
            Self::As(Scale::Fraction) if is_overshoot(value) => Ok(value.clamp(0.0, 1.0)),
            _ if !(0.0..=100.0).contains(&value) => Err(Flaw::NoProbability),
            Self::As(Scale::Fraction) => Err(Flaw::AboveOne),
            Self::BySigns if value > 0.0 && value < 1.0 => Err(Flaw::Unsigned),
            _ => Ok(from_percent(value)),
        }
    }
}

/// What is wrong with a cell.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Flaw {
    NoProbability,
    AboveOne,
    Unsigned,
    NoOutcome,
    ExtraCells,
    RunawayQuote,
}

/// Whether a value outside 0 to 1 is so near that only rounding can have put it there.
pub fn is_overshoot(value: f64) -> bool {
    value > -ROUNDING_NOISE && value < 1.0 + ROUNDING_NOISE && !(0.0..=1.0).contains(&value)
}

/// A cell without a spreadsheet's guards or Markdown's emphasis.
pub fn undecorated(text: &str) -> &str {
    text.trim_start_matches(['\'', '=']).trim_matches(['"', '*', '`'])
}

/// A cell without those, and without a sign of money.
pub fn bare_amount(text: &str) -> &str {
    undecorated(text).trim_matches(['$', '€', '£', '¥', ' ', '\u{a0}'])
}

/// An amount with a decimal comma. A point may mark the thousands only if that comma follows it.
pub fn comma_amount(text: &str) -> Option<f64> {
    match text.split_once(',') {
        Some((whole, fraction)) => {
            number::amount(&format!("{}.{fraction}", whole.replace('.', " ")))
        }
        None if text.contains('.') => None,
        None => number::amount(text),
    }
}

/// What two spellings of one name share, whatever their spaces, letter case and Unicode form. A code
/// such as `aB3x` keeps its case, which may be all that tells it from another.
pub fn folded(name: &str) -> String {
    let name = one_line(&if name.is_ascii() { name.to_owned() } else { name.nfkc().collect() });
    let has = |test: fn(char) -> bool| name.contains(test);
    let is_code = !name.contains(' ')
        && has(char::is_numeric)
        && has(char::is_lowercase)
        && name.chars().skip(1).any(char::is_uppercase);
    if is_code { name } else { name.to_lowercase() }
}

pub fn is_missing(text: &str) -> bool {
    ["", "na", "n/a", "#n/a", "nan", "null", "none", "<na>", "-", "–", "—", "?", "\\n"]
        .iter()
        .any(|word| text.eq_ignore_ascii_case(word))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn the_quick_readings_agree_with_the_full_ones(text in "0[.,][0-9]{1,9}|[0-9]{1,2}(\\.[0-9]{1,4})?|[0-9.e/:]{1,5}") {
            if let Some(value) = Chance::plain(format!("{text},99999999999999999999999999").as_bytes(), (0, text.len())) {
                prop_assert_eq!(Chance::parse(&text), Chance::Bare(value));
                prop_assert!(text.len() > 5 || value > 100.0 || text.contains('e') || number::percent(&text) == Some(from_percent(value)));
            }
        }
    }
}
