//! What one commit did to the ledger.

use std::{rc::Rc, sync::Arc};

use foldhash::HashSet;
use jiff::Timestamp;

use super::{
    ancestry::Ancestry,
    kin::Parent,
    lines::Change,
    terms::{Term, has_lost_doubt},
    trace::{Finding, FindingCode, LineId, Origin, Trace, Version},
};
use crate::{
    ledger::{Entry, Ledger, Question, doubt::GRACE},
    text::counted,
    time,
};

/// What is known when a commit is reached.
pub struct Past {
    pub ancestry: Ancestry,
    /// For each commit so far, the latest time on any line that it added.
    pub clocks: Vec<Option<Timestamp>>,
    pub findings: Vec<Finding>,
    pub is_strict: bool,
}

struct Step<'a> {
    past: &'a Past,
    commit: usize,
    parents: Vec<Parent<'a>>,
    findings: Vec<Finding>,
    clock: Option<Timestamp>,
    new_lines: usize,
}

/// A line of a parent that the new version does not have as it was.
struct Missing<'a> {
    change: Change<'a>,
    entry: &'a Entry,
    origin: Origin,
}

impl Past {
    pub fn step(&mut self, commit: usize, ledger: Arc<Ledger>, parents: &[Rc<Version>]) -> Version {
        let beside =
            |version| Parent::new(version, &ledger, |place| self.may_be_deleted(version, place));
        let parents = parents.iter().map(|version| beside(version)).collect();
        let mut step =
            Step { past: self, commit, parents, findings: Vec::new(), clock: None, new_lines: 0 };
        let questions = ledger.questions.iter().enumerate();
        let traces = questions.map(|(place, question)| step.trace(place, question)).collect();
        step.report_vanished();

        let Step { findings, clock, .. } = step;
        self.findings.extend(findings);
        self.clocks[commit] = clock;
        Version { commit, ledger, traces }
    }

    /// Whether `delete` could have removed the question straight after `version`. A commit's date
    /// proves nothing, so an hour has passed only if a line that came since says so.
    fn may_be_deleted(&self, version: &Version, place: usize) -> bool {
        let question = &version.ledger.questions[place];
        let trace = &version.traces[place];
        let (Some(first), Some(origin)) = (question.entries.first(), trace.origins.first()) else {
            return true;
        };
        let shows_an_hour = |commit: usize| {
            self.clocks[commit].is_some_and(|clock| clock.duration_since(first.time()) > GRACE)
                && self.ancestry.reaches(commit, origin.id.commit)
                && self.ancestry.reaches(version.commit, commit)
        };
        trace.outcomes.is_empty()
            && question.bar_to_deleting(first.who(), first.time()).is_none()
            && !(origin.id.commit..=version.commit).any(shows_an_hour)
    }
}

impl<'a> Step<'a> {
    fn trace(&mut self, place: usize, question: &Question) -> Rc<Trace> {
        if let Some(first) = self.parents.first().and_then(|parent| parent.trace(place)) {
            let is_shared = |parent: &Parent<'_>| {
                parent.is_same(place)
                    && parent.trace(place).is_some_and(|own| Rc::ptr_eq(own, first))
            };
            if self.parents.iter().all(is_shared) {
                return first.clone();
            }
        }
        self.check_terms(place, question);
        let mut trace = self.trace_outcome(place, question);
        trace.origins = self.trace_lines(place, question);
        Rc::new(trace)
    }

    fn trace_outcome(&self, place: usize, question: &Question) -> Trace {
        let mut trace = Trace::default();
        for parent in &self.parents {
            let (Some(old), Some(change)) = (parent.trace(place), parent.change(place)) else {
                continue;
            };
            trace.outcomes.extend(&old.outcomes);
            let was_reopened = question.reopenings().count() > change.old.reopenings().count();
            if question.outcome.is_some() && !was_reopened {
                trace.outcome = trace.outcome.or(old.outcome);
            }
        }
        if question.outcome.is_some() && trace.outcome.is_none() {
            trace.outcome = Some(self.commit);
            trace.outcomes.push(self.commit);
        }
        trace.outcomes.sort_unstable();
        trace.outcomes.dedup();
        trace
    }

    fn trace_lines(&mut self, place: usize, question: &Question) -> Vec<Origin> {
        let mut origins: Vec<Option<Origin>> = vec![None; question.entries.len()];
        let mut settled = HashSet::default();
        let mut missing = Vec::new();
        for parent in &self.parents {
            let (Some(trace), Some(change)) = (parent.trace(place), parent.change(place)) else {
                continue;
            };
            let old_lines = change.old.entries.iter().zip(&trace.origins);
            for ((entry, &origin), successor) in old_lines.zip(change.successors(&parent.renames)) {
                match successor {
                    Some(new) => {
                        settled.insert(origin.id);
                        origins[new].get_or_insert(origin);
                    }
                    None => missing.push(Missing { change, entry, origin }),
                }
            }
        }
        for line in missing {
            if !self.went_on_a_branch(line.origin.id) && settled.insert(line.origin.id) {
                self.report_missing(&line, &mut origins);
            }
        }
        let origins = origins.into_iter().zip(&question.entries);
        origins.map(|(origin, entry)| origin.unwrap_or_else(|| self.new_origin(entry))).collect()
    }

    fn new_origin(&mut self, entry: &Entry) -> Origin {
        self.clock = self.clock.max(Some(entry.time()));
        self.new_lines += 1;
        Origin { id: LineId { commit: self.commit, serial: self.new_lines }, altered: None }
    }

    /// Whether a parent of this merge once had the line and has lost it, which was judged then.
    fn went_on_a_branch(&self, id: LineId) -> bool {
        let has_lost_it = |parent: &Parent<'_>| {
            self.past.ancestry.reaches(parent.version.commit, id.commit) && !parent.has_line(id)
        };
        self.parents.len() > 1 && self.parents.iter().any(has_lost_it)
    }

    /// `origins` are those of the new entries. One that has none yet may be this line, altered.
    fn report_missing(&mut self, line: &Missing<'_>, origins: &mut [Option<Origin>]) {
        let Missing { change, entry, origin } = line;
        let subject = described(entry, change.zones[0]);
        if entry.forecast().is_none() {
            // Where both branches retracted a line, a merge keeps only one of the retractions.
            if change.new.aims().len() < change.old.aims().len() {
                self.report(
                    FindingCode::LineRemoved,
                    change.new,
                    Some(entry),
                    format!("{subject} is gone"),
                );
            }
            return;
        }
        for (new, slot) in change.new.entries.iter().zip(origins) {
            let agreement = change.agreement(entry, new);
            let parts = ["time", "forecaster", "number"].into_iter().zip(agreement);
            let altered: Vec<_> =
                parts.filter(|(_, agrees)| !agrees).map(|(part, _)| part).collect();
            if let [part] = altered[..]
                && slot.is_none()
                && new.forecast().is_some()
            {
                *slot = Some(Origin { altered: Some(self.commit), ..*origin });
                let detail = format!("{subject} has another {part}");
                return self.report(FindingCode::LineChanged, change.new, Some(entry), detail);
            }
        }
        self.report(
            FindingCode::LineRemoved,
            change.new,
            Some(entry),
            format!("{subject} is gone"),
        );
    }

    fn check_terms(&mut self, place: usize, question: &Question) {
        let changes: Vec<_> =
            self.parents.iter().filter_map(|parent| parent.change(place)).collect();
        if changes.iter().all(|change| change.old.entries.is_empty()) {
            return;
        }
        if changes.iter().all(has_lost_doubt) {
            let detail = "the note of a reveal or a reopening is gone".to_owned();
            self.report(FindingCode::LineRemoved, question, None, detail);
        }
        for &term in Term::watched(self.past.is_strict) {
            // A merge may take a term from either parent.
            let has_changed = changes.iter().all(|change| term.has_changed(change))
                || (term == Term::Outcome && self.drops_outcome(place, question));
            if has_changed && !term.is_noted(&changes) {
                let detail = format!("the field {} changed with no note", term.name());
                self.report(FindingCode::TermsChanged, question, None, detail);
            }
        }
    }

    /// Whether a merge lacks the outcome that one branch gave, though the other never took it back.
    fn drops_outcome(&self, place: usize, question: &Question) -> bool {
        let traces = || self.parents.iter().filter_map(|parent| parent.trace(place));
        let was_taken_back =
            |commit| traces().any(|own| own.outcome.is_none() && own.outcomes.contains(&commit));
        question.outcome.is_none()
            && traces().filter_map(|own| own.outcome).any(|commit| !was_taken_back(commit))
    }

    fn report_vanished(&mut self) {
        let mut reported = HashSet::default();
        let mut gone: Vec<(&'a Question, usize)> = Vec::new();
        for parent in &self.parents {
            for place in parent.vanished() {
                let question = &parent.version.ledger.questions[place];
                let ids = parent.version.traces[place].origins.iter().map(|origin| origin.id);
                let lines =
                    ids.filter(|&id| !self.went_on_a_branch(id) && reported.insert(id)).count();
                if lines > 0
                    && !self.past.may_be_deleted(parent.version, place)
                    && !parent.is_reshaped(question)
                {
                    gone.push((question, lines));
                }
            }
        }
        for (question, lines) in gone {
            let detail = format!("the question is gone, with {}", counted(lines, "line"));
            self.report(FindingCode::LineRemoved, question, None, detail);
        }
    }

    fn report(
        &mut self,
        code: FindingCode,
        question: &Question,
        line: Option<&Entry>,
        detail: String,
    ) {
        self.findings.push(Finding {
            code,
            commit: self.commit,
            question: question.id.clone(),
            forecaster: line.map(|line| line.who().to_string()),
            detail,
        });
    }
}

pub fn described(entry: &Entry, zone: &jiff::tz::TimeZone) -> String {
    let noun = if entry.forecast().is_some() { "forecast" } else { "retraction" };
    format!("the {noun} of {} by {}", time::written(entry.time(), zone), entry.who())
}
