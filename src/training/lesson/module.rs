//! A module of teaching as data. The lesson is one, and so is each arm of a trial.

use serde::{Deserialize, Serialize};

use crate::{
    Code, Error, Result, content,
    probability::Guess,
    screen::{Reply, amount},
    text::quoted,
    training::base_rates::is_within_margin,
};

/// How many people a tree starts from.
pub const CROWD: f64 = 1000.0;
/// How sure a module's ranges should be.
pub const LEVEL: f64 = 0.8;
pub const TREE_FIELDS: [&str; 4] = ["have", "lack", "hits", "alarms"];

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Module {
    #[serde(rename = "format")]
    _format: u32,
    pub title: String,
    #[serde(rename = "part")]
    pub parts: Vec<Part>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Part {
    pub title: String,
    pub minutes: u16,
    #[serde(rename = "step")]
    pub steps: Vec<Step>,
}

#[derive(Deserialize)]
#[serde(tag = "kind", rename_all = "lowercase", deny_unknown_fields)]
pub enum Step {
    Read {
        title: String,
        text: String,
    },
    Tree(TreeStep),
    /// Not marked. The feedback is a model answer.
    Write {
        title: String,
        text: String,
        fields: Vec<Field>,
        feedback: String,
    },
    Interval {
        question: String,
        unit: String,
        answer: f64,
        source: String,
    },
    Probability {
        statement: String,
        is_true: bool,
        feedback: String,
        source: String,
    },
    /// `correct` counts from 1.
    Choice {
        title: String,
        text: String,
        options: Vec<String>,
        correct: usize,
        feedback: String,
    },
}

/// A problem to count out. Rates are in percent.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct TreeStep {
    pub title: String,
    pub text: String,
    pub base_rate: f64,
    pub hit_rate: f64,
    pub false_alarm_rate: f64,
    pub have: String,
    pub lack: String,
    pub flagged: String,
    pub cleared: String,
    pub feedback: String,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Field {
    pub label: String,
    pub kind: FieldKind,
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum FieldKind {
    Text,
    Percent,
}

/// A step, or the feedback that follows it.
#[derive(Clone, Copy)]
pub struct ModulePage<'m> {
    pub part: usize,
    pub step: &'m Step,
    pub is_feedback: bool,
}

/// What was done on one page.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Response {
    Seen,
    Tree {
        counts: [f64; 4],
        share: f64,
    },
    Written(Vec<String>),
    Range(Guess),
    Chance(f64),
    /// Counts from 0.
    Choice(usize),
}

impl Module {
    pub fn parse(name: &str, text: &str) -> Result<Self> {
        let module: Self = content::parse(name, text)?;
        let refuse =
            |message: String, hint| Err(Error::new(Code::BadContent, message, hint).in_file(name));
        if module.steps().next().is_none() {
            return refuse("the module has no steps".into(), "Add a [[part.step]].");
        }
        for (number, step) in (1u32..).zip(module.steps()) {
            if let Some((flaw, hint)) = step.flaw() {
                return refuse(format!("step {number}, {}, {flaw}", quoted(step.title())), hint);
            }
        }
        Ok(module)
    }

    pub fn steps(&self) -> impl Iterator<Item = &Step> {
        self.parts.iter().flat_map(|part| &part.steps)
    }

    /// Every step but a reading has a page of feedback after it.
    pub fn pages(&self) -> impl Iterator<Item = ModulePage<'_>> {
        let mut pages = Vec::new();
        for (part, Part { steps, .. }) in self.parts.iter().enumerate() {
            for step in steps {
                pages.push(ModulePage { part, step, is_feedback: false });
                if !matches!(step, Step::Read { .. }) {
                    pages.push(ModulePage { part, step, is_feedback: true });
                }
            }
        }
        pages.into_iter()
    }

    pub fn minutes(&self) -> u32 {
        self.parts.iter().map(|part| u32::from(part.minutes)).sum()
    }
}

impl ModulePage<'_> {
    pub fn read(self, reply: &Reply) -> Result<Response> {
        if self.is_feedback {
            return Ok(Response::Seen);
        }
        Ok(match self.step {
            Step::Read { .. } => Response::Seen,
            Step::Tree(_) => {
                let [have, lack, hits, alarms] = TREE_FIELDS.map(|name| reply.amount(name, ""));
                Response::Tree {
                    counts: [have?, lack?, hits?, alarms?],
                    share: reply.percent("answer")?,
                }
            }
            Step::Write { fields, .. } => {
                let mut written = Vec::new();
                for (place, field) in fields.iter().enumerate() {
                    let name = field_name(place);
                    written.push(match field.kind {
                        FieldKind::Text => reply.text(&name)?.to_owned(),
                        FieldKind::Percent => amount::percent(reply.percent(&name)?),
                    });
                }
                Response::Written(written)
            }
            Step::Interval { unit, .. } => Response::Range(Guess::read(reply, unit)?),
            Step::Probability { .. } => Response::Chance(reply.percent("answer")?),
            Step::Choice { options, .. } => Response::Choice(reply.pick("answer", options.len())?),
        })
    }
}

impl Step {
    pub fn title(&self) -> &str {
        match self {
            Self::Read { title, .. }
            | Self::Tree(TreeStep { title, .. })
            | Self::Write { title, .. }
            | Self::Choice { title, .. } => title,
            Self::Interval { question, .. } => question,
            Self::Probability { statement, .. } => statement,
        }
    }

    /// Everything that a learner reads in it.
    pub fn words(&self) -> String {
        let rest = match self {
            Self::Read { text, .. } => text.clone(),
            Self::Tree(TreeStep { text, feedback, have, lack, flagged, cleared, .. }) => {
                format!("{text} {feedback} {have} {lack} {flagged} {cleared}")
            }
            Self::Write { text, fields, feedback, .. } => {
                let labels: Vec<_> = fields.iter().map(|field| field.label.as_str()).collect();
                format!("{text} {feedback} {}", labels.join(" "))
            }
            Self::Interval { unit, source, .. } => format!("{unit} {source}"),
            Self::Probability { feedback, source, .. } => format!("{feedback} {source}"),
            Self::Choice { text, options, feedback, .. } => {
                format!("{text} {} {feedback}", options.join(" "))
            }
        };
        format!("{} {rest}", self.title())
    }

    pub fn is_marked(&self) -> bool {
        !matches!(self, Self::Read { .. } | Self::Write { .. })
    }

    /// Returns `None` for a step that is not marked, and for a probability of exactly a half.
    pub fn is_right(&self, response: &Response) -> Option<bool> {
        match (self, response) {
            (Self::Tree(tree), Response::Tree { counts, share }) => {
                Some(*counts == tree.counts() && is_within_margin(*share, tree.answer()))
            }
            (Self::Interval { answer, .. }, Response::Range(guess)) => Some(guess.holds(*answer)),
            (Self::Probability { is_true, .. }, &Response::Chance(chance)) => {
                (chance != 0.5).then_some((chance > 0.5) == *is_true)
            }
            (Self::Choice { correct, .. }, Response::Choice(choice)) => {
                Some(choice + 1 == *correct)
            }
            _ => None,
        }
    }

    fn flaw(&self) -> Option<(&'static str, &'static str)> {
        match self {
            Self::Tree(tree) if !tree.is_whole() => Some((
                "does not count out in whole people",
                "Choose rates, between 0 and 100, that divide 1,000 people exactly.",
            )),
            Self::Choice { options, correct, .. }
                if !(2..=9).contains(&options.len()) || !(1..=options.len()).contains(correct) =>
            {
                Some((
                    "has no such correct option",
                    "Give two to nine options, and count `correct` from 1.",
                ))
            }
            Self::Write { fields, .. } if fields.is_empty() => {
                Some(("has nothing to fill in", "Give it a field."))
            }
            Self::Interval { answer, .. } if !answer.is_finite() => {
                Some(("has no answer", "Give a number."))
            }
            _ => None,
        }
    }
}

impl TreeStep {
    /// Those who have it, those who do not, and how many of each are flagged.
    pub fn counts(&self) -> [f64; 4] {
        self.exact_counts().map(f64::round)
    }

    pub fn answer(&self) -> f64 {
        let [.., hits, alarms] = self.counts();
        hits / (hits + alarms)
    }

    fn exact_counts(&self) -> [f64; 4] {
        let have = CROWD * self.base_rate / 100.0;
        [
            have,
            CROWD - have,
            have * self.hit_rate / 100.0,
            (CROWD - have) * self.false_alarm_rate / 100.0,
        ]
    }

    fn is_whole(&self) -> bool {
        [self.base_rate, self.hit_rate, self.false_alarm_rate]
            .iter()
            .all(|rate| (0.0..=100.0).contains(rate))
            && self.exact_counts().iter().all(|count| (count - count.round()).abs() < 1e-9)
            && self.answer() > 0.0
    }
}

impl Response {
    /// In a few characters, for an export. What someone wrote is left out, as it could name them.
    pub fn brief(&self) -> String {
        match self {
            Self::Seen | Self::Written(_) => String::new(),
            Self::Tree { counts: [have, lack, hits, alarms], share } => {
                format!("{have} {lack} {hits} {alarms} {share}")
            }
            Self::Range(Guess { low, guess, high }) => format!("{low} {guess} {high}"),
            Self::Chance(chance) => chance.to_string(),
            Self::Choice(choice) => (choice + 1).to_string(),
        }
    }
}

pub fn field_name(place: usize) -> String {
    format!("written-{}", place + 1)
}
