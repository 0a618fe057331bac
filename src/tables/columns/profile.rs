//! What one column's first rows hold.

use super::heading::Heading;
use crate::{
    probability::number,
    tables::{
        cells::{Chance, ScaleEvidence, is_missing, is_overshoot},
        truth::Rule,
        verdict::Verdict,
    },
};

pub struct Profile<'t> {
    pub heading: Heading,
    /// Each value that is not missing and how often it occurs, in order of appearance.
    pub values: Vec<(&'t str, usize)>,
    /// How many cells are not missing. The other counts are among these.
    pub filled: usize,
    pub evidence: ScaleEvidence,
    numbers: usize,
    whole_numbers: usize,
    /// Probabilities on any scale that needs no flag.
    chances: usize,
    verdicts: usize,
    /// The verdicts that are a yes or a no.
    decided: usize,
    sentences: usize,
}

impl<'t> Profile<'t> {
    pub fn new(name: &str, cells: impl Iterator<Item = &'t str>) -> Self {
        let mut profile = Self {
            heading: Heading::new(name),
            values: Vec::new(),
            filled: 0,
            evidence: ScaleEvidence::default(),
            numbers: 0,
            whole_numbers: 0,
            chances: 0,
            verdicts: 0,
            decided: 0,
            sentences: 0,
        };
        let mut places = foldhash::HashMap::default();
        for text in cells.filter(|text| !is_missing(text)) {
            let place = *places.entry(text).or_insert(profile.values.len());
            if place == profile.values.len() {
                profile.values.push((text, 0));
            }
            profile.values[place].1 += 1;
        }
        for place in 0..profile.values.len() {
            let (text, count) = profile.values[place];
            profile.count(text, count);
        }
        profile
    }

    fn count(&mut self, text: &str, count: usize) {
        let chance = Chance::parse(text);
        self.filled += count;
        for _ in 0..count {
            self.evidence.see(chance);
        }
        if let Chance::Bare(value) = chance {
            self.numbers += count;
            if value.fract() == 0.0 {
                self.whole_numbers += count;
            }
        }
        if chance.is_plausible() || matches!(chance, Chance::Bare(value) if is_overshoot(value)) {
            self.chances += count;
        }
        match Verdict::parse(text) {
            Verdict::Happened(_) => {
                self.verdicts += count;
                self.decided += count;
            }
            Verdict::Text if text.split_whitespace().nth(2).is_some() => self.sentences += count,
            Verdict::Text => {}
            _ => self.verdicts += count,
        }
    }

    fn share(&self, count: usize) -> f64 {
        count as f64 / self.filled.max(1) as f64
    }

    pub fn chance_share(&self) -> f64 {
        self.share(self.chances)
    }

    /// The share of the values that are understood as outcomes.
    pub fn outcome_share(&self) -> f64 {
        if self.holds_signs() {
            1.0
        } else if self.decided == 0 {
            0.0
        } else {
            self.share(self.verdicts)
        }
    }

    /// Whether every value is a yes, a no, or a word for open or void.
    pub fn is_yes_no(&self) -> bool {
        self.decided > 0 && self.verdicts == self.filled
    }

    /// Whether every value is a word for open or void, or there are none.
    pub fn is_undecided(&self) -> bool {
        self.decided == 0 && self.verdicts == self.filled
    }

    pub fn is_numeric(&self) -> bool {
        self.filled > 0 && self.share(self.numbers) >= 0.8
    }

    pub fn is_whole_numbers(&self) -> bool {
        self.is_numeric() && self.whole_numbers == self.numbers
    }

    /// Whether the values can only be probabilities as they stand: up to 1, or with a % sign.
    pub fn is_fractions(&self) -> bool {
        self.evidence.signed > 0 || self.evidence.above_one <= self.evidence.others
    }

    pub fn is_sentences(&self) -> bool {
        self.share(self.sentences) > 0.5
    }

    /// Whether it holds a few values over and over, such as spam and ham.
    pub fn is_labels(&self) -> bool {
        (2..=12).contains(&self.values.len()) && !self.is_sentences()
    }

    /// Whether the values are 0, 1, 2… or 1, 2, 3….
    pub fn counts_rows(&self) -> bool {
        let counts_from = |first: usize| {
            let mut values = self.values.iter().zip(first..);
            values.all(|(&(text, count), row)| count == 1 && text.parse() == Ok(row))
        };
        self.filled > 1 && (counts_from(0) || counts_from(1))
    }

    pub fn numbers(&self) -> impl Iterator<Item = f64> {
        self.values.iter().filter_map(|(text, _)| number::decimal(text))
    }

    /// Whether the numbers are those that people give as percentages, such as 5, 70 and 99.
    pub fn is_round_percents(&self) -> bool {
        let is_round = |value: f64| value % 5.0 == 0.0 || value <= 2.0 || value >= 98.0;
        self.numbers().all(is_round) && self.numbers().any(|value| value > 20.0)
    }

    /// Whether the numbers could be marks out of five or ten.
    pub fn is_ratings(&self) -> bool {
        let is_mark = |value: f64| (1.0..=10.0).contains(&value);
        let has_signs = self.evidence.signed > 0 || self.heading.text.contains('%');
        self.is_whole_numbers()
            && !has_signs
            && self.values.len() > 2
            && self.numbers().all(is_mark)
    }

    /// Whether the only numbers are −1 and 1.
    fn holds_signs(&self) -> bool {
        self.is_numeric()
            && self.numbers().all(|value| value.abs() == 1.0)
            && self.numbers().any(|value| value < 0.0)
    }

    pub fn has_word(&self, list: &str) -> bool {
        let is_listed = |text: &str| list.split(' ').any(|word| text.eq_ignore_ascii_case(word));
        self.values.iter().any(|(text, _)| is_listed(text))
    }

    /// How the values are read as outcomes, when no one has said.
    pub fn own_rule(&self) -> Rule {
        if self.holds_signs() {
            Rule::Signs
        } else if self.has_word("pass") && self.has_word("won win lost loss lose") {
            // Among bets, a pass is one that was not made.
            Rule::Words { except: Some("pass") }
        } else {
            Rule::WORDS
        }
    }
}
