//! A question's history as charts.

use super::question::MOST_LINES;
use crate::{
    Result,
    ledger::Estimate,
    operations::{Context, listing::QuestionDetail},
    time,
    view::charts::timeline::{Series, Timeline},
};

const MOST_OPTIONS: usize = 6;

/// One chart, or for a choice one for each option under its name.
pub fn of(question: &QuestionDetail, context: &Context) -> Result<Vec<(String, Timeline)>> {
    let (ledger, row) = (context.read()?, &question.row);
    let lines = &question.forecasts[question.forecasts.len().saturating_sub(MOST_LINES)..];
    let Some((first, last)) = lines.first().zip(lines.last()) else { return Ok(Vec::new()) };
    let end = question.resolved.unwrap_or(context.store.clock.now()).max(last.statement.time);
    let span = [first.statement.time, end].map(|at| {
        (
            time::seconds(at),
            ledger.rules().timezone.to_datetime(at).strftime("%-d %b %Y").to_string(),
        )
    });
    let mut names: Vec<_> = lines.iter().map(|line| line.statement.who.as_str()).collect();
    names.sort_by_key(|&name| (name != context.who, name));
    names.dedup();
    let each = |value: &dyn Fn(&Estimate) -> Option<f64>| -> Vec<_> {
        let series = |&name: &&str| {
            let own = lines.iter().map(|line| &line.statement).filter(|said| said.who == name);
            Series {
                name: name.rsplit(':').next().unwrap_or(name).to_owned(),
                class: if name == context.who { "own" } else { "other" },
                steps: own
                    .filter_map(|said| Some((time::seconds(said.time), value(&said.estimate)?)))
                    .collect(),
            }
        };
        names.iter().map(series).collect()
    };
    if row.kind.level().is_some() {
        let bounds = |estimate: &Estimate| {
            if let Estimate::Interval(range) = estimate { Some(range.bounds) } else { None }
        };
        let (lows, highs) = (
            each(&|estimate| Some(bounds(estimate)?.low())),
            each(&|estimate| Some(bounds(estimate)?.high())),
        );
        let series: Vec<_> = lows.into_iter().zip(highs).flat_map(<[Series; 2]>::from).collect();
        return Ok(vec![(
            "Each forecaster's two bounds".to_owned(),
            Timeline::of_amounts(&series, span),
        )]);
    }
    let pooled =
        (row.forecasters > 1).then(|| question.pool_over_time(ledger.rules().pool(), MOST_LINES));
    let chart = |option: usize| {
        let pool = pooled.as_ref().map(|pooled| {
            let steps = pooled
                .iter()
                .filter_map(|(time, chances)| Some((*time, chances.get(option)?.get())));
            Series { name: "pool".into(), class: "pool", steps: steps.collect() }
        });
        let base = row.base_rate.map(|rate| Series {
            name: "base rate".into(),
            class: "base",
            steps: vec![(span[0].0, rate.get())],
        });
        let series: Vec<_> = pool
            .into_iter()
            .chain(base)
            .chain(each(&|estimate| Some(estimate.probabilities().get(option)?.get())))
            .collect();
        (
            row.options.get(option).cloned().unwrap_or_default(),
            Timeline::of_chances(&series, span.clone()),
        )
    };
    Ok((0..row.options.len().clamp(1, MOST_OPTIONS)).map(chart).collect())
}
