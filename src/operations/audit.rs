//! Checking the ledger against its git history: `audit`.

use std::sync::Arc;

use clap::Args;
use rayon::prelude::*;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{
    Channel, Context,
    check::MOST_LISTED,
    git::{self, Commit, History},
};
use crate::{
    Code, Diagnostic, Error, Result,
    ledger::{
        Ledger, Question,
        audit::{Auditor, Finding, FindingCode},
    },
    text::{counted, listed},
};

/// Versions are parsed on every core, this many bytes of them at a time.
const BATCH_BYTES: usize = 8 << 20;

#[derive(Args, Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct AuditRequest {
    /// Report only what was committed after this commit, tag or branch
    #[arg(long, value_name = "REV")]
    pub since: Option<String>,
    /// Also fail on an unwitnessed line, and on a title or due date that changed with no note
    #[arg(long)]
    #[serde(default)]
    pub strict: bool,
}

#[derive(Debug, Serialize, JsonSchema)]
pub struct Audit {
    pub file: String,
    /// Whether there is no finding, and under `strict` nothing unwitnessed or uncommitted either.
    pub passed: bool,
    /// How many commits of the ledger were audited.
    pub commits: usize,
    /// How many scored lines were committed before their outcome was.
    pub witnessed: usize,
    /// How many other scored lines there are.
    pub unwitnessed: usize,
    /// The questions that have them.
    pub unwitnessed_questions: Vec<String>,
    /// How many retractions keep a line from being scored, and were not committed before the outcome.
    pub unwitnessed_retractions: usize,
    /// Whether the resolved questions in the file differ from those that were last committed.
    pub uncommitted: bool,
    /// Oldest first.
    pub findings: Vec<AuditFinding>,
    /// How many findings there are beyond the 1,000 that a reply over HTTP or MCP lists.
    pub more_findings: usize,
    /// The title of each question that is still in the ledger, by its id.
    #[serde(skip)]
    pub titles: foldhash::HashMap<String, String>,
    pub warnings: Vec<Diagnostic>,
}

#[derive(Debug, Serialize, JsonSchema)]
pub struct AuditFinding {
    pub code: FindingCode,
    /// The commit's hash.
    pub commit: String,
    /// The question's id.
    pub question: String,
    /// The commit's author.
    pub who: String,
    pub email: String,
    /// Whose line it is about, if it is about one.
    pub forecaster: Option<String>,
    /// What happened.
    pub detail: String,
}

/// Feeds an auditor the versions of the ledger.
struct Feeder {
    auditor: Auditor,
    waiting: Vec<Option<Vec<u8>>>,
    /// The places of the commits whose version could not be read.
    unreadable: Vec<usize>,
    fed: usize,
    last: Option<Arc<Ledger>>,
}

/// `progress` is told how many commits have been read, and how many there are.
pub fn audit(
    context: &Context,
    request: &AuditRequest,
    progress: impl Fn(usize, usize),
) -> Result<Audit> {
    let current = context.read()?;
    let history = History::read(context.store.file.path())?;
    let commits = &history.commits;
    let later = request.since.as_deref().map(|since| history.since(since)).transpose()?;
    let is_audited =
        |commit: usize| later.as_ref().is_none_or(|later| later.contains(&commits[commit].hash));

    let Feeder { auditor, mut unreadable, last, .. } =
        Feeder::feed(&history, request.strict, progress)?;
    let committed = last.ok_or_else(unreadable_head)?;
    if committed.questions().is_empty() && committed.rules().format.is_none() {
        return Err(git::uncommitted());
    }
    unreadable.retain(|&commit| is_audited(commit));
    let mut warnings = Vec::from_iter(passed_over(&unreadable, commits));
    if committed.questions() != current.questions() {
        let message = "the ledger has changes that are not committed, and those were not audited";
        warnings.push(Diagnostic::warning(
            Code::LeftOut,
            message,
            "Commit them, and audit it again.",
        ));
    }

    let mut verdict = auditor.finish(is_audited);
    let unwitnessed = verdict.unwitnessed.len();
    verdict.unwitnessed.dedup();
    let uncommitted = !resolved(&committed).eq(resolved(&current));
    let is_proved = unwitnessed + verdict.unwitnessed_retractions == 0 && !uncommitted;
    let found = verdict.findings.len();
    if context.channel == Channel::Remote {
        verdict.findings.truncate(MOST_LISTED);
    }
    Ok(Audit {
        file: context.file_name(),
        passed: found == 0 && (is_proved || !request.strict),
        commits: (0..commits.len()).filter(|&commit| is_audited(commit)).count(),
        witnessed: verdict.witnessed,
        unwitnessed,
        unwitnessed_questions: verdict.unwitnessed,
        unwitnessed_retractions: verdict.unwitnessed_retractions,
        uncommitted,
        titles: committed
            .questions()
            .iter()
            .map(|own| (own.id.clone(), own.title.clone()))
            .collect(),
        more_findings: found - verdict.findings.len(),
        findings: verdict.findings.into_iter().map(|own| AuditFinding::new(own, commits)).collect(),
        warnings,
    })
}

fn resolved(ledger: &Ledger) -> impl Iterator<Item = &Question> {
    ledger.questions().iter().filter(|question| question.outcome.is_some())
}

impl Feeder {
    fn feed(history: &History, is_strict: bool, progress: impl Fn(usize, usize)) -> Result<Self> {
        let parents = history.commits.iter().map(|commit| commit.parents.clone()).collect();
        let auditor = Auditor::new(parents, is_strict);
        let mut feeder =
            Self { auditor, waiting: Vec::new(), unreadable: Vec::new(), fed: 0, last: None };
        let mut bytes = 0;
        history.each_version(|version| {
            bytes += version.as_ref().map_or(0, Vec::len);
            feeder.waiting.push(version);
            if bytes >= BATCH_BYTES {
                bytes = 0;
                feeder.flush();
                progress(feeder.fed, history.commits.len());
            }
        })?;
        feeder.flush();
        Ok(feeder)
    }

    fn flush(&mut self) {
        let versions = std::mem::take(&mut self.waiting);
        let ledgers: Vec<_> = versions.into_par_iter().map(readable).collect();
        for ledger in ledgers {
            if ledger.is_none() {
                self.unreadable.push(self.fed);
            }
            self.fed += 1;
            self.last.clone_from(&ledger);
            self.auditor.take(ledger);
        }
    }
}

/// A commit without the file has an empty ledger. Returns `None` for one whose meaning is unclear.
fn readable(version: Option<Vec<u8>>) -> Option<Arc<Ledger>> {
    let ledger = Ledger::parse(&String::from_utf8(version.unwrap_or_default()).ok()?);
    let unclear = [Code::NewerFormat, Code::ConflictMarker, Code::UnknownZone];
    ledger.refuse_any(&unclear).ok()?;
    Some(Arc::new(ledger))
}

fn unreadable_head() -> Error {
    let message = "the ledger cannot be read as it was last committed";
    Error::new(Code::NoHistory, message, "Mend what `calibrant check` reports, and commit it.")
}

fn passed_over(unreadable: &[usize], commits: &[Commit]) -> Option<Diagnostic> {
    if unreadable.is_empty() {
        return None;
    }
    let hashes = listed(unreadable.iter().map(|&commit| short(&commits[commit].hash)));
    let message =
        format!("the ledger cannot be read in {}: {hashes}", counted(unreadable.len(), "commit"));
    let hint = "Whatever changed in such a commit is put down to the next that can be read.";
    Some(Diagnostic::warning(Code::LeftOut, message, hint))
}

/// The start of a hash, as people quote it.
pub fn short(hash: &str) -> &str {
    hash.get(..8).unwrap_or(hash)
}

impl AuditFinding {
    fn new(finding: Finding, commits: &[Commit]) -> Self {
        let commit = &commits[finding.commit];
        Self {
            code: finding.code,
            commit: commit.hash.clone(),
            question: finding.question,
            who: commit.author.clone(),
            email: commit.email.clone(),
            forecaster: finding.forecaster,
            detail: finding.detail,
        }
    }
}
