//! Reading and writing the digits of a number in one locale. The marks are the Unicode CLDR's.

use num_format::{Grouping, Locale, ToFormattedString};
use unic_langid::LanguageIdentifier;

/// Where the scripts in common use have their zero. Each has its other digits after it.
const ZEROS: [char; 12] = [
    '0', '\u{660}', '\u{6f0}', '\u{966}', '\u{9e6}', '\u{ae6}', '\u{be6}', '\u{e50}', '\u{ed0}',
    '\u{1040}', '\u{17e0}', '\u{ff10}',
];

pub struct Numerals(Locale);

#[derive(Debug, PartialEq)]
pub enum Unread {
    NotANumber,
    /// A mark that this locale does not use could part thousands, or be a decimal point.
    TwoReadings {
        large: f64,
        small: f64,
    },
}

impl Default for Numerals {
    fn default() -> Self {
        Self(Locale::en)
    }
}

impl Numerals {
    pub fn for_language(tag: &LanguageIdentifier) -> Option<Self> {
        let language = tag.language.as_str();
        let mut names = vec![tag.to_string()];
        names.extend(tag.region.map(|region| format!("{language}-{region}")));
        // Norwegian is listed under its commoner written form.
        names.push(if language == "no" { "nb" } else { language }.to_owned());
        names.into_iter().find_map(|name| Locale::from_name(name).ok()).map(Self)
    }

    /// `english` is like `−1,234.5`. It keeps its lack of separators, if it has none.
    pub fn written(&self, english: &str) -> String {
        let (whole, decimals) = english.split_once('.').unwrap_or((english, ""));
        let digits = whole.trim_start_matches('−');
        let mut text = whole.to_owned();
        if digits.contains(',')
            && let Ok(number) = digits.replace(',', "").parse::<u64>()
        {
            text = whole.replace(digits, &number.to_formatted_string(&self.0));
        }
        if !decimals.is_empty() {
            text = format!("{text}{}{decimals}", self.0.decimal());
        }
        text
    }

    /// The locale's own marks decide. Another locale's are read only if they have one meaning, since
    /// a phone's number pad offers the mark of its own settings.
    pub fn read(&self, text: &str) -> Result<f64, Unread> {
        let text: String = text.trim().chars().map(plain).collect();
        let digits = text.trim_start_matches(['-', '+']);
        let sign = if text.starts_with('-') { -1.0 } else { 1.0 };
        if text.len() > digits.len() + 1 {
            return Err(Unread::NotANumber);
        }
        let own_point = self.0.decimal().chars().next().map_or('.', plain);
        let own_separator = self.0.separator().chars().next().map_or(',', plain);
        let (whole, decimals) = match digits.split_once(own_point) {
            Some((whole, decimals)) => (whole, Some(decimals)),
            None => (digits, None),
        };
        let Some(mark) = whole.chars().find(|letter| !letter.is_ascii_digit()) else {
            let decimals = decimals.unwrap_or_default();
            let small = sign * joined(whole, decimals)?;
            // No one estimates five as 5.000, so that is another locale's five thousand.
            if decimals.ends_with("00") && self.are_thousands(&[whole, decimals]) {
                let large = sign * joined(&[whole, decimals].concat(), "")?;
                return Err(Unread::TwoReadings { large, small });
            }
            return Ok(small);
        };
        let groups: Vec<_> = whole.split(mark).collect();
        let may_be_a_point = matches!(mark, '.' | ',') && groups.len() == 2 && decimals.is_none();
        if !self.are_thousands(&groups) || !matches!(mark, '.' | ',' | ' ' | '\'') {
            let value =
                if may_be_a_point { joined(groups[0], groups[1]) } else { Err(Unread::NotANumber) };
            return Ok(sign * value?);
        }
        let large = sign * joined(&groups.concat(), decimals.unwrap_or_default())?;
        if may_be_a_point && mark != own_separator {
            return Err(Unread::TwoReadings { large, small: sign * joined(groups[0], groups[1])? });
        }
        Ok(large)
    }

    fn are_thousands(&self, groups: &[&str]) -> bool {
        let [first, middle @ .., last] = groups else { return false };
        let is_indian = self.0.grouping() == Grouping::Indian;
        (1..=3).contains(&first.len())
            && !first.starts_with('0')
            && middle.iter().all(|group| group.len() == 3 || (is_indian && group.len() == 2))
            && last.len() == 3
    }
}

/// The ASCII digit or mark that a character stands for.
fn plain(letter: char) -> char {
    for zero in ZEROS {
        if let Some(digit) =
            (letter as u32).checked_sub(zero as u32).and_then(|n| char::from_digit(n, 10))
        {
            return digit;
        }
    }
    match letter {
        '−' | '–' | '－' => '-',
        '\u{66b}' | '．' => '.',
        '\u{66c}' | '，' => ',',
        '’' => '\'',
        _ if letter.is_whitespace() => ' ',
        _ => letter,
    }
}

fn joined(whole: &str, decimals: &str) -> Result<f64, Unread> {
    let mut digits = whole.chars().chain(decimals.chars()).peekable();
    if digits.peek().is_none() || !digits.all(|digit| digit.is_ascii_digit()) {
        return Err(Unread::NotANumber);
    }
    format!("0{whole}.{decimals}0").parse().map_err(|_| Unread::NotANumber)
}
