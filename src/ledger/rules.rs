//! The settings under `Your rules`, and what they demand of a new forecast.

use jiff::{SignedDuration, Span, SpanRelativeTo, civil::Date, tz::TimeZone};

use super::{Estimate, Forecast, markup};
use crate::{
    Code, Diagnostic, Error, Result,
    keyword::keywords,
    probability::{Pool, PoolMethod, Probability, number},
    text::quoted,
};

/// The newest version of the file format that this release reads, and the one that it writes.
pub const FORMAT: u32 = 1;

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
            Error::new(
                Code::BadRule,
                format!("{} cannot be used for this rule", quoted(value)),
                hint,
            )
        };
        let limit = |range: std::ops::Range<f64>, hint| {
            let limit = value.parse::<Probability>().ok();
            limit
                .filter(|limit| range.contains(&limit.get()) && !limit.is_certain())
                .ok_or_else(|| refuse(hint))
        };
        let choice = |error: Error| refuse(&error.diagnostic().hint);
        match key {
            "format" => {
                let version = value.parse::<u64>().ok().filter(|&version| version > 0);
                let version = version.ok_or_else(|| refuse("Write `format: 1`."))?;
                self.format = Some(version.try_into().unwrap_or(u32::MAX));
            }
            "timezone" => {
                let zone = TimeZone::get(value).ok().filter(|zone| !zone.is_unknown());
                self.timezone = zone.ok_or_else(|| {
                    Error::new(
                        Code::UnknownZone,
                        format!("{} is not a time zone", quoted(value)),
                        "Give a zone's name, such as Europe/London or UTC.",
                    )
                })?;
            }
            "combine" => self.combine = value.parse().map_err(choice)?,
            "score" => self.score = value.parse().map_err(choice)?,
            "decimals" => {
                let decimals = value.parse().ok().filter(|&decimals| decimals <= 6);
                self.decimals =
                    decimals.ok_or_else(|| refuse("Give a whole number from 0 to 6."))?;
            }
            "floor" => self.floor = limit(0.0..0.5, "Give a percentage above 0% and below 50%.")?,
            "ceiling" => {
                self.ceiling =
                    limit(0.5f64.next_up()..1.0, "Give a percentage above 50% and below 100%.")?
            }
            "staleafter" => {
                let span = value.parse::<Span>().ok().filter(|span| !span.is_negative());
                let duration = span
                    .and_then(|span| span.to_duration(SpanRelativeTo::days_are_24_hours()).ok());
                self.stale_after = duration
                    .ok_or_else(|| refuse("Give a length of time, such as 30m, 1h or 2d."))?;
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
            Estimate::Interval(_) => estimate.clone(),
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

    /// Reports what is doubtful about a forecast, with the text to point at if it is not the number.
    pub(super) fn doubts(
        &self,
        forecast: &Forecast,
        mut report: impl FnMut(Diagnostic, Option<&str>),
    ) {
        if forecast.estimate.probabilities().iter().any(|p| p.is_certain()) {
            let hint = "No evidence can move a certainty. Stay between the floor and the ceiling.";
            report(
                Diagnostic::warning(
                    Code::Certainty,
                    "a forecast of 0% or 100% claims certainty",
                    hint,
                ),
                None,
            );
        }
        if let Some(phrase) = markup::promise_in(&forecast.why) {
            let hint =
                "A forecast is information, not a promise. Let the number say how sure you are.";
            report(
                Diagnostic::warning(
                    Code::Promise,
                    format!("the reason says {}", quoted(phrase)),
                    hint,
                ),
                Some(phrase),
            );
        }
        let age = forecast.data_at.map(|data_at| forecast.time.duration_since(data_at));
        if let Some(age) = age.filter(|&age| age > self.stale_after) {
            let message = format!(
                "the data was stale: {age:#} old, and the rule `stale_after` is {:#}",
                self.stale_after
            );
            report(
                Diagnostic::warning(
                    Code::StaleData,
                    message,
                    "Check that the evidence still holds.",
                ),
                Some("(data"),
            );
        }
    }

    pub(crate) fn admit_probability(&self, probability: Probability) -> Result<Probability> {
        let floor = self.floor;
        let ceiling = self.ceiling;
        if probability.is_certain() {
            let message = format!("a forecast is never {probability}, as nothing is certain");
            return Err(Error::new(
                Code::Certainty,
                message,
                format!("Stay between the floor, {floor}, and the ceiling, {ceiling}."),
            ));
        }
        let broken_rule = |p: Probability| match p.get() {
            p if p < floor.get() - 1e-12 => Some(format!("below the rule `floor: {floor}`")),
            p if p > ceiling.get() + 1e-12 => Some(format!("above the rule `ceiling: {ceiling}`")),
            _ => None,
        };
        let rounded = probability.rounded(self.decimals);
        let problem = broken_rule(probability).map(|rule| format!("is {rule}")).or_else(|| {
            broken_rule(rounded).map(|rule| {
                format!(
                    "rounds to {rounded} by the rule `decimals: {}`, which is {rule}",
                    self.decimals
                )
            })
        });
        match problem {
            None => Ok(rounded),
            Some(problem) => {
                let hint = format!(
                    "Give a forecast from {floor} to {ceiling}, or change the rule under Your rules in the file."
                );
                Err(Error::new(
                    Code::OutsideLimits,
                    format!("{} {problem}", probability.brief()),
                    hint,
                ))
            }
        }
    }
}

pub fn after_deadline(day: Date) -> Diagnostic {
    let hint = "If the answer is known, resolve the question and say when it became known.";
    Diagnostic::warning(
        Code::AfterDeadline,
        format!("this forecast is later than `resolve_by`, {day}"),
        hint,
    )
}
