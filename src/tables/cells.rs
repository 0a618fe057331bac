//! What a cell of probabilities or outcomes says.

use crate::{keyword::keywords, probability::number};

keywords! {
    /// What a probability without a % sign is out of.
    pub enum Scale as "a scale" {
        /// 1.
        Fraction = "fraction",
        /// 100.
        Percent = "percent" | "percentage",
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

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Verdict {
    Happened(bool),
    Missing,
    Open,
    Void,
    Text,
}

/// What a column's values say about its scale.
#[derive(Clone, Copy, Debug, Default)]
pub struct ScaleEvidence {
    pub signed: u64,
    pub above_one: u64,
    pub others: u64,
}

impl Chance {
    pub fn of(text: &str) -> Self {
        let text = text.trim_start_matches(['\'', '=']).trim_matches(['"', '*', '`']);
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
        const ZEROS: u64 = 0x3030_3030_3030_3030;
        let (length, bytes) = (
            end.wrapping_sub(start),
            text.get(start..start + 8).and_then(<[u8]>::first_chunk::<8>),
        );
        if let (3..=8, Some(&bytes @ [b'0', b'.' | b',', ..])) = (length, bytes) {
            // Up to six decimals are read at once, as eight digits whose first two are zero.
            let digits =
                (u64::from_le_bytes(bytes) ^ ZEROS) & (u64::MAX >> (64 - 8 * length)) & !0xffff;
            if (digits | digits.wrapping_add(0x7676_7676_7676_7676)) & 0x8080_8080_8080_8080 == 0 {
                let pairs = (digits * 10 + (digits >> 8)) & 0x00ff_00ff_00ff_00ff;
                let fours = (pairs * 100 + (pairs >> 16)) & 0x0000_ffff_0000_ffff;
                // Both numbers are exact, so their quotient is the float nearest the decimal.
                return Some(f64::from(fours as u32 * 10_000 + (fours >> 32) as u32) / 1e6);
            }
        }
        Self::number(&text[start..end])
    }

    #[inline(never)]
    pub fn number(cell: &[u8]) -> Option<f64> {
        fast_float2::parse(cell).ok().filter(|value: &f64| value.is_finite())
    }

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

impl Verdict {
    pub fn of(text: &str) -> Self {
        let word =
            text.trim_start_matches(['\'', '=']).trim_matches(['"', '*', '`']).to_lowercase();
        match word.as_str() {
            "yes" | "y" | "true" | "t" | "right" | "correct" | "wahr" | "vrai" | "verdadero" => {
                Self::Happened(true)
            }
            "no" | "n" | "false" | "f" | "wrong" | "incorrect" | "falsch" | "faux" | "falso" => {
                Self::Happened(false)
            }
            "open" | "pending" | "unresolved" | "tbd" | "unknown" => Self::Open,
            "void" | "ambiguous" | "annulled" | "cancelled" | "canceled" | "withdrawn" => {
                Self::Void
            }
            word if is_missing(word) => Self::Missing,
            word => match number::decimal(word) {
                Some(0.0) => Self::Happened(false),
                Some(1.0) => Self::Happened(true),
                _ => Self::Text,
            },
        }
    }

    /// The outcome in a cell that gives it in one of the commonest ways.
    #[inline(always)]
    pub fn plain(cell: &[u8]) -> Option<bool> {
        match cell {
            // One test for both digits, as a branch on the outcome cannot be predicted.
            [digit] if digit | 1 == b'1' => Some(digit & 1 == 1),
            _ => Self::plain_word(cell),
        }
    }

    #[inline(never)]
    fn plain_word(cell: &[u8]) -> Option<bool> {
        match cell {
            b"yes" | b"Yes" | b"YES" | b"true" | b"True" | b"TRUE" | b"1.0" | b"\"1\"" => {
                Some(true)
            }
            b"no" | b"No" | b"NO" | b"false" | b"False" | b"FALSE" | b"0.0" | b"\"0\"" => {
                Some(false)
            }
            _ => None,
        }
    }
}

impl ScaleEvidence {
    #[inline]
    pub fn see(&mut self, chance: Chance) {
        match chance {
            Chance::Signed(_) => self.signed += 1,
            Chance::Bare(value) if value > 1.0 => self.above_one += 1,
            // Zero is the same on either scale, so it is evidence for neither.
            Chance::Bare(value) => self.others += u64::from(value > 0.0),
            Chance::Missing | Chance::Text => {}
        }
    }

    pub fn add(&mut self, other: Self) {
        *self = Self {
            signed: self.signed + other.signed,
            above_one: self.above_one + other.above_one,
            others: self.others + other.others,
        };
    }

    pub fn reading(self) -> Reading {
        match self {
            Self { signed: 1.., .. } => Reading::BySigns,
            _ if self.above_one > self.others => Reading::As(Scale::Percent),
            _ => Reading::As(Scale::Fraction),
        }
    }
}

/// How a column's bare numbers are read.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Reading {
    As(Scale),
    /// As percentages, since others have a % sign. One between 0 and 1 is then too doubtful to use.
    BySigns,
}

impl Reading {
    pub fn scale(self) -> Scale {
        if let Self::As(scale) = self { scale } else { Scale::Percent }
    }

    /// The probability, or what is wrong with the value.
    #[inline]
    pub fn probability(self, chance: Chance) -> Result<f64, Flaw> {
        match (chance, self) {
            (Chance::Bare(value @ 0.0..=1.0), Self::As(Scale::Fraction))
            | (Chance::Signed(value @ 0.0..=1.0), _) => Ok(value),
            (Chance::Bare(0.0..=100.0), Self::As(Scale::Fraction)) => Err(Flaw::AboveOne),
            (Chance::Bare(value @ 0.0..1.0), Self::BySigns) if value > 0.0 => Err(Flaw::Unsigned),
            (Chance::Bare(value @ 0.0..=100.0), _) => Ok(from_percent(value)),
            _ => Err(Flaw::NoProbability),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Flaw {
    NoProbability,
    AboveOne,
    Unsigned,
    NoOutcome,
    ExtraCells,
    RunawayQuote,
}

impl Flaw {
    /// What is wrong with the value, and the remedy.
    pub fn explained(self) -> (crate::Code, &'static str, &'static str) {
        use crate::Code::*;
        match self {
            Self::NoProbability => (
                BadProbability,
                "is not a probability",
                "Give a value from 0 to 1, or from 0% to 100%",
            ),
            Self::AboveOne => (
                BadProbability,
                "is above 1 among fractions",
                "Correct it, or give --scale percent if they are all percentages",
            ),
            Self::Unsigned => (
                AmbiguousProbability,
                "has no % sign in a column that has them",
                "Say what such values are with --scale fraction or --scale percent",
            ),
            Self::NoOutcome => (
                BadOutcome,
                "is not an outcome",
                "Use yes/no, true/false or 1/0, or leave it empty",
            ),
            Self::RunawayQuote => {
                (BadTable, "opens a quote that runs over later rows", "Close it, or double it")
            }
            Self::ExtraCells => (
                BadTable,
                "is past the last column of the header",
                "Put quotes around any cell that holds the delimiter",
            ),
        }
    }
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
            if let Some(value) = Chance::plain(format!("{text},9999999").as_bytes(), (0, text.len())) {
                prop_assert_eq!(Chance::of(&text), Chance::Bare(value));
                prop_assert!(text.len() > 5 || value > 100.0 || text.contains('e') || number::percent(&text) == Some(from_percent(value)));
            }
            if let Some(happened) = Verdict::plain(text.as_bytes()) {
                prop_assert_eq!(Verdict::of(&text), Verdict::Happened(happened));
            }
        }
    }
}
