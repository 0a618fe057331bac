//! Sorting the forecasts of one or more files by forecaster, and choosing among them.

use std::sync::Arc;

use super::{
    checks::{check_forecasts, check_needs, many_skipped},
    file::read_file,
    forecast::Forecast,
};
use crate::{
    Code, Error, Result,
    diagnostic::{Change, Control, Remedy},
    probability::Probability,
    scoring::{
        ChoiceRow, Footing, QuantileRow, RangeRow, Record, Selection, Timing, mark_logarithms,
    },
    tables::{
        cells::folded,
        clock::{Clock, TimeSlots},
        columns::column_named,
        formats::Layout,
        labelled::Labelled,
        needs::{Needs, OpenTable, Sheet, names_for_files, shown_name},
        options::ReadingOptions,
        other_reading::OtherReading,
        scan::{Names, Skips},
    },
    text::quoted,
};

/// One forecast, with its numbers among all the files.
struct Entry {
    forecaster: u32,
    footing: Footing,
    group: Option<u32>,
    /// In seconds, or 0 where the rows' own order is all there is.
    time: f64,
    forecast: Forecast,
}

#[derive(Default)]
struct Shelf {
    entries: Vec<Entry>,
    forecasters: Names,
    questions: Names,
    groups: Names,
    clusters: Names,
    /// The outcome of each question, as it was first given.
    outcomes: foldhash::HashMap<u32, String>,
    /// Each set of options in the order that it first came in, by its sorted labels.
    option_sets: foldhash::HashMap<Vec<String>, Arc<[String]>>,
    /// The options of each question.
    options: foldhash::HashMap<u32, Arc<[String]>>,
    /// How many questions have been numbered by their rows.
    unnamed: u32,
    has_times: bool,
    skips: Skips,
}

/// One file and how it is read.
struct Source<'a> {
    layout: Layout,
    reading: &'a OtherReading,
    /// Stands for its forecaster if it names none.
    name: &'a str,
}

pub fn read(
    files: Vec<(OpenTable<'_>, OtherReading)>,
    options: &ReadingOptions,
    needs: Needs<'_>,
) -> Result<Sheet> {
    check_needs(&files, needs)?;
    let paths: Vec<_> = files.iter().map(|(file, _)| file.input.name.clone()).collect();
    let names = if files.len() == 1 { vec![String::new()] } else { names_for_files(&paths)? };
    let shown: Vec<_> = files.iter().map(|(file, _)| file.table.layout.name.as_str()).collect();
    let mut sheet = Sheet {
        name: shown.join(" and "),
        columns: files[0].1.used(&files[0].0.table.layout.header),
        ..Sheet::default()
    };
    let mut shelf = Shelf::default();
    for ((file, reading), name) in files.into_iter().zip(&names) {
        let source = Source { layout: file.table.layout.clone(), reading: &reading, name };
        sheet.warnings.extend(source.layout.warnings.iter().chain(&reading.warnings).cloned());
        let skipped_before = shelf.skips.invalid;
        let count = shelf.take_file(file, &source, options, needs)?;
        sheet.warnings.extend(many_skipped(
            shelf.skips.invalid - skipped_before,
            count,
            &source.layout,
        ));
    }
    shelf.select(needs.selection);
    Ok(shelf.into_sheet(sheet, needs))
}

impl Shelf {
    /// Returns how many forecasts the file has.
    fn take_file(
        &mut self,
        file: OpenTable<'_>,
        source: &Source<'_>,
        options: &ReadingOptions,
        needs: Needs<'_>,
    ) -> Result<usize> {
        let Source { layout, reading, .. } = source;
        let mut columns = Vec::new();
        let mut label = |column: usize| {
            columns.push(column);
            columns.len() - 1
        };
        let named = |name: Option<&str>| name.map(|name| column_named(layout, name)).transpose();
        let group = named(needs.group_by)?.map(&mut label);
        let cluster = named(needs.cluster)?.map(&mut label);
        let time = if needs.wants_times() { reading.time } else { None };
        let slots = time.map(|time| TimeSlots {
            time: label(time),
            time_of_day: reading.time_of_day.map(&mut label),
            resolved: reading.resolved.map(&mut label),
            deadline: None,
        });

        let mut own = read_file(file.table, reading, options, &columns)?;
        check_forecasts(&own, layout, options)?;
        self.skips.add(own.skips);
        let labelled = Labelled { layout, columns: &columns, values: &own.labels };
        let clock =
            slots.map(|slots| Clock::new(labelled, options.date_order, slots)).transpose()?;
        self.has_times |= clock.is_some();

        let first_unnamed = if reading.forecaster.is_some() { self.unnamed } else { 0 };
        let count = own.forecasts.len();
        for (place, (heading, forecast)) in (0..).zip(std::mem::take(&mut own.forecasts)) {
            let forecast = match forecast {
                Ok(forecast) => forecast,
                Err(unread) => {
                    unread.count_in(&mut self.skips);
                    continue;
                }
            };
            let time = clock.as_ref().map_or(0.0, |clock| clock.time(&heading.labels));
            if clock
                .as_ref()
                .and_then(|clock| clock.resolved(&heading.labels))
                .is_some_and(|end| time > end)
            {
                self.skips.late += 1;
                continue;
            }
            let question = match heading.question {
                Some(number) => {
                    self.questions.number(own.questions.names[number as usize].clone(), 0)
                }
                None if reading.question.is_empty() => first_unnamed + place,
                None => self
                    .questions
                    .number(format!("{}, {}", layout.name, layout.place(heading.line)), 0),
            };
            let value = |slot: usize| own.labels[slot].names[heading.labels[slot] as usize].clone();
            let cluster = cluster.map_or(question, |slot| self.clusters.number(value(slot), 0));
            let name = match reading.forecaster {
                Some(_) => shown_name(&own.forecasters.names[heading.forecaster as usize]),
                None => source.name.to_owned(),
            };
            let entry = Entry {
                forecaster: self.forecasters.number(name, 0),
                footing: Footing { cluster, weight: heading.weight, ..Footing::on(question) },
                group: group.map(|slot| self.groups.number(value(slot), 0)),
                time,
                forecast,
            };
            self.add(entry).map_err(|error| layout.at(heading.line, error))?;
        }
        self.unnamed = self.unnamed.max(first_unnamed + count as u32);
        Ok(count)
    }

    fn add(&mut self, mut entry: Entry) -> Result<()> {
        let question = entry.footing.question;
        if let Forecast::Choice { options, chances, happened } = &mut entry.forecast {
            self.put_in_usual_order(options, chances, happened);
            if self.options.entry(question).or_insert_with(|| options.clone()) != options {
                return Err(self.clash(question, "other options"));
            }
        }
        let outcome = entry.forecast.outcome();
        if *self.outcomes.entry(question).or_insert_with(|| outcome.clone()) != outcome {
            return Err(self.clash(question, "another outcome"));
        }
        self.entries.push(entry);
        Ok(())
    }

    /// Gives a choice the order in which the same options first came.
    fn put_in_usual_order(
        &mut self,
        options: &mut Arc<[String]>,
        chances: &mut Vec<Probability>,
        happened: &mut usize,
    ) {
        if let Some(Entry { forecast: Forecast::Choice { options: last, .. }, .. }) =
            self.entries.last()
            && last == options
        {
            *options = last.clone();
            return;
        }
        let own: Vec<_> = options.iter().map(|label| folded(label)).collect();
        let mut key = own.clone();
        key.sort();
        let usual = self.option_sets.entry(key).or_insert_with(|| options.clone());
        let own_places: foldhash::HashMap<_, _> = own.into_iter().zip(0..).collect();
        let order: Vec<usize> = usual.iter().map(|label| own_places[&folded(label)]).collect();
        *chances = order.iter().map(|&place| chances[place]).collect();
        *happened = order.iter().position(|place| place == happened).unwrap_or(*happened);
        *options = usual.clone();
    }

    fn clash(&self, question: u32, what: &str) -> Error {
        let Some(name) = self.questions.names.get(question as usize) else {
            let message = format!("this row has {what} than the same row of an earlier file");
            let remedy = Remedy::new(
                "Give every file a column of questions, and name it with {}.",
                [Change::Use(Control::Question)],
            );
            return Error::new(Code::TwoOutcomes, message, remedy);
        };
        let message = format!("the question {} has {what} here than before", quoted(name));
        let remedy = Remedy::new(
            "Correct one of them. If they are different questions, name each column that tells them apart with {}, or give {}.",
            [Change::Use(Control::Question), Control::Question.set("none")],
        );
        Error::new(Code::TwoOutcomes, message, remedy)
    }

    /// Keeps each forecaster's first or final forecast of each question.
    fn select(&mut self, selection: Selection) {
        if selection == Selection::All {
            return;
        }
        self.entries.sort_by(|a, b| a.time.total_cmp(&b.time));
        if selection == Selection::Final {
            self.entries.reverse();
        }
        let mut seen = foldhash::HashSet::default();
        self.entries.retain(|entry| seen.insert((entry.forecaster, entry.footing.question)));
    }

    fn timings(&self) -> Vec<Timing> {
        let never =
            Timing { opened: f64::INFINITY, last_forecast: f64::NEG_INFINITY, settled: None };
        let mut timings = vec![never; self.questions.names.len().max(self.unnamed as usize)];
        for entry in &self.entries {
            let timing = &mut timings[entry.footing.question as usize];
            timing.opened = timing.opened.min(entry.time);
            timing.last_forecast = timing.last_forecast.max(entry.time);
        }
        timings
    }

    fn into_sheet(self, mut sheet: Sheet, needs: Needs<'_>) -> Sheet {
        sheet.timings = self.has_times.then(|| self.timings());
        let heaviest = self.entries.iter().map(|entry| entry.footing.weight).fold(0.0, f64::max);
        let mut groups: Vec<_> =
            self.groups.names.iter().map(|name| (shown_name(name), Record::default())).collect();
        for mut entry in self.entries {
            entry.footing.weight /= heaviest;
            let name = &self.forecasters.names[entry.forecaster as usize];
            if let Some(group) = entry.group {
                file_under(
                    &mut groups[group as usize].1,
                    name,
                    entry.footing,
                    entry.forecast.clone(),
                );
            }
            file_under(&mut sheet.record, name, entry.footing, entry.forecast);
        }
        mark_logarithms(sheet.record.number.values_mut().flatten());
        for (_, group) in &mut groups {
            mark_logarithms(group.number.values_mut().flatten());
        }
        groups.sort_by(|a, b| a.0.cmp(&b.0));
        sheet.groups = needs.group_by.map(|_| groups);
        sheet.skips = self.skips;
        sheet.questions = self.questions.names;
        sheet.clusters = needs.cluster.map(|_| self.clusters.names);
        sheet
    }
}

fn file_under(record: &mut Record, name: &str, footing: Footing, forecast: Forecast) {
    let name = name.to_owned();
    match forecast {
        Forecast::Choice { options, chances, happened } => {
            record.choice.entry(name).or_default().push(ChoiceRow {
                footing,
                options,
                chances,
                happened,
            });
        }
        Forecast::Range { bounds, best, level, unit, answer } => {
            let row =
                RangeRow { footing, bounds, best, level, answer, unit, has_logarithms: false };
            record.number.entry(name).or_default().push(row);
        }
        Forecast::Quantiles { quantiles, answer } => {
            record.quantile.entry(name).or_default().push(QuantileRow {
                footing,
                quantiles,
                answer,
            });
        }
    }
}
