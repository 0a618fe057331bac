//! The trial's estimator, on any table with two arms.

use std::collections::{BTreeMap, BTreeSet};

use clap::Args;
use serde::Serialize;

use crate::{
    Code, Diagnostic, Error, Result,
    probability::number,
    tables::{Input, Layout, ReadingOptions, Row, is_missing, open_table},
    text::{counted, listed, quoted},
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

pub fn ancova(input: &Input, request: AncovaRequest) -> Result<Ancova> {
    let AncovaRequest { outcome, arm, treated, covariates } = request;
    let (layout, mut rows) = open_table(input, &ReadingOptions::default())?.rows()?;
    let columns = [&outcome, &arm]
        .into_iter()
        .chain(&covariates)
        .map(|name| column(&layout, name))
        .collect::<Result<Vec<_>>>()?;
    let refuse =
        |code, message: String, hint: &str| Error::new(code, message, hint).in_file(&layout.name);
    if columns[1..].contains(&columns[0]) {
        return Err(refuse(
            Code::BadValue,
            "the outcome is also named as the arm or a covariate".into(),
            "Name each column once.",
        ));
    }
    let (all, mut missing) = (rows.len(), BTreeMap::new());
    let gaps: Vec<_> = columns.iter().map(|&column| gaps(&rows, column)).collect();
    for (&column, gaps) in columns.iter().zip(&gaps).filter(|(_, gaps)| gaps.contains(&true)) {
        missing
            .insert(layout.header[column].clone(), gaps.iter().filter(|&&is_gap| is_gap).count());
    }
    let mut places = 0..;
    rows.retain(|_| places.next().is_some_and(|place: usize| gaps.iter().all(|gaps| !gaps[place])));

    let arms: Vec<_> = rows.iter().map(|row| category(row.get(Some(columns[1])))).collect();
    let (levels, wanted) = (arms.iter().collect::<BTreeSet<_>>(), category(&treated));
    let Some(control) = levels
        .iter()
        .find(|&&level| *level != wanted)
        .filter(|_| levels.len() == 2 && levels.contains(&wanted))
    else {
        let message = format!(
            "the column {} needs two values, one of them {}",
            quoted(&arm),
            quoted(treated.trim())
        );
        return Err(refuse(
            Code::BadValue,
            message,
            &format!("Its {} hold: {}.", counted(rows.len(), "complete row"), listed(&levels)),
        ));
    };
    let (mut names, mut design) = (Vec::new(), Vec::new());
    for (name, &column) in covariates.iter().zip(&columns[2..]) {
        let (cells, room) =
            (rows.iter().map(|row| row.get(Some(column))), MOST_COLUMNS - design.len());
        // A column that is partly numbers holds a typing mistake, not categories.
        let is_numeric = cells.clone().any(|cell| number::amount(cell).is_some());
        let categories: Vec<_> = cells.filter(|_| !is_numeric).map(category).collect();
        if categories.iter().collect::<BTreeSet<_>>().len().max(1) > room {
            return Err(refuse(
                Code::TooLarge,
                format!("with {} there are over 200 covariates and categories", quoted(name)),
                "Leave some out.",
            ));
        }
        design.extend(if is_numeric {
            vec![numbers(&layout, &rows, column)?]
        } else {
            indicators(&categories.iter().collect::<Vec<_>>())
        });
        names.resize(design.len(), name);
    }
    let is_treated: Vec<_> = arms.iter().map(|arm| *arm == wanted).collect();
    let fit = Regression::fit(&numbers(&layout, &rows, columns[0])?, &is_treated, &design)
        .ok_or_else(|| {
            let hint =
                "It needs more rows than covariates, and covariates that do not give the arm away.";
            refuse(
                Code::NoSolution,
                format!(
                    "the difference cannot be estimated from {}",
                    counted(rows.len(), "complete row")
                ),
                hint,
            )
        })?;
    let redundant = |&place: &usize| {
        let message = format!(
            "the covariate {} adds nothing to the others, and was left out",
            quoted(names[place])
        );
        Diagnostic::warning(Code::LeftOut, message, "Check that it is the right column.")
    };
    let warnings = fit.dropped.iter().map(redundant).collect();
    Ok(Ancova {
        estimate: fit.classical,
        outcome,
        treated: wanted.clone(),
        control: control.to_string(),
        left_out: all - rows.len(),
        missing,
        warnings,
        covariates,
    })
}

fn column(layout: &Layout, name: &str) -> Result<usize> {
    let exact: Vec<_> = layout.columns().filter(|&column| layout.header[column] == name).collect();
    let found = if exact.len() > 1 {
        None
    } else {
        exact.first().copied().or_else(|| layout.find(&[name]))
    };
    found.ok_or_else(|| {
        let hint = format!("The columns are: {}.", listed(&layout.header[layout.columns()]));
        Error::new(
            Code::UnknownColumn,
            format!("there is no column, or more than one, called {}", quoted(name)),
            hint,
        )
        .in_file(&layout.name)
    })
}

/// Which of a column's cells have no value. Among words, "None" is a category like any other.
fn gaps(rows: &[Row], column: usize) -> Vec<bool> {
    let cells = || rows.iter().map(|row| row.get(Some(column)));
    let is_numeric = cells().any(|cell| number::amount(cell).is_some());
    cells()
        .map(|cell| {
            cell == "." || (is_missing(cell) && (is_numeric || !cell.eq_ignore_ascii_case("none")))
        })
        .collect()
}

/// One spelling for `1` and `1.0`, and for `Yes` and `yes`.
fn category(cell: &str) -> String {
    number::decimal(cell.trim()).map_or_else(
        || cell.split_whitespace().collect::<Vec<_>>().join(" ").to_lowercase(),
        number::plain,
    )
}

/// The rest of the column settles whether `1,250` has a decimal comma. If it cannot, the cell is refused.
fn numbers(layout: &Layout, rows: &[Row], column: usize) -> Result<Vec<f64>> {
    let cells = || rows.iter().map(|row| row.get(Some(column)));
    let is_ambiguous = |cell: &str| {
        cell.contains(',')
            && number::decimal(cell).is_some()
            && number::decimal(cell) != number::amount(cell)
    };
    let has_decimal_commas = cells()
        .any(|cell| cell.contains(',') && number::decimal(cell).is_some() && !is_ambiguous(cell));
    let has_points = cells().any(|cell| cell.contains('.'));
    let read = |(row, cell): (&Row, &str)| {
        let value = match has_decimal_commas {
            true => number::decimal(cell).filter(|_| !cell.contains('.')),
            false => number::amount(cell).filter(|_| has_points || !is_ambiguous(cell)),
        };
        value.filter(|value| value.abs() < 1e100).ok_or_else(|| {
            let hint = "Write the column with one decimal mark and no thousands separator, and leave a missing value empty.";
            layout.in_cell(row.line, column, Error::new(Code::BadValue, format!("{} is not clearly a number", quoted(cell)), hint))
        })
    };
    rows.iter().zip(cells()).map(read).collect()
}
