//! What the history has shown of each question so far.

use std::{rc::Rc, sync::Arc};

use crate::{keyword::keywords, ledger::Ledger};

keywords! {
    /// A way in which the history differs from an honest one.
    pub enum FindingCode as "a finding" {
        /// A scored line, or its retraction, came in a commit after the outcome's.
        AddedAfterOutcome = "added-after-outcome",
        /// A committed forecast's time, forecaster or number was altered.
        LineChanged = "line-changed",
        /// A committed forecast is gone, or a note that put a doubt on one.
        LineRemoved = "line-removed",
        /// The terms or the outcome changed after a forecast, with no note.
        TermsChanged = "terms-changed",
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Finding {
    pub code: FindingCode,
    pub commit: usize,
    pub question: String,
    /// Whose line it is about, if it is about one.
    pub forecaster: Option<String>,
    /// What happened, with no forecast's number in it, as that may be hidden from the reader.
    pub detail: String,
}

/// The ledger at one commit, with a trace for each of its questions.
pub struct Version {
    pub commit: usize,
    pub ledger: Arc<Ledger>,
    pub traces: Vec<Rc<Trace>>,
}

#[derive(Default)]
pub struct Trace {
    /// One for each of the question's entries.
    pub origins: Vec<Origin>,
    /// The commit that gave the outcome which it has now.
    pub outcome: Option<usize>,
    /// Every commit that gave it an outcome, in order.
    pub outcomes: Vec<usize>,
}

/// Where a line came from.
#[derive(Clone, Copy)]
pub struct Origin {
    pub id: LineId,
    /// The commit that last altered it, if one has.
    pub altered: Option<usize>,
}

/// Stays with a line through renaming and alteration.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct LineId {
    /// The commit in which it first appears.
    pub commit: usize,
    pub serial: usize,
}
