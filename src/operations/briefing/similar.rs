//! Which resolved questions are like a new one.
//!
//! A question is a set of terms: the stems of the words in its title and its tags. A term weighs
//! ln(1 + questions ÷ questions that have it). Two questions are as alike as the weight that they
//! share, over the geometric mean of their own weights.
//!
//! The limits below are our own, set by reading what they find among real titles.

use foldhash::HashMap;
use rust_stemmers::{Algorithm, Stemmer};

use crate::{
    ledger::{KindName, Question},
    operations::search::folded,
};

/// Words that say nothing of a question's subject: function words, and those of dates and amounts.
const EMPTY_WORDS: &str = include_str!("empty_words.txt");
/// A tag says more of the subject than a word does.
const TAG_FACTOR: f64 = 2.0;
/// For a date or a number, a question of that same kind says more than another.
const KIND_FACTOR: f64 = 1.5;
/// A term in this share of the questions is a theme of the ledger, as "ship" may be.
const THEME: f64 = 0.05;
/// For two shared words, or a shared tag.
const SEVERAL: Limits = Limits { likeness: 0.2, share_of_best: 0.33 };
const A_THEME: Limits = Limits { likeness: 0.1, share_of_best: 0.25 };
/// One rare word in common is often a coincidence.
const ONE_WORD: Limits = Limits { likeness: 0.3, share_of_best: 0.4 };

/// Below either, a question is unrelated.
#[derive(Clone, Copy)]
struct Limits {
    likeness: f64,
    share_of_best: f64,
}

/// The question that a briefing is about.
pub struct Subject<'a> {
    pub title: &'a str,
    pub tags: &'a [String],
    pub kind: Option<KindName>,
}

/// A stem, by its number.
type Term = usize;

/// Gives each stem a number. Each word is stemmed once, as that is most of the work.
struct Vocabulary {
    stemmer: Stemmer,
    words: HashMap<String, Option<Term>>,
    stems: HashMap<String, Term>,
}

/// The terms of one question, each with its factor, in order.
struct Terms(Vec<(Term, f64)>);

/// The questions among `candidates` that are like the subject, the most alike first. Among
/// equals, the later come first.
pub fn find<'q>(subject: &Subject<'_>, candidates: &[&'q Question]) -> Vec<&'q Question> {
    let mut vocabulary = Vocabulary::new();
    let wanted = vocabulary.terms(subject.title, subject.tags);
    let all: Vec<_> =
        candidates.iter().map(|own| vocabulary.terms(&own.title, &own.tags)).collect();
    let mut counts = vec![0.0_f64; vocabulary.stems.len()];
    for &(term, _) in all.iter().flat_map(|terms| &terms.0) {
        counts[term] += 1.0;
    }
    let total = all.len() as f64;
    let weights: Vec<_> = counts.iter().map(|count| (total / count.max(1.0)).ln_1p()).collect();

    let mut alike = Vec::new();
    for (terms, &question) in all.iter().zip(candidates).rev() {
        let shared = wanted.shared_with(terms);
        let is_theme = |&(term, _): &(Term, f64)| counts[term] >= THEME * total;
        let limits = match shared[..] {
            // A tag is the user's own word that two questions belong together.
            _ if subject.tags.iter().any(|tag| question.has_tag(tag)) => None,
            [] => continue,
            _ if shared.iter().any(is_theme) => Some(A_THEME),
            [(_, factor)] if factor < TAG_FACTOR => Some(ONE_WORD),
            _ => Some(SEVERAL),
        };
        let weight: f64 = shared.iter().map(|&(term, factor)| weights[term] * factor).sum();
        let size = (wanted.weight(&weights) * terms.weight(&weights)).sqrt();
        let mut likeness = if size > 0.0 { weight / size } else { 0.0 };
        if subject.kind == Some(question.kind.name()) && question.kind.level().is_some() {
            likeness *= KIND_FACTOR;
        }
        alike.push((likeness, limits, question));
    }
    let best = alike.iter().map(|&(likeness, ..)| likeness).fold(0.0, f64::max).min(1.0);
    alike.retain(|&(likeness, limits, _)| {
        limits.is_none_or(|least| likeness >= least.likeness.max(best * least.share_of_best))
    });
    alike.sort_by(|a, b| b.0.total_cmp(&a.0));
    alike.into_iter().map(|(.., question)| question).collect()
}

impl Vocabulary {
    fn new() -> Self {
        let words = EMPTY_WORDS.split_whitespace().map(|word| (word.to_owned(), None)).collect();
        Self { stemmer: Stemmer::create(Algorithm::English), words, stems: HashMap::default() }
    }

    fn terms(&mut self, title: &str, tags: &[String]) -> Terms {
        let mut terms = Vec::new();
        let texts = tags.iter().map(|tag| (tag.as_str(), TAG_FACTOR)).chain([(title, 1.0)]);
        for (text, factor) in texts {
            for word in folded(text).split(|letter: char| !letter.is_alphanumeric()) {
                terms.extend(self.term(word).map(|term| (term, factor)));
            }
        }
        // The sort is stable, so a tag is kept before the same word in the title.
        terms.sort_by_key(|&(term, _)| term);
        terms.dedup_by_key(|&mut (term, _)| term);
        Terms(terms)
    }

    fn term(&mut self, word: &str) -> Option<Term> {
        if word.len() < 2 || word.starts_with(|letter: char| letter.is_ascii_digit()) {
            return None;
        }
        if let Some(&known) = self.words.get(word) {
            return known;
        }
        let next = self.stems.len();
        let term = *self.stems.entry(self.stemmer.stem(word).into_owned()).or_insert(next);
        self.words.insert(word.to_owned(), Some(term));
        Some(term)
    }
}

impl Terms {
    /// The terms that both have, each with the greater of its factors.
    fn shared_with(&self, other: &Self) -> Vec<(Term, f64)> {
        let mut shared = Vec::new();
        for &(term, factor) in &other.0 {
            if let Ok(place) = self.0.binary_search_by_key(&term, |&(own, _)| own) {
                shared.push((term, factor.max(self.0[place].1)));
            }
        }
        shared
    }

    fn weight(&self, weights: &[f64]) -> f64 {
        self.0.iter().map(|&(term, _)| weights[term]).sum()
    }
}
