//! Forecasts that can be matched by question, from a ledger or from tables.

use super::{
    Source,
    source::{OpenLedger, Opened},
};
use crate::{
    Diagnostic, Result,
    ledger::{
        Rules,
        record::{self, Record},
    },
    operations::left_out,
    scoring::{Selection, Timing, Track},
    tables::{Needs, Sheet},
    text::grouped,
};

pub struct Matched {
    pub tracks: Vec<Track>,
    pub selection: Selection,
    pub timings: Option<Vec<Timing>>,
    pub rules: Rules,
    /// What was read, and what was left out.
    pub provenance: Vec<String>,
    pub warnings: Vec<Diagnostic>,
}

impl Matched {
    /// With `shares_outcomes`, a table must give each question the same outcome for everyone.
    pub fn read(
        source: &Source,
        selection: Option<Selection>,
        shares_outcomes: bool,
    ) -> Result<Self> {
        match source.open()? {
            Opened::Ledger(open) => {
                Ok(Self::from_ledger(open, selection.unwrap_or(Selection::Final)))
            }
            Opened::Tables(files, reading) => {
                let selection = selection.unwrap_or(Selection::All);
                let needs = Needs {
                    selection,
                    group_by: None,
                    cluster: None,
                    pairs: true,
                    shares_outcomes,
                };
                Ok(Self::from_sheet(Sheet::tracks(files, reading, needs)?, selection))
            }
        }
    }

    fn from_ledger(open: OpenLedger, selection: Selection) -> Self {
        let questions = open.ledger.questions();
        let rules = open.ledger.rules().clone();
        Self {
            tracks: Record::from_questions(questions, selection, &rules.timezone).yes_no,
            selection,
            timings: Some(record::timings(questions, &rules.timezone)),
            rules,
            provenance: vec![format!("From {}, using {selection} forecasts.", open.name)],
            warnings: left_out(&open.ledger).into_iter().chain(open.warnings).collect(),
        }
    }

    fn from_sheet(sheet: Sheet<Track>, selection: Selection) -> Self {
        let mut provenance = vec![
            format!("From {}, using {selection} forecasts.", sheet.name),
            format!("Columns: {}.", sheet.columns),
        ];
        for (reason, count) in sheet.skips.reasons() {
            if count > 0 {
                provenance.push(format!("Left out: {} {reason}.", grouped(count)));
            }
        }
        Self {
            tracks: sheet.forecasters,
            selection,
            timings: sheet.timings,
            rules: Rules::default(),
            provenance,
            warnings: sheet.warnings,
        }
    }
}
