//! The trial's estimator, on any table with two arms.

use std::collections::{BTreeMap, BTreeSet};

use clap::Args;
use serde::Serialize;

use crate::{
    Code, Diagnostic, Error, Result,
    probability::number,
    tables::{Input, Layout, ReadingOptions, Row, column_named, is_missing, open_table},
    text::{counted, listed, one_line, quoted},
    trial::analysis::regression::{Estimate, Regression, indicators},
};

const MOST_COLUMNS: usize = 200;

#[derive(Args)]
pub struct AncovaRequest {
    /// The column of outcomes
    #[arg(long, value_name = "COLUMN")]
    outcome: String,
    /// The column that says which arm a row is in
    #[arg(long, value_name = "COLUMN")]
    arm: String,
    /// The value that marks the treated arm
    #[arg(long, value_name = "VALUE")]
    treated: String,
    /// Columns to adjust for; one of text is taken as categories
    #[arg(long = "covariate", value_name = "COLUMN", num_args = 1..)]
    covariates: Vec<String>,
}

#[derive(Serialize)]
pub struct Ancova {
    #[serde(flatten)]
    pub estimate: Estimate,
    pub outcome: String,
    pub treated: String,
    pub control: String,
    pub covariates: Vec<String>,
    /// Rows with a value missing.
    pub left_out: usize,
    /// How many values each column lacks.
    pub missing: BTreeMap<String, usize>,
    pub warnings: Vec<Diagnostic>,
}

/// The rows of a table that have a value in every column that is used.
struct CompleteRows {
    layout: Layout,
    rows: Vec<Row>,
    left_out: usize,
    missing: BTreeMap<String, usize>,
}

pub fn ancova(input: &Input, request: AncovaRequest) -> Result<Ancova> {
    let (layout, rows) = open_table(input, &ReadingOptions::default())?.rows()?;
    let outcome = column_named(&layout, &request.outcome)?;
    let arm = column_named(&layout, &request.arm)?;
    let mut covariates = Vec::new();
    for name in &request.covariates {
        covariates.push(column_named(&layout, name)?);
    }
    if outcome == arm || covariates.contains(&outcome) {
        let message = "the outcome is also named as the arm or a covariate";
        return Err(
            Error::new(Code::BadValue, message, "Name each column once.").in_file(&layout.name)
        );
    }

    let table = CompleteRows::new(layout, rows, &[&[outcome, arm], covariates.as_slice()].concat());
    let arms: Vec<_> = table.cells(arm).map(category).collect();
    let treated = category(&request.treated);
    let control = table.control_arm(&arms, &request)?;
    let is_treated: Vec<_> = arms.iter().map(|arm| *arm == treated).collect();

    // A column of categories makes several columns of the design, each under its name.
    let mut design = Vec::new();
    let mut names = Vec::new();
    for (name, &column) in request.covariates.iter().zip(&covariates) {
        design.extend(table.design_columns(column, name, MOST_COLUMNS - design.len())?);
        names.resize(design.len(), name);
    }
    let Some(fit) = Regression::fit(&table.numbers(outcome)?, &is_treated, &design) else {
        let message = format!("the difference cannot be estimated from {}", table.size());
        let hint =
            "It needs more rows than covariates, and covariates that do not give the arm away.";
        return Err(table.error(Code::NoSolution, message, hint));
    };
    Ok(Ancova {
        estimate: fit.classical,
        warnings: fit.dropped.iter().map(|&place| redundant(names[place])).collect(),
        outcome: request.outcome,
        treated,
        control,
        covariates: request.covariates,
        left_out: table.left_out,
        missing: table.missing,
    })
}

impl CompleteRows {
    fn new(layout: Layout, all: Vec<Row>, columns: &[usize]) -> Self {
        let mut is_complete = vec![true; all.len()];
        let mut missing = BTreeMap::new();
        for &column in columns {
            let gaps = gaps(&all, column);
            if !gaps.is_empty() {
                missing.insert(layout.header[column].clone(), gaps.len());
            }
            for place in gaps {
                is_complete[place] = false;
            }
        }
        let rows: Vec<_> = all
            .into_iter()
            .zip(&is_complete)
            .filter(|(_, keep)| **keep)
            .map(|(row, _)| row)
            .collect();
        Self { layout, left_out: is_complete.len() - rows.len(), rows, missing }
    }

    /// The one value of the arm's column that is not the treated one.
    fn control_arm(&self, arms: &[String], request: &AncovaRequest) -> Result<String> {
        let treated = category(&request.treated);
        let levels: BTreeSet<_> = arms.iter().collect();
        if levels.len() == 2
            && levels.contains(&treated)
            && let Some(control) = arms.iter().find(|arm| **arm != treated)
        {
            return Ok(control.clone());
        }
        let message = format!(
            "the column {} needs two values, one of them {}",
            quoted(&request.arm),
            quoted(request.treated.trim())
        );
        let hint = format!("Its {} hold: {}.", self.size(), listed(&levels));
        Err(self.error(Code::BadValue, message, &hint))
    }

    /// A covariate as numbers, or as indicators of its categories. `room` is how many may be added.
    fn design_columns(&self, column: usize, name: &str, room: usize) -> Result<Vec<Vec<f64>>> {
        // A column that is partly numbers holds a typing mistake, not categories.
        let is_numeric = self.cells(column).any(|cell| number::amount(cell).is_some());
        let categories: Vec<_> =
            if is_numeric { Vec::new() } else { self.cells(column).map(category).collect() };
        let levels: BTreeSet<_> = categories.iter().collect();
        if levels.len().max(1) > room {
            let message =
                format!("with {} there are over 200 covariates and categories", quoted(name));
            return Err(self.error(Code::TooLarge, message, "Leave some out."));
        }
        if is_numeric {
            return Ok(vec![self.numbers(column)?]);
        }
        Ok(indicators(&categories.iter().collect::<Vec<_>>()))
    }

    /// The rest of the column settles whether `1,250` has a decimal comma. If it cannot, the cell is refused.
    fn numbers(&self, column: usize) -> Result<Vec<f64>> {
        let reads_with_comma = |cell: &str| cell.contains(',') && number::decimal(cell).is_some();
        let is_ambiguous =
            |cell: &str| reads_with_comma(cell) && number::decimal(cell) != number::amount(cell);
        let has_decimal_commas =
            self.cells(column).any(|cell| reads_with_comma(cell) && !is_ambiguous(cell));
        let has_points = self.cells(column).any(|cell| cell.contains('.'));

        let mut numbers = Vec::new();
        for (row, cell) in self.rows.iter().zip(self.cells(column)) {
            let (value, is_clear) = if has_decimal_commas {
                (number::decimal(cell), !cell.contains('.'))
            } else {
                (number::amount(cell), has_points || !is_ambiguous(cell))
            };
            match value {
                Some(value) if is_clear && value.abs() < 1e100 => numbers.push(value),
                _ => return Err(self.layout.in_cell(row.line, column, unclear_number(cell))),
            }
        }
        Ok(numbers)
    }

    fn cells(&self, column: usize) -> impl Iterator<Item = &str> {
        self.rows.iter().map(move |row| row.get(Some(column)))
    }

    fn size(&self) -> String {
        counted(self.rows.len(), "complete row")
    }

    fn error(&self, code: Code, message: String, hint: &str) -> Error {
        Error::new(code, message, hint).in_file(&self.layout.name)
    }
}

fn unclear_number(cell: &str) -> Error {
    let hint = "Write the column with one decimal mark and no thousands separator, \
        and leave a missing value empty.";
    Error::new(Code::BadValue, format!("{} is not clearly a number", quoted(cell)), hint)
}

fn redundant(name: &str) -> Diagnostic {
    let message =
        format!("the covariate {} adds nothing to the others, and was left out", quoted(name));
    Diagnostic::warning(Code::LeftOut, message, "Check that it is the right column.")
}

/// The places of the rows that have no value in a column. Among words, "None" is a category like any other.
fn gaps(rows: &[Row], column: usize) -> Vec<usize> {
    let cells: Vec<_> = rows.iter().map(|row| row.get(Some(column))).collect();
    let is_numeric = cells.iter().any(|cell| number::amount(cell).is_some());
    let is_gap = |cell: &str| {
        let is_category = !is_numeric && cell.eq_ignore_ascii_case("none");
        cell == "." || (is_missing(cell) && !is_category)
    };
    (0..cells.len()).filter(|&place| is_gap(cells[place])).collect()
}

/// One spelling for `1` and `1.0`, and for `Yes` and `yes`.
fn category(cell: &str) -> String {
    match number::decimal(cell.trim()) {
        Some(value) => number::plain(value),
        None => one_line(cell).to_lowercase(),
    }
}
