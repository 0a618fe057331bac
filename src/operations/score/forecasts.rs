//! The forecasts that a request is about, from a ledger or from tables.

use schemars::JsonSchema;
use serde::Serialize;

use super::{
    ledger::{self, Doubtful},
    source::{OpenLedger, Opened},
};
use crate::{
    Code, Diagnostic, Error, Result,
    diagnostic::{Change, Control, Remedy},
    ledger::{Rules, names::forecaster_named},
    operations::{InField, Period, period},
    scoring::{ForecastKind, Selection, pairing::Outcomes},
    tables::{ColumnsUsed, Needs, ReadingOptions, Sheet},
    text::{grouped, listed, quoted},
    time::Clock,
};

/// What the lone forecaster of a table that names none is called, where a name is needed.
pub const NAMELESS: &str = "all";

pub struct Forecasts {
    pub sheet: Sheet,
    pub is_table: bool,
    pub is_weighted: bool,
    pub selection: Selection,
    pub rules: Rules,
    /// The days and the tag in words, if any were chosen.
    pub period: Option<String>,
    pub skipped: Vec<Skipped>,
    pub doubtful: Vec<Doubtful>,
}

#[derive(Debug, Serialize, JsonSchema)]
pub struct Skipped {
    pub reason: String,
    pub count: u64,
}

/// What a request wants read.
pub struct Wanted<'a> {
    /// If none was chosen, a ledger gives its final forecasts and a table all of them.
    pub selection: Option<Selection>,
    pub period: &'a Period,
    /// `selection` above takes the place of the one in here.
    pub needs: Needs<'a>,
}

impl Forecasts {
    pub fn read(opened: Opened<'_>, clock: Clock, wanted: &Wanted<'_>) -> Result<Self> {
        let (files, reading) = match opened {
            Opened::Ledger(open) => return Self::from_ledger(open, clock, wanted),
            Opened::Tables(files, reading) => (files, reading),
        };
        check_no_period(wanted.period)?;
        let selection = wanted.selection.unwrap_or(Selection::All);
        let mut sheet = Sheet::read(files, reading, Needs { selection, ..wanted.needs })?;
        sheet.warnings.extend(idle_condition(&sheet, reading));
        Ok(Self { is_weighted: reading.weight.is_some(), ..Self::from_sheet(sheet, selection) })
    }

    pub fn from_sheet(sheet: Sheet, selection: Selection) -> Self {
        let reasons = sheet.skips.reasons();
        let mut forecasts = Self {
            sheet,
            is_table: true,
            is_weighted: false,
            selection,
            rules: Rules::default(),
            period: None,
            skipped: Vec::new(),
            doubtful: Vec::new(),
        };
        for (reason, count) in reasons {
            forecasts.skip(reason, count);
        }
        forecasts
    }

    fn from_ledger(open: OpenLedger, clock: Clock, wanted: &Wanted<'_>) -> Result<Self> {
        let strict = wanted.period.strict.then(|| open.ledger.strict());
        let ledger = strict.as_ref().unwrap_or(&open.ledger);
        let zone = &ledger.rules().timezone;
        let scope = wanted.period.scope(zone.to_datetime(clock.now()).date())?;
        if let Some(tag) = &scope.tag
            && !ledger.questions().iter().any(|question| question.has_tag(tag))
        {
            let tags = ledger.tags();
            let hint = if tags.is_empty() {
                "No question has a tag.".to_owned()
            } else {
                format!("Use one of: {}.", listed(tags))
            };
            return Err(Error::new(
                Code::BadValue,
                format!("no question is tagged {}", quoted(tag)),
                hint,
            )
            .in_field("tag"));
        }
        let (inside, outside): (Vec<_>, Vec<_>) =
            ledger.questions().iter().partition(|question| scope.covers(question, zone));
        let selection = wanted.selection.unwrap_or(Selection::Final);
        let mut sheet = ledger::sheet(ledger, &inside, Needs { selection, ..wanted.needs })?;
        sheet.name = open.name;
        sheet.warnings.extend(open.warnings);

        let mut forecasts = Self {
            is_table: false,
            doubtful: ledger::doubtful(&inside, selection, zone),
            rules: ledger.rules().clone(),
            ..Self::from_sheet(sheet, selection)
        };
        if *wanted.period != Period::default() {
            forecasts.period = Some(period::described(&scope));
        }
        for (reason, count) in ledger::unscored(&inside, selection, zone) {
            forecasts.skip(reason, count as u64);
        }
        forecasts.skip("that could not be read", ledger.unread_lines() as u64);
        let others = outside.iter().map(|question| question.forecasts().count() as u64);
        forecasts.skip("on other questions", others.sum());
        for (reason, count) in open.skipped {
            forecasts.skip(&reason, count);
        }
        Ok(forecasts)
    }

    fn skip(&mut self, reason: &str, count: u64) {
        if count > 0 {
            self.skipped.push(Skipped { reason: reason.to_owned(), count });
        }
    }

    /// Everyone who made a scored forecast of any kind.
    pub fn names(&self) -> Vec<&str> {
        let record = &self.sheet.record;
        let mut names: Vec<_> =
            ForecastKind::ALL.iter().flat_map(|&kind| record.forecasters(kind)).collect();
        names.sort_unstable();
        names.dedup();
        names
    }

    /// Keeps only one forecaster's rows, or those of one kind.
    pub fn narrow(&mut self, who: Option<&str>, kind: Option<ForecastKind>) -> Result<()> {
        let who = who.map(|who| forecaster_named(who, &self.names()).map(String::from));
        let who = who.transpose().in_field("who")?;
        if let Some(kind) = kind {
            self.check_has(kind)?;
        }
        self.doubtful.retain(|line| {
            who.as_ref().is_none_or(|who| *who == line.who)
                && kind.is_none_or(|kind| kind == line.kind)
        });
        let groups = self.sheet.groups.iter_mut().flatten().map(|(_, group)| group);
        for record in groups.chain([&mut self.sheet.record]) {
            if let Some(who) = &who {
                record.keep_only(who);
            }
            if let Some(kind) = kind {
                record.keep_kind(kind);
            }
        }
        Ok(())
    }

    fn check_has(&self, kind: ForecastKind) -> Result<()> {
        let kinds = self.sheet.record.kinds();
        if kinds.is_empty() || kinds.contains(&kind) {
            return Ok(());
        }
        let hint = format!("Use one of: {}.", listed(kinds.iter().map(|kind| kind.as_str())));
        let message = format!("no {kind} forecast has an outcome");
        Err(Error::new(Code::NoForecast, message, hint).in_field("kind"))
    }

    pub fn outcomes(&self) -> Outcomes {
        if self.sheet.has_outcome_per_row { Outcomes::Separate } else { Outcomes::Shared }
    }

    pub fn columns(&self) -> Option<&ColumnsUsed> {
        self.is_table.then_some(&self.sheet.columns)
    }

    pub fn provenance(&self) -> Vec<String> {
        provenance(
            &self.sheet.name,
            self.selection,
            self.period.as_deref(),
            self.columns(),
            &self.skipped,
        )
    }
}

/// A value that is to be left out and is not there has probably been misspelt.
pub fn idle_condition(sheet: &Sheet, reading: &ReadingOptions) -> Option<Diagnostic> {
    let condition = reading.conditions.iter().find(|condition| !condition.must_equal)?;
    let message = format!("no row was left out by {}", quoted(&condition.to_string()));
    let hint = "Check how the value is spelt.";
    (sheet.skips.unwanted == 0).then(|| Diagnostic::warning(Code::DoubtfulReading, message, hint))
}

/// What was read, and what was left out.
pub fn provenance(
    source: &str,
    selection: Selection,
    period: Option<&str>,
    columns: Option<&ColumnsUsed>,
    skipped: &[Skipped],
) -> Vec<String> {
    let period = period.map(|period| format!(" ({period})")).unwrap_or_default();
    let mut lines = vec![format!("From {source}{period}, using {selection} forecasts.")];
    lines.extend(columns.map(|columns| format!("Columns: {columns}.")));
    let reasons: Vec<_> =
        skipped.iter().map(|own| format!("{} {}", grouped(own.count), own.reason)).collect();
    if !reasons.is_empty() {
        lines.push(format!("Left out: {}.", reasons.join("; ")));
    }
    lines
}

pub fn check_no_period(period: &Period) -> Result<()> {
    if *period == Period::default() {
        return Ok(());
    }
    if period.strict {
        let remedy = Remedy::new("Leave out {}.", [Change::Use(Control::Strict)]);
        return Err(Error::new(Code::BadValue, "only a ledger's lines can have doubts", remedy));
    }
    let remedy = Remedy::new("Choose a table's rows with {}.", [Change::Use(Control::Where)]);
    Err(Error::new(Code::BadValue, "only a ledger's questions have tags and quarters", remedy))
}
