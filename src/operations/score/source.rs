//! Where forecasts to be scored come from.

use std::{collections::BTreeMap, sync::Arc};

use jiff::{Timestamp, tz::TimeZone};

use crate::{
    Code, Diagnostic, Error, Result,
    diagnostic::{Change, Control, Remedy},
    exchange::{self, Batch},
    ledger::{Absorbed, Editor, LateLines, Ledger, Question},
    operations::Context,
    tables::{self, Document, Input, OpenTable, ReadingOptions},
    time::Clock,
};

pub enum Source {
    Ledger(Context),
    /// Tables, or the files of an export. There is at least one.
    Files(Vec<Input>, Box<ReadingOptions>, Clock),
}

pub(super) enum Opened<'a> {
    Ledger(OpenLedger),
    Tables(Vec<OpenTable<'a>>, &'a ReadingOptions),
}

/// An export is read as the ledger that importing it would make.
pub(super) struct OpenLedger {
    pub name: String,
    pub ledger: Arc<Ledger>,
    pub skipped: BTreeMap<String, u64>,
    pub warnings: Vec<Diagnostic>,
}

impl Source {
    pub fn files(inputs: Vec<Input>, options: ReadingOptions) -> Self {
        Self::Files(inputs, Box::new(options), Clock::default())
    }

    pub(super) fn clock(&self) -> Clock {
        match self {
            Self::Ledger(context) => context.store.clock,
            Self::Files(.., clock) => *clock,
        }
    }

    pub(super) fn reading(&self) -> Option<&ReadingOptions> {
        match self {
            Self::Ledger(_) => None,
            Self::Files(_, options, _) => Some(options),
        }
    }

    /// Refuses weights, for `work` that cannot take them.
    pub(super) fn check_unweighted(&self, work: &str) -> Result<()> {
        if self.reading().is_none_or(|options| options.weight.is_none()) {
            return Ok(());
        }
        let remedy = Remedy::new("Leave out {}.", [Change::Use(Control::Weight)]);
        Err(Error::new(Code::BadValue, format!("{work} cannot take weights"), remedy))
    }

    pub(super) fn open(&self) -> Result<Opened<'_>> {
        let (inputs, options) = match self {
            Self::Ledger(context) => {
                return Ok(Opened::Ledger(OpenLedger::new(context.file_name(), context.read()?)));
            }
            Self::Files(inputs, options, _) => (inputs, options),
        };
        let mut documents: Vec<_> =
            inputs.iter().map(|input| tables::open(input, options)).collect::<Result<_>>()?;
        if !documents.iter().any(|document| exchange::is_export(document, options)) {
            let mut files = Vec::new();
            for (document, input) in documents.into_iter().zip(inputs) {
                let table = tables::with_outcomes(
                    tables::sole_table(document, &input.name, options)?,
                    options,
                )?;
                files.push(OpenTable { table, input });
            }
            return Ok(Opened::Tables(files, options));
        }
        let names: Vec<_> = inputs.iter().map(|input| input.name.as_str()).collect();
        let name = names.join(" and ");
        let is_lone_ledger =
            |document: &mut Document| inputs.len() == 1 && matches!(document, Document::Ledger(_));
        if let Some(Document::Ledger(ledger)) = documents.pop_if(is_lone_ledger) {
            exchange::check_options("a ledger", options)?;
            return Ok(Opened::Ledger(OpenLedger::new(name, Arc::new(ledger))));
        }
        let defaults = exchange::Defaults {
            owner: None,
            zone: &TimeZone::UTC,
            date: None,
            resolve_by: None,
            now: Timestamp::UNIX_EPOCH,
            columns: options,
        };
        OpenLedger::of_batches(&name, exchange::read(documents, &defaults)?).map(Opened::Ledger)
    }
}

impl OpenLedger {
    pub fn new(name: String, ledger: Arc<Ledger>) -> Self {
        Self { name, ledger, skipped: BTreeMap::new(), warnings: Vec::new() }
    }

    fn of_batches(name: &str, batches: Vec<Batch>) -> Result<Self> {
        let name =
            format!("{name} ({})", batches.first().map_or("an export", |batch| batch.format));
        let mut skipped = BTreeMap::new();
        let mut warnings = Vec::new();
        let mut sources = Vec::new();
        for batch in batches {
            for (reason, count) in batch.skipped {
                *skipped.entry(reason).or_default() += count;
            }
            warnings.extend(batch.warnings);
            sources.push(batch.questions);
        }
        let ledger = if sources.len() == 1 {
            Ledger::from_questions(sources.remove(0))
        } else {
            merged(sources)?
        };
        Ok(Self { name, ledger: Arc::new(ledger), skipped, warnings })
    }
}

/// The sources' questions, with any that several of them hold as one.
fn merged(sources: Vec<Vec<Question>>) -> Result<Ledger> {
    let mut editor = Editor::new("", Timestamp::UNIX_EPOCH)?;
    let mut total = Absorbed::default();
    let apart = sources.concat();
    for questions in sources {
        editor.absorb(questions, LateLines::Marked, &mut total);
    }
    // One title with two outcomes is two questions, as in the lists of two years.
    Ok(Ledger::from_questions(if total.conflicts > 0 {
        apart
    } else {
        editor.questions().cloned().collect()
    }))
}
