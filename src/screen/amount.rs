//! Quantities as players type and read them.

use crate::{
    Code, Error, Result,
    probability::number,
    text::{grouped, quoted},
};

/// The unit of calendar years, which are written without it and without separators.
const YEAR: &str = "year";
const LARGEST: f64 = 1e18;
const MULTIPLES: [(i32, &[&str]); 4] = [
    (3, &["k", "thousand", "thousands"]),
    (6, &["m", "mn", "mil", "million", "millions"]),
    (9, &["b", "bn", "billion", "billions"]),
    (12, &["tn", "trillion", "trillions"]),
];

/// The unit may be typed too. It is taken off first, so `5m` is five where the unit is metres.
pub fn read(text: &str, unit: &str) -> Result<f64> {
    let text = text.trim();
    let refuse = |problem: &str, hint: &str| {
        Err(Error::new(Code::BadValue, format!("{} {problem}", quoted(text)), hint))
    };
    let usual_hint = "Write it like 1,000 or 2 million or 3.5 or -40.";

    let bare = without_unit(text, unit);
    let digits = bare.trim_end_matches(char::is_alphabetic);
    let typed_power = power_of_ten(&bare[digits.len()..]);
    // In a unit such as "million people", "18 million" is 18.
    let first_word = unit.split(' ').next().filter(|word| word.len() > 3);
    let unit_power = first_word.and_then(power_of_ten).unwrap_or(0);
    let value = match typed_power {
        Some(power) => {
            number::amount(digits).map(|value| number::shifted(value, power - unit_power))
        }
        None => number::amount(&bare),
    };

    let Some(value) = value else { return refuse("is not a number", usual_hint) };
    if has_thousands_point(&bare) {
        let thousands = bare.replace('.', "");
        let units = bare.trim_end_matches('0').trim_end_matches('.');
        return refuse("could be read two ways", &format!("Write {thousands} or {units}."));
    }
    if unit_power > 0 && typed_power.is_none() && value.abs() >= 1e5 {
        return refuse("is too large", &format!("The unit is {unit}, so leave off its zeros."));
    }
    if value.abs() > LARGEST {
        return refuse("is too large", usual_hint);
    }
    if value != 0.0 && value.abs() < LARGEST.recip() {
        return refuse("is too small", usual_hint);
    }
    // Adding zero turns −0.0 into 0.0.
    Ok(value + 0.0)
}

/// The text in lower case, without the unit or a dollar sign.
fn without_unit(text: &str, unit: &str) -> String {
    let bare = match text.strip_suffix(unit) {
        Some(bare) => bare,
        None if unit.ends_with('$') => text.strip_prefix(unit).unwrap_or(text),
        None => text,
    };
    bare.trim().trim_start_matches('$').replace('–', "-").to_lowercase()
}

/// 6 for `million`.
fn power_of_ten(word: &str) -> Option<i32> {
    let (power, _) = MULTIPLES.iter().find(|(_, words)| words.contains(&word))?;
    Some(*power)
}

/// A share from 0 to 1. A bare number is a percentage, and `1 in 11` and `90/981` are read too.
pub fn read_percent(text: &str) -> Result<f64> {
    let lower = text.to_lowercase();
    let fraction = [" in ", " out of ", " of ", "/"].iter().find_map(|by| number::pair(&lower, by));
    let share = number::percent(lower.trim_end_matches('%').trim())
        .or(fraction.map(|(part, whole)| part / whole));
    share.filter(|share| (0.0..=1.0).contains(share)).ok_or_else(|| {
        let message = format!("{} is not a percentage from 0 to 100", quoted(text));
        Error::new(Code::BadProbability, message, "Write it like 25 or 0.4.")
    })
}

pub fn digits(value: f64, unit: &str) -> String {
    let sign = if value < 0.0 { "−" } else { "" };
    let text = value.abs().to_string();
    let (whole, decimals) = text.split_at(text.find('.').unwrap_or(text.len()));
    match whole.parse() {
        Ok(whole) if unit != YEAR => format!("{sign}{}{decimals}", grouped(whole)),
        _ => format!("{sign}{text}"),
    }
}

/// How typed text was read, unless that is plain to see.
pub fn echo(text: &str, unit: &str) -> Option<String> {
    let value = read(text, unit).ok().filter(|&value| digits(value, unit) != text.trim())?;
    Some(format!("= {}", with_unit(value, unit)))
}

/// To three significant figures.
pub fn brief(value: f64) -> String {
    digits(number::to_figures(value, 3), "")
}

pub fn with_unit(value: f64, unit: &str) -> String {
    match unit {
        YEAR | "" => digits(value, unit),
        "US$" => format!("{unit}{}", digits(value, unit)),
        "%" | "°" => digits(value, unit) + unit,
        _ => format!("{} {unit}", digits(value, unit)),
    }
}

/// A share as a percentage: to one decimal from 10%, and to two significant figures below.
pub fn percent(share: f64) -> String {
    percent_to(share, if share < 0.1 { 2 } else { 3 })
}

/// More figures are added where these would show certainty.
pub fn percent_to(share: f64, figures: usize) -> String {
    let percent = number::shifted(share, 2);
    let mut rounded = (figures..17).map(|figures| number::to_figures(percent, figures));
    with_unit(rounded.find(|&shown| shown < 100.0).unwrap_or(percent), "%")
}

/// In much of Europe `9.500` is nine and a half thousand, and few would write nine and a half that way.
fn has_thousands_point(text: &str) -> bool {
    let Some((whole, rest)) = text.trim_start_matches(['-', '−']).split_once('.') else {
        return false;
    };
    (1..=3).contains(&whole.len())
        && !whole.starts_with('0')
        && rest.len() == 3
        && rest.ends_with('0')
        && rest.bytes().all(|byte| byte.is_ascii_digit())
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn amounts_are_read_as_people_type_them() {
        let typed = ["1,000", "2 million", "1.5k", "−40", "3,5", "1.1 BN", "12 km", "4k km", "1e3"];
        let read_as = [1e3, 2e6, 1500.0, -40.0, 3.5, 1.1e9, 12.0, 4000.0, 1000.0];
        assert_eq!(typed.map(|text| read(text, "km").unwrap()), read_as);
        assert_eq!([read("5m", "m").unwrap(), read("5m", "people").unwrap()], [5.0, 5e6]);
        for text in ["", "k", "ten", "1.000,5", "9.500", "5 miles", "1e30", "nan", "1-2"] {
            assert!(read(text, "km").is_err(), "{text}");
        }
    }

    #[test]
    fn a_multiple_in_the_unit_is_not_applied_twice() {
        let millions = |text| read(text, "million people").ok();
        assert_eq!(
            ["18", "18 million", "18m", "500k", "18,000,000"].map(millions),
            [Some(18.0), Some(18.0), Some(18.0), Some(0.5), None]
        );
    }

    #[test]
    fn a_bare_number_is_a_percentage() {
        let shares =
            ["0.11", "9,2 %", "1", "1 in 4", "1/8"].map(|text| read_percent(text).unwrap());
        assert_eq!(shares, [0.0011, 0.092, 0.01, 0.25, 0.125]);
        assert!(["101", "-1", "0/0", "likely"].iter().all(|text| read_percent(text).is_err()));
    }

    #[test]
    fn small_answers_keep_two_figures_and_none_rounds_to_certainty() {
        let shares = [90.0 / 981.0, 10.0 / 9019.0, 100.0 / 199.0, 0.99996];
        assert_eq!(shares.map(percent), ["9.2%", "0.11%", "50.3%", "99.996%"]);
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn what_is_shown_reads_back(value in -1e12..1e12f64, unit in "km|year|%|m|US\\$|") {
            prop_assert_eq!(read(&with_unit(value, &unit), &unit).unwrap(), value);
        }
    }
}
