//! The words of a range, which numbers and dates share.

use crate::{Code, Error, text::quoted};

/// What stands between the bounds. A hyphen is tried last, as numbers and dates hold them too.
const JOINTS: [&str; 5] = [" to ", "..", "–", "—", "-"];
/// No range has more joints than this, so longer text is not searched for them.
const MOST_CUTS: usize = 8;

/// A range's bounds and its best guess, both in lower case and still to be read.
pub struct RangeText {
    pub bounds: String,
    pub best: Option<String>,
}

impl RangeText {
    pub fn new(text: &str) -> Self {
        let text = text.trim().to_lowercase();
        if let Some(open) = text.strip_suffix(')')
            && let Some((bounds, guess)) = open.rsplit_once("(best")
        {
            let guess = guess.trim_start().trim_start_matches("guess").trim_start_matches(':');
            return Self { bounds: bounds.trim().to_owned(), best: Some(guess.trim().to_owned()) };
        }
        Self { bounds: text, best: None }
    }

    /// The bounds, cut at the first joint that leaves two which `read` can read.
    pub fn read_bounds<T>(&self, read: impl Fn(&str) -> Option<T>) -> Option<(T, T)> {
        let cuts = JOINTS.iter().flat_map(|joint| self.bounds.match_indices(joint));
        for (at, joint) in cuts.take(MOST_CUTS) {
            if let Some(low) = read(&self.bounds[..at])
                && let Some(high) = read(&self.bounds[at + joint.len()..])
            {
                return Some((low, high));
            }
        }
        None
    }
}

pub fn refusal(text: &str, problem: &str, hint: &str) -> Error {
    Error::new(Code::BadEstimate, format!("{} {problem}", quoted(text)), hint)
}
