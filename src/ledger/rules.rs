//! The settings under `Your rules`, and what they demand of a new forecast.

use jiff::{SignedDuration, Span, SpanRelativeTo, civil::Date, tz::TimeZone};

use super::{Estimate, Forecast, markup};
use crate::{
    Code, Diagnostic, Error, Result,
    keyword::keywords,
    probability::{Pool, PoolMethod, Probability, number},
    text::quoted,
};

/// The newest version of the file format that this release reads.
pub const FORMAT: u32 = 2;
/// The format of a new file. It is raised only when a line needs it, so that earlier releases go on
/// reading the file.
pub const FIRST_FORMAT: u32 = 1;

keywords! {
    /// The score by which forecasters are ranked.
    #[derive(Default)]
    pub enum Ranking as "a score to rank by" {
        /// The Brier score.
        #[default]
        Brier = "brier",
        /// The log score.
        Log = "log",
    }
}

/// A ledger's rules. Only a person changes them, in the file.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Rules {
    /// The version of the format, if the file states one.
    pub format: Option<u32>,
    /// The zone of times that carry no offset.
    pub timezone: TimeZone,
    /// How forecasts are pooled.
    pub combine: PoolMethod,
    /// The decimal places of a percent that a new forecast keeps.
    pub decimals: u8,
    /// The lowest new forecast.
    pub floor: Probability,
    /// The highest new forecast.
    pub ceiling: Probability,
    /// How old evidence may be at forecast time without a warning.
    pub stale_after: SignedDuration,
    /// The score by which forecasters are ranked.
    pub score: Ranking,
    /// Rules in words, which are shown but not enforced.
    pub prose: Vec<String>,
}

impl Default for Rules {
    fn default() -> Self {
        Self {
            format: None,
            timezone: TimeZone::UTC,
            combine: PoolMethod::default(),
            decimals: 0,
            floor: Probability::saturating(0.01),
            ceiling: Probability::saturating(0.99),
            stale_after: SignedDuration::from_hours(1),
            score: Ranking::default(),
            prose: Vec::new(),
        }
    }
}

impl Rules {
    /// The pool that these rules describe.
    pub fn pool(&self) -> Pool {
        self.pool_by(self.combine)
    }

    pub(crate) fn pool_by(&self, method: PoolMethod) -> Pool {
        Pool::new(method).clipped_to(self.floor, self.ceiling)
    }

    /// Sets the rule whose squashed name is `key`. Returns whether there is one.
    pub(super) fn set(&mut self, key: &str, value: &str) -> Result<bool> {
        let refuse = |hint: &str| {
            let message = format!("{} cannot be used for this rule", quoted(value));
            Error::new(Code::BadRule, message, hint)
        };
        let refuse_choice = |error: Error| refuse(&error.diagnostic().hint);
        match key {
            "format" => {
                let version = value.parse::<u64>().ok().filter(|&version| version > 0);
                let version = version.ok_or_else(|| refuse("Write `format: 1`."))?;
                self.format = Some(version.try_into().unwrap_or(u32::MAX));
            }
            "timezone" => self.timezone = read_zone(value)?,
            "combine" => self.combine = value.parse().map_err(refuse_choice)?,
            "score" => self.score = value.parse().map_err(refuse_choice)?,
            "decimals" => {
                let decimals = value.parse().ok().filter(|&decimals| decimals <= 6);
                let hint = "Give a whole number from 0 to 6.";
                self.decimals = decimals.ok_or_else(|| refuse(hint))?;
            }
            "floor" => {
                let hint = "Give a percentage above 0% and below 50%.";
                self.floor = read_between(value, 0.0, 0.5).ok_or_else(|| refuse(hint))?;
            }
            "ceiling" => {
                let hint = "Give a percentage above 50% and below 100%.";
                self.ceiling = read_between(value, 0.5, 1.0).ok_or_else(|| refuse(hint))?;
            }
            "staleafter" => {
                let hint = "Give a length of time, such as 30m, 1h or 2d.";
                self.stale_after = read_duration(value).ok_or_else(|| refuse(hint))?;
            }
            _ => return Ok(false),
        }
        Ok(true)
    }

    /// A new forecast as it may be written, with a note if it was rounded.
    pub(crate) fn admit(
        &self,
        estimate: Estimate,
        options: &[String],
    ) -> Result<(Estimate, Option<Diagnostic>)> {
        let admit = |&probability: &Probability| {
            self.admit_probability(probability).map_err(|e| e.in_field("probability"))
        };
        let admitted = match &estimate {
            Estimate::Probability(probability) => Estimate::Probability(admit(probability)?),
            Estimate::Probabilities(chances) => {
                Estimate::Probabilities(chances.iter().map(admit).collect::<Result<_>>()?)
            }
            Estimate::Interval(_) | Estimate::Dates(_) => estimate.clone(),
        };
        let precise = |p: Probability| Probability::saturating(number::to_figures(p.get(), 9));
        let moved = estimate
            .probabilities()
            .iter()
            .zip(admitted.probabilities())
            .any(|(&from, &to)| precise(from) != to);
        let note = moved.then(|| {
            let from = estimate.shown(options, |p| p.rounded(self.decimals + 2).to_string());
            let message = format!(
                "{from} was rounded to {} by the rule `decimals: {}`",
                admitted.written(options),
                self.decimals
            );
            Diagnostic::note(
                Code::Rounded,
                message,
                "For finer forecasts, raise `decimals` under Your rules.",
            )
        });
        Ok((admitted, note))
    }

    /// Reports what is amiss with a forecast, with the text to point at if it is not the number.
    /// With `has_new_options`, a 0% may stand for an option that was added after it.
    pub(super) fn report_lapses(
        &self,
        forecast: &Forecast,
        has_new_options: bool,
        mut report: impl FnMut(Diagnostic, Option<&str>),
    ) {
        let claims_certainty =
            |p: &Probability| p.is_certain() && !(has_new_options && p.get() == 0.0);
        if forecast.estimate.probabilities().iter().any(claims_certainty) {
            let message = "a forecast of 0% or 100% claims certainty";
            let hint = "No evidence can move a certainty. Stay between the floor and the ceiling.";
            report(Diagnostic::warning(Code::Certainty, message, hint), None);
        }
        if let Some(phrase) = markup::promise_in(&forecast.why) {
            let message = format!("the reason says {}", quoted(phrase));
            let hint =
                "A forecast is information, not a promise. Let the number say how sure you are.";
            report(Diagnostic::warning(Code::Promise, message, hint), Some(phrase));
        }
        let Some(data_at) = forecast.data_at else { return };
        let age = forecast.time.duration_since(data_at);
        let limit = self.stale_after;
        if age > limit {
            let message =
                format!("the data was stale: {age:#} old, and the rule `stale_after` is {limit:#}");
            let hint = "Check that the evidence still holds.";
            report(Diagnostic::warning(Code::StaleData, message, hint), Some("(data"));
        }
    }

    /// Rounds a new probability, or refuses one outside the floor and the ceiling.
    pub(crate) fn admit_probability(&self, probability: Probability) -> Result<Probability> {
        let Self { floor, ceiling, decimals, .. } = *self;
        if probability.is_certain() {
            let message = format!("a forecast is never {probability}, as nothing is certain");
            let hint = format!("Stay between the floor, {floor}, and the ceiling, {ceiling}.");
            return Err(Error::new(Code::Certainty, message, hint));
        }
        let rounded = probability.rounded(decimals);
        let problem = if let Some(rule) = self.broken_limit(probability) {
            format!("is {rule}")
        } else if let Some(rule) = self.broken_limit(rounded) {
            format!("rounds to {rounded} by the rule `decimals: {decimals}`, which is {rule}")
        } else {
            return Ok(rounded);
        };
        let message = format!("{} {problem}", probability.brief());
        let hint = format!(
            "Give a forecast from {floor} to {ceiling}, or change the rule under Your rules in \
             the file."
        );
        Err(Error::new(Code::OutsideLimits, message, hint))
    }

    /// Says which limit a probability is beyond, if any.
    fn broken_limit(&self, probability: Probability) -> Option<String> {
        if probability.get() < self.floor.get() - 1e-12 {
            Some(format!("below the rule `floor: {}`", self.floor))
        } else if probability.get() > self.ceiling.get() + 1e-12 {
            Some(format!("above the rule `ceiling: {}`", self.ceiling))
        } else {
            None
        }
    }
}

pub fn after_deadline(day: Date) -> Diagnostic {
    let hint = "If the answer is known, resolve the question and say when it became known.";
    Diagnostic::warning(
        Code::AfterDeadline,
        format!("this forecast is later than the due date, {day}"),
        hint,
    )
}

fn read_zone(name: &str) -> Result<TimeZone> {
    match TimeZone::get(name) {
        Ok(zone) if !zone.is_unknown() => Ok(zone),
        _ => {
            let message = format!("{} is not a time zone", quoted(name));
            let hint = "Give a zone's name, such as Europe/London or UTC.";
            Err(Error::new(Code::UnknownZone, message, hint))
        }
    }
}

/// Reads a probability that is strictly between `low` and `high`.
fn read_between(text: &str, low: f64, high: f64) -> Option<Probability> {
    let probability: Probability = text.parse().ok()?;
    (low < probability.get() && probability.get() < high).then_some(probability)
}

fn read_duration(text: &str) -> Option<SignedDuration> {
    let span: Span = text.parse().ok()?;
    if span.is_negative() {
        return None;
    }
    span.to_duration(SpanRelativeTo::days_are_24_hours()).ok()
}
