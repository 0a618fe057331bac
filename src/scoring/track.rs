//! The yes/no forecasts of one forecaster.

use super::{
    Footing, Observation, TimeAverage,
    loss::Loss,
    stakes::{Answer, Stakes},
};

#[derive(Clone, Debug, Default)]
pub struct Track {
    pub name: String,
    pub observations: Vec<Observation>,
    /// For time-weighted scores, one for each observation.
    pub averages: Vec<TimeAverage>,
    /// For weighted scores, one for each observation. The largest of all the tracks' is 1.
    pub weights: Vec<f64>,
}

/// One forecaster's rows that are being scored.
#[derive(Clone, Copy, Default)]
pub struct Part<'a> {
    pub forecaster: &'a str,
    pub observations: &'a [Observation],
    /// Empty if every row counts once.
    pub weights: &'a [f64],
}

impl<'a> Part<'a> {
    pub fn from_track(track: &'a Track) -> Self {
        Self { forecaster: &track.name, observations: &track.observations, weights: &track.weights }
    }

    /// Each observation with its weight.
    pub fn rows(&self) -> impl Iterator<Item = (Observation, f64)> {
        let weight = |place: usize| self.weights.get(place).copied().unwrap_or(1.0);
        self.observations.iter().enumerate().map(move |(place, &row)| (row, weight(place)))
    }

    /// The rows in order, so many at a time.
    pub fn blocks(self, size: usize) -> impl Iterator<Item = Self> {
        let mut weights = self.weights.chunks(size);
        self.observations.chunks(size).map(move |observations| Self {
            observations,
            weights: weights.next().unwrap_or_default(),
            ..self
        })
    }
}

/// The rows in order, cut into up to so many stripes of about one size.
pub fn stripes<'a>(parts: &[Part<'a>], count: usize) -> Vec<Vec<Part<'a>>> {
    let size = parts.iter().map(|part| part.observations.len()).sum::<usize>().div_ceil(count);
    let mut stripes = Vec::new();
    let mut stripe = Vec::new();
    let mut room = size;
    for mut rest in parts.iter().copied() {
        while rest.observations.len() > room {
            let observations = rest.observations.split_off(..room).unwrap_or_default();
            let weights = rest.weights.split_off(..room).unwrap_or_default();
            stripe.push(Part { observations, weights, ..rest });
            stripes.push(std::mem::take(&mut stripe));
            room = size;
        }
        room -= rest.observations.len();
        stripe.push(rest);
    }
    stripes.push(stripe);
    stripes
}

impl Track {
    pub fn named(name: impl Into<String>) -> Self {
        Self { name: name.into(), ..Self::default() }
    }

    /// Adds one row of another track.
    pub fn copy_row(&mut self, other: &Self, row: usize) {
        self.observations.push(other.observations[row]);
        self.averages.extend(other.averages.get(row));
        self.weights.extend(other.weights.get(row));
    }

    pub fn footing(&self, row: usize) -> Footing {
        let Observation { question, cluster, .. } = self.observations[row];
        let weight = self.weights.get(row).copied().unwrap_or(1.0);
        Footing { question, cluster, weight, share: 1.0 }
    }

    /// Each row with its loss under either outcome.
    pub fn answers(&self, loss: Loss) -> impl Iterator<Item = Answer> {
        (0..self.observations.len()).map(
            #[inline(always)]
            move |row| self.answer(row, loss),
        )
    }

    #[inline(always)]
    fn answer(&self, row: usize, loss: Loss) -> Answer {
        let observation = self.observations[row];
        let stakes = match self.averages.get(row) {
            Some(average) => {
                Stakes::YesNo { if_no: average.loss(loss, false), if_yes: average.loss(loss, true) }
            }
            None => Stakes::YesNo {
                if_no: loss.of_chance(observation.forecast(), false),
                if_yes: loss.of_chance(observation.forecast(), true),
            },
        };
        Answer { footing: self.footing(row), stakes, outcome: f64::from(observation.happened()) }
    }
}
