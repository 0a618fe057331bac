//! Prose, which may be a ledger or hold tables or a list.

use super::{
    builder::Builder,
    document::Document,
    list::List,
    opening::{Fit, Opening},
    table::Table,
};
use crate::{
    Code, Diagnostic, Result,
    diagnostic::{Control, Remedy, Suggestion},
    ledger::{Ledger, Question, markdown_tables},
    tables::{limits::bad_table, options::Format},
    text::{counted, squashed},
};

/// No more tables than this with different headers are rated.
const MOST_TABLES: usize = 100;

/// The tables that share one header, as one.
struct Candidate {
    table: Table,
    fit: Fit,
    line: usize,
    rows: usize,
}

pub fn open(name: &str, text: &str, opening: &Opening<'_>) -> Result<Document> {
    let mut list = List::new(name, text);
    let Some(mut best) = best_table(name, text, opening)? else {
        let parsed = Ledger::parse(text);
        // A post's front matter may have a `status`, which alone does not make it a ledger.
        let has_terms =
            |question: &Question| question.resolves.is_some() || question.resolve_by.is_some();
        let is_ledger =
            parsed.questions().iter().any(has_terms) || !parsed.forecasters().is_empty();
        return if is_ledger { ledger(name, parsed) } else { Ok(Document::List(list)) };
    };
    let claims = list.claims.len();
    if claims == 0
        || opening.options.format == Some(Format::Table)
        || opening.options.names_columns()
    {
        return Ok(Document::Table(best.table));
    }
    let is_graded = list.claims.iter().any(|listed| listed.claim.grade.is_some());
    let unread = |what: String, format: Format| {
        let remedy = Remedy::new("To read that instead, give {}.", [Control::Format.set(format)]);
        Diagnostic::warning(Code::LeftOut, format!("{what} was not read"), remedy).in_file(name)
    };
    match best.fit {
        Fit::Other if is_graded || claims > best.rows => Ok(Document::List(list)),
        Fit::Forecasts if is_graded || claims > best.rows => {
            list.warnings
                .push(unread(format!("the table on line {}", best.line), Format::Markdown));
            Ok(Document::List(list))
        }
        Fit::Scorable if is_graded && claims >= best.rows => Err(ask_which(name, claims, &best)),
        _ => {
            let what = format!("a list of {}", counted(claims, "claim"));
            best.table.layout.warnings.push(unread(what, Format::List));
            Ok(Document::Table(best.table))
        }
    }
}

pub fn ledger(name: &str, ledger: Ledger) -> Result<Document> {
    ledger.refuse_any(&[Code::NewerFormat]).map_err(|error| error.in_file(name))?;
    Ok(Document::Ledger(ledger))
}

pub fn table(name: &str, text: &str, opening: &Opening<'_>) -> Result<Table> {
    let hint = "A Markdown table has a header, and under it a line such as |---|---|.";
    let best = best_table(name, text, opening)?;
    best.map(|best| best.table)
        .ok_or_else(|| bad_table("there is no Markdown table", hint).in_file(name))
}

/// The table that fits best, and of those the widest. A post may have one under each heading.
fn best_table(name: &str, text: &str, opening: &Opening<'_>) -> Result<Option<Candidate>> {
    let mut groups: Vec<Vec<(usize, Vec<String>)>> = Vec::new();
    let mut places = foldhash::HashMap::default();
    for mut rows in markdown_tables(text) {
        let header: Vec<_> = rows[0].1.iter().map(|name| squashed(name)).collect();
        let place = *places.entry(header).or_insert(groups.len());
        match groups.get_mut(place) {
            Some(group) => group.extend(rows.drain(1..)),
            None => groups.push(rows),
        }
    }
    groups.sort_by_key(|rows| std::cmp::Reverse(rows[0].1.len()));
    let mut candidates = Vec::new();
    for rows in groups.iter().take(MOST_TABLES) {
        let mut builder = Builder::default();
        for (line, cells) in rows {
            builder.row(*line as u64, cells);
        }
        match builder.finish(name, "line", None) {
            Ok(table) => candidates.push(Candidate {
                fit: (opening.fit)(&table),
                table,
                line: rows[0].0,
                rows: rows.len() - 1,
            }),
            Err(error) if groups.len() == 1 => return Err(error),
            Err(_) => {}
        }
    }
    candidates.sort_by_key(|candidate| std::cmp::Reverse(candidate.fit));
    let mut candidates = candidates.into_iter();
    let Some(mut best) = candidates.next() else { return Ok(None) };
    for other in candidates.filter(|other| other.fit > Fit::Other) {
        let message =
            format!("the table on line {} was not read, as it has other columns", other.line);
        let hint = "Tables are read as one when they have the same header.";
        best.table
            .layout
            .warnings
            .push(Diagnostic::warning(Code::LeftOut, message, hint).in_file(name));
    }
    Ok(Some(best))
}

fn ask_which(name: &str, claims: usize, table: &Candidate) -> crate::Error {
    let formats = [Format::List, Format::Markdown].map(|format| Control::Format.set(format));
    let meanings = [
        format!("Read the list of {}", counted(claims, "claim")),
        format!("Read the table of {} on line {}", counted(table.rows, "row"), table.line),
    ];
    let remedy = Remedy::new("Choose with {} or {}.", formats.clone());
    let suggestions = meanings
        .into_iter()
        .zip(formats)
        .map(|(meaning, format)| Suggestion::new(meaning, vec![format]));
    bad_table("both a list and a table in this file hold forecasts", remedy)
        .in_file(name)
        .suggesting(suggestions)
}
