//! The forecasts of one or more tables, sorted by forecaster and ready to score.

mod clock;
mod gather;
mod history;
mod several;

pub use self::gather::{Needs, OpenTable};
use self::{
    gather::{forecaster_names, gather, group_names, plan_of},
    history::{History, by_group},
};
use super::{
    checks,
    columns::column_named,
    open::open_table,
    options::ReadingOptions,
    reading::ColumnsUsed,
    scan::{Skips, Totals, scan},
};
use crate::{
    Diagnostic, Result,
    scoring::{Measures, Selection, Timing, Track},
};

/// What was read of each forecaster and group: their rows, or just their measures.
pub struct Sheet<T> {
    pub name: String,
    pub columns: ColumnsUsed,
    pub skips: Skips,
    pub warnings: Vec<Diagnostic>,
    pub forecasters: Vec<T>,
    pub groups: Option<Vec<T>>,
    /// When each question was forecast and settled, if the table says.
    pub timings: Option<Vec<Timing>>,
}

impl Sheet<(String, Measures)> {
    /// The Brier score, log score and bins of every row, in one pass and little memory.
    pub fn totals(
        file: OpenTable<'_>,
        options: &ReadingOptions,
        group_by: Option<&str>,
        bins: usize,
    ) -> Result<(Self, Measures)> {
        let mut plan = plan_of(&file.table, options)?;
        if let Some(name) = group_by {
            plan.label(column_named(&plan.layout, name)?);
        }
        let reopen = || Ok(open_table(file.input, options)?.body);
        let (totals, found) = scan(&mut plan, file.table.body, reopen, || Totals::new(bins))?;
        let each = |names: Vec<String>, accounts| {
            let mut measured = Vec::new();
            for (account, name) in names.into_iter().enumerate() {
                let measures = totals.measures(accounts, account..account + 1);
                if measures.n > 0 {
                    measured.push((name, measures));
                }
            }
            measured
        };
        let forecasters = each(forecaster_names(&plan, &found), &totals.forecasters);
        let mut groups = found.labels.first().map(|names| each(group_names(names), &totals.groups));
        if let Some(groups) = &mut groups {
            groups.sort_by(|a, b| a.0.cmp(&b.0));
        }
        let overall = totals.measures(&totals.forecasters, 0..found.forecasters.names.len());
        let columns = plan.reading.used(&plan.layout.header);
        let mut warnings = [plan.layout.warnings, plan.reading.warnings, found.warnings].concat();
        warnings.extend(checks::doubt_totals(&overall, &columns));
        let name = plan.layout.name;
        let sheet = Self {
            name,
            columns,
            skips: found.skips,
            warnings,
            forecasters,
            groups,
            timings: None,
        };
        Ok((sheet, overall))
    }
}

impl Sheet<Track> {
    /// Several files are several forecasters. There must be at least one.
    pub fn tracks(
        files: Vec<OpenTable<'_>>,
        options: &ReadingOptions,
        needs: Needs<'_>,
    ) -> Result<Self> {
        let is_alone = files.len() == 1;
        let mut parts = Vec::new();
        for file in files {
            parts.push(gather(file, options, needs, is_alone)?);
        }
        let mut all = if is_alone { parts.remove(0) } else { several::merged(parts, needs)? };
        if needs.shares_outcomes {
            all.check_shared_outcomes()?;
        }
        let timings = all.timings();
        if needs.selection != Selection::All {
            History::select_all(&mut all.histories, needs.selection, timings.as_deref());
        }
        let groups = all.groups.map(|names| by_group(&all.histories, group_names(&names)));
        let mut forecasters: Vec<_> =
            all.histories.into_iter().map(|history| history.track).collect();
        forecasters.retain(|track| !track.observations.is_empty());
        all.warnings.extend(checks::doubt_tracks(&forecasters, &all.columns));
        Ok(Self {
            name: all.name,
            columns: all.columns,
            skips: all.skips,
            warnings: all.warnings,
            forecasters,
            groups,
            timings,
        })
    }
}
