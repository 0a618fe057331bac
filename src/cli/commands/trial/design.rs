//! The design commands and the pilot, as terminal text.

use crate::{
    Diagnostic,
    cli::{output::Report, page::Page},
    operations::trial::{
        ancova::Ancova,
        design::{Ruling, Simulated, Size},
        words::{self, figure},
    },
    probability::number::{brief, whole_percent},
    screen::amount::percent_to,
    text::{counted, grouped, listed},
    trial::{analysis::pilot::Pilot, verdict::Verdict},
    view::charts::terminal::bar,
};

impl Report for Size {
    fn render(&self, page: &mut Page) {
        page.strong(format!(
            "Randomise {}: {} to each arm, to analyse {} in each.",
            grouped(self.recruit_total),
            grouped(self.recruit_per_arm),
            grouped(self.per_arm)
        ));
        page.say(format!(
            "That detects a difference of {} with power {} at α {}, given a standard deviation of {}, a pre–post correlation of {} and a loss of {}.",
            self.effect, self.power, self.alpha, brief(self.sd), self.rho, percent_to(self.loss, 3)
        ));
        page.heading("To analyse in each arm (and to randomise in all)");
        let rows = || self.table.chunk_by(|a, b| a.effect == b.effect);
        let header: Vec<_> =
            rows().take(1).flatten().map(|cell| format!(">rho {}", cell.rho)).collect();
        let header: Vec<_> =
            std::iter::once("effect").chain(header.iter().map(String::as_str)).collect();
        let rows = rows().map(|cells| {
            let sizes = cells
                .iter()
                .map(|cell| format!("{} ({})", grouped(cell.per_arm), grouped(cell.recruit_total)));
            std::iter::once(cells[0].effect.to_string()).chain(sizes).collect()
        });
        page.table(&header, rows);
        page.gap();
        page.aside(format!("On 20 items a perfectly calibrated person still shows a calibration error of {:.3} on average, by luck.", self.floor));
    }
}

impl Report for Simulated {
    fn render(&self, page: &mut Page) {
        let percent = |share: f64| format!("{:.1}%", share * 100.0);
        page.strong(format!(
            "Power {} (Monte Carlo error {})",
            percent(self.power),
            percent(self.power_se)
        ));
        page.say(format!(
            "From {} of {} in each arm, where the true difference is {}.",
            counted(self.runs, "trial"),
            grouped(self.per_arm.into()),
            figure(self.difference)
        ));
        page.gap();
        let rows = Verdict::ALL.iter().filter_map(|verdict| {
            let (share, se) =
                (*self.verdicts.get(verdict.as_str())?, *self.verdicts_se.get(verdict.as_str())?);
            Some(vec![
                verdict.in_words(self.smallest_effect),
                percent(share),
                percent(se),
                bar(share, 20),
            ])
        });
        page.table(&["~verdict", ">chance", ">error", ""], rows);
        page.gap();
        page.aside("Both gates are taken as passed. The top verdict needs the whole interval beyond the smallest effect, so it is rare when the truth is just that size.");
    }
}

impl Report for Ruling {
    fn render(&self, page: &mut Page) {
        let Self { words, verdict, difference, low, high, excluded, randomised } = self;
        page.strong(format!("{words} ({verdict})"));
        page.say(format!("The difference is {difference} (95% interval {low} to {high}), with {excluded} of {randomised} excluded."));
    }
}

impl Report for Ancova {
    fn render(&self, page: &mut Page) {
        let Self { estimate, outcome, treated, control, left_out, .. } = self;
        page.strong(format!(
            "The difference in {outcome}, arm {treated} minus arm {control}, is {}.",
            words::estimate(Some(*estimate))
        ));
        page.say(format!(
            "Standard error {}, {}, from {}; {left_out} left out as incomplete.",
            figure(estimate.se),
            words::p_value(estimate.p),
            counted(estimate.n, "row")
        ));
        self.missing.iter().for_each(|(column, &count)| {
            page.item("  ", format!("{column} lacks {}", counted(count, "value")))
        });
        page.aside(if self.covariates.is_empty() {
            "It is not adjusted for anything.".to_owned()
        } else {
            format!("It is adjusted for {}.", listed(&self.covariates))
        });
    }

    fn warnings(&self) -> &[Diagnostic] {
        &self.warnings
    }
}

impl Report for Pilot {
    fn render(&self, page: &mut Page) {
        let rounded =
            |value: Option<f64>| value.map(|value| format!("{value:.1}")).unwrap_or_default();
        page.heading(format!(
            "The pilot has {}",
            counted(self.analysable, "analysable participant")
        ));
        if self.items.iter().any(|item| item.n > 0) {
            let items = self.items.iter().map(|item| {
                vec![
                    item.item.clone(),
                    item.block.to_string(),
                    item.n.to_string(),
                    item.hit_rate.map(whole_percent).unwrap_or_default(),
                    rounded(item.median_seconds),
                ]
            });
            page.heading("Items");
            page.table(&["item", ">block", ">answers", ">hit rate", ">median seconds"], items);
            page.heading("Timing");
            page.table(
                &["part", ">median minutes"],
                self.minutes
                    .iter()
                    .map(|timing| vec![timing.part.to_owned(), rounded(timing.median)]),
            );
        }
        page.heading("Sample size");
        let (Some(rho), Some(range), Some(total), Some(cautious)) =
            (self.rho, self.rho_interval, self.recruit_total, self.cautious_recruit_total)
        else {
            return page.say(
                "The correlation needs at least five analysable participants whose results differ.",
            );
        };
        let (range, sd) =
            (words::interval(range.low(), range.high()), self.sd.map(figure).unwrap_or_default());
        page.say(format!("The pre–post correlation is {} (95% interval {range}), and the standard deviation {sd}.", figure(rho)));
        page.say(format!("With the protocol's other assumptions, that correlation calls for {total} randomised, and its lower end for {cautious}. The protocol has {}.", self.planned_total));
    }
}
