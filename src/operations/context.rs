//! What every operation on a ledger needs: the file, the clock, and who is asking.

use std::{borrow::Cow, sync::Arc};

use jiff::civil::Date;

use super::Store;
use crate::{
    Code, Error, Result,
    ledger::{
        Ledger, Question, Status, Trigger,
        event::{Act, Event},
    },
    members::Rights,
    secrets,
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
    pub rights: Rights,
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

    /// Refuses a member who may only forecast. `deed` is what they would do, such as "ask a question".
    pub fn check_may(&self, deed: &str) -> Result<()> {
        if self.rights == Rights::Full {
            return Ok(());
        }
        let message = format!("you may forecast and read here, but not {deed}");
        Err(Error::new(Code::Forbidden, message, "Ask another member, or whoever runs the server."))
    }

    /// Whether others' forecasts on the question are kept from the caller.
    pub fn hides(&self, question: &Question) -> bool {
        self.sight == Sight::Blind
            && question.status == Status::Open
            && question.latest_by(&self.who).is_none()
            && !self.store.is_revealed(&self.who, &question.id)
    }

    /// The question as the caller may see it. Every view of an open question starts here.
    pub fn view<'q>(&self, question: &'q Question) -> Cow<'q, Question> {
        if !self.hides(question) {
            return Cow::Borrowed(question);
        }
        // These settle the doubts on the caller's own lines, and which of their triggers wait.
        let bears_on_own = |event: &&Event| event.who == self.who || event.is_reopening();
        let own_entries = question.entries.iter().filter(|entry| **entry.who() == self.who);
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
            triggers: self.own_triggers(question).cloned().collect(),
            entries: own_entries.cloned().collect(),
            events: question.events.iter().filter(bears_on_own).cloned().collect(),
            ..Question::default()
        })
    }

    pub fn own_triggers<'q>(
        &self,
        question: &'q Question,
    ) -> impl DoubleEndedIterator<Item = &'q Trigger> {
        question.triggers.iter().filter(|trigger| *trigger.who == self.who)
    }

    /// Changes when the question's terms or the caller's triggers do, but not with anyone's forecast.
    pub fn version(&self, question: &Question) -> String {
        let triggers: Vec<_> = self.own_triggers(question).collect();
        // A term that is changed and changed back has still changed.
        let changes = question.events.iter().filter(|event| matches!(event.act, Act::Changed(_)));
        let terms = (
            &question.title,
            &question.kind,
            &question.resolves,
            question.resolve_by,
            &question.tags,
            question.base_rate,
            &question.reference_class,
            question.status,
            question.outcome,
            triggers,
            changes.count(),
        );
        secrets::hashed(format!("{terms:?}").as_bytes())[..16].to_owned()
    }
}
