//! Checking a ledger against its history, where anyone who can edit the file can write any date.
//!
//! Only the order of commits is trusted, never their dates. Each version is set beside its parents
//! in a [`step`], which follows every line back to the commit in which it first appears. Nothing
//! here knows of git: a commit is a number, and its parents have lower ones.

mod ancestry;
mod kin;
mod lines;
mod step;
mod terms;
mod trace;

#[cfg(test)]
mod tests;

use std::{rc::Rc, sync::Arc};

use foldhash::HashMap;

use self::{
    ancestry::Ancestry,
    step::Past,
    trace::{Origin, Trace, Version},
};
use super::{Entry, Ledger, Question, Standing, retraction::pairings};

pub use trace::{Finding, FindingCode};

pub struct Auditor {
    past: Past,
    /// What each commit hands to its children. An unreadable one hands on its parents' versions.
    versions: HashMap<usize, Vec<Rc<Version>>>,
    /// For each commit, the last that needs its version.
    last_children: Vec<usize>,
    next: usize,
}

#[derive(Debug, Default)]
pub struct Verdict {
    /// How many scored lines were committed before their outcome was.
    pub witnessed: usize,
    /// The ids of the questions of the other scored lines, one for each line.
    pub unwitnessed: Vec<String>,
    /// How many retractions keep a line from being scored, and may have come after the outcome.
    pub unwitnessed_retractions: usize,
    /// In the order of their commits.
    pub findings: Vec<Finding>,
}

/// Where a line's commit stands beside its outcome's.
enum Order {
    Before,
    After,
    /// They are the same commit, or on two branches.
    Unknown,
}

impl Auditor {
    /// `parents` lists those of each commit. The last commit is the one to be judged.
    pub fn new(parents: Vec<Vec<usize>>, is_strict: bool) -> Self {
        let mut last_children = vec![usize::MAX; parents.len()];
        for (commit, own) in parents.iter().enumerate() {
            for &parent in own {
                last_children[parent] = commit;
            }
        }
        let clocks = vec![None; parents.len()];
        let past =
            Past { ancestry: Ancestry::new(parents), clocks, findings: Vec::new(), is_strict };
        Self { past, versions: HashMap::default(), last_children, next: 0 }
    }

    /// Takes the ledger of the next commit, or `None` if that cannot be read.
    pub fn take(&mut self, ledger: Option<Arc<Ledger>>) {
        let commit = self.next;
        self.next += 1;
        let mut parents: Vec<Rc<Version>> = Vec::new();
        for &parent in self.past.ancestry.parents(commit) {
            parents.extend(self.versions.get(&parent).into_iter().flatten().cloned());
            if self.last_children[parent] == commit {
                self.versions.remove(&parent);
            }
        }
        parents.sort_by_key(|version| version.commit);
        parents.dedup_by_key(|version| version.commit);
        if let Some(ledger) = ledger {
            parents = vec![Rc::new(self.past.step(commit, ledger, &parents))];
        }
        self.versions.insert(commit, parents);
    }

    /// Leaves out whatever happened wholly in commits that `is_audited` rules out.
    pub fn finish(mut self, is_audited: impl Fn(usize) -> bool) -> Verdict {
        let mut verdict =
            Verdict { findings: std::mem::take(&mut self.past.findings), ..Verdict::default() };
        for version in self.versions.get(&self.next.wrapping_sub(1)).into_iter().flatten() {
            for (question, trace) in version.ledger.questions.iter().zip(&version.traces) {
                self.judge(&version.ledger, question, trace, &is_audited, &mut verdict);
            }
        }
        verdict.findings.retain(|finding| is_audited(finding.commit));
        verdict.findings.sort_by_key(|finding| finding.commit);
        verdict
    }

    /// Holds each line that bears on a score to the commit of its outcome.
    fn judge(
        &self,
        ledger: &Ledger,
        question: &Question,
        trace: &Trace,
        is_audited: impl Fn(usize) -> bool,
        verdict: &mut Verdict,
    ) {
        let Some(outcome) = trace.outcome else { return };
        for place in lines_that_count(question) {
            let entry = &question.entries[place];
            let origin = trace.origins[place];
            let commit = origin.altered.unwrap_or(origin.id.commit);
            if !is_audited(commit) && !is_audited(outcome) {
                continue;
            }
            let order = self.order(question, trace, entry, origin);
            match order {
                Order::Before if entry.forecast().is_none() => {}
                _ if entry.forecast().is_none() => verdict.unwitnessed_retractions += 1,
                Order::Before => verdict.witnessed += 1,
                Order::After | Order::Unknown => verdict.unwitnessed.push(question.id.clone()),
            }
            // An altered line has been reported already.
            if matches!(order, Order::After) && origin.altered.is_none() {
                let subject = step::described(entry, &ledger.rules.timezone);
                verdict.findings.push(Finding {
                    code: FindingCode::AddedAfterOutcome,
                    commit,
                    question: question.id.clone(),
                    forecaster: Some(entry.who().to_string()),
                    detail: format!("{subject} was committed after the outcome"),
                });
            }
        }
    }

    fn order(&self, question: &Question, trace: &Trace, entry: &Entry, origin: Origin) -> Order {
        let ancestry = &self.past.ancestry;
        let commit = origin.altered.unwrap_or(origin.id.commit);
        // A line that owns up to following a reopening is held only to the outcome that came next.
        let outcomes = if question.was_reopened_before(entry.time()) {
            trace.outcome.as_slice()
        } else {
            &trace.outcomes[..]
        };
        if outcomes.iter().any(|&outcome| ancestry.is_before(outcome, commit)) {
            Order::After
        } else if outcomes.iter().all(|&outcome| ancestry.is_before(commit, outcome)) {
            Order::Before
        } else {
            Order::Unknown
        }
    }
}

/// The places of the forecasts that are scored, and of the retractions that keep one from it.
fn lines_that_count(question: &Question) -> Vec<usize> {
    let mut places = Vec::new();
    for (place, entry) in question.entries.iter().enumerate() {
        if let Entry::Forecast(line) = entry
            && line.standing == Standing::Counted
            && question.counts(line)
        {
            places.push(place);
        }
    }
    for (place, line) in pairings(&question.entries) {
        if line.is_some() && question.is_timely(question.entries[place].time()) {
            places.push(place);
        }
    }
    places
}
