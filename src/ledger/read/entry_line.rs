//! The syntax of `time · who · probability · why`.

use crate::{
    ledger::{
        Forecast, LateImport,
        markup::{self, MARKS},
    },
    probability::number,
    text::{strip_prefix_ignoring_case, trimmed},
    time,
};

/// The four parts of a forecast or trigger line, as written.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Parts<'a> {
    pub time: &'a str,
    pub who: &'a str,
    pub claim: &'a str,
    pub reason: &'a str,
    /// The cell that names the question, in a table that has one.
    pub question: &'a str,
}

/// What `(data: …)` and `(base rate: …)` say.
#[derive(Default)]
pub struct Annotations<'a> {
    pub data_at: Option<&'a str>,
    pub base_rate: Option<&'a str>,
}

impl<'a> Parts<'a> {
    /// Cuts the line at its first kind of separator. Parts that it lacks are empty.
    pub fn split(body: &'a str) -> Self {
        let line = markup::unwrapped(body);
        let line = line.strip_prefix('|').map_or(line, |row| row.strip_suffix('|').unwrap_or(row));
        let Some(separator) = first_separator(line) else {
            return Self { time: line, ..Self::default() };
        };
        let cut =
            |text: &'a str| split_once(text, separator).unwrap_or((text, &text[text.len()..]));
        let (time, rest) = cut(line);
        let (who, rest) = cut(rest);
        let (claim, reason) = if separator == "|" { split_options(rest) } else { cut(rest) };
        let [time, who, claim] = [time, who, claim].map(markup::unwrapped);
        Self { time, who, claim, reason: trimmed(reason), question: "" }
    }

    pub fn is_forecast(&self) -> bool {
        time::opens_with_date(self.time) && self.attempts_claim()
    }

    pub fn is_retraction(&self) -> bool {
        self.claim.eq_ignore_ascii_case("retracted") || self.retracted_line().is_some()
    }

    /// The name of the line, in `retracted 2026-04-01 09:00`.
    pub fn retracted_line(&self) -> Option<&'a str> {
        let name = strip_prefix_ignoring_case(self.claim, "retracted ")?.trim_start();
        time::opens_with_date(name).then_some(name)
    }

    /// Whether the third part is an attempt at a forecast, right or wrong.
    pub fn attempts_claim(&self) -> bool {
        if let [b'0'..=b'9', .., b'%'] = self.claim.as_bytes() {
            return true;
        }
        let (value, _) = self.claim.split_once('(').unwrap_or((self.claim, ""));
        let value = value.trim().trim_matches(MARKS);
        let numeric = value
            .trim_start_matches(['-', '−', '+', '<', '>', '~', '≈', '.', '$', '£', '€', ' '])
            .starts_with(|c: char| c.is_ascii_digit());
        let joined =
            || ["%", " to ", " in ", "/", "–", ".."].iter().any(|mark| value.contains(mark));
        let options =
            || self.claim.contains('|') && self.claim.contains(|c: char| c.is_ascii_digit());
        let dates =
            || value.split_once(" to ").is_some_and(|(low, _)| time::Moment::parse(low).is_ok());
        (numeric && (joined() || number::amount(value).is_some()))
            || dates()
            || options()
            || self.is_retraction()
    }
}

impl<'a> Annotations<'a> {
    /// Takes any annotations off the end of `text`.
    pub fn strip(&mut self, mut text: &'a str) -> &'a str {
        while let Some((before, inside)) = trailing_brackets(text) {
            let value = |keys: &[&str]| {
                keys.iter().find_map(|key| strip_prefix_ignoring_case(inside, key)).map(str::trim)
            };
            // `(data: the sales sheet)` is a remark, not a time.
            let numeric = |value: &&str| value.starts_with(|c: char| c.is_ascii_digit());
            match (
                value(&["data:"]).filter(numeric),
                value(&["base rate:", "base_rate:"]).filter(numeric),
            ) {
                (Some(time), _) if self.data_at.is_none() => self.data_at = Some(time),
                (_, Some(rate)) if self.base_rate.is_none() => self.base_rate = Some(rate),
                _ => break,
            }
            text = before;
        }
        text
    }
}

/// Returns the part of a reason before the mark of a late import, and that mark. Without a mark,
/// it returns the whole reason.
pub fn split_late_import(reason: &str) -> (&str, Option<LateImport>) {
    let marked = reason.strip_suffix(Forecast::UNDATED).map_or(reason, str::trim_end);
    for late in LateImport::ALL {
        if let Some(before) = marked.strip_suffix(late.mark())
            && !markup::escapes_next(before)
        {
            return (before.trim_end(), Some(late));
        }
    }
    (reason, None)
}

/// The text before a closing `(…)`, and the text inside it.
pub fn trailing_brackets(text: &str) -> Option<(&str, &str)> {
    let (before, inside) = text.strip_suffix(')')?.rsplit_once('(')?;
    (!markup::escapes_next(before) && !inside.contains(')'))
        .then(|| (before.trim_end(), inside.trim()))
}

/// Whether the line starts with a date in the ledger's own form.
pub fn is_dated(body: &str) -> bool {
    time::opens_with_date(body.trim_start_matches(['*', '_', '`', '|', ' ', '[']))
}

/// Whether a line without such a date was probably meant as a forecast all the same.
pub fn resembles_forecast(body: &str) -> bool {
    let Some(separator) = first_separator(body) else { return false };
    if !body.contains(|c: char| c.is_ascii_digit()) {
        return false;
    }
    let parts: Vec<_> = body
        .split(separator)
        .map(markup::unwrapped)
        .filter(|part| !part.is_empty())
        .take(6)
        .collect();
    let is_chance = |part: &&str| {
        let value = part.split('(').next().unwrap_or(part).trim();
        let percent = value.strip_suffix('%').and_then(|number| number::decimal(number.trim()));
        percent.is_some()
            || (value.starts_with("0.")
                && number::decimal(value).is_some()
                && !body.starts_with('|'))
    };
    let is_time = |part: &&str| {
        let numbers =
            part.split(|c: char| !c.is_ascii_digit()).filter(|digits| !digits.is_empty()).count();
        part.len() < 32
            && (numbers >= 3
                || (numbers >= 2 && part.contains(':'))
                || time::Moment::parse(part).is_ok())
    };
    let is_who = |part: &&str| {
        !body.starts_with('|') && ["agent:", "human:"].iter().any(|kind| part.starts_with(kind))
    };
    let before_chance = &parts[..parts.iter().position(is_chance).unwrap_or(0)];
    let has_the_form =
        separator == "·" && !before_chance.is_empty() && before_chance.len() + 1 < parts.len();
    has_the_form
        || (parts.len() >= 3 && before_chance.iter().any(|part| is_time(part) || is_who(part)))
}

fn first_separator(line: &str) -> Option<&'static str> {
    let bytes = line.as_bytes();
    (0..bytes.len()).find_map(|at| {
        let marks: &[&str] = match bytes[at..] {
            [b'|', ..] => &["|"],
            [0xc2, ..] => &["·"],
            [0xe2, ..] => &["•", "—", "∙", "⋅"],
            [b' ', b'-' | 0xe2, ..] => &[" - ", " – ", " -- "],
            _ => return None,
        };
        marks.iter().copied().find(|mark| line[at..].starts_with(mark))
    })
}

/// Quicker than `str::split_once` for a short needle in a short line.
fn split_once<'a>(text: &'a str, separator: &str) -> Option<(&'a str, &'a str)> {
    let at = memchr::memchr_iter(separator.as_bytes()[0], text.as_bytes())
        .find(|&at| text[at..].starts_with(separator))?;
    Some((&text[..at], &text[at + separator.len()..]))
}

/// Where `|` both separates the parts and joins the options, the options run until they make 100%.
fn split_options(text: &str) -> (&str, &str) {
    let named_percent = |part: &str| {
        let part = trailing_brackets(part.trim()).map_or(part.trim(), |(before, _)| before);
        number::decimal(part.strip_suffix('%')?.trim_end().rsplit_once(' ')?.1)
    };
    let mut end = 0;
    let mut total = 0.0;
    for part in text.split('|') {
        match named_percent(part) {
            Some(percent) if total + percent <= 104.0 => {
                end += part.len() + 1;
                total += percent;
            }
            _ => break,
        }
    }
    let end = if end == 0 { text.find('|').unwrap_or(text.len()) } else { end - 1 };
    (&text[..end], text.get(end + 1..).unwrap_or(&text[end..]))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_first_separator_rules_and_the_reason_keeps_the_others() {
        for mark in ["·", "•", "|", "-", "–", "—"] {
            let line = format!(
                "2026-04-01 09:00 {mark} agent:ci-watch {mark} **61 %** {mark} a · b | c - d"
            );
            let parts = Parts::split(&line);
            assert_eq!(
                (parts.who, parts.claim, parts.reason),
                ("agent:ci-watch", "61 %", "a · b | c - d")
            );
        }
    }

    #[test]
    fn options_survive_a_line_that_uses_bars() {
        let parts = Parts::split("2026-04-01 | sam | Rust 60% | Go 40% | Zig 0% | sales up 20%");
        assert_eq!((parts.claim, parts.reason), ("Rust 60% | Go 40% | Zig 0%", "sales up 20%"));
    }

    #[test]
    fn near_misses_are_noticed_and_score_tables_are_not() {
        for line in
            ["16/10/2026 · sam · 60% · why", "agent:a · 60% · why", "Q1 · 2026-10-16 · sam · 0.6"]
        {
            assert!(resembles_forecast(line), "{line}");
        }
        for line in
            ["| Q1 | 82% | yes | 0.0324 |", "| agent:a | 3 | 67% |", "Sales - up - 5% on the year"]
        {
            assert!(!resembles_forecast(line), "{line}");
        }
    }
}
