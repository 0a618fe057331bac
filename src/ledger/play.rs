//! Random sequences of commands on a ledger, for property tests.

use jiff::{SignedDuration, Timestamp};
use proptest::prelude::*;

use super::{
    Absorbed, Editor, Entry, Fields, Forecast, Kind, LateLines, Ledger, NewForecast, Outcome,
    Question, Resolution,
};
use crate::Result;

const NAMES: [&str; 2] = ["human:ann", "agent:bo"];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Command {
    Ask,
    Forecast,
    Retract,
    RetractLine(usize),
    Trigger,
    Fire,
    Withdraw(usize),
    /// Of a line that is dated so many minutes ago.
    Import(i64),
    Resolve(bool),
    ResolveAsOfToday,
    Correct(bool),
    Reopen,
    Undo,
    Void,
    Delete,
    ChangeId,
    ChangeTerms,
    Rename,
    Tidy,
}

#[derive(Clone, Copy, Debug)]
pub struct Step {
    pub command: Command,
    question: usize,
    who: usize,
    wait: SignedDuration,
}

/// A ledger with its own clock. Every line that it writes has a reason of its own.
#[derive(Clone)]
pub struct Player {
    pub text: String,
    pub now: Timestamp,
    /// Starts its reasons and ids, which keeps two branches' apart.
    pub tag: String,
    pub count: usize,
}

/// The commands that only add to a question's history.
pub fn adding() -> impl Strategy<Value = Command> + Clone {
    prop_oneof![
        6 => Just(Command::Forecast),
        3 => Just(Command::Retract),
        2 => (1..4usize).prop_map(Command::RetractLine),
        2 => (0..200i64).prop_map(Command::Import),
        1 => prop::sample::select(vec![Command::Ask, Command::Trigger, Command::Fire, Command::Withdraw(1)]),
    ]
}

pub fn any_command() -> impl Strategy<Value = Command> + Clone {
    use Command::*;
    prop_oneof![
        8 => adding(),
        3 => any::<bool>().prop_map(Resolve),
        1 => any::<bool>().prop_map(Correct),
        3 => prop::sample::select(vec![Reopen, Reopen, Undo]),
        3 => prop::sample::select(vec![ResolveAsOfToday, Void, Delete, ChangeId, ChangeTerms, Rename, Tidy]),
    ]
}

pub fn steps(
    commands: impl Strategy<Value = Command>,
    most: usize,
) -> impl Strategy<Value = Vec<Step>> {
    // Most faults lie within one minute, or at the edge of an hour or a day.
    let seconds = prop::sample::select(vec![0, 0, 0, 0, 20, 60, 3_700, 90_000]);
    let step = (commands, 0..3usize, 0..NAMES.len(), seconds).prop_map(
        |(command, question, who, wait)| Step {
            command,
            question,
            who,
            wait: SignedDuration::from_secs(wait),
        },
    );
    prop::collection::vec(step, 0..most)
}

impl Player {
    /// A ledger of `questions` open questions, each with one forecast.
    pub fn new(questions: usize) -> Self {
        let text = "# Your rules\n\n- format: 1\n- timezone: Europe/Berlin\n".to_owned();
        let now = "2026-05-01T10:00:00Z".parse().unwrap();
        let mut player = Self { text, now, tag: "base".to_owned(), count: 0 };
        for question in 0..questions {
            for command in [Command::Ask, Command::Forecast] {
                assert!(player.play(Step {
                    command,
                    question,
                    who: 0,
                    wait: SignedDuration::ZERO
                }));
            }
        }
        player
    }

    pub fn branch(&self, tag: &str) -> Self {
        Self { tag: tag.to_owned(), ..self.clone() }
    }

    pub fn ledger(&self) -> Ledger {
        Ledger::parse(&self.text)
    }

    /// As [`Self::play`], at once and on the first question.
    pub fn run(&mut self, command: Command) -> bool {
        self.play(Step { command, question: 0, who: 0, wait: SignedDuration::ZERO })
    }

    /// Returns whether the command was allowed. One that is allowed must find its place in the file.
    pub fn play(&mut self, step: Step) -> bool {
        self.now += step.wait;
        self.count += 1;
        if step.command == Command::Tidy {
            self.text = super::tidy(&self.text).unwrap();
            return true;
        }
        let mut editor = Editor::new(&self.text, self.now).unwrap();
        if self.perform(&mut editor, step).is_err() {
            return false;
        }
        self.text =
            editor.finish().unwrap_or_else(|error| panic!("{step:?}: {error}\n{}", self.text)).text;
        true
    }

    fn perform(&self, editor: &mut Editor<'_>, step: Step) -> Result<()> {
        let questions = editor.ledger().questions();
        let question =
            questions.get(step.question % questions.len().max(1)).cloned().unwrap_or_default();
        let id = &question.id;
        let who = NAMES[step.who];
        let word = format!("{}-{}", self.tag, self.count);
        let chance = Kind::YesNo.estimate(&format!("{}%", 2 + self.count * 7 % 90))?;
        let resolution = |happened| Resolution {
            source: Some("the log".to_owned()),
            early: true,
            ..Resolution::new(Outcome::Happened(happened))
        };
        match step.command {
            Command::Ask => editor.ask(terms(&word)).map(drop),
            Command::Forecast => {
                editor.forecast(id, who, NewForecast::new(chance, format!("as {word}"))).map(drop)
            }
            Command::Retract => editor.retract(id, who, "").map(drop),
            Command::RetractLine(number) => editor.retract_line(id, who, number, "").map(drop),
            Command::Trigger => editor.trigger(id, who, chance, &format!("if {word}")).map(drop),
            Command::Fire => editor.fire(id, who, None).map(drop),
            Command::Withdraw(number) => editor.retract_trigger(id, who, number).map(drop),
            Command::Import(minutes) => {
                editor.question(id)?;
                let time = self.now - SignedDuration::from_mins(minutes);
                let line = Entry::Forecast(Forecast::new(
                    time,
                    who.into(),
                    chance,
                    format!("from {word}"),
                ));
                let source = Question {
                    id: id.clone(),
                    title: question.title,
                    entries: vec![line],
                    ..Question::default()
                };
                editor.absorb(vec![source], LateLines::Marked, &mut Absorbed::default());
                Ok(())
            }
            Command::Resolve(happened) => editor.resolve_as(id, who, resolution(happened)),
            Command::ResolveAsOfToday => {
                let today = crate::time::Moment::from(editor.today());
                let at = Some(today.or_day_end(&editor.ledger().rules().timezone));
                editor.resolve_as(id, who, Resolution { at, ..resolution(true) })
            }
            Command::Correct(happened) => editor.correct(id, who, resolution(happened)),
            Command::Reopen => editor.reopen(id, who),
            Command::Undo => editor.undo(id, who),
            Command::Void => editor.void(id, who, ""),
            Command::Delete => editor.delete(id, who),
            Command::ChangeId => {
                editor.amend(id, who, Fields { id: Some(word), ..Fields::default() }).map(drop)
            }
            Command::ChangeTerms => {
                editor.amend(id, who, Fields { id: None, ..terms(&word) }).map(drop)
            }
            Command::Rename => editor.rename(who, &format!("human:{word}")).map(drop),
            Command::Tidy => Ok(()),
        }
    }
}

fn terms(word: &str) -> Fields {
    Fields {
        id: Some(word.to_owned()),
        title: Some(format!("Will {word} happen?")),
        resolves: Some(format!("Yes if {word}.")),
        resolve_by: Some(jiff::civil::date(2027, 1, 1)),
        ..Fields::default()
    }
}
