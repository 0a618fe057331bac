//! One forecaster's rows, and choosing one of them for each question.

use rayon::prelude::*;

use crate::scoring::{Life, Observation, Selection, Spell, TimeAverage, Timing, Track};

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

    pub fn append(&mut self, other: Self) {
        self.track.observations.extend(other.track.observations);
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
            self.track.averages.push(TimeAverage::new(
                &forecasts,
                &spells,
                life,
                all[kept].happened(),
            ));
        }
        self.times.clear();
    }
}

pub fn by_group(histories: &[History], names: Vec<String>) -> Vec<Track> {
    let mut groups: Vec<_> =
        names.into_iter().map(|name| Track { name, ..Track::default() }).collect();
    for History { track, groups: numbers, .. } in histories {
        for (row, &observation) in track.observations.iter().enumerate() {
            let group = &mut groups[numbers[row] as usize];
            group.observations.push(observation);
            group.averages.extend(track.averages.get(row));
        }
    }
    groups.retain(|group| !group.observations.is_empty());
    groups.sort_by(|a, b| a.name.cmp(&b.name));
    groups
}
