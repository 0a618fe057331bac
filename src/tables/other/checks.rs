//! Refusing a table of choices, ranges or quantiles that cannot give what is asked of it.

use super::{
    file::FileForecasts,
    forecast::{Forecast, Unread},
};
use crate::{
    Code, Diagnostic, Error, Result,
    diagnostic::{Change, Control, Remedy},
    scoring::Selection,
    tables::{
        formats::Layout,
        limits::bad_table,
        needs::{Needs, OpenTable},
        options::ReadingOptions,
        other_reading::OtherReading,
        skipping::{self, is_a_twentieth_at_most},
    },
    text::{counted, grouped},
};

pub fn check_needs(files: &[(OpenTable<'_>, OtherReading)], needs: Needs<'_>) -> Result<()> {
    if needs.selection == Selection::TimeWeighted {
        let remedy = Remedy::new("Use {}, or keep them in a ledger.", [Control::Use.set("final")]);
        return Err(bad_table("only yes/no forecasts in a table can be weighted by time", remedy));
    }
    let has_named = files.iter().any(|(_, reading)| !reading.question.is_empty());
    for (file, reading) in files {
        // Files of one forecaster each can be matched row by row.
        let pairs_by_row = files.len() > 1 && reading.forecaster.is_none();
        let needs_names =
            has_named || needs.selection != Selection::All || (needs.pairs && !pairs_by_row);
        if reading.question.is_empty() && needs_names {
            let remedy = Remedy::new("Name it with {}.", [Change::Use(Control::Question)]);
            let error = Error::new(Code::UnknownColumn, "this needs a column of questions", remedy);
            return Err(error.in_file(&file.table.layout.name));
        }
    }
    Ok(())
}

pub fn many_skipped(invalid: u64, forecasts: usize, layout: &Layout) -> Option<Diagnostic> {
    if is_a_twentieth_at_most(invalid, forecasts as u64) {
        return None;
    }
    let message = format!(
        "{} of {} were skipped for a bad value",
        grouped(invalid),
        counted(forecasts, "forecast")
    );
    let hint = "Leaving out so many can bias the scores. Correct the values.";
    Some(Diagnostic::warning(Code::LeftOut, message, hint).in_file(&layout.name))
}

/// Refuses the first bad forecast, unless such are to be skipped and some others are good.
pub fn check_forecasts(
    file: &FileForecasts,
    layout: &Layout,
    options: &ReadingOptions,
) -> Result<()> {
    if file.forecasts.is_empty() && file.skips.unwanted > 0 {
        return Err(skipping::no_row_meets_conditions(&layout.name));
    }
    check_not_scattered(file, layout)?;
    let mut errors = file.forecasts.iter().filter_map(|(_, forecast)| match forecast {
        Err(Unread::Invalid(error)) => Some(error),
        _ => None,
    });
    let Some(first) = errors.next() else { return Ok(()) };
    let bad = 1 + errors.count() as u64;
    let good = file.forecasts.iter().filter(|(_, forecast)| forecast.is_ok()).count() as u64;
    if options.skip_invalid && good > 0 {
        return Ok(());
    }
    if good < 3 || (bad > 1 && !is_a_twentieth_at_most(bad, bad + good)) {
        return Err(first.clone());
    }
    let (remedy, suggestion) = skipping::offer(first.diagnostic().remedy.clone(), bad, "forecast");
    Err(first.clone().with_hint(remedy).suggesting([suggestion]))
}

/// A column that changes from row to row, taken as part of the question, makes each quantile a
/// forecast by itself.
fn check_not_scattered(file: &FileForecasts, layout: &Layout) -> Result<()> {
    let mut lone_levels = foldhash::HashSet::default();
    let mut lone = 0;
    let mut all = 0;
    for (_, forecast) in &file.forecasts {
        let Ok(Forecast::Quantiles { quantiles, .. }) = forecast else { continue };
        all += 1;
        if let [only] = quantiles[..] {
            lone += 1;
            lone_levels.insert(only.level.to_bits());
        }
    }
    if lone_levels.len() < 2 || lone * 2 <= all {
        return Ok(());
    }
    let remedy = Remedy::new(
        "Name each column that the rows of one forecast share with {}.",
        [Change::Use(Control::Question)],
    );
    Err(bad_table("cannot tell which rows make one forecast", remedy).in_file(&layout.name))
}
