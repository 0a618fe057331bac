//! One forecaster's rows, and choosing one of them for each question.

use rayon::prelude::*;

use crate::scoring::{Life, Observation, Record, Selection, Spell, TimeAverage, Timing, Track};

#[derive(Default)]
pub struct History {
    pub track: Track,
    /// The group of each row, if groups were asked for.
    pub groups: Vec<u32>,
    /// The time of each row in seconds, if times matter.
    pub times: Vec<f64>,
}

impl History {
    pub fn select_all(histories: &mut [Self], selection: Selection, timings: Option<&[Timing]>) {
        histories.par_iter_mut().for_each(|history| history.select(selection, timings));
    }

    /// Makes the largest weight 1.
    pub fn scale_weights(histories: &mut [Self]) {
        let weights = histories.iter().flat_map(|history| &history.track.weights);
        let heaviest = weights.copied().fold(0.0, f64::max);
        for weight in histories.iter_mut().flat_map(|history| &mut history.track.weights) {
            *weight /= heaviest;
        }
    }

    pub fn append(&mut self, other: Self) {
        self.track.observations.extend(other.track.observations);
        self.track.weights.extend(other.track.weights);
        self.groups.extend(other.groups);
        self.times.extend(other.times);
    }

    fn time(&self, row: usize) -> f64 {
        self.times.get(row).copied().unwrap_or_default()
    }

    /// Keeps one row for each question.
    fn select(&mut self, selection: Selection, timings: Option<&[Timing]>) {
        let all = std::mem::take(&mut self.track.observations);
        let groups = std::mem::take(&mut self.groups);
        let weights = std::mem::take(&mut self.track.weights);
        let mut order: Vec<_> = (0..all.len()).collect();
        order.sort_by(|&a, &b| {
            all[a].question.cmp(&all[b].question).then(self.time(a).total_cmp(&self.time(b)))
        });
        let share_question = |&a: &usize, &b: &usize| {
            all[a].question == all[b].question && all[a].question != Observation::ALONE
        };
        for rows in order.chunk_by(share_question) {
            let kept = if selection == Selection::First { rows[0] } else { rows[rows.len() - 1] };
            self.track.observations.push(all[kept]);
            self.groups.extend(groups.get(kept));
            self.track.weights.extend(weights.get(kept));
            if selection != Selection::TimeWeighted {
                continue;
            }
            let forecasts: Vec<_> = rows.iter().map(|&row| all[row].forecast()).collect();
            let spells: Vec<_> = rows.iter().map(|&row| Spell::starting(self.time(row))).collect();
            let life = match timings.and_then(|timings| timings.get(all[kept].question as usize)) {
                Some(timing) => Life {
                    opened: timing.opened,
                    ended: timing.settled.unwrap_or(timing.last_forecast),
                },
                None => Life { opened: spells[0].from, ended: spells[0].from },
            };
            self.track.averages.push(TimeAverage::new(&forecasts, &spells, life));
        }
        self.times.clear();
    }
}

/// Each group's rows by forecaster, in order of name.
pub fn by_group(histories: &[History], names: Vec<String>) -> Vec<(String, Record)> {
    let mut groups: Vec<_> = names.into_iter().map(|name| (name, Record::default())).collect();
    for History { track, groups: numbers, .. } in histories {
        for (row, &number) in numbers.iter().enumerate() {
            let tracks = &mut groups[number as usize].1.yes_no;
            let mut own = tracks
                .pop_if(|own| own.name == track.name)
                .unwrap_or_else(|| Track::named(&track.name));
            own.copy_row(track, row);
            tracks.push(own);
        }
    }
    groups.retain(|(_, record)| !record.yes_no.is_empty());
    groups.sort_by(|a, b| a.0.cmp(&b.0));
    groups
}
