//! Whether the test items are right, parallel, and new to every participant.

use crate::{
    Code, Diagnostic, Error, Result,
    probability::Scale,
    text::{quoted, squashed},
    training::{
        base_rates::could_ask,
        intervals::{Quantity, bank},
        lesson::{self, Module, Step},
    },
    trial::{
        allocation::Arm,
        materials::{BLOCKS, Item, Manipulation, Materials, items},
    },
};

/// An answer must be further than this from the sensitivity, or the commonest slip would look right.
const LEAST_GAP: f64 = 10.0;

impl Materials {
    pub(super) fn item_flaws(&self) -> Result<Vec<Diagnostic>> {
        let public = Module::parse("lesson.toml", lesson::SOURCE)?;
        let taught: Vec<_> = [self.module(Arm::A), self.module(Arm::B), &public]
            .into_iter()
            .flat_map(Module::steps)
            .collect();
        let mut found = Vec::new();
        for item in &self.items.all {
            let flaws = [
                bayes_flaw(item),
                self.overlap(item, &taught, &bank()?.quantities),
                missing_source(item),
            ];
            found.extend(flaws.into_iter().flatten().map(|(problem, hint)| {
                self.problem(
                    Code::BadContent,
                    items::NAME,
                    &format!("id = \"{}\"", item.id),
                    format!("item {} {problem}", item.id),
                    hint,
                )
            }));
        }
        for check in &self.items.checks {
            let stated: Vec<_> = check
                .text
                .split(|c: char| !c.is_ascii_digit() && !".-".contains(c))
                .filter_map(|word| word.trim_end_matches('.').parse().ok())
                .collect();
            found.extend(
                [check.low, check.guess, check.high]
                    .into_iter()
                    .find(|number| !stated.contains(number))
                    .map(|number| {
                        let message = format!(
                            "the attention check {} wants {number}, but its text does not say so",
                            check.id
                        );
                        self.problem(
                            Code::BadContent,
                            items::NAME,
                            &format!("id = \"{}\"", check.id),
                            message,
                            "Make the text and the numbers agree.",
                        )
                    }),
            );
        }
        found.extend(self.unparallel_blocks());
        Ok(found)
    }

    fn overlap(
        &self,
        item: &Item,
        taught: &[&Step],
        bank: &[Quantity],
    ) -> Option<(String, &'static str)> {
        const HINT: &str = "Replace it. A test item must be new to every participant.";
        let words = squashed(&item.text);
        let is_same_value = |value: f64, unit: &str| {
            !item.is_bayesian()
                && unit == item.unit
                && (value - item.answer).abs()
                    <= if item.scale == Scale::Log { item.answer / 50.0 } else { 0.5 }
        };
        let is_taught = |step: &&&Step| match step {
            Step::Tree(tree)
                if item.rates() == Some([tree.base_rate, tree.hit_rate, tree.false_alarm_rate]) =>
            {
                true
            }
            Step::Interval { answer, unit, .. } if *answer == item.answer && *unit == item.unit => {
                true
            }
            _ => squashed(&step.words()).contains(&words),
        };
        let is_drilled = |quantity: &&Quantity| {
            let names_subject = || {
                quantity
                    .subject
                    .split(" and ")
                    .all(|name| words.contains(&squashed(name.trim_start_matches("the "))))
            };
            (is_same_value(quantity.value, &quantity.unit) && names_subject())
                || (item.text.len().abs_diff(quantity.question.len()) < 9
                    && squashed(&quantity.question) == words)
        };
        let mut earlier = self.items.all.iter().take_while(|other| other.id != item.id);
        let twin = earlier.find(|other| {
            squashed(&other.text) == words || (item.is_bayesian() && other.rates() == item.rates())
        });
        let problem = (twin.map(|twin| format!("repeats item {}", twin.id)))
            .or_else(|| {
                taught.iter().find(is_taught).map(|step| {
                    format!("is in a module or the public lesson, as {}", quoted(step.title()))
                })
            })
            .or_else(|| {
                bank.iter().find(is_drilled).map(|quantity| {
                    format!("is in the public drill, as {}", quoted(&quantity.question))
                })
            })
            .or_else(|| {
                item.rates()
                    .filter(|&[base, hit, alarm]| could_ask(base, hit, alarm))
                    .map(|_| "has rates that the public drill can ask".to_owned())
            });
        problem.map(|problem| (problem, HINT))
    }

    fn unparallel_blocks(&self) -> impl Iterator<Item = Diagnostic> {
        let form =
            |block| self.items.block(block).map(|item| (item.kind, item.scale)).collect::<Vec<_>>();
        let lacks_bayes = self.protocol.analysis.manipulation_check == Manipulation::BayesianError
            && !self.items.all.iter().any(Item::is_bayesian);
        let lacking = lacks_bayes.then(|| {
            (
                "no item is Bayesian".to_owned(),
                "Add some, or choose another `manipulation_check` in the protocol.",
            )
        });
        let unlike = (2..=BLOCKS).filter(move |&block| form(block) != form(1)).map(|block| {
            (
                format!("block {block} is not parallel to block 1"),
                "Give every block as many items, with the same kinds and scales in the same order.",
            )
        });
        unlike.chain(lacking).map(|(message, hint)| {
            Error::new(Code::BadContent, message, hint).in_file(items::NAME).into_diagnostic()
        })
    }
}

fn bayes_flaw(item: &Item) -> Option<(String, &'static str)> {
    let rates @ [base, hit, alarm] = item.rates()?;
    let exact = 100.0 * base * hit / (base * hit + (100.0 - base) * alarm);
    let is_stated = |rate: &&f64| {
        item.text
            .match_indices(&format!("{rate}%"))
            .any(|(at, _)| !item.text[..at].ends_with(|c: char| c.is_ascii_digit() || c == '.'))
    };
    if format!("{exact:.1}") != format!("{:.1}", item.answer)
        || (item.answer * 10.0 - (item.answer * 10.0).round()).abs() > 1e-9
    {
        Some((
            format!("has the answer {}, but its rates give {exact:.1}", item.answer),
            "Give the percentage to one decimal.",
        ))
    } else if (item.answer - hit).abs() <= LEAST_GAP {
        Some(("has an answer within 10 points of its sensitivity".to_owned(), "Change its rates."))
    } else {
        rates.iter().find(|rate| !is_stated(rate)).map(|rate| {
            (format!("does not state {rate}% in its text"), "Make the text and the rates agree.")
        })
    }
}

fn missing_source(item: &Item) -> Option<(String, &'static str)> {
    (!item.is_bayesian() && item.source.trim().is_empty())
        .then(|| ("names no source".to_owned(), "Say where its answer comes from."))
}
