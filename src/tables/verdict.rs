//! What a cell of outcomes says, in the words and signs that people use.

use super::cells::{is_missing, undecorated};
use crate::{ledger::Status, probability::number};

const YES_SIGNS: [char; 7] = ['✓', '✔', '✅', '🟢', '🟩', '☑', '🗸'];
const NO_SIGNS: [char; 9] = ['✗', '✘', '❌', '🔴', '🟥', '✖', '✕', '☒', '🗴'];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Verdict {
    Happened(bool),
    Missing,
    Open,
    Void,
    Text,
}

impl Verdict {
    pub fn parse(text: &str) -> Self {
        let text = undecorated(text).to_lowercase();
        match Self::from_word(&text) {
            Self::Text => Self::with_remark(&text),
            verdict => verdict,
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

    /// What a tick, a cross or a coloured dot means.
    pub fn of_sign(sign: char) -> Option<bool> {
        if YES_SIGNS.contains(&sign) {
            Some(true)
        } else if NO_SIGNS.contains(&sign) {
            Some(false)
        } else {
            None
        }
    }

    pub fn happened(self) -> Option<bool> {
        match self {
            Self::Happened(happened) => Some(happened),
            _ => None,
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

    fn from_word(word: &str) -> Self {
        match word {
            "yes" | "y" | "true" | "t" | "right" | "correct" | "won" | "win" | "hit" | "pass"
            | "passed" | "wahr" | "vrai" | "verdadero" => return Self::Happened(true),
            "no" | "n" | "false" | "f" | "wrong" | "incorrect" | "lost" | "loss" | "lose"
            | "miss" | "missed" | "fail" | "failed" | "falsch" | "faux" | "falso" => {
                return Self::Happened(false);
            }
            "tbd" | "unknown" => return Self::Open,
            _ => {}
        }
        match number::decimal(word) {
            Some(0.0) => return Self::Happened(false),
            Some(1.0) => return Self::Happened(true),
            Some(_) => return Self::Text,
            None => {}
        }
        // The ledger's words come before the missing ones, as N/A is on both lists.
        match Status::named(word) {
            Some(Status::Open) => Self::Open,
            Some(Status::Void) => Self::Void,
            _ if is_missing(word) => Self::Missing,
            _ => Self::Text,
        }
    }

    /// A value with something after it, as in `✓ (barely)` or `no: it was put off`.
    fn with_remark(text: &str) -> Self {
        let mut signs = text.chars().filter_map(Self::of_sign);
        let Some(sign) = signs.next() else { return Self::before_remark(text) };
        if signs.any(|other| other != sign) {
            return Self::Text;
        }
        let is_sign = |c: char| Self::of_sign(c).is_some() || c == '\u{fe0f}';
        let words = text.replace(is_sign, "");
        match Self::before_remark(words.trim()) {
            Self::Happened(happened) if happened == sign => Self::Happened(sign),
            Self::Text | Self::Missing if text.starts_with(is_sign) => Self::Happened(sign),
            // Such as "❌ cancelled", where the word says more than the sign.
            Self::Void => Self::Void,
            _ => Self::Text,
        }
    }

    /// Only punctuation or a score may set a remark off, since "no data" is not a no.
    fn before_remark(text: &str) -> Self {
        let length = text.find(|c: char| !c.is_alphanumeric() && c != '/').unwrap_or(text.len());
        let (word, remark) = text.split_at(length);
        let remark = remark.trim_start_matches(['*', '`']);
        let is_bracketed = remark.trim_start().starts_with(['(', '[']);
        let is_set_off = remark.is_empty()
            || remark.starts_with([',', ';', ':', '!'])
            || remark == "."
            || [" - ", " – ", " — ", "—", " -- "].iter().any(|dash| remark.starts_with(dash))
            || remark.strip_prefix(". ").is_some_and(|rest| rest.starts_with(char::is_alphabetic));
        let is_score = ["won", "lost", "win", "loss"].contains(&word)
            && remark.strip_prefix(' ').is_some_and(|rest| rest.starts_with(char::is_numeric));
        // A letter or a digit before punctuation is more likely a score or an initial.
        let stands_out = is_bracketed || is_score || (is_set_off && word.len() > 1);
        match Self::from_word(word) {
            Self::Missing => Self::Text,
            verdict if stands_out => verdict,
            _ => Self::Text,
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn assert_all(texts: &str, verdict: Verdict) {
        for text in texts.split('|') {
            assert_eq!(Verdict::parse(text), verdict, "{text}");
        }
    }

    #[test]
    fn words_and_signs_are_read_with_or_without_a_remark() {
        assert_all(
            "Won|hit|PASS|✓|✔️|✅ yes|🟢|✓ (barely)|Yes, in May|won 3-1|**Yes** - just",
            Verdict::Happened(true),
        );
        assert_all(
            "lost|Loss|miss|✗|✘|❌|🔴 too late|No.|no (put off)|0 (void?)|No ❌",
            Verdict::Happened(false),
        );
        assert_all("CANCEL|cancelled|voided|MKT|N/A|push|❌ cancelled|void (rain)", Verdict::Void);
        assert_all("|NA|nan|-", Verdict::Missing);
        assert_all("open|TBD|pending (June)", Verdict::Open);
    }

    #[test]
    fn what_only_starts_like_an_outcome_is_not_one() {
        assert_all(
            "no data|No contest|No. 5|1-0|1:0|0,5|yes/no|✓/✗|❌ correct|maybe ✓|resolved|W",
            Verdict::Text,
        );
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn the_quick_reading_agrees_with_the_full_one(text in "[01.\"]{1,3}|(?i)(yes|no|true|false)") {
            if let Some(happened) = Verdict::plain(text.as_bytes()) {
                prop_assert_eq!(Verdict::parse(&text), Verdict::Happened(happened));
            }
        }
    }
}
