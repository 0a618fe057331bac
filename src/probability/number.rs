//! Numbers as people type and read them.

/// A finite number whose decimal mark is a point or a comma, with no thousands separators.
pub fn decimal(text: &str) -> Option<f64> {
    let parsed = text.parse().or_else(|_| text.replacen(',', ".", 1).replacen('−', "-", 1).parse());
    parsed.ok().filter(|value: &f64| value.is_finite())
}

/// A hundredth of the number, as the float nearest the decimal value: `30` gives exactly `0.3`.
pub fn percent(text: &str) -> Option<f64> {
    let value = decimal(text)?;
    if value.fract() == 0.0 {
        return Some(value / 100.0);
    }
    let exact = format!("{}e-2", text.replacen(',', ".", 1)).parse().ok();
    Some(exact.unwrap_or_else(|| shifted(value, -2)))
}

/// An amount, where commas, spaces or `_` before groups of three digits separate thousands, and
/// any other comma is the decimal mark.
pub fn amount(text: &str) -> Option<f64> {
    const SEPARATORS: [char; 5] = [',', ' ', '_', '\u{a0}', '\u{202f}'];
    let text = text.trim();
    let whole = text.split_once('.').map_or(text, |(whole, _)| whole);
    let mut groups = whole.trim_start_matches(['-', '−', '+']).split(SEPARATORS);
    let leads = groups
        .next()
        .is_some_and(|first| (1..=3).contains(&first.len()) && !first.starts_with('0'));
    if leads && whole.contains(SEPARATORS) && groups.all(|group| group.len() == 3) {
        return decimal(&format!("{}{}", whole.replace(SEPARATORS, ""), &text[whole.len()..]));
    }
    decimal(text)
}

/// Two amounts that are not negative, either side of `separator`.
pub fn pair(text: &str, separator: &str) -> Option<(f64, f64)> {
    let (left, right) = text.split_once(separator)?;
    let left = amount(left)?;
    let right = amount(right)?;
    (left >= 0.0 && right >= 0.0).then_some((left, right))
}

/// `value` × 10^`places`, taken on its decimal digits so that 0.575 becomes 57.5 and not 57.4999….
pub fn shifted(value: f64, places: i32) -> f64 {
    format!("{value}e{places}").parse().unwrap_or(value)
}

/// `value` rounded to so many significant figures.
pub fn to_figures(value: f64, figures: usize) -> f64 {
    format!("{value:.*e}", figures - 1).parse().unwrap_or(value)
}

/// The digits of `value`, in powers of ten only when it would be too long to read.
pub fn plain(value: f64) -> String {
    match value.abs() {
        f64::INFINITY => if value < 0.0 { "-infinity" } else { "infinity" }.to_owned(),
        0.0 => "0".to_owned(),
        1e-9..1e15 => value.to_string(),
        _ => format!("{value:e}"),
    }
}

/// As [`plain`], with commas between the thousands. Four digits go without, as they may be a year.
pub fn with_commas(value: f64) -> String {
    let digits = plain(value);
    if !(1e4..1e15).contains(&value.abs()) {
        return digits;
    }
    let sign = if value < 0.0 { "-" } else { "" };
    let fraction = digits.find('.').map_or("", |point| &digits[point..]);
    format!("{sign}{}{fraction}", crate::text::grouped(value.abs() as u64))
}

/// `value` with so many decimals. A half rounds up, where `format!` would round it to even.
pub fn fixed(value: f64, decimals: usize) -> String {
    let scale = 10f64.powi(decimals as i32);
    // Adding zero turns −0.0 into 0.0.
    format!("{:.decimals$}", (value * scale).round() / scale + 0.0)
}

/// `value` to three significant figures.
pub fn brief(value: f64) -> String {
    plain(to_figures(value, 3))
}

/// A share as a whole percentage.
pub fn whole_percent(share: f64) -> String {
    format!("{}%", (share * 100.0).round() + 0.0)
}

/// The gap between two chances, as in "12 points above".
pub fn points_apart(gap: f64) -> String {
    let points = crate::text::counted((gap.abs() * 100.0).round() as u64, "point");
    format!("{points} {}", if gap < 0.0 { "below" } else { "above" })
}

/// A change or a skill as a whole percentage with its sign.
pub fn signed_percent(share: f64) -> String {
    format!("{:+}%", (share * 100.0).round() + 0.0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_comma_separates_thousands_only_before_three_digits() {
        let read = ["1,000", "1,234,567.5", "3,5", "0,125", "−40", "12 500", "1e3"].map(amount);
        assert_eq!(read, [1000.0, 1234567.5, 3.5, 0.125, -40.0, 12500.0, 1000.0].map(Some));
        assert_eq!(["1,2,3", "1.000,5", "1 2", "inf", ""].map(amount), [None; 5]);
    }

    #[test]
    fn large_amounts_are_grouped() {
        let shown = [2027.0, 40000.0, -1234567.5].map(with_commas);
        assert_eq!(shown, ["2027", "40,000", "-1,234,567.5"]);
    }

    #[test]
    fn three_figures_drop_trailing_zeros() {
        assert_eq!([0.010101, 2.5, 12345.0, 1e-20].map(brief), ["0.0101", "2.5", "12300", "1e-20"]);
    }
}
