//! From the lock to verification, as terminal text.

use crate::{
    cli::{output::Report, page::Page},
    operations::trial::words,
    text::{counted, grouped},
    trial::{
        closing::{BlindAnalysis, Locked, TrialReport, Unblinded},
        export::Exported,
        verify::Verified,
    },
};

const SIMULATED: &str = "This is a rehearsal: every participant was simulated.";

#[derive(serde::Serialize)]
pub struct Reported {
    #[serde(flatten)]
    pub report: TrialReport,
    pub file: String,
    /// Only a rehearsal writes one too.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub export: Option<String>,
}

impl Report for Locked {
    fn render(&self, page: &mut Page) {
        page.strong(format!(
            "Locked {} from {} randomised.",
            counted(self.answers, "answer"),
            self.randomised
        ));
        page.say(format!("Data hash: {}", self.hash));
        if !self.erased_ids.is_empty() {
            page.say(format!(
                "These had withdrawn, and their ids are now erased. Pay any that you still owe: {}",
                self.erased_ids.join(" ")
            ));
        }
        page.say("Add that hash to your public registration. Then run `calibrant trial analyse`.");
    }

    fn warnings(&self) -> &[crate::Diagnostic] {
        &self.warnings
    }
}

impl Report for BlindAnalysis {
    fn render(&self, page: &mut Page) {
        page.strong(format!(
            "The difference in calibration error, arm X minus arm Y, is {}.",
            words::estimate(self.primary)
        ));
        page.say(format!("{} of {} randomised were excluded.", self.excluded, self.randomised));
        page.gap();
        let rows = [("X", self.verdict_if_x_is_a), ("Y", self.verdict_if_y_is_a)];
        page.table(
            &["", "~", ""],
            rows.map(|(code, verdict)| {
                vec![
                    format!("If {code} is arm A"),
                    verdict.in_words(self.smallest_effect),
                    format!("({verdict})"),
                ]
            }),
        );
        page.gap();
        page.aside("Both take the manipulation check as passed, since its result would give the arms away. Next: `calibrant trial unblind`.");
    }
}

impl Report for Unblinded {
    fn render(&self, page: &mut Page) {
        page.strong(format!(
            "X was arm {}. The verdict: {} ({})",
            self.x.as_str().to_uppercase(),
            self.words,
            self.verdict
        ));
        page.say(format!(
            "The difference, arm A minus arm B, is {}.",
            words::estimate(self.primary)
        ));
        page.say(format!("Seed: {}", self.seed));
        page.aside("Next: `calibrant trial report` and `calibrant trial export`.");
    }
}

impl Report for Reported {
    fn render(&self, page: &mut Page) {
        let report = &self.report;
        if report.simulated {
            page.say(SIMULATED);
        }
        page.heading(format!("{} ({})", report.words, report.analysis.verdict));
        [&report.finding(), &report.exclusions(), &report.manipulation(), report.widening()]
            .iter()
            .for_each(|text| page.say(text));
        report.amendments.iter().for_each(|amendment| page.item("Amended ", amendment.summary()));
        page.gap();
        page.say(format!("Report: {}", self.file));
        self.export.iter().for_each(|folder| page.say(format!("Export: {folder}")));
    }
}

impl Report for Exported {
    fn render(&self, page: &mut Page) {
        page.strong(format!("Wrote the export to {}", self.folder));
        page.table(
            &["file", ">rows"],
            self.rows.iter().map(|(name, &count)| vec![name.clone(), grouped(count as u64)]),
        );
        if self.blind {
            page.aside("The study is still blind, so it holds no arm, slot or module data. It does hold the items' answers, so do not publish it yet.");
        }
    }
}

impl Report for Verified {
    fn render(&self, page: &mut Page) {
        self.checked.iter().for_each(|text| page.verdict(true, text));
        if self.matches_published {
            page.verdict(true, "Each hash that you gave is one of this export's.");
        }
        page.gap();
        page.table(
            &["hash of", ""],
            self.hashes.iter().map(|(name, hash)| vec![(*name).to_owned(), hash.clone()]),
        );
        page.gap();
        for amendment in &self.amendments {
            page.item("Amended ", amendment.summary());
            amendment.lines.iter().for_each(|line| page.item("  ", line));
        }
        match self.verdict {
            Some(verdict) => page.strong(format!("The verdict is {verdict}, with a difference of {}.", words::estimate(self.primary))),
            None => page.say("The study is still blind, so the allocation and the verdict cannot be checked yet."),
        }
        if self.simulated {
            page.say(SIMULATED);
        }
        if !self.matches_published {
            page.aside("This shows that the export agrees with itself. To tie it to the registry, give each published hash with --expect.");
        }
    }
}
