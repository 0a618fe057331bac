//! A module's pages as screens. A trial's participants see these, so they do not name its aim.

use super::module::{
    CROWD, Field, FieldKind, LEVEL, Module, Page, Response, Step, TREE_FIELDS, Tree, field_name,
};
use crate::{
    probability::{Guess, Probability, Scale, number::whole_percent},
    scoring::brier,
    screen::{Block, Branch, Control, Input, Readout, Screen, amount},
    training::{base_rates::is_within_margin, intervals::Hits},
};

impl Module {
    /// The page after these responses, unless the module is over.
    pub fn screen(&self, responses: &[Response]) -> Option<Screen> {
        let Page { part, step, is_feedback } = self.pages().nth(responses.len())?;
        let (blocks, inputs) = match responses.last().filter(|_| is_feedback) {
            Some(response) => (self.feedback(step, response, responses), Vec::new()),
            None => prompt(step),
        };
        let status =
            format!("Part {} of {}: {}", part + 1, self.parts.len(), self.parts[part].title);
        let screen =
            Screen::new(&self.title, blocks).at(status, responses.len(), self.pages().count());
        Some(if inputs.is_empty() { screen.then("Continue") } else { screen.asking(inputs) })
    }

    /// The hits among the ranges given so far.
    pub fn hits(&self, responses: &[Response]) -> Hits {
        let ranges = self
            .pages()
            .zip(responses)
            .filter(|(_, response)| matches!(response, Response::Range(_)));
        Hits::of(ranges.filter_map(|(page, response)| page.step.is_right(response)), LEVEL)
    }

    /// The Brier score of each probability given so far.
    pub fn briers(&self, responses: &[Response]) -> Vec<f64> {
        let score = |(page, response): (Page<'_>, &Response)| match (page.step, response) {
            (Step::Probability { is_true, .. }, Response::Chance(chance)) => {
                Some(brier(Probability::saturating(*chance), *is_true))
            }
            _ => None,
        };
        self.pages().zip(responses).filter_map(score).collect()
    }

    fn feedback(&self, step: &Step, response: &Response, so_far: &[Response]) -> Vec<Block> {
        let (verdict, prose) = (
            |text| Block::Verdict(step.is_right(response), text),
            |text: &String| Block::Prose(text.clone()),
        );
        let credit =
            |source: &str| Block::Aside(format!("Source: {}.", source.trim_end_matches('.')));
        let rest = match (step, response) {
            (Step::Tree(tree), Response::Tree { counts, share }) => {
                vec![
                    verdict(tree.verdict(*counts, *share)),
                    Block::Tree(tree.branches()),
                    prose(&tree.feedback),
                ]
            }
            (Step::Write { fields, feedback, .. }, Response::Written(written)) => {
                let own = fields
                    .iter()
                    .zip(written)
                    .map(|(field, text)| Block::Verdict(None, format!("{}: {text}", field.label)));
                own.chain([prose(feedback)]).collect()
            }
            (Step::Interval { unit, answer, source, .. }, Response::Range(guess)) => vec![
                verdict(guess.verdict(*answer, unit)),
                Block::Range(guess.plot(*answer, unit, Scale::Linear)),
                Block::Text(guess.echo(unit)),
                Block::Readouts(self.hits(so_far).readouts()),
                Block::Aside(
                    "So few ranges are noisy: luck alone moves this rate a long way.".into(),
                ),
                credit(source),
            ],
            (Step::Probability { is_true, feedback, source, .. }, Response::Chance(chance)) => {
                let scores = self.briers(so_far);
                let [last, mean] = [
                    scores.last().copied().unwrap_or_default(),
                    scores.iter().sum::<f64>() / scores.len() as f64,
                ];
                let readouts = vec![
                    Readout::new("Brier score", format!("{last:.3}"), "0 is best and 1 is worst"),
                    Readout::new(
                        "Your mean so far",
                        format!("{mean:.3}"),
                        "always saying 50% scores 0.250",
                    ),
                ];
                let said = format!(
                    "It is {is_true}. You gave it {} of being true.",
                    whole_percent(*chance)
                );
                vec![verdict(said), prose(feedback), Block::Readouts(readouts), credit(source)]
            }
            (Step::Choice { text, options, correct, feedback, .. }, Response::Choice(choice)) => {
                let opening =
                    if choice + 1 == *correct { "Right" } else { "Not quite. The answer is" };
                vec![
                    prose(text),
                    verdict(format!("{opening}: {}", options[correct - 1])),
                    prose(feedback),
                ]
            }
            // The step was edited after it was answered.
            _ => vec![Block::Text("Your answer is saved.".into())],
        };
        std::iter::once(heading(step)).chain(rest).collect()
    }
}

impl Tree {
    fn labels(&self) -> [String; 4] {
        let Self { have, lack, flagged, .. } = self;
        [
            have.clone(),
            lack.clone(),
            format!("{have} and {flagged}"),
            format!("{lack} but {flagged}"),
        ]
    }

    fn inputs(&self) -> Vec<Input> {
        let count = |(name, label)| {
            Input::new(name, format!("How many {label}?"), Control::Amount(String::new()))
        };
        let answer = Input::percent(
            "answer",
            format!("Of all who {}, what percentage {}?", self.flagged, self.have),
        );
        TREE_FIELDS.into_iter().zip(self.labels()).map(count).chain([answer]).collect()
    }

    /// Names the first count that went wrong, since later ones follow from it.
    fn verdict(&self, given: [f64; 4], share: f64) -> String {
        let ([.., hits, alarms], answer) = (self.counts(), amount::percent(self.answer()));
        let working = format!(
            "{hits} of the {} who {} {}, which is {answer}.",
            hits + alarms,
            self.flagged,
            self.have
        );
        match (0..4).find(|&at| given[at] != self.counts()[at]) {
            Some(at) => format!(
                "Not quite: {} {}, and you had {}. So {working}",
                self.counts()[at],
                self.labels()[at],
                amount::digits(given[at], "")
            ),
            None if is_within_margin(share, self.answer()) => format!("Right: {working}"),
            None => format!("Your tree is right, but not {}: {working}", amount::percent(share)),
        }
    }

    fn branches(&self) -> Branch {
        let [have, lack, hits, alarms] = self.counts().map(|count| count as u64);
        let branch = |size: u64, label: &String, flagged| {
            let leaves = vec![
                Branch::new(flagged, &self.flagged, Vec::new()).used_if(true),
                Branch::new(size - flagged, &self.cleared, Vec::new()),
            ];
            Branch::new(size, label, leaves)
        };
        Branch::new(
            CROWD as u64,
            "people",
            vec![branch(have, &self.have, hits), branch(lack, &self.lack, alarms)],
        )
    }
}

fn heading(step: &Step) -> Block {
    match step {
        Step::Interval { .. } | Step::Probability { .. } => Block::Question(step.title().into()),
        _ => Block::Heading(step.title().into()),
    }
}

fn prompt(step: &Step) -> (Vec<Block>, Vec<Input>) {
    let prose = |text: &String| Some(Block::Prose(text.clone()));
    let field = |(place, field): (usize, &Field)| match field.kind {
        FieldKind::Text => Input::new(field_name(place), &field.label, Control::Text),
        FieldKind::Percent => Input::percent(field_name(place), &field.label),
    };
    let (body, inputs) = match step {
        Step::Read { text, .. } => (prose(text), Vec::new()),
        Step::Tree(tree) => (prose(&tree.text), tree.inputs()),
        Step::Write { text, fields, .. } => {
            (prose(text), fields.iter().enumerate().map(field).collect())
        }
        Step::Interval { unit, .. } => (
            Some(Block::Aside(
                "Give a best guess, and a range that you are 80% sure holds the answer.".into(),
            )),
            Guess::inputs(unit),
        ),
        Step::Probability { .. } => {
            (None, vec![Input::percent("answer", "How likely is it that this is true?")])
        }
        Step::Choice { text, options, .. } => (
            prose(text),
            vec![Input::new("answer", "Your answer", Control::Radios(options.clone()))],
        ),
    };
    let root = matches!(step, Step::Tree(_))
        .then(|| Block::Tree(Branch::new(CROWD as u64, "people", Vec::new())));
    (std::iter::once(heading(step)).chain(body).chain(root).collect(), inputs)
}
