//! What one thread knows of a table, and how it reads a single row into forecasts.

use super::{
    names::OwnNames,
    plan::Plan,
    sink::{Forecast, SAME_ROW, Sink, Skips},
};
use crate::{
    Error,
    scoring::Observation,
    tables::{
        cells::{Chance, Flaw, ScaleEvidence, is_missing},
        flaws::{self, Strays},
        formats::{cell_text, records::Record},
        verdict::Verdict,
    },
};

pub struct Reader<'p> {
    pub plan: &'p Plan,
    pub forecasters: OwnNames,
    pub questions: OwnNames,
    pub labels: Vec<OwnNames>,
    /// The outcome of each question that this thread has met.
    pub outcomes: Vec<bool>,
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
    pub is_plain: bool,
    /// The labels of the row that is being added.
    pub label_numbers: Vec<u32>,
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
            label_numbers: vec![0; plan.labels.len()],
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
    pub fn refuse(&mut self, record: &Record<'_>, column: usize, flaw: Flaw, forecasts: u64) {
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
