//! One claim as people type it: `🟢 The pear tree fruits: 80%`.

use super::passages::without_marker;
use crate::{
    ledger::markup::{LONGEST_TEXT, MARKS},
    tables::verdict::Verdict,
};

const SEPARATORS: [char; 9] = [':', '-', '–', '—', '(', '[', '=', '→', '⇒'];
const BOUNDS: [char; 4] = ['>', '<', '≥', '≤'];
/// A line with more percentages than this is a row of figures.
const MOST_PERCENTS: usize = 20;
const ROUGHLY: [char; 2] = ['~', '≈'];
/// What may stand between a claim and its number, as in "… by a week. Confidence: 65%".
const LABELS: [&str; 6] = ["confidence", "probability", "credence", "chance", "prediction", "p"];

#[derive(Debug, PartialEq)]
pub struct Claim {
    pub title: String,
    /// With its % sign.
    pub percent: String,
    /// Whether the number was a bound, as in `>99%`.
    pub is_bound: bool,
    pub grade: Option<Verdict>,
    /// Whether the grade says right or wrong, and not what happened.
    pub is_marked_right_or_wrong: bool,
}

/// A percentage in a line, and the text on either side.
struct Split<'a> {
    before: &'a str,
    percent: &'a str,
    after: &'a str,
    is_bound: bool,
}

impl Claim {
    /// The claim in a line of plain text, if just one percentage in it is set apart as a forecast.
    pub fn find_in(line: &str) -> Option<Self> {
        if line.len() > 4 * LONGEST_TEXT || line.matches('%').nth(MOST_PERCENTS).is_some() {
            return None;
        }
        let (sign, line) = leading_sign(without_marker(line));
        let line = without_marker(line);
        let splits = || line.match_indices('%').filter_map(|(at, _)| Split::at(line, at));
        let mut ending = splits().filter(Split::ends_claim);
        let split = match (ending.next(), ending.next()) {
            (Some(split), None) => split,
            (None, _) => return Self::led_by(splits().next()?, sign),
            _ => return None,
        };
        let remark = split.remark();
        let verdict = Verdict::parse(remark.trim_matches(['(', ')', '[', ']']));
        let verdict = if verdict == Verdict::Text { Verdict::parse(remark) } else { verdict };
        let is_revised =
            remark.trim_start_matches(['→', '>', ' ']).starts_with(|c: char| c.is_ascii_digit());
        let grade = match (sign, verdict) {
            _ if is_revised => return None,
            (sign, Verdict::Missing) => sign.map(Verdict::Happened),
            (Some(sign), Verdict::Happened(other)) if sign != other => return None,
            (Some(sign), Verdict::Text) => Some(Verdict::Happened(sign)),
            // It may be a grade that is not understood.
            (None, Verdict::Text) => return None,
            (_, verdict) => Some(verdict),
        };
        let first_word =
            remark.trim_start_matches(['(', '[']).split(|c: char| !c.is_alphabetic()).next()?;
        let is_marked = ["right", "wrong", "correct", "incorrect"]
            .contains(&first_word.to_lowercase().as_str());
        Self::new(title_before(split.before), &split, grade, is_marked)
    }

    /// A line such as `80%: The pear tree fruits ✓`.
    fn led_by(split: Split<'_>, sign: Option<bool>) -> Option<Self> {
        let is_set_apart = split.after.trim_start().starts_with([':', '-', '–', '—', ')', ']']);
        let title = split.remark();
        if !split.before.trim_matches(['(', '[', ' ']).is_empty()
            || !is_set_apart
            || title.starts_with(char::is_numeric)
        {
            return None;
        }
        let title = title.trim_end_matches('\u{fe0f}');
        let last_sign = title.chars().next_back().and_then(Verdict::of_sign);
        let title = title.trim_end_matches(|c| Verdict::of_sign(c).is_some());
        let (first_sign, title) = leading_sign(title);
        Self::new(title, &split, sign.or(first_sign).or(last_sign).map(Verdict::Happened), false)
    }

    fn new(
        title: &str,
        split: &Split<'_>,
        grade: Option<Verdict>,
        is_marked: bool,
    ) -> Option<Self> {
        let title = title.trim_matches(is_decoration);
        title.contains(char::is_alphanumeric).then(|| Self {
            title: title.to_owned(),
            percent: split.percent.to_owned(),
            is_bound: split.is_bound,
            grade,
            is_marked_right_or_wrong: is_marked,
        })
    }
}

impl<'a> Split<'a> {
    /// The percentage whose sign is at `sign`.
    fn at(line: &'a str, sign: usize) -> Option<Self> {
        let digits = line[..sign]
            .trim_end()
            .trim_end_matches(|c: char| c.is_ascii_digit() || c == '.' || c == ',');
        let percent = &line[digits.len()..=sign];
        if !percent.starts_with(|c: char| c.is_ascii_digit()) {
            return None;
        }
        let unbounded = digits.trim_end();
        let is_arrow = unbounded.ends_with("->") || unbounded.ends_with("=>");
        let before = digits
            .trim_end_matches(|c| BOUNDS.contains(&c) || ROUGHLY.contains(&c) || is_decoration(c));
        let is_range = digits.ends_with(['-', '–'])
            && digits
                .trim_end_matches(['-', '–'])
                .ends_with(|c: char| c.is_ascii_digit() || c == '%');
        let is_revision = before.trim_end_matches(['-', '=', '→', '⇒', ' ']).ends_with('%');
        if is_range || is_revision {
            return None;
        }
        let is_bound = !is_arrow && digits[before.len()..].contains(BOUNDS);
        Some(Self { before, percent, after: &line[sign + 1..], is_bound })
    }

    /// Whether it is set off from the words before it, and the sentence does not go on after it.
    fn ends_claim(&self) -> bool {
        let rest = self.after.trim_start_matches(|c| is_decoration(c) || c == ')' || c == ']');
        let is_range = self.after.starts_with(['-', '–'])
            && self.after.trim_start_matches(['-', '–']).starts_with(char::is_numeric);
        let goes_on =
            rest.starts_with(char::is_alphanumeric) && Verdict::parse(rest) == Verdict::Text;
        let is_labelled = LABELS[..4].iter().any(|label| {
            rest.strip_prefix(label).is_some_and(|end| !end.contains(char::is_alphanumeric))
        });
        self.before.len() > 1
            && self.before.ends_with(SEPARATORS)
            && !is_range
            && (!goes_on || is_labelled)
    }

    /// What follows the number, without the punctuation that sets it off.
    fn remark(&self) -> &'a str {
        let is_punctuation = |c: char| is_decoration(c) || ").],;:-–—=".contains(c);
        let remark = self.after.trim_start_matches(is_punctuation);
        let is_label = LABELS.contains(&remark.trim_end_matches(is_punctuation));
        if is_label { "" } else { remark.trim_end_matches(is_decoration) }
    }
}

fn is_decoration(c: char) -> bool {
    MARKS.contains(&c) || c == '~' || c.is_whitespace()
}

/// The grade that a line starts with, and the rest of it.
fn leading_sign(line: &str) -> (Option<bool>, &str) {
    let mut chars = line.chars();
    match chars.next().and_then(Verdict::of_sign) {
        Some(happened) => (Some(happened), chars.as_str().trim_start_matches(['\u{fe0f}', ' '])),
        None => (None, line),
    }
}

/// The words before a number's separator, without a label such as "Confidence".
fn title_before(before: &str) -> &str {
    let title = before.strip_suffix(SEPARATORS).unwrap_or(before).trim_end_matches(is_decoration);
    let unlabelled = title.trim_end_matches(char::is_alphabetic);
    let is_label = LABELS.contains(&title[unlabelled.len()..].to_lowercase().as_str());
    match unlabelled.trim_end().strip_suffix(['.', ',', ';', '(', '[', '-', '–', '—']) {
        Some(claim) if is_label => claim,
        _ if is_label && unlabelled.trim_end().ends_with(['?', '!']) => unlabelled,
        _ => title,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(line: &str) -> Option<String> {
        let claim = Claim::find_in(line)?;
        let bound = if claim.is_bound { " bound" } else { "" };
        let grade = claim.grade.map(|grade| format!(" {grade:?}")).unwrap_or_default();
        Some(format!("{}|{}{bound}{grade}", claim.title, claim.percent))
    }

    #[test]
    fn a_claim_is_cut_from_its_number_and_its_grade() {
        for (line, expected) in [
            ("It rains: 70%", "It rains|70%"),
            ("2. Sales grow by 20% or more (30%).", "Sales grow by 20% or more|30%"),
            ("Growth (5%) is beaten - 12.5 %", "Growth (5%) is beaten|12.5 %"),
            ("🟢 No frost: >99%", "No frost|99% bound Happened(true)"),
            ("❌ 3. Bees: 10% (they left; 12% of hives did)", "Bees|10% Happened(false)"),
            ("The law passes (70%) — WRONG", "The law passes|70% Happened(false)"),
            ("A pond: 60% ✓ (barely)", "A pond|60% Happened(true)"),
            ("A pond: 60% (cancelled)", "A pond|60% Void"),
            ("The bed flowers. Confidence: ~65%.", "The bed flowers|65%"),
            ("The bed flowers (65% confidence)", "The bed flowers|65%"),
            ("The vote of confidence: 65%", "The vote of confidence|65%"),
            ("[80%] The tree fruits ✅", "The tree fruits|80% Happened(true)"),
            ("No honey ⇒ 60% (✓ True)", "No honey|60% Happened(true)"),
            ("80% - The tree fruits", "The tree fruits|80%"),
        ] {
            assert_eq!(read(line).as_deref(), Some(expected), "{line}");
        }
    }

    #[test]
    fn a_line_that_could_mean_two_things_is_not_a_claim() {
        for line in [
            "It rains: 60-70%",
            "It rains: 60%-70%",
            "🟢 It rains: 60% → 70%",
            "It rains: 60% -> 70%",
            "It rains: 80% (market: 60%)",
            "It rains: 80% - sort of",
            "🟢 It rains: 80% ✗",
            "80% of voters agree",
            "Inflation is over 3%",
        ] {
            assert_eq!(read(line), None, "{line}");
        }
    }
}
