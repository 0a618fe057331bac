//! Turning one dated line into a forecast, a retraction or a trigger.

use std::{borrow::Cow, sync::Arc};

use jiff::tz::TimeZone;

use super::entry_line::{Annotations, Parts, split_late_import, trailing_brackets};
use crate::{
    Code, Diagnostic, Error, Result,
    ledger::{Entry, Estimate, Forecast, Kind, LateImport, LineName, Retraction, Rules, markup},
    probability::{Probability, number},
    text::{quoted, strip_prefix_ignoring_case},
    time::Moment,
};

/// A problem, and the text to point at.
pub type Fault<'a> = (Box<Diagnostic>, &'a str);

pub struct EntryReader<'a> {
    zone: &'a TimeZone,
    format: Option<u32>,
    /// Each forecaster's name is allocated once.
    names: foldhash::HashMap<&'a str, Arc<str>>,
}

impl<'a> EntryReader<'a> {
    pub fn new(rules: &'a Rules) -> Self {
        Self { zone: &rules.timezone, format: rules.format, names: foldhash::HashMap::default() }
    }

    /// `reason` is the line's reason without its label.
    pub fn read<'r>(
        &mut self,
        parts: &Parts<'a>,
        reason: &'r str,
        kind: &Kind,
    ) -> Result<Entry, Fault<'r>>
    where
        'a: 'r,
    {
        let time = Moment::parse(parts.time.trim_matches(['[', ']']))
            .map_err(at(parts.time))?
            .or_day_start(self.zone);
        let who = self
            .names
            .entry(parts.who)
            .or_insert_with(|| markup::unescape(parts.who).into())
            .clone();
        if parts.is_retraction() {
            let line = parts.retracted_line().map(|name| self.line_name(name)).transpose()?;
            let why = markup::unescape(reason).into_owned();
            return Ok(Entry::Retraction(Retraction { time, who, why, line }));
        }
        let mut after_claim = Annotations::default();
        let mut after_reason = Annotations::default();
        let claim = after_claim.strip(parts.claim);
        let (estimate, bracketed) = read_claim(kind, claim).map_err(at(parts.claim))?;
        let bare_reason = after_reason.strip(reason);
        let data_at = after_reason
            .data_at
            .or(after_claim.data_at)
            .map(|text| self.data_time(text, time))
            .transpose();
        let base_rate = after_reason
            .base_rate
            .or(after_claim.base_rate)
            .map(str::parse::<Probability>)
            .transpose();

        // An annotation that cannot be read stays in the reason, and the forecast still counts.
        let reason = if data_at.is_ok() && base_rate.is_ok() { bare_reason } else { reason };
        let (mut why, late_import) = without_mark(reason);
        let mut word = None;
        if bracketed.contains(|c: char| c.is_ascii_digit()) {
            // `30% (was 50%)` holds a remark, and no vague word.
            why = format!("{why} ({bracketed})").trim_start().to_owned().into();
        } else if !bracketed.is_empty() {
            word = Some(markup::unescape(bracketed).into_owned());
        }
        Ok(Entry::Forecast(Forecast {
            word,
            data_at: data_at.ok().flatten(),
            base_rate: base_rate.ok().flatten(),
            late_import,
            triggered: strip_prefix_ignoring_case(&why, "trigger:").is_some(),
            ..Forecast::new(time, who, estimate, markup::unescape(&why).into_owned())
        }))
    }

    /// Reads `2026-04-01 09:00`, or `2026-04-01 09:00 #2` for the second line of that time.
    fn line_name<'r>(&self, name: &'r str) -> Result<LineName, Fault<'r>> {
        if self.format < Some(2) {
            let message = "a retraction that names its line needs format 2, and is not counted";
            let hint = "Set `format: 2` under Your rules.";
            return Err((Box::new(Diagnostic::warning(Code::NoProbability, message, hint)), name));
        }
        let (time, number) = name.split_once('#').unwrap_or((name, "1"));
        let time = Moment::parse(time).map_err(at(name))?.or_day_start(self.zone);
        let Ok(number) = number.trim().parse() else { return Err((Box::new(unreadable()), name)) };
        Ok(LineName { time, number })
    }

    /// A time alone is on the day of the forecast.
    fn data_time(&self, text: &str, forecast: jiff::Timestamp) -> crate::Result<jiff::Timestamp> {
        let same_day = |error| {
            Moment::parse(&format!("{} {text}", self.zone.to_datetime(forecast).date()))
                .map_err(|_| error)
        };
        Ok(Moment::parse(text).or_else(same_day)?.or_day_start(self.zone))
    }
}

/// A reason without the mark of a late import, and that mark.
fn without_mark(reason: &str) -> (Cow<'_, str>, Option<LateImport>) {
    match split_late_import(reason) {
        (before, Some(late)) if reason.ends_with(Forecast::UNDATED) => {
            let why = format!("{before} {}", Forecast::UNDATED);
            (why.trim_start().to_owned().into(), Some(late))
        }
        (why, late) => (why.into(), late),
    }
}

/// The annotation of a counted forecast that could not be read.
pub fn unread_annotation<'r>(forecast: &Forecast, reason: &'r str) -> Option<Fault<'r>> {
    let mut written = Annotations::default();
    written.strip(reason);
    let unread = match written {
        Annotations { data_at: Some(text), .. } if forecast.data_at.is_none() => text,
        Annotations { base_rate: Some(text), .. } if forecast.base_rate.is_none() => text,
        _ => return None,
    };
    let message = format!("{} cannot be read, so it is kept as text", quoted(unread));
    let hint = "Write (data: 2026-04-02 11:10) or (base rate: 30%).";
    Some((Box::new(Diagnostic::warning(Code::BadField, message, hint)), unread))
}

/// Why a dated line is no forecast at all, if it is not.
pub fn shortfall<'a>(parts: &Parts<'a>) -> Option<Fault<'a>> {
    let who_is_number = parts.who.ends_with('%')
        || (parts.who.starts_with("0.") && number::decimal(parts.who).is_some());
    if parts.attempts_claim() && !parts.who.is_empty() && !who_is_number {
        return None;
    }
    let has_percent = who_is_number
        || [parts.time, parts.who].iter().any(|part| part.contains('%'))
        || parts.attempts_claim();
    if has_percent {
        return Some((Box::new(unreadable()), ""));
    }
    let message = "this dated line has no probability, and is not counted";
    let hint = "If it is a forecast, write `time · who · 60% · why`. If it is a note, start it with a word.";
    Some((Box::new(Diagnostic::warning(Code::NoProbability, message, hint)), parts.claim))
}

/// The estimate, and whatever stands in brackets after it, which may be empty.
fn read_claim<'a>(kind: &Kind, claim: &'a str) -> Result<(Estimate, &'a str)> {
    let whole = estimate(kind, claim);
    if whole.is_err()
        && let Some((value, bracketed)) = trailing_brackets(claim)
        && !bracketed.starts_with("best ")
    {
        let names_level = *kind != Kind::YesNo && bracketed.ends_with('%');
        if names_level || bracketed.eq_ignore_ascii_case("no") {
            let hint = "Give the chance of yes, and a range at the question's own level.";
            return Err(Error::new(
                Code::BadEstimate,
                "the brackets change what this forecast means",
                hint,
            ));
        }
        return Ok((estimate(kind, value)?, bracketed));
    }
    Ok((whole?, ""))
}

pub fn unreadable() -> Diagnostic {
    let hint = "Write it as `2026-04-01 09:00 · who · 60% · why`.";
    Diagnostic::warning(
        Code::UnreadableLine,
        "this looks like a forecast, but is not in the form and is not counted",
        hint,
    )
}

fn estimate(kind: &Kind, claim: &str) -> crate::Result<Estimate> {
    let claim = markup::unwrapped(claim).trim_start_matches(['~', '≈']);
    // Typed, 1.4 means 1.4%. Found in a file, it is as likely a slip for something else.
    if *kind == Kind::YesNo
        && !claim.ends_with('%')
        && number::decimal(claim).is_some_and(|value| value > 1.0 && value.fract() != 0.0)
    {
        let message = format!("{} is not a possible probability", quoted(claim));
        return Err(Error::new(
            Code::BadProbability,
            message,
            "Give a value from 0 to 1, or add a % sign.",
        ));
    }
    kind.estimate(&markup::unescape(claim))
}

fn at<'a>(part: &'a str) -> impl FnOnce(Error) -> Fault<'a> {
    move |error| (Box::new(error.into_diagnostic()), part)
}
