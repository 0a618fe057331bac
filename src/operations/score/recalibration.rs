//! Whether a correction would have helped each forecaster, and what it is.

use std::collections::BTreeMap;

use rayon::prelude::*;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{
    forecasts::{Forecasts, NAMELESS, Wanted},
    source::Source,
    standings::Named,
};
use crate::{
    Code, Diagnostic, Error, Result,
    diagnostic::{Control, Remedy},
    operations::Period,
    scoring::{ForecastKind, Record, Selection, lot, recalibration::Recalibration},
    tables::{self, ColumnsUsed, CorrectedTable, Corrections, Input, Needs, Scale, Sheet},
};

#[derive(clap::Args, Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct RecalibrateRequest {
    /// Which forecasts: first, final or all (default: final for a ledger, all for a table)
    #[arg(long = "use", value_name = "WHICH")]
    #[serde(rename = "use")]
    pub selection: Option<Selection>,
    /// Treat questions with one value of this column as one; for a ledger, tag or quarter
    #[arg(long, value_name = "COLUMN")]
    pub cluster: Option<String>,
    /// Only this forecaster
    #[arg(long)]
    pub who: Option<String>,
    /// The kind of forecast: yes-no or choice (default: the first that there is)
    #[arg(long)]
    pub kind: Option<ForecastKind>,
    #[command(flatten)]
    #[serde(flatten)]
    pub period: Period,
}

#[derive(Debug, Serialize, JsonSchema)]
pub struct Recalibrated {
    #[serde(rename = "use")]
    pub selection: Selection,
    pub kind: ForecastKind,
    /// Those who would have gained most come first.
    pub forecasters: Vec<Named<Recalibration>>,
    /// What was done to a table of new forecasts, if one was given.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub applied: Option<Applied>,
    /// What was read, and what was left out.
    pub provenance: Vec<String>,
    pub warnings: Vec<Diagnostic>,
    #[serde(skip)]
    is_nameless: bool,
    #[serde(skip)]
    columns: Option<ColumnsUsed>,
    #[serde(skip)]
    scale: Option<Scale>,
}

#[derive(Debug, Serialize, JsonSchema)]
pub struct Applied {
    pub source: String,
    /// How many of its forecasts were corrected.
    pub changed: usize,
    /// How many were copied as they are.
    pub unchanged: usize,
}

pub fn recalibrate(source: &Source, request: &RecalibrateRequest) -> Result<Recalibrated> {
    source.check_unweighted("the forward test")?;
    if request.selection == Some(Selection::TimeWeighted) {
        let remedy = Remedy::new("Use {}.", [Control::Use.set("final")]);
        let message = "an average over time is not a forecast that can be corrected";
        return Err(Error::new(Code::BadValue, message, remedy).in_field("use"));
    }
    let needs = Needs {
        cluster: request.cluster.as_deref(),
        order: true,
        row_numbers: true,
        ..Needs::PLAIN
    };
    let wanted = Wanted { selection: request.selection, period: &request.period, needs };
    let mut forecasts = Forecasts::read(source.open()?, source.clock(), &wanted)?;
    let is_nameless = forecasts.names() == [""];
    forecasts.sheet.record.name_the_nameless(NAMELESS);
    forecasts.narrow(request.who.as_deref(), request.kind)?;

    let record = &forecasts.sheet.record;
    let kind = record.kinds().first().copied();
    let turns = Turns::new(&forecasts.sheet);
    let mut forecasters = match kind {
        Some(ForecastKind::YesNo) => of_yes_no(record, &turns),
        Some(ForecastKind::Choice) => of_choices(record, &turns),
        Some(ForecastKind::Number | ForecastKind::Date | ForecastKind::Quantile) => {
            let hint =
                "For ranges and quantiles, `calibrant score` says whether they are too narrow.";
            return Err(Error::new(Code::NoForecast, "only chances can be recalibrated", hint));
        }
        None => {
            let hint = "A correction is learnt from forecasts that have resolved.";
            return Err(Error::new(Code::NoForecast, "no forecast has an outcome yet", hint));
        }
    };
    forecasters.sort_by(|a, b| {
        b.scores.log_saved.total_cmp(&a.scores.log_saved).then(a.name.cmp(&b.name))
    });
    if forecasters.iter().any(|own| own.scores.is_sorted_by_outcome) {
        let hint = "The test learns from earlier rows and corrects later ones, so its verdict means \
            nothing here. Shuffle the rows, or give their times.";
        let message = "the forecasts are in order of their outcomes";
        forecasts.sheet.warnings.push(Diagnostic::warning(Code::DoubtfulReading, message, hint));
    }
    Ok(Recalibrated {
        selection: forecasts.selection,
        kind: kind.unwrap_or(ForecastKind::YesNo),
        forecasters,
        applied: None,
        is_nameless,
        provenance: forecasts.provenance(),
        columns: forecasts.columns().cloned(),
        scale: source.reading().and_then(|reading| reading.scale),
        warnings: forecasts.sheet.warnings,
    })
}

fn of_yes_no(record: &Record, turns: &Turns) -> Vec<Named<Recalibration>> {
    let tested = record.yes_no.par_iter().map(|track| {
        let rows = track.observations.iter().map(|row| (turns.0[&row.cluster], row));
        Named::new(track.name.clone(), Recalibration::test_forwards(rows.collect()))
    });
    tested.collect()
}

fn of_choices(record: &Record, turns: &Turns) -> Vec<Named<Recalibration>> {
    let tested = record.choice.par_iter().map(|(name, rows)| {
        let rows = rows.iter().map(|row| (turns.0[&row.footing.cluster], row));
        Named::new(name.clone(), Recalibration::test_forwards(rows.collect()))
    });
    tested.collect()
}

/// The turn of each cluster, which is a question unless a wider one was named.
struct Turns(foldhash::HashMap<u32, u64>);

impl Turns {
    /// By first forecast, and then by the hash of the name. Without names, as the rows stand.
    fn new(sheet: &Sheet) -> Self {
        let record = &sheet.record;
        let yes_no = record.yes_no.iter().flat_map(|track| &track.observations);
        let choices = record.choice.values().flatten().map(|row| row.footing);
        let rows = yes_no
            .map(|row| (row.cluster, row.question))
            .chain(choices.map(|own| (own.cluster, own.question)));
        let mut opened = foldhash::HashMap::<u32, f64>::default();
        for (cluster, question) in rows {
            let timing = sheet.timings.as_ref().and_then(|timings| timings.get(question as usize));
            let time = timing.map_or(0.0, |timing| timing.opened);
            let earliest = opened.entry(cluster).or_insert(time);
            *earliest = earliest.min(time);
        }

        let names = sheet.clusters.as_ref().unwrap_or(&sheet.questions);
        let mut order = Vec::new();
        for (cluster, time) in opened {
            order.push((time, names.get(cluster as usize).map(|name| lot(name)), cluster));
        }
        order.sort_unstable_by(|a, b| a.0.total_cmp(&b.0).then((a.1, a.2).cmp(&(b.1, b.2))));
        Self(order.into_iter().map(|(.., cluster)| cluster).zip(0..).collect())
    }
}

impl Recalibrated {
    /// Returns a table of new forecasts with a corrected column. Only those who gained are changed,
    /// unless it `is_forced`.
    pub fn apply(&mut self, new: &Input, is_forced: bool) -> Result<CorrectedTable> {
        let mut corrections = Corrections {
            kind: self.kind,
            by_forecaster: BTreeMap::new(),
            is_nameless: self.is_nameless,
            columns: self.columns.as_ref(),
            scale: self.scale,
        };
        for Named { name, scores, .. } in &self.forecasters {
            let is_wanted = scores.gain || (is_forced && scores.n > 0);
            corrections.by_forecaster.insert(name, is_wanted.then(|| scores.correction()));
        }
        let mut table = tables::corrected(new, &corrections)?;
        self.applied = Some(Applied {
            source: new.name.clone(),
            changed: table.changed,
            unchanged: table.unchanged,
        });
        self.warnings.append(&mut table.warnings);
        Ok(table)
    }
}
