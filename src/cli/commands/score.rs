//! `score`.

use std::process::ExitCode;

use crate::{
    Diagnostic, Result, charts,
    cli::{environment::Environment, output::Report, page::Page},
    diagnostic::{counted, grouped},
    operations::{
        INFORMATION_ONLY,
        score::{
            self, Entry, KindScores, ScoreOptions, ScoreReport, Scores,
            reading::{self, score, score_range, share, share_range},
        },
    },
    probability::number,
    scoring::Bin,
};

/// A longer ranking is cut here, and `--json` has the rest.
const MOST_ROWS: usize = 50;

#[derive(clap::Args)]
pub struct Score {
    #[command(flatten)]
    options: ScoreOptions,
}

impl Score {
    pub fn run(self, environment: &Environment) -> Result<ExitCode> {
        environment.output.show(&score::score_ledger(&environment.context()?, self.options)?)
    }
}

impl Report for ScoreReport {
    fn render(&self, page: &mut Page) {
        page.strong(reading::headline(self));
        reading::provenance(self).iter().for_each(|line| page.aside(line));
        if self.overall.n() > 0 {
            overall(&self.overall, page);
        }
        if let Some(chart) = &self.reliability {
            page.heading("Reliability");
            charts::terminal::reliability(chart)
                .iter()
                .for_each(|line| page.raw(format!("  {line}")));
        }
        if self.overall.bins().iter().any(|bin| bin.n > 0) {
            page.gap();
            page.table(
                &["said", ">forecasts", ">on average", ">happened"],
                self.overall.bins().iter().filter(|bin| bin.n > 0).map(bin),
            );
        }
        if self.forecasters.len() > 1 {
            page.heading(format!("Ranking by {} score", reading::ranking_name(self.ranked_by)));
            entries(&self.forecasters, "forecaster", page);
        }
        if let Some(groups) = self.groups.as_ref().filter(|groups| !groups.is_empty()) {
            page.heading("Groups");
            entries(groups, "group", page);
        }
        self.other_kinds(page);
        page.gap();
        self.cautions.iter().for_each(|caution| page.say(caution));
        page.aside(INFORMATION_ONLY);
    }

    fn warnings(&self) -> &[Diagnostic] {
        &self.warnings
    }
}

impl ScoreReport {
    fn other_kinds(&self, page: &mut Page) {
        if let Some(choice) = &self.choice {
            page.heading("Choice questions");
            let rows = named(choice).map(|(name, s)| {
                vec![name, s.n.to_string(), score(s.brier), score_range(s.brier_interval)]
            });
            page.table(&["forecaster", ">n", ">Brier", "95% interval"], rows);
        }
        if let Some(number) = &self.number {
            page.heading("Number questions");
            let rows = named(number).map(|(name, s)| {
                let interval_score = s.interval_score.map(number::brief).unwrap_or_default();
                vec![
                    name,
                    s.n.to_string(),
                    share(s.hit_rate),
                    share_range(s.hit_rate_interval),
                    share(s.level),
                    interval_score,
                ]
            });
            page.table(
                &["forecaster", ">n", ">in range", "95% interval", ">should be", ">interval score"],
                rows,
            );
            page.item("  ", reading::INTERVAL_SCORE);
        }
    }
}

fn overall(scores: &Scores, page: &mut Page) {
    page.gap();
    let Some(measures) = scores.full() else {
        let figures = [("Brier score", scores.brier()), ("Log score", scores.log())];
        return page.table(
            &["", ">"],
            figures
                .iter()
                .filter(|(_, value)| value.is_some())
                .map(|&(name, value)| vec![name.to_owned(), score(value)]),
        );
    };
    let rows = reading::figures(measures)
        .into_iter()
        .map(|f| vec![f.name.to_owned(), f.value, f.interval, f.meaning]);
    page.table(&["", ">", "95% interval", "~"], rows);
    page.gap();
    reading::verdicts(measures).iter().for_each(|verdict| page.say(verdict));
}

fn bin(bin: &Bin) -> Vec<String> {
    vec![reading::bin_name(bin), grouped(bin.n), share(bin.mean), share(bin.frequency)]
}

fn entries(entries: &[Entry], noun: &str, page: &mut Page) {
    let row = |(rank, entry): (usize, &Entry)| {
        let rank = if noun == "group" { String::new() } else { rank.to_string() };
        [rank, entry.name.clone()].into_iter().chain(reading::entry_cells(&entry.scores)).collect()
    };
    let header = [
        ">",
        &format!("~{noun}"),
        ">n",
        ">Brier",
        "95% interval",
        ">log",
        ">skill",
        ">coverage",
        "calibration",
    ];
    page.table(&header, (1..).zip(entries).take(MOST_ROWS).map(row));
    if entries.len() > MOST_ROWS {
        page.item(
            "  ",
            format!(
                "… and {}, which --json lists.",
                counted(entries.len() - MOST_ROWS, &format!("more {noun}"))
            ),
        );
    }
}

fn named<T>(scores: &KindScores<T>) -> impl Iterator<Item = (String, &T)> {
    let together = (scores.forecasters.len() > 1).then(|| ("everyone".to_owned(), &scores.overall));
    scores.forecasters.iter().map(|entry| (entry.name.clone(), &entry.scores)).chain(together)
}
