//! A copy of a table of new forecasts, with each one corrected in a further column.

mod cell;
mod parquet_copy;
mod plan;
mod table;

use std::collections::BTreeMap;

use self::plan::{Arrangement, Plan};
pub use self::table::CorrectedTable;
use super::{
    cells::{Chance, Scale, ScaleEvidence, Scaling, folded},
    chances::whole_forecast,
    flaws,
    formats::{Body, Layout, Row},
    input::Input,
    limits::bad_table,
    needs::shown_name,
    open::open_table,
    options::ReadingOptions,
    reading::{ColumnsUsed, question_name},
};
use crate::{
    Code, Diagnostic, Error, Result,
    diagnostic::{Change, Control, Remedy},
    probability::Probability,
    scoring::{ForecastKind, recalibration::Correction},
    text::{counted, listed, quoted},
};

/// The name of the new column, or how those of several begin.
pub const NEW_COLUMN: &str = "recalibrated";

/// What was fitted, and on what.
pub struct Corrections<'a> {
    pub kind: ForecastKind,
    /// `None` for a forecaster who is to be left as they are.
    pub by_forecaster: BTreeMap<&'a str, Option<Correction>>,
    /// Whether the table that was fitted on named no forecaster.
    pub is_nameless: bool,
    /// The columns of the table that was fitted on, unless it was a ledger.
    pub columns: Option<&'a ColumnsUsed>,
    /// The scale that was given for both tables.
    pub scale: Option<Scale>,
}

/// The rows of the new table, and the cells that are to follow each.
struct Sheet<'a> {
    layout: &'a Layout,
    rows: &'a [Row],
    plan: &'a Plan,
    /// The correction of each forecaster, by their folded name.
    corrections: BTreeMap<String, Option<Correction>>,
    added: Vec<Vec<String>>,
    changed: usize,
    /// Those that have no correction.
    unchanged: usize,
    /// Those that have one, which cannot move them.
    certain: usize,
    strangers: foldhash::HashSet<String>,
}

pub fn corrected(input: &Input, fitted: &Corrections<'_>) -> Result<CorrectedTable> {
    let table = open_table(input, &ReadingOptions::default())?;
    let mut plan = Plan::new(&table, fitted.kind, fitted.columns, fitted.scale)?;
    if fitted.is_nameless {
        // One correction serves every row, whatever else the new table has.
        plan.forecaster = None;
        plan.names_forecasters = false;
    }
    let frame = match &table.body {
        Body::Typed(frame) => Some(frame.clone()),
        Body::Delimited(_) => None,
    };
    let (layout, rows) = table.rows()?;
    if layout.header.iter().any(|name| name.starts_with(NEW_COLUMN)) {
        let message = format!("it already has a column called {NEW_COLUMN}");
        return Err(bad_table(message, "Remove or rename that column.").in_file(&layout.name));
    }
    // The forecasts stay as they are until they are corrected.
    let copied =
        |row: &Row| plan.columns.iter().map(|&column| row.get(Some(column)).to_owned()).collect();
    let mut sheet = Sheet {
        layout: &layout,
        rows: &rows,
        plan: &plan,
        corrections: fitted.by_forecaster.iter().map(|(name, own)| (folded(name), *own)).collect(),
        added: rows.iter().map(copied).collect(),
        changed: 0,
        unchanged: 0,
        certain: 0,
        strangers: foldhash::HashSet::default(),
    };
    match &plan.arrangement {
        Arrangement::YesNo => sheet.correct_chances(fitted)?,
        Arrangement::OptionColumns(scale) => {
            for row in 0..rows.len() {
                sheet.correct_choice(&[row], *scale)?;
            }
        }
        Arrangement::OptionRows(scale, keys) => {
            for own in rows_by_forecast(&rows, keys) {
                sheet.correct_choice(&own, *scale)?;
            }
        }
    }
    let warnings = sheet.warnings();
    let unchanged = sheet.unchanged + sheet.certain;
    let Sheet { added, changed, .. } = sheet;
    let names = match plan.columns[..] {
        [_] => vec![NEW_COLUMN.to_owned()],
        _ => plan
            .columns
            .iter()
            .map(|&column| format!("{NEW_COLUMN}_{}", layout.header[column]))
            .collect(),
    };
    Ok(CorrectedTable { layout, frame, rows, names, added, changed, unchanged, warnings })
}

fn rows_by_forecast(rows: &[Row], keys: &[usize]) -> impl Iterator<Item = Vec<usize>> {
    let mut forecasts = BTreeMap::<_, Vec<_>>::new();
    for (place, row) in rows.iter().enumerate() {
        let key = question_name(keys, |column| folded(row.get(Some(column))));
        forecasts.entry(key).or_default().push(place);
    }
    forecasts.into_values()
}

impl Sheet<'_> {
    fn correct_chances(&mut self, fitted: &Corrections<'_>) -> Result<()> {
        for (slot, &column) in self.plan.columns.iter().enumerate() {
            let scaling = self.scaling(column, fitted)?;
            for (place, row) in self.rows.iter().enumerate() {
                let text = row.get(Some(column));
                let chance = Chance::parse(text);
                if chance == Chance::Missing {
                    continue;
                }
                let said = scaling.probability(chance).map_err(|flaw| {
                    self.layout.in_cell(row.line, column, flaws::refusal(flaw, text, None))
                })?;
                let said = Probability::saturating(said);
                match self.correction(row, column)? {
                    Some(_) if said.is_certain() => self.certain += 1,
                    Some(correction) => {
                        self.added[place][slot] =
                            cell::written_like(text, correction.of_chance(said), scaling.scale());
                        self.changed += 1;
                    }
                    None => self.unchanged += 1,
                }
            }
        }
        Ok(())
    }

    /// A few new rows may all be under 1, and then say nothing of whether they are percentages.
    fn scaling(&self, column: usize, fitted: &Corrections<'_>) -> Result<Scaling> {
        let mut evidence = ScaleEvidence::default();
        for row in self.rows {
            evidence.see(Chance::parse(row.get(Some(column))));
        }
        let scaling = evidence.scaling(fitted.scale);
        let were_percents = fitted.columns.is_some_and(|used| used.scale.contains(&Scale::Percent));
        if fitted.scale.is_none()
            && were_percents
            && scaling.scale() == Scale::Fraction
            && evidence.others > 0
        {
            let message = "the earlier forecasts are percentages, and these look like fractions";
            let remedy = Remedy::new(
                "Write both alike, or say what a number without a % sign is with {}.",
                [Change::Use(Control::Scale)],
            );
            return Err(
                Error::new(Code::AmbiguousProbability, message, remedy).in_file(&self.layout.name)
            );
        }
        Ok(scaling)
    }

    /// The options of one choice are the forecast's columns in each of these rows.
    fn correct_choice(&mut self, places: &[usize], scale: Scale) -> Result<()> {
        let mut spots = Vec::new();
        for &place in places {
            spots.extend((0..self.plan.columns.len()).map(|slot| (place, slot)));
        }
        let cells: Vec<_> =
            spots.iter().map(|&(place, slot)| Chance::parse(&self.added[place][slot])).collect();
        if cells.iter().all(|&cell| cell == Chance::Missing) {
            return Ok(());
        }
        let first = &self.rows[places[0]];
        let said =
            whole_forecast(&cells, scale).map_err(|error| self.layout.at(first.line, error))?;
        match self.correction(first, self.plan.columns[0])? {
            Some(_) if said.iter().any(|chance| chance.get() == 1.0) => self.certain += 1,
            Some(correction) => {
                for ((place, slot), chance) in spots.into_iter().zip(correction.of_choice(&said)) {
                    let own = &mut self.added[place][slot];
                    *own = cell::option_written_like(own, chance, scale);
                }
                self.changed += 1;
            }
            None => self.unchanged += 1,
        }
        Ok(())
    }

    /// The correction of whoever made the forecast in this row and column.
    fn correction(&mut self, row: &Row, column: usize) -> Result<Option<Correction>> {
        let name = match self.plan.forecaster {
            Some(forecaster) => shown_name(row.get(Some(forecaster))),
            None => self.layout.header[column].clone(),
        };
        if let Some(own) = self.corrections.get(&folded(&name)) {
            return Ok(*own);
        }
        if !self.plan.names_forecasters {
            let mut all = self.corrections.values();
            if let (Some(only), None) = (all.next(), all.next()) {
                return Ok(*only);
            }
            let remedy = Remedy::new(
                "Add a column of forecasters, or choose one with {}.",
                [Change::Use(Control::Who)],
            );
            let message = "it does not say whose forecasts these are";
            return Err(bad_table(message, remedy).in_file(&self.layout.name));
        }
        self.strangers.insert(name);
        Ok(None)
    }

    fn warnings(&self) -> Vec<Diagnostic> {
        let layout = self.layout;
        let mut warnings = layout.warnings.clone();
        if !self.strangers.is_empty() {
            let mut names: Vec<_> = self.strangers.iter().map(|name| quoted(name)).collect();
            names.sort();
            let message = format!("no correction was fitted for {}", listed(names));
            let hint = "Their forecasts were copied as they are. Check how the names are spelt.";
            warnings.push(
                Diagnostic::warning(Code::UnknownForecaster, message, hint).in_file(&layout.name),
            );
        }
        if self.certain > 0 {
            let message =
                format!("no correction moves the {} of 0 or 1", counted(self.certain, "forecast"));
            let hint = "To have them corrected, clip both tables first, such as to 1–99%.";
            warnings.push(Diagnostic::warning(Code::LeftOut, message, hint).in_file(&layout.name));
        }
        warnings
    }
}
