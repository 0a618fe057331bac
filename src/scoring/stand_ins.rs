//! The pool and the base rates, as forecasters that someone can be compared with.

use std::collections::BTreeMap;

use super::{
    ByForecaster, ChoiceRow, Observation, Quantile, QuantileRow, RangeRow, Record, Scored, Track,
};
use crate::probability::{Interval, Pool, Probability, median, pool_chances};

/// A yes/no row, as its track and its place there.
type Placed<'a> = (&'a Track, usize);

impl Record {
    /// Everyone's last forecast of each question, pooled. Bounds and quantiles take the median.
    pub fn pooled(&self, name: &str, pool: Pool) -> Self {
        let mut track = Track::named(name);
        for members in self.yes_no_by_question() {
            let forecast = |&(own, row): &Placed<'_>| own.observations[row].forecast();
            if let Ok(pooled) = pool.combine(&members.iter().map(forecast).collect::<Vec<_>>()) {
                add_in_place_of(members[0], pooled, &mut track);
            }
        }
        Self {
            yes_no: vec![track],
            choice: pooled_rows(name, &self.choice, |rows| pooled_choice(rows, pool)),
            number: pooled_rows(name, &self.number, pooled_range),
            date: pooled_rows(name, &self.date, pooled_range),
            quantile: pooled_rows(name, &self.quantile, pooled_quantiles),
        }
    }

    /// A forecast of `rate_of` each yes/no question that has one.
    pub fn at_rates(&self, name: &str, rate_of: impl Fn(usize) -> Option<Probability>) -> Self {
        let mut track = Track::named(name);
        for members in self.yes_no_by_question() {
            let (own, row) = members[0];
            if let Some(rate) = rate_of(own.observations[row].question as usize) {
                add_in_place_of(members[0], rate, &mut track);
            }
        }
        Self { yes_no: vec![track], ..Self::default() }
    }

    /// The weighted share of the yes/no questions that happened.
    pub fn overall_rate(&self) -> Probability {
        let mut all = 0.0;
        let mut happened = 0.0;
        for members in self.yes_no_by_question() {
            let (own, row) = members[0];
            let weight = own.footing(row).weight;
            all += weight;
            happened += weight * f64::from(own.observations[row].happened());
        }
        Probability::saturating(if all > 0.0 { happened / all } else { 0.5 })
    }

    /// Whether any yes/no question happened for one forecaster and not for another.
    pub fn has_split_outcomes(&self) -> bool {
        let happened = |&(own, row): &Placed<'_>| own.observations[row].happened();
        let is_split = |members: Vec<Placed<'_>>| {
            members.iter().any(|member| happened(member) != happened(&members[0]))
        };
        self.yes_no_by_question().any(is_split)
    }

    /// Each forecaster's last row of each question.
    fn yes_no_by_question(&self) -> impl Iterator<Item = Vec<Placed<'_>>> {
        let mut questions = BTreeMap::<u32, Vec<Placed<'_>>>::new();
        for track in &self.yes_no {
            for (row, observation) in track.observations.iter().enumerate() {
                let members = questions.entry(observation.question).or_default();
                members.pop_if(|(earlier, _)| earlier.name == track.name);
                members.push((track, row));
            }
        }
        questions.remove(&Observation::ALONE);
        questions.into_values()
    }
}

/// Adds a row with another forecast, and the same question, cluster, weight and outcome.
fn add_in_place_of((source, row): Placed<'_>, forecast: Probability, track: &mut Track) {
    let like = source.observations[row];
    let observation = Observation::new(forecast, like.happened()).about(like.question);
    track.observations.push(observation.in_cluster(like.cluster));
    track.weights.extend(source.weights.get(row));
}

fn pooled_rows<Row: Scored>(
    name: &str,
    forecasters: &ByForecaster<Row>,
    pool: impl Fn(&[&Row]) -> Option<Row>,
) -> ByForecaster<Row> {
    let mut questions = BTreeMap::<u32, Vec<&Row>>::new();
    for rows in forecasters.values() {
        let last: BTreeMap<_, _> = rows.iter().map(|row| (row.footing().question, row)).collect();
        for (question, row) in last {
            questions.entry(question).or_default().push(row);
        }
    }
    let pooled = questions.values().filter_map(|rows| pool(rows)).collect();
    BTreeMap::from([(name.to_owned(), pooled)])
}

fn pooled_choice(rows: &[&ChoiceRow], pool: Pool) -> Option<ChoiceRow> {
    let chances: Vec<_> = rows.iter().map(|row| row.chances.as_slice()).collect();
    Some(ChoiceRow { chances: pool_chances(&chances, pool)?, ..rows[0].clone() })
}

/// Ranges of different levels have no pool.
fn pooled_range(rows: &[&RangeRow]) -> Option<RangeRow> {
    if rows.iter().any(|row| row.level != rows[0].level) {
        return None;
    }
    let low = median(rows.iter().map(|row| row.bounds.low()).collect())?;
    let high = median(rows.iter().map(|row| row.bounds.high()).collect())?;
    Some(RangeRow { bounds: Interval::checked(low, high)?, best: None, ..rows[0].clone() })
}

/// Nor have quantiles at different levels.
fn pooled_quantiles(rows: &[&QuantileRow]) -> Option<QuantileRow> {
    if rows.iter().any(|row| !row.levels().eq(rows[0].levels())) {
        return None;
    }
    let mut quantiles = Vec::new();
    for (place, own) in rows[0].quantiles.iter().enumerate() {
        let value = median(rows.iter().map(|row| row.quantiles[place].value).collect())?;
        quantiles.push(Quantile { value, ..*own });
    }
    Some(QuantileRow { quantiles, ..rows[0].clone() })
}
