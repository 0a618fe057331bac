//! An amount as people type it: `1,200`, `17 days`, `$40k` or `2.5 million`.

use crate::{ledger::markup, probability::number};

/// Each currency's sign, and the names by which a unit may call it.
const CURRENCIES: [(char, &[&str]); 5] = [
    ('$', &["usd", "cad", "aud", "nzd", "sgd", "hkd", "mxn", "dollar"]),
    ('€', &["eur", "euro"]),
    ('£', &["gbp", "pound"]),
    ('¥', &["jpy", "cny", "yen", "yuan"]),
    ('₹', &["inr", "rupee"]),
];
const MULTIPLES: [(i32, &[&str]); 3] =
    [(3, &["k", "thousand"]), (6, &["m", "mn", "million"]), (9, &["b", "bn", "billion"])];

/// A number, and the power of ten that was typed after it.
#[derive(Clone, Copy)]
pub struct Amount {
    pub digits: f64,
    pub power: i32,
}

impl Amount {
    /// The unit is taken off first, so `5m` is five where the unit is metres.
    pub fn read(text: &str, unit: &str) -> Option<Self> {
        let text = markup::unwrapped(text);
        if let Some(digits) = number::amount(text) {
            return Some(Self { digits, power: 0 });
        }
        let text = text.to_lowercase();
        let unit = unit.to_lowercase();
        let bare = text.strip_prefix(&unit).or(text.strip_suffix(&unit)).unwrap_or(&text).trim();
        let mut is_money = false;
        let mut bare = bare.to_owned();
        for (sign, names) in CURRENCIES {
            let is_the_unit = unit.contains(sign) || words(&unit).any(|word| names.contains(&word));
            if is_the_unit || (unit.is_empty() && bare.contains(sign)) {
                is_money = true;
                bare = without_sign(&bare, sign);
            }
        }

        let number = bare.trim_end_matches(char::is_alphabetic);
        let digits = number::amount(number)?;
        let multiple = &bare[number.len()..];
        if multiple.is_empty() {
            return Some(Self { digits, power: 0 });
        }
        // Of anything but money, "2m" may be months, minutes or metres.
        let is_doubtful = matches!(multiple, "m" | "b") && !is_money;
        // In a unit such as "USD millions", "2m" may be 2 or 2,000,000.
        if is_doubtful || is_scaled(&unit) {
            return None;
        }
        Some(Self { digits, power: power_of(multiple)? })
    }

    /// Returns `None` if it is too large to be a number.
    pub fn value(self) -> Option<f64> {
        if self.power == 0 {
            return Some(self.digits);
        }
        Some(number::shifted(self.digits, self.power)).filter(|value| value.is_finite())
    }
}

/// The text without a currency's sign before or after its number.
fn without_sign(text: &str, sign: char) -> String {
    match text.split_once(sign) {
        Some((minus @ ("" | "-" | "−"), number)) => format!("{minus}{}", number.trim()),
        Some((number, "")) => number.trim().to_owned(),
        _ => text.to_owned(),
    }
}

fn power_of(word: &str) -> Option<i32> {
    let (power, _) = MULTIPLES.iter().find(|(_, names)| names.contains(&word))?;
    Some(*power)
}

/// Whether a unit counts in thousands or more, as `$k`, `kEUR` and `£000s` do.
fn is_scaled(unit: &str) -> bool {
    let is_currency = |word: &str| CURRENCIES.iter().any(|(_, names)| names.contains(&word));
    let is_prefixed = |word: &str| word.strip_prefix(['k', 'm']).is_some_and(is_currency);
    unit.contains("000") || words(unit).any(|word| power_of(word).is_some() || is_prefixed(word))
}

/// The words of a unit, without a plural's ending.
fn words(unit: &str) -> impl Iterator<Item = &str> {
    unit.split(|c: char| !c.is_alphabetic()).map(|word| word.trim_end_matches('s'))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str, unit: &str) -> Option<f64> {
        Amount::read(text, unit)?.value()
    }

    #[test]
    fn an_amount_may_have_its_currency_and_a_multiple() {
        for (text, unit, want) in [
            ("$40k", "USD", 40_000.0),
            ("40K usd", "USD", 40_000.0),
            ("$1,200", "US dollars", 1200.0),
            ("-$2.5m", "$", -2_500_000.0),
            ("1,5 M €", "EUR", 1_500_000.0),
            ("£3bn", "", 3e9),
            ("1.1k", "users", 1100.0),
            ("2 million users", "users", 2e6),
            ("5m", "m", 5.0),
            ("$40", "$k", 40.0),
            ("18 million", "million", 18.0),
        ] {
            assert_eq!(read(text, unit), Some(want), "{text} in {unit}");
        }
    }

    #[test]
    fn another_unit_or_a_doubtful_multiple_is_refused() {
        for (text, unit) in [
            ("$40k", "EUR"),
            ("$40", "days"),
            ("2m", "days"),
            ("2m", "USD millions"),
            ("40k", "kEUR"),
            ("40k", "£000s"),
            ("3 weeks", "days"),
            ("4$0", "USD"),
            ("k", "users"),
        ] {
            assert_eq!(read(text, unit), None, "{text} in {unit}");
        }
    }
}
