//! The [`Probability`] type.

use std::{fmt, str::FromStr};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::number;
use crate::{Code, Error, Result, text::quoted};

/// A number from 0 to 1.
///
/// It parses from `61%`, `61`, `0.61`, `1 in 200`, `1/200` or odds in favour, `3:1`. A bare `1`
/// could be 1% or certainty, and is refused. It displays as a percentage that parses back exactly.
///
/// ```
/// use calibrant::probability::Probability;
///
/// assert_eq!("3:1".parse::<Probability>()?.to_string(), "75%");
/// assert!(Probability::new(1.4).is_err());
/// # Ok::<(), calibrant::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd, Serialize, Deserialize, JsonSchema)]
#[serde(try_from = "f64")]
#[schemars(inline, description = "")]
pub struct Probability(f64);

impl Probability {
    /// Checks a number.
    ///
    /// # Errors
    ///
    /// Refuses anything outside 0 to 1.
    pub fn new(value: f64) -> Result<Self> {
        if (0.0..=1.0).contains(&value) {
            // Adding zero turns −0 into 0, so that equal values have equal bits.
            Ok(Self(value + 0.0))
        } else {
            Err(Error::new(
                Code::BadProbability,
                format!("{value} is not a probability"),
                "Give a number from 0 to 1.",
            ))
        }
    }

    /// The number, from 0 to 1.
    pub fn get(self) -> f64 {
        self.0
    }

    /// The chance that it does not happen.
    pub fn complement(self) -> Self {
        Self(1.0 - self.0)
    }

    /// ln(p / (1 − p)), which is infinite at 0 and 1.
    pub fn log_odds(self) -> f64 {
        (self.0 / (1.0 - self.0)).ln()
    }

    /// Whether this is exactly 0 or 1.
    pub fn is_certain(self) -> bool {
        self.0 == 0.0 || self.0 == 1.0
    }

    /// For constants, and for arithmetic that can stray outside the range only by rounding.
    pub(crate) const fn saturating(value: f64) -> Self {
        // This order of tests makes 0 of NaN and of −0, and is the quickest.
        let above_zero = if value > 0.0 { value } else { 0.0 };
        Self(if above_zero < 1.0 { above_zero } else { 1.0 })
    }

    /// For the bits of what was a probability before, which hot loops need not check again.
    pub(crate) const fn from_own_bits(bits: u64) -> Self {
        Self(f64::from_bits(bits))
    }

    pub(crate) fn from_log_odds(log_odds: f64) -> Self {
        Self::saturating(1.0 / (1.0 + (-log_odds).exp()))
    }

    /// Rounded, halves upward, to `decimals` places of a percent.
    pub(crate) fn rounded(self, decimals: u8) -> Self {
        let places = i32::from(decimals) + 2;
        Self::saturating(number::shifted(number::shifted(self.0, places).round(), -places))
    }

    /// A percentage to three significant figures, and more where those would show certainty.
    pub(crate) fn brief(self) -> String {
        let percent = number::shifted(self.0, 2);
        let mut roundings = (3..17).map(|figures| number::to_figures(percent, figures));
        let shown = roundings.find(|&shown| shown < 100.0).unwrap_or(percent);
        format!("{}%", number::plain(shown))
    }
}

impl TryFrom<f64> for Probability {
    type Error = Error;

    fn try_from(value: f64) -> Result<Self> {
        Self::new(value)
    }
}

impl FromStr for Probability {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let text = text.trim();
        let refuse = |problem: &str, hint: &str| {
            Error::new(Code::BadProbability, format!("{} {problem}", quoted(text)), hint)
        };
        let value = if let Some(percent) = text.strip_suffix('%') {
            number::percent(percent.trim_end())
        } else if let Some(bare) = number::decimal(text) {
            if bare == 1.0 && !text.contains(['.', ',']) {
                let message = "\"1\" could mean 1% or certainty";
                return Err(Error::new(
                    Code::AmbiguousProbability,
                    message,
                    "Write 1% if that is what you mean, or else 100%.",
                ));
            }
            if bare > 1.0 { number::percent(text) } else { Some(bare) }
        } else {
            let lower = text.to_lowercase();
            let share =
                [" in ", " of ", " out of ", "/"].iter().find_map(|by| number::pair(&lower, by));
            let odds = || number::pair(&lower, ":").map(|(yes, no)| (yes, yes + no));
            share.or_else(odds).map(|(part, whole)| part / whole)
        };
        let value = value.ok_or_else(|| {
            refuse("is not a probability", "Write it as 61%, 0.61, 1 in 200 or 3:1.")
        })?;
        Self::new(value)
            .map_err(|_| refuse("is not a possible probability", "Give a value from 0% to 100%."))
    }
}

impl fmt::Display for Probability {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // Moving the decimal point in the text is exact, and multiplying by 100 is not.
        let text = self.0.to_string();
        let (whole, fraction) = text.split_once('.').unwrap_or((&text, ""));
        let fraction = format!("{fraction:0<2}");
        let (hundredths, rest) = fraction.split_at(2);
        let percent = format!("{whole}{hundredths}");
        let percent = percent.strip_prefix("00").or(percent.strip_prefix('0')).unwrap_or(&percent);
        f.pad(&format!("{percent}{}{rest}%", if rest.is_empty() { "" } else { "." }))
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn read(text: &str) -> f64 {
        text.parse::<Probability>().unwrap().get()
    }

    #[test]
    fn every_typed_form_is_read() {
        for text in ["61%", "61", "0.61", ".61", "0,61", "61 %", " 61.0% ", "61/100", "61:39"] {
            assert_eq!(read(text), 0.61, "{text}");
        }
        assert_eq!(read("61,5%"), 0.615);
        assert_eq!(read("1 in 200"), 0.005);
        assert_eq!(read("1 IN 1,000"), 0.001);
        assert_eq!(read("0.7%"), 0.007);
        assert_eq!(read("1.0"), 1.0);
    }

    #[test]
    fn what_is_not_a_probability_is_refused() {
        for text in
            ["", "%", "140%", "-5%", "101", "NaN", "inf", "3 in 2", "0/0", "-1:-3", "likely"]
        {
            assert_eq!(
                text.parse::<Probability>().unwrap_err().code(),
                Code::BadProbability,
                "{text}"
            );
        }
        assert_eq!("1".parse::<Probability>().unwrap_err().code(), Code::AmbiguousProbability);
    }

    #[test]
    fn it_is_shown_as_a_plain_percentage() {
        let shown = [0.0, 0.005, 0.07, 0.1, 0.575, 1.0].map(|p| Probability(p).to_string());
        assert_eq!(shown, ["0%", "0.5%", "7%", "10%", "57.5%", "100%"]);
    }

    #[test]
    fn rounding_is_decimal_and_brevity_never_claims_certainty() {
        assert_eq!(Probability(0.575).rounded(0).get(), 0.58);
        assert_eq!(Probability(0.285).rounded(0).get(), 0.29);
        assert_eq!(Probability(0.0917431).brief(), "9.17%");
        assert_eq!(Probability(0.999_96).brief(), "99.996%");
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn what_is_shown_reads_back_exactly(value in 0.0..=1.0f64, scale in 0..12) {
            let probability = Probability(value / 10f64.powi(scale));
            prop_assert_eq!(probability.to_string().parse::<Probability>().unwrap(), probability);
        }

        #[test]
        fn any_text_gives_a_probability_or_an_error(text in "[-0-9%:/.,e in]{0,9}|\\PC{0,6}") {
            if let Ok(probability) = text.parse::<Probability>() {
                prop_assert!((0.0..=1.0).contains(&probability.get()));
            }
        }
    }
}
