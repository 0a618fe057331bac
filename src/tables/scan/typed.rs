//! Reading one part of a frame into forecasts, straight from its columns.

use std::ops::ControlFlow;

use arrow_array::{Array, ArrayRef, cast::AsArray, types::Int32Type};

use super::{
    batch::{Batch, UNMET},
    names::OwnNames,
    reader::Reader,
    sink::Sink,
};
use crate::{
    Result,
    scoring::Observation,
    tables::{
        cells::Chance,
        formats::frame_rows::{FrameRows, needs_quotes},
        frame::{Frame, Slice, cells},
        verdict::Verdict,
    },
};

/// The number of each category of one column, once it has been met.
#[derive(Default)]
struct Categories {
    values: Option<ArrayRef>,
    numbers: Vec<u32>,
}

impl Reader<'_> {
    pub fn read_part<S: Sink>(
        &mut self,
        frame: &Frame,
        number: usize,
        part: &mut S::Part,
    ) -> Result<()> {
        // A table's first column is the row's number, which a frame does not have.
        let wanted: Vec<_> = self.plan.columns().into_iter().map(|column| column - 1).collect();
        let mut categories: Vec<_> =
            (0..self.labels.len() + 2).map(|_| Categories::default()).collect();
        let mut batch = Batch::default();
        self.lines = 0;
        self.rows = 0;
        let read = frame.read(number, &wanted, |slice| {
            // Most slices have no unusual row, and then need no writers.
            let mut rows = None;
            let mut read_whole = |reader: &mut Self, row, part: &mut S::Part| {
                reader
                    .row::<S>(&rows.get_or_insert_with(|| FrameRows::new(slice)).record(row), part);
            };
            if self.goes_by_column() {
                self.read_arrays(slice, &mut categories, &mut batch);
                self.take_rows::<S>(&batch, part, read_whole);
            } else {
                for row in 0..slice.rows {
                    read_whole(self, row, part);
                }
            }
            self.rows += slice.rows as u64;
            ControlFlow::Continue(())
        });
        read.map(drop).map_err(|error| error.in_file(&self.plan.layout.name))
    }

    /// `categories` has one for the forecasters, one for the questions and one for each label.
    fn read_arrays(&self, slice: &Slice, categories: &mut [Categories], batch: &mut Batch) {
        let plan = self.plan;
        let array = |column: usize| slice.arrays[column - 1].as_ref();
        batch.labels.resize(plan.labels.len(), Vec::new());
        let mut named = vec![
            (&self.forecasters, plan.reading.forecaster, 0, &mut batch.forecasters),
            (
                &self.questions,
                plan.reading.question.first().copied(),
                Observation::ALONE,
                &mut batch.questions,
            ),
        ];
        for ((names, &column), numbers) in
            self.labels.iter().zip(&plan.labels).zip(&mut batch.labels)
        {
            named.push((names, Some(column), 0, numbers));
        }
        for ((names, column, absent, numbers), categories) in named.into_iter().zip(categories) {
            numbers.clear();
            match column.and_then(array) {
                Some(array) => number_names(array, names, categories, numbers),
                None => numbers.resize(slice.rows, absent),
            }
        }
        if let Some(outcomes) = array(plan.truth.column) {
            read_outcomes(outcomes, batch);
        }
        if let Some(chances) = array(plan.reading.forecasts.chances()[0].column)
            && !cells::numbers(chances, &mut batch.values)
        {
            each_cell(chances, |cell| batch.values.push(Chance::number(cell).unwrap_or(f64::NAN)));
        }
    }
}

fn each_cell(array: &ArrayRef, mut visit: impl FnMut(&[u8])) {
    let Some(write) = cells::writer(array) else { return };
    let mut cell = Vec::new();
    for row in 0..array.len() {
        cell.clear();
        write(row, &mut cell);
        visit(&cell);
    }
}

/// The batch's values are used as room to work in.
fn read_outcomes(array: &ArrayRef, batch: &mut Batch) {
    let Batch { outcomes, values, .. } = batch;
    outcomes.clear();
    if let Some(flags) = array.as_boolean_opt() {
        outcomes.extend(flags.iter().map(|flag| flag.map_or(2, u8::from)));
    } else if cells::numbers(array, values) {
        outcomes.extend(
            values.iter().map(|&value| 2 - 2 * u8::from(value == 0.0) - u8::from(value == 1.0)),
        );
    } else {
        each_cell(array, |cell| outcomes.push(Verdict::plain(cell).map_or(2, u8::from)));
    }
}

fn number_of(cell: &[u8], names: &OwnNames) -> u32 {
    if needs_quotes(cell) { UNMET } else { names.find_cell(cell).unwrap_or(UNMET) }
}

/// The cells are laid end to end, because names are found sooner together than one by one.
fn number_cells(array: &ArrayRef, names: &OwnNames, numbers: &mut Vec<u32>) {
    let Some(write) = cells::writer(array) else { return };
    let mut text = Vec::new();
    let mut spans = Vec::with_capacity(array.len());
    for row in 0..array.len() {
        let start = text.len();
        write(row, &mut text);
        spans.push((start, text.len()));
    }
    names.find_all(&text, || spans.iter().copied(), UNMET, &mut Vec::new(), numbers);
    for (number, &(start, end)) in numbers.iter_mut().zip(&spans) {
        if needs_quotes(&text[start..end]) {
            *number = UNMET;
        }
    }
}

fn number_names(
    array: &ArrayRef,
    names: &OwnNames,
    categories: &mut Categories,
    numbers: &mut Vec<u32>,
) {
    let dictionary = array.as_any_dictionary_opt().filter(|own| !own.values().is_empty());
    let Some((dictionary, write)) =
        dictionary.and_then(|own| Some((own, cells::writer(own.values())?)))
    else {
        return number_cells(array, names, numbers);
    };
    let values = dictionary.values();
    if !categories.values.as_ref().is_some_and(|known| known.to_data().ptr_eq(&values.to_data())) {
        *categories =
            Categories { values: Some(values.clone()), numbers: vec![UNMET; values.len()] };
    }
    let last = values.len() - 1;
    // Parquet's keys are of this type, and the general way to get them is three times slower.
    let keys = match dictionary.keys().as_primitive_opt::<Int32Type>() {
        Some(keys) => keys.values().iter().map(|&key| (key as usize).min(last)).collect(),
        None => dictionary.normalized_keys(),
    };
    numbers.extend(keys.iter().map(|&key| categories.numbers[key]));
    let mut cell = Vec::new();
    for (number, &key) in numbers.iter_mut().zip(&keys) {
        if *number == UNMET {
            if categories.numbers[key] == UNMET {
                cell.clear();
                write(key, &mut cell);
                categories.numbers[key] = number_of(&cell, names);
            }
            *number = categories.numbers[key];
        }
    }
    if let Some(nulls) = array.nulls() {
        let of_null = number_of(b"", names);
        for (number, is_valid) in numbers.iter_mut().zip(nulls) {
            *number = if is_valid { *number } else { of_null };
        }
    }
}
