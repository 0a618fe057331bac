//! Reading one or more tables into a [`Sheet`], or into running totals.

mod gather;
mod history;
mod several;

use self::{
    gather::{forecaster_names, gather, group_names, plan_of},
    history::{History, by_group},
};
use super::{
    checks,
    columns::{Purpose, column_named, propose_other},
    limits::bad_table,
    needs::{Needs, OpenTable, Sheet},
    open::open_table,
    options::ReadingOptions,
    other,
    scan::{Totals, scan},
};
use crate::{
    Result,
    scoring::{Measures, Record, Selection},
};

/// The Brier score, log score and bins of a table. The sheet has no rows.
pub struct QuickSheet {
    pub sheet: Sheet,
    pub overall: Measures,
    pub forecasters: Vec<(String, Measures)>,
    pub groups: Option<Vec<(String, Measures)>>,
}

impl QuickSheet {
    /// Whether running totals can score the table: it must hold unweighted yes/no forecasts.
    pub fn can_read(file: &OpenTable<'_>, options: &ReadingOptions) -> Result<bool> {
        Ok(options.weight.is_none()
            && propose_other(&file.table, options, Purpose::Score)?.is_none())
    }

    /// Takes one pass and little memory.
    pub fn read(
        file: OpenTable<'_>,
        options: &ReadingOptions,
        group_by: Option<&str>,
        bins: usize,
    ) -> Result<Self> {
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
        let sheet = Sheet {
            name: plan.layout.name,
            columns,
            skips: found.skips,
            warnings,
            ..Sheet::default()
        };
        Ok(Self { sheet, overall, forecasters, groups })
    }
}

impl Sheet {
    /// Several files are several forecasters. There must be at least one.
    pub fn read(
        files: Vec<OpenTable<'_>>,
        options: &ReadingOptions,
        needs: Needs<'_>,
    ) -> Result<Self> {
        let mut yes_no = Vec::new();
        let mut others = Vec::new();
        for file in files {
            match propose_other(&file.table, options, Purpose::Score)? {
                Some(reading) => others.push((file, reading)),
                None => yes_no.push(file),
            }
        }
        match (yes_no.first(), others.first()) {
            (_, None) => Self::read_yes_no(yes_no, options, needs),
            (None, Some(_)) => other::read(others, options, needs),
            (Some(one), Some((another, _))) => {
                let message = format!(
                    "{} and {} hold different kinds of forecast",
                    one.input.name, another.input.name
                );
                Err(bad_table(message, "Score each kind by itself."))
            }
        }
    }

    fn read_yes_no(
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
        History::scale_weights(&mut all.histories);
        let groups = all.groups.map(|names| by_group(&all.histories, group_names(&names)));
        let mut yes_no: Vec<_> = all.histories.into_iter().map(|history| history.track).collect();
        yes_no.retain(|track| !track.observations.is_empty());
        all.warnings.extend(checks::doubt_tracks(&yes_no, &all.columns));
        let base_rates = all.facts.iter().map(|facts| facts.base_rate);
        Ok(Self {
            name: all.name,
            columns: all.columns,
            skips: all.skips,
            warnings: all.warnings,
            record: Record { yes_no, ..Record::default() },
            groups,
            questions: all.questions.names,
            clusters: all.clusters.map(|clusters| clusters.names),
            timings,
            base_rates: all.has_base_rates.then(|| base_rates.collect()),
            has_outcome_per_row: all.has_outcome_per_row,
        })
    }
}
