//! Odds, in each notation that people meet.

use super::{Probability, number};
use crate::{
    Code, Error, Result,
    diagnostic::{Control, Remedy},
    keyword::keywords,
    text::quoted,
};

keywords! {
    /// A way of writing odds.
    pub enum OddsFormat as "a way of writing odds" {
        /// `61%` or `0.61`.
        Probability = "probability" | "percent",
        /// `2.5`: one over the probability.
        Decimal = "decimal",
        /// `5/2`: five against for every two in favour.
        Fractional = "fractional",
        /// `+150` or `-200`.
        American = "american" | "moneyline",
        /// `3:1`: three in favour for every one against.
        InFavour = "in-favour" | "in-favor" | "favour" | "ratio",
        /// The natural logarithm of the odds in favour.
        LogOdds = "log-odds" | "logit",
    }
}

/// The odds of something that is neither certain nor impossible.
///
/// ```
/// use calibrant::probability::{Odds, OddsFormat};
///
/// let odds = Odds::parse("5/2", OddsFormat::Fractional)?;
/// assert_eq!((odds.decimal(), odds.american()), (3.5, 250.0));
/// # Ok::<(), calibrant::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Odds {
    // Both sides are kept so that whole-number odds convert exactly.
    favour: f64,
    against: f64,
}

impl OddsFormat {
    /// The format that `text` must be in.
    ///
    /// # Errors
    ///
    /// Refuses text that could be in two, such as `150`.
    pub fn detect(text: &str) -> Result<Self> {
        let text = text.trim();
        let signed = text.starts_with(['+', '-', '−']);
        let doubt = |readings: &str| {
            Err(Error::new(
                Code::AmbiguousProbability,
                format!("{} could be {readings}", quoted(text)),
                Remedy::new(
                    "Say which with {}, decimal, american or log-odds.",
                    [Control::From.set("probability")],
                ),
            ))
        };
        if text.contains('/') || text.to_lowercase().starts_with("even") {
            return Ok(Self::Fractional);
        }
        if text.contains(':') {
            return Ok(Self::InFavour);
        }
        match number::amount(text) {
            Some(value) if signed && value.abs() >= 100.0 => Ok(Self::American),
            Some(_) if signed => doubt("log-odds, or American odds with a digit missing"),
            Some(value) if value > 1.0 && text.contains(['.', ',']) => Ok(Self::Decimal),
            Some(value) if value >= 100.0 => doubt("decimal or American odds"),
            Some(value) if value >= 1.0 => doubt("a percentage or decimal odds"),
            _ => Ok(Self::Probability),
        }
    }
}

impl Odds {
    /// The odds of a probability.
    ///
    /// # Errors
    ///
    /// Refuses 0 and 1, which have no finite odds.
    pub fn new(probability: Probability) -> Result<Self> {
        let percent = number::shifted(probability.get(), 2);
        Self::from_sides(percent, 100.0 - percent).ok_or_else(|| {
            let message = format!("{probability} has no finite odds");
            Error::new(Code::BadOdds, message, "Give a probability above 0% and below 100%.")
        })
    }

    /// Reads `text` in the given format.
    ///
    /// # Errors
    ///
    /// Refuses text that is not in that format, and odds that stand for a certainty.
    pub fn parse(text: &str, format: OddsFormat) -> Result<Self> {
        let text = text.trim();
        let value = number::amount(text);
        let (odds, example) = match format {
            OddsFormat::Probability => return Self::new(text.parse()?),
            OddsFormat::Decimal => (value.and_then(Self::from_decimal), "above 1, such as 2.5"),
            OddsFormat::Fractional => {
                let odds =
                    ratio(text).and_then(|(against, favour)| Self::from_sides(favour, against));
                (odds, "such as 5/2")
            }
            OddsFormat::InFavour => {
                let odds =
                    ratio(text).and_then(|(favour, against)| Self::from_sides(favour, against));
                (odds, "such as 3:1")
            }
            OddsFormat::LogOdds => {
                (value.and_then(|log| Self::from_sides(log.exp(), 1.0)), "from -36 to 36")
            }
            OddsFormat::American => {
                let example = "of at least 100 either way, such as +150 or -200";
                (value.and_then(Self::from_american), example)
            }
        };
        odds.ok_or_else(|| {
            let message = format!("{} cannot be read as {format} odds", quoted(text));
            Error::new(Code::BadOdds, message, format!("Give a value {example}."))
        })
    }

    /// The probability that the odds imply.
    pub fn probability(self) -> Probability {
        Probability::saturating(self.favour / (self.favour + self.against))
    }

    /// p / (1 − p).
    pub fn in_favour(self) -> f64 {
        self.favour / self.against
    }

    /// 1 / p.
    pub fn decimal(self) -> f64 {
        (self.favour + self.against) / self.favour
    }

    /// Positive up to evens, and negative for a favourite.
    pub fn american(self) -> f64 {
        if self.favour <= self.against {
            100.0 * self.against / self.favour
        } else {
            -100.0 * self.favour / self.against
        }
    }

    /// The odds against, as a simple fraction that is exact or within 0.05%: `(5, 2)` for 5/2.
    pub fn fractional(self) -> (f64, f64) {
        let (against, favour) = self.fraction_within(1e-9);
        if against.min(favour) <= 100.0 { (against, favour) } else { self.fraction_within(5e-4) }
    }

    fn fraction_within(self, tolerance: f64) -> (f64, f64) {
        let target = self.against / self.favour;
        let mut before = (0.0, 1.0);
        let mut fraction = (1.0, 0.0);
        let mut rest = target;
        // The convergents of a continued fraction are the best for their size.
        while (fraction.0 / fraction.1 / target - 1.0f64).abs() > tolerance && rest.is_finite() {
            let whole = rest.floor();
            let next = (whole * fraction.0 + before.0, whole * fraction.1 + before.1);
            before = fraction;
            fraction = next;
            rest = 1.0 / (rest - whole);
        }
        fraction
    }

    fn from_decimal(decimal: f64) -> Option<Self> {
        Self::from_sides(1.0, decimal - 1.0)
    }

    fn from_american(line: f64) -> Option<Self> {
        match line {
            100.0.. => Self::from_sides(100.0, line),
            ..=-100.0 => Self::from_sides(-line, 100.0),
            _ => None,
        }
    }

    fn from_sides(favour: f64, against: f64) -> Option<Self> {
        let odds = Self { favour, against };
        let usable = favour > 0.0 && against > 0.0 && (1e-16..1e16).contains(&odds.in_favour());
        (usable && odds.american().is_finite() && !odds.probability().is_certain()).then_some(odds)
    }
}

/// Reads `5/2`, `5:2`, `5 to 2` or `evens`. A lone number is so many to one.
fn ratio(text: &str) -> Option<(f64, f64)> {
    if text.eq_ignore_ascii_case("even") || text.eq_ignore_ascii_case("evens") {
        return Some((1.0, 1.0));
    }
    let pair = ["/", ":", " to "].iter().find_map(|separator| number::pair(text, separator));
    pair.or_else(|| Some((number::amount(text)?, 1.0)))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::probability::assert_near;

    fn read(text: &str) -> Result<Odds> {
        Odds::parse(text, OddsFormat::detect(text)?)
    }

    #[test]
    fn each_notation_gives_the_same_odds() {
        for text in ["40%", "0.4", "2.5", "3/2", "+150", "2:3", "2 in 5"] {
            let odds = read(text).unwrap();
            assert_near(odds.probability().get(), 0.4);
            assert_near(odds.american(), 150.0);
            assert_eq!(odds.fractional(), (3.0, 2.0), "{text}");
        }
        assert_eq!(read("-200").unwrap().fractional(), (1.0, 2.0));
        assert_eq!(read("61%").unwrap().fractional(), (39.0, 61.0));
        assert_eq!(read("evens").unwrap().american(), 100.0);
    }

    #[test]
    fn doubt_and_certainty_are_refused() {
        for text in ["61", "150", "-1.5", "1"] {
            assert_eq!(read(text).unwrap_err().code(), Code::AmbiguousProbability, "{text}");
        }
        for text in ["0%", "100%", "0/1", "1:0"] {
            assert_eq!(read(text).unwrap_err().code(), Code::BadOdds, "{text}");
        }
        assert!(Odds::parse("0.9", OddsFormat::Decimal).is_err());
    }
}
