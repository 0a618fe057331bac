//! A list of claims, as in a post of predictions for the year.

use super::{
    claim::Claim,
    passages::{Passage, PassageKind, passages, plain},
};
use crate::Diagnostic;

/// A claim wraps onto no more lines than this.
const MOST_LINES: usize = 20;

pub struct List {
    pub name: String,
    pub claims: Vec<ListedClaim>,
    /// The lines of items and percentages that gave no claim.
    pub skipped: Vec<usize>,
    /// Those of them that are claims but for what follows the number, which may be a grade.
    pub unread_grades: Vec<usize>,
    pub warnings: Vec<Diagnostic>,
    topic: Option<String>,
    /// The title that a claim such as "...by June" goes on from.
    stem: String,
}

pub struct ListedClaim {
    pub line: usize,
    pub claim: Claim,
    /// The heading above it.
    pub topic: Option<String>,
    /// What its item goes on to say.
    pub reason: String,
    /// Whether it is struck through, or starts in bold or italics.
    pub is_emphasised: bool,
}

/// Whether most lines with a percentage are claims, which a table's rows are not.
pub fn is_list(text: &str) -> bool {
    if !text.contains('%') {
        return false;
    }
    let start = text.match_indices('\n').nth(500).map_or(text, |(end, _)| &text[..end]);
    let with_percent = || start.lines().filter(|line| line.contains('%'));
    let has_tabs = with_percent().filter(|line| line.trim().contains('\t')).count() * 2
        > with_percent().count();
    !has_tabs && List::new("", start).claims.len() * 2 > with_percent().count()
}

impl List {
    pub fn new(name: &str, text: &str) -> Self {
        let mut list = Self {
            name: name.to_owned(),
            claims: Vec::new(),
            skipped: Vec::new(),
            unread_grades: Vec::new(),
            warnings: Vec::new(),
            topic: None,
            stem: String::new(),
        };
        for passage in passages(text) {
            list.take_in(&passage);
        }
        list
    }

    fn take_in(&mut self, passage: &Passage) {
        let (first_line, first_text) = &passage.lines[0];
        if first_text.starts_with('|') {
            return;
        }
        let mut rest = &passage.lines[..];
        let mut has_claim = false;
        while let Some((claim, length)) = first_claim(rest) {
            self.add(&rest[0], claim);
            rest = &rest[length..];
            has_claim = true;
            // Lines that follow an item without a bullet may be claims of their own.
            if rest.first().is_none_or(|line| first_claim(std::slice::from_ref(line)).is_none()) {
                break;
            }
        }
        let text = plain(&joined(rest));
        if has_claim {
            self.skipped
                .extend(rest.iter().filter(|(_, text)| text.contains('%')).map(|(line, _)| line));
            if let Some(last) = self.claims.last_mut() {
                last.reason = text;
            }
        } else if passage.kind == PassageKind::Heading {
            self.topic = Some(text.trim_end_matches(':').to_lowercase());
        } else if let Some(stem) = text.strip_suffix("...").or(text.strip_suffix('…')) {
            self.stem = stem.trim_end().to_owned();
        } else if passage.kind == PassageKind::Item || text.contains('%') {
            self.skipped.push(*first_line);
            let before_remark = text.find('%').and_then(|sign| Claim::find_in(&text[..=sign]));
            if passage.kind == PassageKind::Item && before_remark.is_some() {
                self.unread_grades.push(*first_line);
            }
            self.stem = text.strip_suffix(':').unwrap_or_default().to_owned();
        }
    }

    fn add(&mut self, (line, markup): &(usize, String), mut claim: Claim) {
        let is_struck = ["~~", "<del", "<s>", "<strike", "line-through"]
            .iter()
            .any(|mark| markup.contains(mark));
        let is_emphasised = is_struck || markup.starts_with(['*', '_']);
        let ending = claim.title.strip_prefix("...").or(claim.title.strip_prefix('…'));
        match ending {
            Some(ending) if !self.stem.is_empty() => {
                claim.title = continued(&self.stem, ending.trim_start_matches(['.', ' ']))
            }
            Some(_) => {}
            None => self.stem.clone_from(&claim.title),
        }
        self.claims.push(ListedClaim {
            line: *line,
            is_emphasised,
            claim,
            topic: self.topic.clone(),
            reason: String::new(),
        });
    }
}

/// The claim in the fewest first lines that make one, and how many those are.
fn first_claim(lines: &[(usize, String)]) -> Option<(Claim, usize)> {
    for length in 1..=lines.len().min(MOST_LINES) {
        if lines[length - 1].1.contains('%')
            && let Some(claim) = Claim::find_in(&plain(&joined(&lines[..length])))
        {
            return Some((claim, length));
        }
    }
    None
}

fn joined(lines: &[(usize, String)]) -> String {
    let texts: Vec<_> = lines.iter().map(|(_, text)| text.as_str()).collect();
    texts.join(" ")
}

/// "It ships by March" and "by June" make "It ships by June", while "and it sells" is added on.
fn continued(stem: &str, ending: &str) -> String {
    let words: Vec<_> = stem.trim_end_matches(['?', '.']).split(' ').collect();
    let first = ending.split(' ').next().unwrap_or_default();
    let has_digit = |word: &str| word.contains(|c: char| c.is_ascii_digit());
    let is_replaced =
        |word: &&str| word.eq_ignore_ascii_case(first) || (has_digit(first) && has_digit(word));
    let is_added = ["and", "but", "or"].contains(&first.to_lowercase().as_str());
    let kept = match words.iter().rposition(is_replaced) {
        Some(place) if place > 0 && !is_added => place,
        _ => words.len(),
    };
    format!("{} {ending}", words[..kept].join(" "))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn titles(text: &str) -> Vec<String> {
        List::new("t", text).claims.into_iter().map(|listed| listed.claim.title).collect()
    }

    #[test]
    fn a_title_loses_its_markup_numbers_and_footnotes() {
        let text = "- **1.** The [pond](http://a.example/50%25) is dug[^1]: 60%\n2\\. It is 9 m² wide²: *40%*[2]\n- Fish <3 a <b>big</b> <pond>: 5%";
        assert_eq!(titles(text), ["The pond is dug", "It is 9 m² wide", "Fish <3 a big <pond>"]);
    }

    #[test]
    fn a_wrapped_item_is_one_claim_in_markdown_and_in_html() {
        let markdown = "- The bed flowers,\n  and early: 65%\n  as it did before.\n- Slugs & snails\nleave: 80%\n";
        let html = "<head><style>a {width: 50%}</style></head><ul><li class=\"a\"><p>The bed flowers,\nand early: <b>65%</b><sup><a>1</a></sup></p></li><li>Slugs &amp; snails leave: 80%</ul>";
        for text in [markdown, html] {
            assert_eq!(titles(text), ["The bed flowers, and early", "Slugs & snails leave"]);
            assert!(List::new("t", text).skipped.is_empty());
        }
    }

    #[test]
    fn a_line_that_goes_on_from_another_reads_as_a_sentence() {
        let text = "1. It ships by March: 30%\n2. ...by June: 60%\n3. …and sells: 20%\n4. Over 10k users: 9%\n5. ...50k users: 1%";
        let expected = [
            "It ships by March",
            "It ships by June",
            "It ships by March and sells",
            "Over 10k users",
            "Over 50k users",
        ];
        assert_eq!(titles(text), expected);
    }

    #[test]
    fn every_item_and_percentage_that_gives_no_claim_is_named() {
        let list = List::new(
            "t",
            "Hello.\n- Rain: 70%\n- Snow: likely\n\nI got 60% right.\n- Hail: 5-10%\n",
        );
        assert_eq!(list.skipped, [3, 5, 6]);
    }
}
