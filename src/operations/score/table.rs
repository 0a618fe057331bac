//! Scoring tables.

use super::{ScoreOptions, ScoreReport, Scores, report::named_scores};
use crate::{
    Code, Error, Result,
    ledger::Ranking,
    scoring::{Binning, Selection},
    tables::{Needs, OpenTable, ReadingOptions, Sheet},
};

pub fn score(
    mut files: Vec<OpenTable<'_>>,
    reading: &ReadingOptions,
    options: &ScoreOptions,
) -> Result<ScoreReport> {
    let scorer = options.scorer()?;
    let selection = options.selection.unwrap_or(Selection::All);
    let group_by = options.group_by.as_deref();
    let needs_only_totals =
        options.only.is_some() && selection == Selection::All && scorer.binning == Binning::Uniform;
    if needs_only_totals && files.len() == 1 {
        let (mut sheet, overall) = Sheet::totals(files.remove(0), reading, group_by, scorer.bins)?;
        let mut report = ScoreReport::new(Scores::new(overall, options), selection);
        report.forecasters = named_scores(std::mem::take(&mut sheet.forecasters), options);
        report.groups = sheet.groups.take().map(|groups| named_scores(groups, options));
        return finished(report, sheet);
    }
    let cluster = options.cluster.as_deref();
    let needs = Needs { selection, group_by, cluster, pairs: false, shares_outcomes: false };
    let sheet = Sheet::tracks(files, reading, needs)?;
    let report =
        ScoreReport::from_tracks(&sheet.forecasters, sheet.groups.as_deref(), selection, options)?;
    finished(report, sheet)
}

fn finished<T>(mut report: ScoreReport, sheet: Sheet<T>) -> Result<ScoreReport> {
    for (reason, count) in sheet.skips.reasons() {
        report.skip(reason, count);
    }
    if report.overall.n() == 0 && report.skipped == 0 {
        let error = Error::new(
            Code::BadTable,
            "the table has a header but no rows",
            "Check that it is the right file.",
        );
        return Err(error.in_file(sheet.name));
    }
    report.rank(Ranking::Brier);
    Ok(ScoreReport {
        source: sheet.name,
        columns: Some(sheet.columns),
        warnings: sheet.warnings,
        ..report
    })
}
