//! Finding questions by the words in them, whatever their accents and letter case.

use unicode_normalization::{UnicodeNormalization, char::is_combining_mark};

use crate::ledger::{Question, event::DatedNote};

pub struct Search {
    words: Vec<String>,
}

impl Search {
    pub fn new(text: &str) -> Self {
        Self { words: folded(text).split_whitespace().map(String::from).collect() }
    }

    pub fn is_empty(&self) -> bool {
        self.words.is_empty()
    }

    /// How well a question matches, where more is better. Returns `None` if it lacks any word.
    pub fn rank(&self, question: &Question) -> Option<usize> {
        let title = folded(&question.title);
        let mut terms = vec![question.id.as_str()];
        terms.extend(question.tags.iter().chain(question.kind.options()).map(String::as_str));
        let terms = folded(&terms.join("\n"));
        let mut rest = Vec::from_iter(question.resolves.as_deref());
        rest.extend(question.forecasts().map(|forecast| forecast.why.as_str()));
        for note in &question.notes {
            rest.push(DatedNote::split(note).map_or(note, |note| note.text));
        }
        let rest = folded(&rest.join("\n"));

        let mut rank = 0;
        for word in &self.words {
            let is_whole = title.split(|c: char| !c.is_alphanumeric()).any(|own| own == word);
            let found = [rest.contains(word), terms.contains(word), title.contains(word), is_whole];
            rank += 1 << found.iter().rposition(|&is_found| is_found)?;
        }
        Some(rank)
    }
}

/// The text in lower case, without accents.
pub fn folded(text: &str) -> String {
    if text.is_ascii() {
        return text.to_ascii_lowercase();
    }
    let letters: String = text.nfkd().filter(|&letter| !is_combining_mark(letter)).collect();
    // Lower case spells a sigma by its place in the word, and these have no accent to take off.
    let unsplit =
        [('ς', "σ"), ('ß', "ss"), ('ø', "o"), ('ł', "l"), ('đ', "d"), ('æ', "ae"), ('œ', "oe")];
    unsplit.into_iter().fold(letters.to_lowercase(), |text, (from, to)| text.replace(from, to))
}
