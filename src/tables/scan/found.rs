//! What a scan finds apart from its forecasts: names, skipped rows and the first problem.

use super::{
    names::Names,
    plan::Plan,
    reader::{Fault, Reader},
    sink::Skips,
};
use crate::{
    Code, Diagnostic, Error, Result,
    diagnostic::{Control, Remedy, Suggestion},
    tables::{
        cells::{Flaw, ScaleEvidence},
        flaws::{self, Strays, Tally},
    },
    text::quoted,
};

/// After so many bad values it is plain that they are not strays, and the scan can stop.
const MOST_STRAYS: u64 = 100_000;

#[derive(Default)]
pub struct Found {
    pub forecasters: Names,
    pub questions: Names,
    pub labels: Vec<Names>,
    pub skips: Skips,
    /// The outcome of each question, and the line that first gave it.
    pub outcomes: Vec<(bool, u64)>,
    pub evidence: Vec<ScaleEvidence>,
    pub warnings: Vec<Diagnostic>,
    pub lines: u64,
    rows: u64,
    has_yes: bool,
    strays: Strays,
    /// The first problem. The scan goes on past a bad value, as its remedy depends on the rest.
    problem: Option<Problem>,
}

struct Problem {
    error: Error,
    flaw: Option<Flaw>,
}

impl Found {
    pub fn new(plan: &Plan) -> Self {
        Self {
            evidence: vec![ScaleEvidence::default(); plan.reading.forecasts.chances().len()],
            labels: plan.labels.iter().map(|_| Names::default()).collect(),
            ..Self::default()
        }
    }

    pub fn fail(&mut self, error: Error) {
        self.problem = Some(Problem { error, flaw: None });
    }

    pub fn could_be_mended_by_scale(&self) -> bool {
        self.problem.as_ref().is_none_or(|problem| {
            matches!(problem.flaw, Some(Flaw::NoProbability | Flaw::AboveOne | Flaw::Unsigned))
        })
    }

    /// Takes in what `reader` learnt from its last chunk. Returns whether the scan should go on.
    pub fn absorb(&mut self, reader: &mut Reader<'_>, plan: &Plan) -> bool {
        let layout = &plan.layout;
        let first_line = layout.first_line + self.lines;
        let line = |line: u64| if layout.counts.is_some() { line } else { first_line + line };
        reader.forecasters.publish(&mut self.forecasters, line);
        for (own, names) in reader.labels.iter_mut().zip(&mut self.labels) {
            own.publish(names, line);
        }
        let clash = self.absorb_questions(reader, plan, line);
        if self.problem.is_none() {
            self.problem = self.first_problem(reader, clash, plan, line);
        }
        reader.fault = None;
        for (all, own) in self.evidence.iter_mut().zip(&mut reader.evidence) {
            all.add(std::mem::take(own));
        }
        self.skips.add(std::mem::take(&mut reader.skips));
        self.strays.add(std::mem::take(&mut reader.strays));
        self.has_yes |= reader.has_yes;
        self.lines += reader.lines;
        self.rows += reader.rows;
        let has_bad_value = self.problem.as_ref().is_some_and(|problem| problem.flaw.is_some());
        self.could_be_mended_by_scale() || (has_bad_value && self.skips.invalid < MOST_STRAYS)
    }

    /// Returns the first question whose outcome differs from that in another chunk, and its line.
    fn absorb_questions(
        &mut self,
        reader: &mut Reader<'_>,
        plan: &Plan,
        line: impl Fn(u64) -> u64,
    ) -> Option<(u32, u64)> {
        let known = reader.questions.numbers.len();
        reader.questions.publish(&mut self.questions, &line);
        let mut clash = None;
        for (&question, (happened, at)) in
            reader.questions.numbers[known..].iter().zip(reader.new_outcomes.drain(..))
        {
            match self.outcomes.get(question as usize) {
                None => self.outcomes.push((happened, line(at))),
                Some(&(first, _)) if first != happened => clash = clash.or(Some((question, at))),
                Some(_) => {}
            }
        }
        if plan.truth.is_per_row { None } else { clash }
    }

    fn first_problem(
        &self,
        reader: &mut Reader<'_>,
        clash: Option<(u32, u64)>,
        plan: &Plan,
        line: impl Fn(u64) -> u64,
    ) -> Option<Problem> {
        let fault = reader.fault.take();
        if let Some((question, at)) = clash
            && fault.as_ref().is_none_or(|(fault_at, _)| at <= *fault_at)
        {
            return Some(Problem {
                error: self.two_outcomes(question, line(at), plan),
                flaw: None,
            });
        }
        let (at, fault) = fault?;
        Some(match fault {
            Fault::Value(flaw, error) => {
                Problem { error: plan.layout.at(line(at), error), flaw: Some(flaw) }
            }
            Fault::Clash(own) => {
                let question = reader.questions.numbers[own as usize];
                Problem { error: self.two_outcomes(question, line(at), plan), flaw: None }
            }
            Fault::OpenQuote => Problem { error: plan.layout.open_quote(line(at)), flaw: None },
        })
    }

    /// Fails with the first problem, or else gathers what there is to warn of.
    pub fn conclude(&mut self, plan: &Plan) -> Result<()> {
        let Skips { no_probability, no_outcome, void, unwanted, .. } = self.skips;
        let cells = self.rows * plan.reading.forecasts.chances().len() as u64;
        let tally = Tally {
            layout: &plan.layout,
            reading: &plan.reading,
            strays: &self.strays,
            settled: cells.saturating_sub(no_probability + no_outcome + void + unwanted),
            unwanted,
            others: no_probability + no_outcome + void,
            has_yes: self.has_yes,
        };
        match self.problem.take() {
            Some(Problem { error, flaw: Some(flaw) }) => return Err(tally.with_remedy(error, flaw)),
            Some(Problem { error, flaw: None }) => return Err(error),
            None => {}
        }
        self.warnings.extend(tally.check()?);
        self.warnings.extend(flaws::clipped(&plan.layout, &plan.reading, &self.evidence));
        Ok(())
    }

    fn two_outcomes(&self, question: u32, line: u64, plan: &Plan) -> Error {
        let (happened, first) = self.outcomes[question as usize];
        let message = format!(
            "the question {} has another outcome here than on {}, where it is {}",
            quoted(&self.questions.names[question as usize]),
            plan.layout.place(first),
            if happened { "yes" } else { "no" }
        );
        let mut remedy = Remedy::from("Correct one of them.");
        let mut suggestions = Vec::new();
        if let [column] = plan.reading.question[..]
            && plan.options.question.is_empty()
        {
            let name = quoted(&plan.layout.header[column]);
            let none = Control::Question.set("none");
            remedy = remedy
                .and(format!("If the column {name} does not tell questions apart,"))
                .and(Remedy::new("add {}.", [none.clone()]));
            let meaning = format!("Each row is a question of its own, whatever {name} says");
            suggestions.push(Suggestion::new(meaning, vec![none]));
        }
        plan.layout.at(line, Error::new(Code::TwoOutcomes, message, remedy).suggesting(suggestions))
    }
}
