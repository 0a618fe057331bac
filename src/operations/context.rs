//! What every operation on a ledger needs: the file, the clock, and who is asking.

use std::{borrow::Cow, sync::Arc};

use jiff::civil::Date;

use super::{
    Store,
    views::{QuestionRow, Saved},
};
use crate::{
    Code, Diagnostic, Error, Result,
    diagnostic::{Change, Control, Remedy},
    ledger::{Editor, Ledger, Question, Status},
    text::{counted, listed, quoted},
};

/// How much of other people's forecasts the caller sees on open questions.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Sight {
    Full,
    /// None, until the caller has forecast.
    Blind,
}

#[derive(Clone)]
pub struct Context {
    pub store: Arc<Store>,
    pub who: String,
    pub sight: Sight,
    pub channel: Channel,
    /// The version of the question that a form was built on. A change to any other is refused.
    pub expected_version: Option<String>,
}

/// How a request arrived.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Channel {
    /// Typed by hand, so an id may be cut short and a repeat is meant.
    Terminal,
    /// From a program or a page, so ids are exact, a repeat is a retry, and paths are kept back.
    Remote,
}

impl Sight {
    /// Agents are blind unless they ask not to be.
    pub fn usual_for(who: &str) -> Self {
        if who.starts_with("agent:") { Self::Blind } else { Self::Full }
    }
}

impl Context {
    pub fn read(&self) -> Result<Arc<Ledger>> {
        self.store.read()
    }

    pub fn today(&self, ledger: &Ledger) -> Date {
        ledger.rules().timezone.to_datetime(self.store.clock.now()).date()
    }

    pub fn file_name(&self) -> String {
        let path = self.store.file.path();
        match self.channel {
            Channel::Terminal => path.display().to_string(),
            Channel::Remote => path.file_name().unwrap_or_default().display().to_string(),
        }
    }

    pub fn find<'l>(&self, ledger: &'l Ledger, id: &str) -> Result<&'l Question> {
        match self.channel {
            Channel::Terminal => ledger.find(id),
            Channel::Remote => ledger.question(id),
        }
    }

    /// The question as the caller may see it. Every view of an open question starts here.
    pub fn view<'q>(&self, question: &'q Question) -> Cow<'q, Question> {
        let hides = self.sight == Sight::Blind
            && question.status == Status::Open
            && question.latest_by(&self.who).is_none();
        if !hides || self.store.is_revealed(&self.who, &question.id) {
            return Cow::Borrowed(question);
        }
        // What may be shown is listed, so that a field added later stays hidden until it is listed too.
        Cow::Owned(Question {
            id: question.id.clone(),
            title: question.title.clone(),
            kind: question.kind.clone(),
            resolves: question.resolves.clone(),
            resolve_by: question.resolve_by,
            tags: question.tags.clone(),
            base_rate: question.base_rate,
            reference_class: question.reference_class.clone(),
            triggers: question
                .triggers
                .iter()
                .filter(|trigger| *trigger.who == self.who)
                .cloned()
                .collect(),
            entries: question
                .entries
                .iter()
                .filter(|entry| **entry.who() == self.who)
                .cloned()
                .collect(),
            ..Question::default()
        })
    }

    /// Changes when the question's terms or the caller's triggers do, but not with anyone's forecast.
    pub fn version(&self, question: &Question) -> String {
        let Question {
            title,
            kind,
            resolves,
            resolve_by,
            tags,
            base_rate,
            reference_class,
            status,
            outcome,
            ..
        } = question;
        let triggers: Vec<_> =
            question.triggers.iter().filter(|trigger| *trigger.who == self.who).collect();
        let terms = format!(
            "{:?}",
            (
                title,
                kind,
                resolves,
                resolve_by,
                tags,
                base_rate,
                reference_class,
                status,
                outcome,
                triggers
            )
        );
        crate::secrets::hashed(terms.as_bytes())[..16].to_owned()
    }

    /// Changes the question that `id` finds. `change` is given its whole id, and says what it did.
    pub fn change(
        &self,
        id: &str,
        change: impl FnOnce(&mut Editor<'_>, &str) -> Result<Saved>,
    ) -> Result<Saved> {
        self.write(|editor| {
            let question = self.find(editor.ledger(), id)?;
            if self.expected_version.as_ref().is_some_and(|expected| *expected != self.version(question)) {
                let hint = "Nothing was saved. Read it as it now stands, and send the form again if it still fits.";
                return Err(Error::new(Code::Changed, "this question has changed since the form was opened", hint));
            }
            let id = question.id.clone();
            change(editor, &id)
        })
    }

    pub fn write(&self, change: impl FnOnce(&mut Editor<'_>) -> Result<Saved>) -> Result<Saved> {
        let (mut saved, edited) = self.store.edit(change)?;
        let ledger = &edited.ledger;
        let question = saved.id.as_deref().and_then(|id| ledger.question(id).ok());
        saved.question = question.map(|question| QuestionRow::of(self, ledger, question));
        saved.file = self.file_name();
        saved.warnings.extend(edited.warnings.iter().cloned().chain(left_out(ledger)));
        saved.warnings.extend(
            look_alike(&self.who, ledger)
                .filter(|_| ledger.forecasters().contains(&self.who.as_str())),
        );
        Ok(saved)
    }
}

/// Says that a ledger holds something that could not be read.
pub fn left_out(ledger: &Ledger) -> Option<Diagnostic> {
    let uncounted = |code| {
        matches!(
            code,
            Code::UnreadableLine | Code::HiddenLine | Code::UnclosedBlock | Code::OpenWithOutcome
        )
    };
    let problems = ledger
        .diagnostics()
        .iter()
        .filter(|d| d.severity == crate::Severity::Error || uncounted(d.code));
    let lines: Vec<_> = problems.filter_map(|problem| Some(problem.line?.to_string())).collect();
    let place = format!("line{} {}", if lines.len() == 1 { "" } else { "s" }, listed(&lines));
    let message = format!(
        "the ledger has {}, left out of what is shown ({place})",
        counted(lines.len(), "problem")
    );
    (!lines.is_empty()).then(|| {
        Diagnostic::warning(Code::LeftOut, message, "Run `calibrant check` for the remedies.")
    })
}

/// Says that scores rest on forecasts which may have been made with hindsight.
pub fn scored_late(ledger: &Ledger) -> Option<Diagnostic> {
    let zone = &ledger.rules().timezone;
    let is_late = |question: &&Question| {
        let last = question.timely().next_back().filter(|_| question.outcome.is_some());
        last.zip(question.resolve_by)
            .is_some_and(|(last, due)| zone.to_datetime(last.time).date() > due)
    };
    let ids: Vec<_> =
        ledger.questions().iter().filter(is_late).map(|question| &question.id).collect();
    let hint = Remedy::new(
        "If the answer was known by then, reopen the question and resolve it with {}.",
        [Change::Use(Control::At)],
    );
    (!ids.is_empty()).then(|| {
        Diagnostic::warning(
            Code::AfterDeadline,
            format!("forecasts made after the due date are scored on: {}", listed(ids)),
            hint,
        )
    })
}

/// Says that a new name looks like an older one, which would split a record in two.
fn look_alike(who: &str, ledger: &Ledger) -> Option<Diagnostic> {
    let bare = |name: &str| name.strip_prefix("human:").unwrap_or(name).to_lowercase();
    let plain = bare(&who.to_lowercase());
    let other = ledger
        .forecasters()
        .into_iter()
        .find(|name| *name != who && bare(&name.to_lowercase()) == plain)?;
    let message = format!("{} and {} are counted as two forecasters", quoted(who), quoted(other));
    Some(Diagnostic::warning(
        Code::BadName,
        message,
        "If they are one, join them with `calibrant rename`.",
    ))
}

/// The one of `names` that was meant: `sam` finds `human:sam`.
pub fn forecaster_named<'n>(typed: &str, names: &[&'n str]) -> Result<&'n str> {
    let typed = typed.trim();
    let is_near = |name: &&str| {
        [*name, name.rsplit(':').next().unwrap_or(name)]
            .iter()
            .any(|name| name.to_lowercase() == typed.to_lowercase())
    };
    let near: Vec<_> = names.iter().copied().filter(is_near).collect();
    match (names.iter().find(|name| **name == typed), near.as_slice()) {
        (Some(name), _) | (None, [name]) => Ok(name),
        (None, []) => {
            let hint = if names.is_empty() {
                "There are no forecasts yet.".to_owned()
            } else {
                format!("Use one of: {}.", listed(names))
            };
            Err(Error::new(
                Code::UnknownForecaster,
                format!("there is no forecast by {}", quoted(typed)),
                hint,
            ))
        }
        (None, several) => {
            let message = format!("{} could be {} forecasters", quoted(typed), several.len());
            Err(Error::new(
                Code::UnknownForecaster,
                message,
                format!("Use one of: {}.", listed(several)),
            ))
        }
    }
}
