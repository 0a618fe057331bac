//! Edits that add to a question's history.

use std::sync::Arc;

use jiff::Timestamp;

use super::Editor;
use crate::{
    Code, Diagnostic, Error, Result,
    diagnostic::{Change, Control, Remedy},
    ledger::{Entry, Estimate, Forecast, Question, Trigger, markup, names, rules::after_deadline},
    probability::Probability,
    text::{counted, listed, quoted},
    time,
};

/// A forecast to be written.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct NewForecast {
    /// What it says, before the rules round it.
    pub estimate: Estimate,
    /// The reason.
    pub why: String,
    /// The vague word that the number replaces.
    pub word: Option<String>,
    /// When the evidence was collected.
    pub data_at: Option<Timestamp>,
    /// The forecaster's own base rate.
    pub base_rate: Option<Probability>,
}

impl NewForecast {
    /// A forecast with its reason and nothing more.
    pub fn new(estimate: Estimate, why: impl Into<String>) -> Self {
        Self { estimate, why: why.into(), word: None, data_at: None, base_rate: None }
    }
}

impl Editor<'_> {
    /// Appends a forecast to an open question, under the ledger's rules, and returns it as written.
    ///
    /// # Errors
    ///
    /// Fails if the question is not open, the estimate does not fit it or the rules, or the name,
    /// reason or word cannot be written.
    pub fn forecast(&mut self, id: &str, who: &str, new: NewForecast) -> Result<Forecast> {
        let place = self.open_place(id)?;
        let word = new.word.as_deref().map(checked_word).transpose()?;
        let why = markup::required(&new.why, "why")?;
        if new.data_at.is_some_and(|data_at| data_at > self.now) {
            let error = Error::new(
                Code::BadDate,
                "the data is dated in the future",
                "Say when the evidence was collected.",
            );
            return Err(error.in_field("data_at"));
        }
        let forecast = Forecast {
            word,
            data_at: new.data_at,
            base_rate: new.base_rate,
            ..self.line(place, who, new.estimate, why)?
        };
        Ok(self.add_forecast(place, forecast))
    }

    /// Writes a trigger: if `text` happens, `who` moves to `estimate`.
    ///
    /// # Errors
    ///
    /// As for [`forecast`](Self::forecast), and if one of `who`'s waiting triggers has the same
    /// text and moves elsewhere.
    pub fn trigger(
        &mut self,
        id: &str,
        who: &str,
        estimate: Estimate,
        text: &str,
    ) -> Result<Trigger> {
        let place = self.open_place(id)?;
        let Forecast { time, who, estimate, why, .. } =
            self.line(place, who, estimate, markup::required(text, "text")?)?;
        let mut trigger = Trigger { time, who, estimate, text: why };
        while let Some(withdrawn) = self.at(place).withdrawal_of(&trigger)
            && self.later_than(withdrawn, trigger.time) > trigger.time
        {
            trigger.time = self.later_than(withdrawn, trigger.time);
        }
        // A fired line names its trigger by text alone, so two that wait must differ.
        let question = self.at(place);
        let is_twin = |other: &Trigger| {
            other.who == trigger.who
                && other.text.eq_ignore_ascii_case(&trigger.text)
                && other.estimate != trigger.estimate
                && question.is_waiting(other)
        };
        if question.triggers.iter().any(is_twin) {
            let message = format!(
                "you already have a trigger {} that moves elsewhere",
                quoted(&trigger.text)
            );
            return Err(Error::new(
                Code::BadValue,
                message,
                "Withdraw that one, or word this one differently.",
            )
            .in_field("text"));
        }
        self.revise(place).question.triggers.push(trigger.clone());
        Ok(trigger)
    }

    /// Fires one of `who`'s triggers, numbered from 1, or the only one that is waiting.
    ///
    /// # Errors
    ///
    /// Fails if the question is not open, or that is not exactly one waiting trigger.
    pub fn fire(&mut self, id: &str, who: &str, number: Option<usize>) -> Result<Forecast> {
        let place = self.open_place(id)?;
        let question = self.at(place);
        let mut chosen = waiting(question, who);
        chosen.retain(|&(own, _)| number.is_none_or(|number| number == own));
        let [(_, trigger)] = chosen[..] else {
            return Err(no_single_trigger(question, who, number));
        };
        let estimate = trigger.estimate.clone();
        let why = format!("trigger: {}", trigger.text).trim_end().to_owned();
        let forecast = Forecast { triggered: true, ..self.line(place, who, estimate, why)? };
        Ok(self.add_forecast(place, forecast))
    }

    /// Puts every line by `old` under the name `new`, and returns how many there were.
    ///
    /// # Errors
    ///
    /// Fails if it is not the first change of this edit, `new` cannot be a name, `old` has no line,
    /// or a retraction would come to cancel another line.
    pub fn rename(&mut self, old: &str, new: &str) -> Result<usize> {
        let new: Arc<str> = names::checked_forecaster(new)?.into();
        if !self.revisions.is_empty() {
            let message = "a rename must be the first change of an edit";
            return Err(Error::new(Code::BadValue, message, "Make it separately."));
        }
        let mut renamed = Vec::new();
        let mut total = 0;
        for (place, before) in self.ledger().questions.iter().enumerate() {
            let mut question = before.clone();
            total += rename_in(&mut question, old, &new)?;
            if question != *before {
                renamed.push((place, question));
            }
        }
        if total == 0 {
            let message = format!("no line is by {}", quoted(old));
            let hint = format!("The forecasters are: {}.", listed(self.ledger().forecasters()));
            return Err(Error::new(Code::UnknownForecaster, message, hint));
        }
        for (place, question) in renamed {
            self.revise(place).question = question;
        }
        self.renamed = Some((old.to_owned(), new.to_string()));
        Ok(total)
    }

    /// A new line that has passed the rules.
    fn line(
        &mut self,
        place: usize,
        who: &str,
        estimate: Estimate,
        why: String,
    ) -> Result<Forecast> {
        let who = names::checked_forecaster(who)?;
        let kind = &self.at(place).kind;
        kind.admits(&estimate)?;
        let (estimate, rounding) = self.rules().admit(estimate, kind.options())?;
        kind.admits(&estimate)?;
        self.warnings.extend(rounding);
        Ok(Forecast::new(self.stamp(place), who.into(), estimate, why))
    }

    fn add_forecast(&mut self, place: usize, forecast: Forecast) -> Forecast {
        let rules = &self.reading.ledger.rules;
        rules.report_lapses(&forecast, false, |warning, _| self.warnings.push(warning));
        if let Some(day) = self.at(place).resolve_by
            && day < self.today()
        {
            self.warnings.push(after_deadline(day));
        }
        if let Some(latest) = self.at(place).latest_by(&forecast.who)
            && latest.time > forecast.time
        {
            let date = time::written(latest.time, &self.rules().timezone);
            let message =
                format!("your line dated {date} is later, and still counts as your latest");
            let hint = "Check its date, and the `timezone` rule.";
            self.warnings.push(Diagnostic::warning(Code::BadDate, message, hint));
        }
        if self.at(place).known_before_reopening(self.now).is_some() {
            let message = "this question has just been reopened, so the forecast is not scored \
                if it is resolved again within a day of that";
            let remedy = Remedy::new(
                "To change only an outcome, resolve with {}.",
                [Change::Use(Control::Correct)],
            );
            self.warnings.push(Diagnostic::warning(Code::AfterReopening, message, remedy));
        }
        self.revise(place).append([Entry::Forecast(forecast.clone())]);
        forecast
    }
}

fn checked_word(word: &str) -> Result<String> {
    let word = names::checked_term(word, "word", "·|():0123456789")?;
    if matches!(word.to_lowercase().as_str(), "yes" | "no") {
        let message = "yes and no are outcomes, and cannot be the word";
        return Err(Error::new(Code::BadName, message, "Use one such as likely or unlikely.")
            .in_field("word"));
    }
    Ok(word)
}

/// The triggers of `who` that can still fire, each with its number.
fn waiting<'q>(question: &'q Question, who: &str) -> Vec<(usize, &'q Trigger)> {
    let own = (1..).zip(question.triggers.iter().filter(|trigger| &*trigger.who == who));
    own.filter(|(_, trigger)| question.is_waiting(trigger)).collect()
}

pub fn no_single_trigger(question: &Question, who: &str, number: Option<usize>) -> Error {
    let id = &question.id;
    let waiting = waiting(question, who);
    let message = match number {
        Some(number) => format!("you have no trigger {number} waiting on this question"),
        None => {
            format!("you have {} waiting on this question", counted(waiting.len(), "trigger"))
        }
    };
    let hint = if waiting.is_empty() {
        let command = format!("calibrant trigger {id} 30% \"what would have to happen\"");
        Remedy::from("Write one first.").with_aside(&format!("Run `{command}`."))
    } else {
        let choices = waiting
            .iter()
            .map(|(number, trigger)| format!("{number} for {}", quoted(&trigger.text)));
        format!("Give its number: {}.", listed(choices)).into()
    };
    Error::new(Code::UnknownTrigger, message, hint).in_field("number")
}

/// Puts the lines by `old` under the name `new`, and returns how many there were.
fn rename_in(question: &mut Question, old: &str, new: &Arc<str>) -> Result<usize> {
    let forecasters = question.entries.iter_mut().map(Entry::who_mut);
    let owners = question.triggers.iter_mut().map(|trigger| &mut trigger.who);
    let mut lines = 0;
    for who in forecasters.chain(owners) {
        if **who == *old {
            *who = new.clone();
            lines += 1;
        }
    }
    question.notes.extend(question.withdrawals_renamed(old, new));
    question.rename_in_events(|who| (who == old).then(|| new.clone()));
    if question.resolved_by.as_deref() == Some(old) {
        question.resolved_by = Some(new.to_string());
    }

    let before = question.entries.clone();
    question.settle();
    if question.entries != before {
        let message =
            format!("under one name, a different line of {} would count", quoted(&question.id));
        return Err(Error::new(
            Code::BadName,
            message,
            "Look at its retractions, and rename those lines by hand.",
        ));
    }
    Ok(lines)
}
