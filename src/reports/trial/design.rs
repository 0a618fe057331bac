//! The reports that help to plan a trial.

use super::estimates;
use crate::{
    Diagnostic,
    diagnostic::Control,
    operations::trial::{
        ancova::Ancova,
        design::{Ruling, Simulated, Size},
    },
    probability::number::brief,
    reports::Report,
    screen::amount::percent_to,
    text::{counted, grouped, listed},
    trial::{analysis::pilot::Pilot, verdict::Verdict},
    view::{
        Block, Document,
        NumberFormat::{Effect, FineShare, Share, Tenths},
        Table, Words, p_value,
    },
};

impl Report for Size {
    fn document(&self) -> Document {
        const TITLE: &str = "To analyse in each arm (and to randomise in all)";
        let answer = format!(
            "Randomise {}: {} to each arm, to analyse {} in each.",
            grouped(self.recruit_total),
            grouped(self.recruit_per_arm),
            grouped(self.per_arm)
        );
        let assumptions = format!(
            "That detects a difference of {} with power {} at α {}, given a standard deviation of {}, \
            a pre–post correlation of {} and a loss of {}.",
            self.effect,
            self.power,
            self.alpha,
            brief(self.sd),
            self.rho,
            percent_to(self.loss, 3)
        );
        let rows: Vec<_> = self.table.chunk_by(|a, b| a.effect == b.effect).collect();
        let mut table = Table::with_rows(TITLE, &rows).text("effect", |cells| cells[0].effect);
        for (column, heading) in rows[0].iter().enumerate() {
            table = table.figure(&format!("rho {}", heading.rho), |cells| {
                format!(
                    "{} ({})",
                    grouped(cells[column].per_arm),
                    grouped(cells[column].recruit_total)
                )
            });
        }
        let floor = format!(
            "On 20 items a perfectly calibrated person still shows a calibration error of {:.3} on average, by luck.",
            self.floor
        );
        let mut blocks = vec![Block::strong(answer), Block::text(assumptions)];
        if self.per_arm < 10 {
            blocks.push(Block::notice(
                "With so few, the formula overstates the power. Check that the effect is in the \
                outcome's own units, such as 0.06 of calibration error, and not in standard deviations or points.",
            ));
        }
        if self.is_default {
            let why = "The default protocol says 296, since it takes the published design's standard deviation of 0.173. \
                This takes the planning model's exact one, which is slightly larger. For the protocol's figure, add ";
            blocks.push(Block::Text(Words::from(why).code(Control::Sd.with("0.173")).plain(".")));
        }
        blocks.push(Block::section(TITLE, vec![Block::Table(table.finish())]));
        blocks.push(Block::aside(floor));
        Document::untitled(blocks)
    }
}

impl Report for Simulated {
    fn document(&self) -> Document {
        let power = format!(
            "Power {} (Monte Carlo error {})",
            FineShare.number(self.power),
            FineShare.number(self.power_se)
        );
        let basis = format!(
            "From {} of {} in each arm, where the true difference is {}.",
            counted(self.runs, "trial"),
            grouped(self.per_arm.into()),
            Effect.number(self.difference)
        );
        let verdicts: Vec<_> = Verdict::ALL
            .iter()
            .filter(|verdict| self.verdicts.contains_key(verdict.as_str()))
            .collect();
        let table = Table::with_rows("The chance of each verdict", &verdicts)
            .prose("verdict", |verdict| verdict.in_words(self.smallest_effect))
            .number("chance", FineShare, |verdict| Some(self.verdicts[verdict.as_str()]))
            .number("error", FineShare, |verdict| Some(self.verdicts_se[verdict.as_str()]))
            .bar(|verdict| self.verdicts[verdict.as_str()])
            .finish();
        let note = "Both gates are taken as passed. The top verdict needs the whole interval beyond the smallest effect, \
            so it is rare when the truth is just that size.";
        Document::untitled(vec![
            Block::strong(power),
            Block::text(basis),
            Block::Table(table),
            Block::aside(note),
        ])
    }
}

impl Report for Ruling {
    fn document(&self) -> Document {
        let Self { words, verdict, difference, low, high, excluded, randomised } = self;
        Document::untitled(vec![
            Block::strong(format!("{words} ({verdict})")),
            Block::text(format!(
                "The difference is {difference} (95% interval {low} to {high}), \
                with {excluded} of {randomised} excluded."
            )),
        ])
    }
}

impl Report for Ancova {
    fn document(&self) -> Document {
        let Self { estimate, outcome, treated, control, left_out, .. } = self;
        let difference = estimates::difference(Some(*estimate));
        let answer = format!(
            "The difference in {outcome}, arm {treated} minus arm {control}, is {difference}."
        );
        let basis = format!(
            "Standard error {}, {}, from {}; {left_out} left out as incomplete.",
            Effect.number(estimate.se),
            p_value(estimate.p),
            counted(estimate.n, "row")
        );
        let mut gaps = Vec::new();
        for (column, &count) in &self.missing {
            gaps.push(format!("{column} lacks {}", counted(count, "value")));
        }
        let adjustment = if self.covariates.is_empty() {
            "It is not adjusted for anything.".to_owned()
        } else {
            format!("It is adjusted for {}.", listed(&self.covariates))
        };
        Document::untitled(vec![
            Block::strong(answer),
            Block::text(basis),
            Block::Lines(gaps),
            Block::aside(adjustment),
        ])
    }

    fn warnings(&self) -> &[Diagnostic] {
        &self.warnings
    }
}

impl Report for Pilot {
    fn document(&self) -> Document {
        let mut blocks = Vec::new();
        if self.items.iter().any(|item| item.n > 0) {
            let items = Table::with_rows("Items", &self.items)
                .text("item", |item| item.item.clone())
                .count("block", |item| item.block)
                .count("answers", |item| item.n)
                .number("hit rate", Share, |item| item.hit_rate)
                .number("median seconds", Tenths, |item| item.median_seconds);
            let timing = Table::with_rows("Timing", &self.minutes)
                .text("part", |timing| timing.part)
                .number("median minutes", Tenths, |timing| timing.median);
            blocks.push(Block::section("Items", vec![Block::Table(items.finish())]));
            blocks.push(Block::section("Timing", vec![Block::Table(timing.finish())]));
        }
        let too_few =
            "The correlation needs at least five analysable participants whose results differ.";
        let size = sample_size(self).unwrap_or_else(|| vec![Block::text(too_few)]);
        blocks.push(Block::section("Sample size", size));
        Document::new(
            format!("The pilot has {}", counted(self.analysable, "analysable participant")),
            blocks,
        )
    }
}

/// Returns `None` if the pilot is too small to give a correlation.
fn sample_size(pilot: &Pilot) -> Option<Vec<Block>> {
    let correlation = format!(
        "The pre–post correlation is {} (95% interval {}), and the standard deviation {}.",
        Effect.number(pilot.rho?),
        Effect.interval(pilot.rho_interval),
        Effect.or_dash(pilot.sd)
    );
    let size = format!(
        "With the protocol's other assumptions, that correlation calls for {} randomised, \
        and its lower end for {}. The protocol has {}.",
        pilot.recruit_total?, pilot.cautious_recruit_total?, pilot.planned_total
    );
    Some(vec![Block::text(correlation), Block::text(size)])
}
