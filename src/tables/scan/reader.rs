//! Reading one chunk's records into forecasts. This is the hot loop.

use std::ops::ControlFlow;

use super::{
    grid::Grid,
    names::OwnNames,
    plan::Plan,
    sink::{Forecast, SAME_ROW, Sink, Skips},
};
use crate::{
    Error,
    scoring::Observation,
    tables::{
        cells::{Chance, Flaw, Scale, ScaleEvidence, Scaling, is_missing},
        flaws::{self, Strays},
        formats::{
            cell_text,
            records::{self, Record},
        },
        verdict::Verdict,
    },
};

/// The number of a name that the thread has not met.
pub const UNMET: u32 = Observation::ALONE - 2;
/// So many bytes, and their columns, stay in the fastest cache.
const BATCH: usize = 8 << 10;

pub struct Reader<'p> {
    pub plan: &'p Plan,
    pub forecasters: OwnNames,
    pub questions: OwnNames,
    pub labels: Vec<OwnNames>,
    /// The outcome of each question that this thread has met.
    outcomes: Vec<bool>,
    /// The outcome and line of each that it met first in this chunk.
    pub new_outcomes: Vec<(bool, u64)>,
    pub evidence: Vec<ScaleEvidence>,
    pub skips: Skips,
    pub strays: Strays,
    /// How many rows the chunk had.
    pub rows: u64,
    /// Whether any outcome that was not plain was a yes.
    pub has_yes: bool,
    /// The chunk's first problem, and its line.
    pub fault: Option<(u64, Fault)>,
    pub lines: u64,
    /// Whether a row's outcome cell is enough to decide it, which allows the quick paths.
    is_plain: bool,
    label_numbers: Vec<u32>,
    grid: Grid,
    batch: Batch,
}

/// The columns of a few hundred rows.
#[derive(Default)]
pub struct Batch {
    pub forecasters: Vec<u32>,
    pub questions: Vec<u32>,
    pub labels: Vec<Vec<u32>>,
    /// 0 or 1, or 2 for anything else.
    pub outcomes: Vec<u8>,
    /// Not a number for anything but a bare one.
    pub values: Vec<f64>,
    words: Vec<u64>,
}

pub enum Fault {
    Value(Flaw, Error),
    /// This question has two outcomes.
    Clash(u32),
    OpenQuote,
}

impl<'p> Reader<'p> {
    pub fn new(plan: &'p Plan) -> Self {
        let mut forecasters = OwnNames::default();
        let reading = &plan.reading;
        if reading.forecasts.is_wide() {
            for chance in reading.forecasts.chances() {
                forecasters.add(&as_cell(&plan.layout.header[chance.column]), 0);
            }
        } else if reading.forecaster.is_none() {
            forecasters.add(b"", 0);
        }
        Self {
            plan,
            forecasters,
            questions: OwnNames::default(),
            labels: plan.labels.iter().map(|_| OwnNames::default()).collect(),
            outcomes: Vec::new(),
            new_outcomes: Vec::new(),
            evidence: vec![ScaleEvidence::default(); reading.forecasts.chances().len()],
            skips: Skips::default(),
            strays: Strays::default(),
            rows: 0,
            has_yes: false,
            is_plain: plan.truth.is_plain() && reading.filter.tests.is_empty(),
            fault: None,
            lines: 0,
            grid: Grid::default(),
            batch: Batch::default(),
            label_numbers: vec![0; plan.labels.len()],
        }
    }

    /// Whether most rows can be read a column at a time, into a [`Batch`].
    pub fn goes_by_column(&self) -> bool {
        let reading = &self.plan.reading;
        self.is_plain && !reading.forecasts.is_wide() && reading.question.len() <= 1
    }

    pub fn read<S: Sink>(&mut self, mut chunk: &[u8], part: &mut S::Part) {
        let layout = &self.plan.layout;
        let goes_by_column = self.goes_by_column();
        let mut grid = std::mem::take(&mut self.grid);
        let mut batch = std::mem::take(&mut self.batch);
        self.lines = 0;
        self.rows = 0;
        while !chunk.is_empty() {
            // This line feed may be inside quotes, but then the text before it is not regular.
            let last_feed = memchr::memrchr(b'\n', &chunk[..chunk.len().min(BATCH)]);
            if let Some(last_feed) = last_feed
                && goes_by_column
                && grid.index(&chunk[..=last_feed], layout.delimiter, layout.header.len())
            {
                let text;
                (text, chunk) = chunk.split_at(last_feed + 1);
                self.read_columns(&grid, text, &mut batch);
                self.take_rows::<S>(&batch, part, |reader, row, part| {
                    reader.row::<S>(&grid.record(text, row, reader.lines), part);
                });
                self.lines += grid.rows() as u64;
                self.rows += grid.rows() as u64;
                continue;
            }
            let length =
                chunk.get(..BATCH).and_then(|start| records::whole_length(start, layout.delimiter));
            let text;
            (text, chunk) = chunk.split_at(length.unwrap_or(chunk.len()));
            let first_line = self.lines;
            let end = records::each(text, layout.delimiter, |record| {
                let record = Record { line: first_line + record.line, ..*record };
                self.rows += 1;
                match record.runaway_cell() {
                    Some(column) => self.refuse(&record, column, Flaw::RunawayQuote, 1),
                    None => self.row::<S>(&record, part),
                }
                ControlFlow::Continue(())
            });
            self.lines += end.lines;
            if let Some(line) = end.open_quote {
                self.fault.get_or_insert((first_line + line, Fault::OpenQuote));
            }
        }
        self.grid = grid;
        self.batch = batch;
    }

    /// One column at a time, so that each loop is short and its lookups overlap.
    #[inline(never)]
    fn read_columns(&self, grid: &Grid, text: &[u8], batch: &mut Batch) {
        let Plan { reading, truth, labels, .. } = self.plan;
        let mut numbers = |names: &OwnNames,
                           column: Option<usize>,
                           absent: u32,
                           numbers: &mut Vec<u32>| match column {
            Some(column) => {
                names.find_all(text, || grid.spans(text, column), UNMET, &mut batch.words, numbers)
            }
            None => numbers.resize(grid.rows(), absent),
        };
        numbers(&self.forecasters, reading.forecaster, 0, &mut batch.forecasters);
        let question = reading.question.first().copied();
        numbers(&self.questions, question, Observation::ALONE, &mut batch.questions);
        batch.labels.resize(labels.len(), Vec::new());
        for ((names, &column), own) in self.labels.iter().zip(labels).zip(&mut batch.labels) {
            numbers(names, Some(column), 0, own);
        }
        batch.outcomes.clear();
        batch.outcomes.extend(
            grid.spans(text, truth.column)
                .map(|(start, end)| Verdict::plain(&text[start..end]).map_or(2, u8::from)),
        );
        batch.values.clear();
        batch.values.extend(
            grid.spans(text, reading.forecasts.chances()[0].column)
                .map(|span| Chance::plain(text, span).unwrap_or(f64::NAN)),
        );
    }

    /// Adds the rows in order. Any that is not plain in every way goes to `read_whole`.
    #[inline(never)]
    pub fn take_rows<S: Sink>(
        &mut self,
        batch: &Batch,
        part: &mut S::Part,
        mut read_whole: impl FnMut(&mut Self, usize, &mut S::Part),
    ) {
        let scaling = self.plan.reading.forecasts.chances()[0].scaling;
        let rows =
            batch.forecasters.iter().zip(&batch.questions).zip(&batch.outcomes).zip(&batch.values);
        if matches!(scaling, Scaling::As(Scale::Fraction)) && self.is_all_plain(batch) {
            for (((&forecaster, &question), &outcome), &probability) in rows {
                let happened = outcome & 1 == 1;
                S::add(part, Forecast { probability, happened, forecaster, question, labels: &[] });
            }
            self.evidence[0].see_fractions(&batch.values);
            return;
        }

        let mut evidence = ScaleEvidence::default();
        for (row, (((&forecaster, &question), &outcome), &value)) in rows.enumerate() {
            let mut is_plain = self.is_expected(question, outcome);
            for (number, own) in self.label_numbers.iter_mut().zip(&batch.labels) {
                *number = own[row];
                is_plain &= own[row] != UNMET;
            }
            match scaling.plain_probability(value) {
                Some(probability) if is_plain && forecaster != UNMET => {
                    evidence.see_plain(value);
                    S::add(
                        part,
                        Forecast {
                            probability,
                            happened: outcome & 1 == 1,
                            forecaster,
                            question,
                            labels: &self.label_numbers,
                        },
                    );
                }
                _ => read_whole(self, row, part),
            }
        }
        self.evidence[0].add(evidence);
    }

    /// Whether every row is a plain fraction with no label. Whole columns are quicker to test than rows.
    #[inline(never)]
    fn is_all_plain(&self, batch: &Batch) -> bool {
        let mut outcomes = batch.questions.iter().zip(&batch.outcomes);
        batch.labels.is_empty()
            && !batch.forecasters.contains(&UNMET)
            && batch.values.iter().fold(true, |all, value| all & (0.0..=1.0).contains(value))
            && outcomes.all(|(&question, &outcome)| self.is_expected(question, outcome))
    }

    /// Whether the outcome is plain, and is the one that this thread has met for the question.
    #[inline(always)]
    fn is_expected(&self, question: u32, outcome: u8) -> bool {
        match self.outcomes.get(question as usize) {
            Some(&first) => u8::from(first) == outcome,
            None => question == Observation::ALONE && outcome < 2,
        }
    }

    #[inline(never)]
    pub fn row<S: Sink>(&mut self, record: &Record<'_>, part: &mut S::Part) {
        let Plan { layout, truth, .. } = self.plan;
        let mut happened = None;
        if self.is_plain && record.len() <= layout.header.len() {
            happened = Verdict::plain(record.cell(truth.column).trim_ascii());
        }
        if happened.is_none() {
            if !self.is_wanted(record) {
                return;
            }
            happened = self.unusual_outcome(record);
        }
        let is_added =
            happened.is_some_and(|happened| self.add_forecasts::<S>(record, happened, part));
        if !is_added {
            S::pass_over(part);
        }
    }

    /// Returns whether the row had any.
    #[inline(always)]
    fn add_forecasts<S: Sink>(
        &mut self,
        record: &Record<'_>,
        happened: bool,
        part: &mut S::Part,
    ) -> bool {
        let Plan { reading, labels, .. } = self.plan;
        let mut next_question = None;
        for (place, chances) in reading.forecasts.chances().iter().enumerate() {
            let chance = match Chance::plain(record.text, record.span(chances.column)) {
                Some(value) => Chance::Bare(value),
                None => unusual_chance(record.cell(chances.column)),
            };
            self.evidence[place].see(chance);
            let probability = match chances.scaling.probability(chance) {
                Ok(probability) => probability,
                Err(_) if chance == Chance::Missing => {
                    self.skips.no_probability += 1;
                    continue;
                }
                Err(flaw) => {
                    self.refuse(record, chances.column, flaw, 1);
                    continue;
                }
            };
            let forecaster = match reading.forecaster {
                Some(column) => self.forecasters.number(record.cell(column), || 0),
                None => place as u32,
            };
            let question = next_question.unwrap_or_else(|| self.question(record, happened));
            next_question = Some(if question == Observation::ALONE { SAME_ROW } else { question });
            for ((names, number), &column) in
                self.labels.iter_mut().zip(&mut self.label_numbers).zip(labels)
            {
                *number = names.number(record.cell(column), || line(self.plan, record));
            }
            let labels = &self.label_numbers;
            S::add(part, Forecast { probability, happened, forecaster, question, labels });
        }
        next_question.is_some()
    }

    #[inline(always)]
    fn question(&mut self, record: &Record<'_>, happened: bool) -> u32 {
        let joined;
        let cell = match self.plan.reading.question[..] {
            [] => return Observation::ALONE,
            [column] => record.cell(column),
            _ => {
                joined = as_cell(
                    &self.plan.reading.question_of(|column| cell_text(record.cell(column))),
                );
                &joined
            }
        };
        let known = self.questions.find_cell(cell);
        let question = known.unwrap_or_else(|| self.new_question(record, cell, happened));
        let clashes = self.outcomes.get(question as usize).is_some_and(|&first| first != happened);
        if clashes && !self.plan.truth.is_per_row {
            self.fault.get_or_insert((line(self.plan, record), Fault::Clash(question)));
        }
        question
    }

    #[cold]
    fn new_question(&mut self, record: &Record<'_>, cell: &[u8], happened: bool) -> u32 {
        if cell_text(cell).is_empty() {
            self.questions.alias(cell, Observation::ALONE);
            return Observation::ALONE;
        }
        self.outcomes.push(happened);
        self.new_outcomes.push((happened, line(self.plan, record)));
        self.questions.add(cell, 0)
    }

    /// Whether the record is a row of data that the conditions keep. One that they drop is counted.
    #[inline(never)]
    fn is_wanted(&mut self, record: &Record<'_>) -> bool {
        let Plan { layout, reading, truth, .. } = self.plan;
        let text = |column: usize| cell_text(record.cell(column));
        let outcome = text(truth.column);
        let is_blank = outcome.is_empty()
            && (layout.columns().start..record.len()).all(|column| text(column).is_empty());
        let is_header = outcome.eq_ignore_ascii_case(&layout.header[truth.column])
            && layout.row(record).is_some_and(|row| layout.repeats_header(&row.cells));
        if is_blank || is_header {
            return false;
        }
        // A row with too many cells is refused, as the conditions may be looking at the wrong ones.
        if !reading.filter.keeps(text) && self.extra_cell(record).is_none() {
            self.skips.unwanted += self.forecasts_in(record);
            return false;
        }
        true
    }

    /// The outcome of a row that is not plain. Returns `None` once the row has been skipped or refused.
    #[inline(never)]
    fn unusual_outcome(&mut self, record: &Record<'_>) -> Option<bool> {
        let Plan { reading, truth, .. } = self.plan;
        if let Some(extra) = self.extra_cell(record) {
            self.refuse(record, extra, Flaw::ExtraCells, self.forecasts_in(record));
            return None;
        }
        let verdict = truth.verdict(|column| cell_text(record.cell(column)));
        if let Verdict::Happened(happened) = verdict {
            self.has_yes |= happened;
            return Some(happened);
        }
        for (evidence, chances) in self.evidence.iter_mut().zip(reading.forecasts.chances()) {
            evidence.see(Chance::parse(&cell_text(record.cell(chances.column))));
        }
        let forecasts = self.forecasts_in(record);
        match verdict {
            Verdict::Text => self.refuse(record, truth.column, Flaw::NoOutcome, forecasts),
            Verdict::Void => self.skips.void += forecasts,
            _ => self.skips.no_outcome += forecasts,
        }
        None
    }

    fn extra_cell(&self, record: &Record<'_>) -> Option<usize> {
        let mut extra = self.plan.layout.header.len()..record.len();
        extra.find(|&column| !cell_text(record.cell(column)).is_empty())
    }

    fn forecasts_in(&self, record: &Record<'_>) -> u64 {
        let forecasts = &self.plan.reading.forecasts;
        if !forecasts.is_wide() {
            return 1;
        }
        let cells = forecasts.chances().iter().map(|chances| record.cell(chances.column));
        cells.filter(|cell| !is_missing(&cell_text(cell))).count() as u64
    }

    #[cold]
    fn refuse(&mut self, record: &Record<'_>, column: usize, flaw: Flaw, forecasts: u64) {
        let layout = &self.plan.layout;
        let text = cell_text(record.cell(column));
        self.skips.invalid += forecasts;
        self.strays.see(&text, forecasts);
        if self.plan.options.skip_invalid || self.fault.is_some() {
            return;
        }
        let mut diagnostic =
            flaws::refusal(flaw, &text, layout.header.get(column)).into_diagnostic();
        if layout.counts.is_none() {
            let row = String::from_utf8_lossy(record.whole()).replace(['\n', '\r'], " ");
            let offset = record.span(column).0.saturating_sub(record.start());
            let cell = String::from_utf8_lossy(record.cell(column));
            diagnostic =
                diagnostic.at(1, &row, row.get(offset..offset + cell.len()).unwrap_or(&cell));
        }
        self.fault = Some((line(self.plan, record), Fault::Value(flaw, diagnostic.into())));
    }
}

#[inline(never)]
fn unusual_chance(whole_cell: &[u8]) -> Chance {
    let cell = whole_cell.trim_ascii();
    let cell = cell.strip_prefix(b"\"").and_then(|rest| rest.strip_suffix(b"\"")).unwrap_or(cell);
    if let Some(value) = Chance::number(cell) {
        return Chance::Bare(value);
    }
    match cell.strip_suffix(b"%").and_then(Chance::number) {
        Some(percent) if percent.fract() == 0.0 => Chance::Signed(percent / 100.0),
        _ => Chance::parse(&cell_text(whole_cell)),
    }
}

/// Text as a quoted cell would hold it.
fn as_cell(text: &str) -> Vec<u8> {
    format!("\"{}\"", text.replace('"', "\"\"")).into_bytes()
}

/// A record's line in its chunk, or its place in the original of a converted table.
fn line(plan: &Plan, record: &Record<'_>) -> u64 {
    plan.layout.original_line(record).unwrap_or(record.line)
}
