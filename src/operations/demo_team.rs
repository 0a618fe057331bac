//! An invented team's ledger, made around today's date so that it always looks lived in.

use jiff::{SignedDuration, Timestamp, civil::Date, tz::TimeZone};
use rand::{RngExt, SeedableRng, rngs::Xoshiro256PlusPlus};

use crate::{
    Result,
    ledger::{Editor, Estimate, FIRST_FORMAT, Fields, Kind, NewForecast, Outcome, write},
    probability::Probability,
};

pub const VISITOR: &str = "human:manager";
const SCOUT: &str = "agent:scout";
const QUESTIONS: &str = include_str!("../../assets/demo-team.txt");
const OTHER_KINDS: &str = include_str!("../../assets/demo-team-kinds.txt");
const WORDS: [&str; 5] = ["unlikely", "might", "likely", "likely", "almost sure"];
const TEAM: [Teammate; 3] = [
    Teammate {
        name: VISITOR,
        optimism: 0.7,
        insight: 0.2,
        why: "the plan looks sound and the team is keen",
    },
    Teammate {
        name: "human:designer",
        optimism: 0.2,
        insight: 0.3,
        why: "a little above the usual, from last week's check-in",
    },
    Teammate {
        name: SCOUT,
        optimism: -0.1,
        insight: 0.3,
        why: "started from the base rate and read the tracker",
    },
];

/// Optimism and insight are shifts in log-odds: towards yes, and towards the truth.
struct Teammate {
    name: &'static str,
    optimism: f64,
    insight: f64,
    why: &'static str,
}

/// A yes/no question from the file. Days are counted from today.
struct Script {
    fields: Fields,
    base_rate: Probability,
    due: i64,
    happened: Option<bool>,
    /// The text of the visitor's trigger.
    warning_sign: &'static str,
}

struct Author {
    text: String,
    now: Timestamp,
    random: Xoshiro256PlusPlus,
}

pub fn ledger(now: Timestamp) -> Result<String> {
    let rules = write::rules_section(&TimeZone::UTC, FIRST_FORMAT);
    let text = format!("An invented team. Nothing here happened.\n\n{rules}");
    let mut author = Author { text, now, random: Xoshiro256PlusPlus::seed_from_u64(4) };
    for line in QUESTIONS.lines().skip(2) {
        if let Some(script) = author.script(line)? {
            author.play(&script)?;
        }
    }
    for line in OTHER_KINDS.lines().skip(2) {
        author.play_other_kind(line)?;
    }
    Ok(author.text)
}

impl Author {
    fn script(&self, line: &'static str) -> Result<Option<Script>> {
        let cells: Vec<_> = line.split('|').collect();
        let [due, tag, base_rate, outcome, title, resolves, class, warning_sign] = cells[..] else {
            return Ok(None);
        };
        let due = due.parse().unwrap_or_default();
        let base_rate = base_rate.parse()?;
        let fields = Fields {
            title: Some(title.to_owned()),
            resolves: Some(format!("Yes if {resolves}.")),
            resolve_by: Some(self.date(due)),
            tags: Some(vec![tag.to_owned()]),
            base_rate: Some(Some(base_rate)),
            reference_class: Some(class.to_owned()),
            ..Fields::default()
        };
        let happened = match outcome {
            "yes" => Some(true),
            "no" => Some(false),
            _ => None,
        };
        Ok(Some(Script { fields, base_rate, due, happened, warning_sign }))
    }

    /// Asks the question, has the team forecast and update, and resolves it if it has an outcome.
    fn play(&mut self, script: &Script) -> Result<()> {
        let asked = (script.due - 50).min(-10);
        let id = self.on_day(asked, |editor| editor.ask(script.fields.clone()))?;
        for (day, teammate) in (asked..).zip(&TEAM) {
            // The furthest questions are left for the visitor to answer.
            if teammate.name != VISITOR || script.due < 40 {
                self.first_forecast(&id, script, teammate, day)?;
            }
        }

        let later = Estimate::Probability(self.belief(script, 0.6 * script.truth() + 0.1));
        // A trigger points the right way two times in three.
        let is_telling = script.due % 3 != 0;
        let fires = script.happened == Some(!is_telling);
        self.on_day((asked + 25).min(-3), |editor| {
            if fires && !editor.question(&id)?.triggers.is_empty() {
                editor.fire(&id, VISITOR, None)?;
            }
            editor.forecast(&id, SCOUT, NewForecast::new(later, "updated on this month's figures"))
        })?;

        if let Some(happened) = script.happened {
            let outcome = Outcome::Happened(happened);
            self.on_day(script.due, |editor| {
                editor.resolve(&id, outcome, "the monthly report", None)
            })?;
        }
        Ok(())
    }

    fn first_forecast(
        &mut self,
        id: &str,
        script: &Script,
        teammate: &Teammate,
        day: i64,
    ) -> Result<()> {
        let first = self.belief(script, teammate.optimism + teammate.insight * script.truth());
        let fallback = self.belief(script, -0.4);
        let is_visitor = teammate.name == VISITOR;
        let mut forecast = NewForecast::new(Estimate::Probability(first), teammate.why);
        if is_visitor {
            forecast.word = Some(WORDS[(first.get() * 4.6) as usize].to_owned());
        }
        self.on_day(day, |editor| {
            editor.forecast(id, teammate.name, forecast)?;
            if is_visitor && fallback < first {
                editor.trigger(
                    id,
                    VISITOR,
                    Estimate::Probability(fallback),
                    script.warning_sign,
                )?;
            }
            Ok(())
        })
    }

    /// A date, a number or a choice, with a forecast from each of the team.
    fn play_other_kind(&mut self, line: &str) -> Result<()> {
        let cells: Vec<_> = line.split('|').collect();
        let [asked, days, tag, kind, outcome, title, resolves, ref forecasts @ ..] = cells[..]
        else {
            return Ok(());
        };
        let asked: i64 = asked.parse().unwrap_or_default();
        let due = asked + days.parse().unwrap_or(0);
        let kind = match kind {
            "date" => Kind::Date { level: Kind::DEFAULT_LEVEL },
            _ if kind.contains(',') => Kind::Choice(kind.split(", ").map(String::from).collect()),
            unit => Kind::Number { unit: unit.to_owned(), level: Kind::DEFAULT_LEVEL },
        };
        let fields = Fields {
            title: Some(title.to_owned()),
            resolves: Some(resolves.to_owned()),
            resolve_by: Some(self.date(due)),
            tags: Some(vec![tag.to_owned()]),
            kind: Some(kind.clone()),
            ..Fields::default()
        };
        let then = Some(self.date(asked));
        let id = self.on_day(asked, |editor| editor.ask(fields))?;
        for ((day, teammate), says) in (asked..).zip(&TEAM).zip(forecasts) {
            let forecast = NewForecast::new(kind.estimate_on(says, then)?, teammate.why);
            self.on_day(day, |editor| editor.forecast(&id, teammate.name, forecast))?;
        }
        if outcome != "open" {
            let outcome = kind.outcome_on(outcome, then)?;
            let mut known = due;
            if let Outcome::Date(day) = outcome {
                known = day.duration_since(self.date(0)).as_hours() / 24;
            }
            self.on_day(known, |editor| editor.resolve(&id, outcome, "the monthly report", None))?;
        }
        Ok(())
    }

    /// The base rate moved by `shift` and by noise, to the nearest 5%.
    fn belief(&mut self, script: &Script, shift: f64) -> Probability {
        let noise = self.random.random_range(-1.0..1.0);
        let belief = Probability::from_log_odds(script.base_rate.log_odds() + shift + noise);
        Probability::saturating(((belief.get() * 20.0).round() / 20.0).clamp(0.05, 0.95))
    }

    fn on_day<T>(
        &mut self,
        day: i64,
        change: impl FnOnce(&mut Editor<'_>) -> Result<T>,
    ) -> Result<T> {
        let mut editor = Editor::new(&self.text, self.time(day))?;
        let value = change(&mut editor)?;
        self.text = editor.finish()?.text;
        Ok(value)
    }

    fn time(&self, day: i64) -> Timestamp {
        self.now + SignedDuration::from_hours(day * 24)
    }

    fn date(&self, day: i64) -> Date {
        TimeZone::UTC.to_datetime(self.time(day)).date()
    }
}

impl Script {
    /// 1 for yes, −1 for no, and 0 while it is open.
    fn truth(&self) -> f64 {
        match self.happened {
            Some(true) => 1.0,
            Some(false) => -1.0,
            None => 0.0,
        }
    }
}
