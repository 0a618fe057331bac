//! How a row's cells say whether the thing happened.

use super::{
    cells::{folded, is_missing, undecorated},
    verdict::Verdict,
};
use crate::{ledger::Status, probability::number, text::quoted};

#[derive(Clone, Debug)]
pub struct Truth {
    pub column: usize,
    pub rule: Rule,
    /// Further values that mean void.
    pub void: Vec<String>,
    /// A column that says whether the question has been resolved.
    pub state: Option<usize>,
    /// Whether each row is right or wrong by itself, so that one question may have both outcomes.
    pub is_per_row: bool,
}

/// What makes an outcome a yes.
#[derive(Clone, Debug, PartialEq)]
pub enum Rule {
    /// The usual words, apart from any that mean something else in this column.
    Words { except: Option<&'static str> },
    /// 1 is yes and −1 is no.
    Signs,
    /// Any of `yes` is yes. Every other value is no, unless it is missing, open or void and not
    /// one of `no`.
    Labels { yes: Vec<String>, no: Vec<String> },
    /// An amount above this one.
    Above(f64),
    /// The same value as this column of predictions.
    Matches(usize),
}

impl Rule {
    pub const WORDS: Self = Self::Words { except: None };

    pub fn labels(yes: Vec<String>) -> Self {
        // The ledger takes "active" for open, but beside "churned" it is a label.
        Self::Labels { yes, no: vec!["active".to_owned()] }
    }
}

impl Truth {
    pub fn new(column: usize, rule: Rule) -> Self {
        Self { column, rule, void: Vec::new(), state: None, is_per_row: false }
    }

    /// The columns that it reads.
    pub fn columns(&self) -> Vec<usize> {
        let mut columns = vec![self.column];
        columns.extend(self.state);
        if let Rule::Matches(predicted) = self.rule {
            columns.push(predicted);
        }
        columns
    }

    /// Whether the outcome's own cell decides, in the usual words.
    pub fn is_plain(&self) -> bool {
        self.rule == Rule::WORDS && self.void.is_empty() && self.state.is_none()
    }

    /// `cell` gives the text of one of the row's cells.
    pub fn verdict<T: AsRef<str>>(&self, cell: impl Fn(usize) -> T) -> Verdict {
        let text = cell(self.column);
        let text = text.as_ref();
        if self.void.iter().any(|void| same_value(void, text)) {
            return Verdict::Void;
        }
        let verdict = match &self.rule {
            Rule::Words { except: Some(word) } if text.eq_ignore_ascii_case(word) => Verdict::Text,
            Rule::Words { .. } => Verdict::parse(text),
            Rule::Signs => by_amount(text, |sign| (sign.abs() == 1.0).then_some(sign > 0.0)),
            Rule::Above(least) => by_amount(text, |amount| Some(amount > *least)),
            Rule::Labels { yes, no } => by_label(text, yes, no),
            Rule::Matches(column) => by_match(text, cell(*column).as_ref()),
        };
        let state = self.state.and_then(|column| state_of(cell(column).as_ref()));
        match state {
            Some(Status::Void) => Verdict::Void,
            Some(Status::Open) if verdict != Verdict::Void => Verdict::Open,
            _ => verdict,
        }
    }

    /// What a yes is, when that is not plain from the words.
    pub fn meaning(&self, header: &[String]) -> Option<String> {
        match &self.rule {
            Rule::Words { .. } => None,
            Rule::Signs => Some("1".to_owned()),
            Rule::Labels { yes, .. } => {
                let labels: Vec<_> = yes.iter().map(|label| quoted(label)).collect();
                Some(labels.join(" or "))
            }
            Rule::Above(least) => Some(format!("above {least}")),
            Rule::Matches(column) => Some(format!("the same as {}", quoted(&header[*column]))),
        }
    }
}

/// What a cell of a column such as `isResolved` or `status` says.
pub fn state_of(text: &str) -> Option<Status> {
    match text.to_lowercase().as_str() {
        "true" | "t" | "yes" | "y" | "1" | "1.0" => Some(Status::Resolved),
        "false" | "f" | "no" | "n" | "0" | "0.0" => Some(Status::Open),
        // "Closed" may mean only that trading has stopped, so the outcome's cell decides.
        "closed" | "final" | "finalized" | "finished" | "complete" | "completed" | "done"
        | "graded" => Some(Status::Resolved),
        "upcoming" | "scheduled" | "ongoing" | "live" => Some(Status::Open),
        word if is_missing(word) => None,
        word => Status::named(word),
    }
}

/// Whether two cells hold one value, as `1`, `1.0` and `TRUE` do, or `Paris.` and `paris`.
pub fn same_value(a: &str, b: &str) -> bool {
    let a = undecorated(a.trim());
    let b = undecorated(b.trim());
    if a.eq_ignore_ascii_case(b) {
        return true;
    }
    match (as_number(a), as_number(b)) {
        (Some(a), Some(b)) => a == b,
        _ if a.is_ascii() && b.is_ascii() => {
            a.trim_end_matches('.').eq_ignore_ascii_case(b.trim_end_matches('.'))
        }
        _ => folded(a.trim_end_matches('.')) == folded(b.trim_end_matches('.')),
    }
}

fn as_number(text: &str) -> Option<f64> {
    let is = |word: &str| text.eq_ignore_ascii_case(word);
    if is("true") || is("yes") {
        return Some(1.0);
    }
    if is("false") || is("no") {
        return Some(0.0);
    }
    // Longer codes differ in digits that a float does not keep.
    number::decimal(text).filter(|value| value.abs() < 1e15)
}

fn by_amount(text: &str, decide: impl Fn(f64) -> Option<bool>) -> Verdict {
    if let Some(amount) = number::amount(undecorated(text)) {
        return decide(amount).map_or(Verdict::Text, Verdict::Happened);
    }
    match Verdict::parse(text) {
        // A weather record's "T" is a trace of rain, and not true.
        Verdict::Happened(_) => Verdict::Text,
        verdict => verdict,
    }
}

fn by_label(text: &str, yes: &[String], no: &[String]) -> Verdict {
    if yes.iter().any(|label| same_value(label, text)) {
        return Verdict::Happened(true);
    }
    if no.iter().any(|label| label.eq_ignore_ascii_case(text)) {
        return Verdict::Happened(false);
    }
    match Verdict::parse(text) {
        Verdict::Happened(_) | Verdict::Text => Verdict::Happened(false),
        verdict => verdict,
    }
}

/// A class may be called "none" or "push", so only a blank or a program's null is missing.
fn by_match(answer: &str, predicted: &str) -> Verdict {
    let is_blank = is_missing(answer) && !answer.eq_ignore_ascii_case("none");
    let is_open =
        ["tbd", "pending", "unresolved"].iter().any(|word| answer.eq_ignore_ascii_case(word));
    if is_blank || predicted.is_empty() {
        Verdict::Missing
    } else if same_value(answer, predicted) {
        Verdict::Happened(true)
    } else if is_open {
        Verdict::Open
    } else if Status::named(answer) == Some(Status::Void) {
        Verdict::Void
    } else {
        Verdict::Happened(false)
    }
}
