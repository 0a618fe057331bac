//! The measures in plain words, for every view of a report.

use super::{Entry, ScoreReport, Scores};
use crate::{
    ledger::Ranking,
    probability::{
        Interval,
        number::{brief, signed_percent, whole_percent},
    },
    scoring::{Bin, Confidence, Measures, SHORT_RECORD, Selection},
    text::{counted, grouped},
};

/// One measure as a table shows it.
pub struct Figure {
    pub name: &'static str,
    pub value: String,
    pub interval: String,
    pub meaning: String,
}

/// A score to three places, or a dash where it is undefined.
pub fn score(value: Option<f64>) -> String {
    match value {
        Some(f64::INFINITY) => "infinite".to_owned(),
        Some(value) => format!("{:.3}", (value * 1e3).round() / 1e3 + 0.0),
        None => "–".to_owned(),
    }
}

pub fn score_range(interval: Option<Interval>) -> String {
    range(interval, |bound| score(Some(bound)))
}

pub fn skill(value: Option<f64>) -> String {
    value.map_or_else(|| score(None), signed_percent)
}

pub fn skill_range(interval: Option<Interval>) -> String {
    range(interval, signed_percent)
}

pub fn share(value: Option<f64>) -> String {
    value.map_or_else(|| score(None), whole_percent)
}

pub fn share_range(interval: Option<Interval>) -> String {
    range(interval, whole_percent)
}

pub fn too_short(questions: u64) -> String {
    let record = counted(questions, "resolved question");
    format!(
        "With {record}, this record is too short to judge: under {SHORT_RECORD}, luck can outweigh skill."
    )
}

pub fn headline(report: &ScoreReport) -> String {
    let which = match report.selection {
        Selection::All => "forecast".to_owned(),
        selection => format!("{selection} forecast"),
    };
    let questions = report
        .overall
        .full()
        .filter(|m| m.questions < m.n)
        .map(|m| format!(" on {}", counted(m.questions, "question")));
    let by = match report.forecasters.as_slice() {
        [] => String::new(),
        [only] => format!(" by {}", only.name),
        several => format!(" by {}", counted(several.len(), "forecaster")),
    };
    match report.overall.n() {
        0 => "No yes/no forecast has an outcome yet".to_owned(),
        n => format!("Scores of {}{}{by}", counted(n, &which), questions.unwrap_or_default()),
    }
}

/// What was read, and what was left out.
pub fn provenance(report: &ScoreReport) -> Vec<String> {
    let reasons: Vec<_> = report
        .skipped_reasons
        .iter()
        .map(|skipped| format!("{} {}", grouped(skipped.count), skipped.reason))
        .collect();
    let skipped = (report.skipped > 0).then(|| format!("Left out: {}.", reasons.join("; ")));
    std::iter::once(format!("From {}, using {} forecasts.", report.source, report.selection))
        .chain(report.columns.as_ref().map(|columns| format!("Columns: {columns}.")))
        .chain(skipped)
        .collect()
}

fn ranking_name(ranking: Ranking) -> &'static str {
    match ranking {
        Ranking::Brier => "Brier",
        Ranking::Log => "log",
    }
}

fn bin_name(bin: &Bin) -> String {
    format!("{}–{}%", brief(bin.low * 100.0), brief(bin.high * 100.0))
}

/// The count, Brier score and its interval, log score, skill, coverage and calibration. What was not
/// computed is empty.
fn entry_cells(scores: &Scores) -> [String; 7] {
    let computed = |value: Option<f64>| value.map(|value| score(Some(value))).unwrap_or_default();
    let full = |cell: fn(&Measures) -> String| scores.full().map(cell).unwrap_or_default();
    [
        grouped(scores.n()),
        computed(scores.brier()),
        full(|m| score_range(m.brier_interval)),
        computed(scores.log()),
        full(|m| skill(m.skill)),
        full(|m| m.coverage.map(whole_percent).unwrap_or_default()),
        full(|m| m.mcb.map(|_| calibration(m)).unwrap_or_default()),
    ]
}

/// A titled table. A column whose name starts with `>` holds figures, and one with `~` holds prose.
pub struct Listing {
    pub title: String,
    pub header: Vec<&'static str>,
    pub rows: Vec<Vec<String>>,
    pub note: Option<String>,
}

pub fn bins(scores: &Scores) -> Listing {
    let row =
        |bin: &Bin| vec![bin_name(bin), grouped(bin.n), share(bin.mean), share(bin.frequency)];
    let rows = scores.bins().iter().filter(|bin| bin.n > 0).map(row).collect();
    Listing {
        title: "Said and happened".to_owned(),
        header: vec!["said", ">forecasts", ">on average", ">happened"],
        rows,
        note: None,
    }
}

/// The ranking, the groups, and the other kinds of question, of those that the report has.
pub fn listings(report: &ScoreReport, most_rows: usize) -> Vec<Listing> {
    let entries = |title: String, noun: &'static str, entries: &[Entry]| {
        let row = |(rank, entry): (usize, &Entry)| {
            let rank = if noun == "~group" { String::new() } else { rank.to_string() };
            [rank, entry.name.clone()].into_iter().chain(entry_cells(&entry.scores)).collect()
        };
        let note = entries
            .len()
            .checked_sub(most_rows + 1)
            .map(|more| format!("… and {} more, which the JSON lists.", grouped(more as u64 + 1)));
        let header = vec![
            ">rank",
            noun,
            ">n",
            ">Brier",
            "95% interval",
            ">log",
            ">skill",
            ">coverage",
            "calibration",
        ];
        Listing { title, header, rows: (1..).zip(entries).take(most_rows).map(row).collect(), note }
    };
    let ranking = (report.forecasters.len() > 1).then(|| {
        entries(
            format!("Ranking by {} score", ranking_name(report.ranked_by)),
            "~forecaster",
            &report.forecasters,
        )
    });
    let groups = report
        .groups
        .as_ref()
        .filter(|groups| !groups.is_empty())
        .map(|groups| entries("Groups".to_owned(), "~group", groups));
    let choice = report.choice.as_ref().map(|choice| Listing {
        title: "Choice questions".to_owned(),
        header: vec!["forecaster", ">n", ">Brier", "95% interval"],
        rows: choice
            .rows()
            .map(|(name, s)| {
                vec![name, s.n.to_string(), score(s.brier), score_range(s.brier_interval)]
            })
            .collect(),
        note: Some("Half the sum of squared errors over the options. Lower is better.".to_owned()),
    });
    let number = report.number.as_ref().map(|number| Listing {
        title: "Number questions".to_owned(),
        header: vec!["forecaster", ">n", ">in range", "95% interval", ">should be", ">interval score"],
        rows: number.rows().map(|(name, s)| {
            vec![name, s.n.to_string(), share(s.hit_rate), share_range(s.hit_rate_interval), share(s.level), s.interval_score.map(brief).unwrap_or_default()]
        }).collect(),
        note: Some("The interval score is the width plus a penalty for a miss, in each question's own unit. Lower is better.".to_owned()),
    });
    [ranking, groups, choice, number].into_iter().flatten().collect()
}

pub fn figures(scores: &Scores) -> Vec<Figure> {
    match scores {
        Scores::Full(measures) => figures_of(measures),
        Scores::Quick(quick) => figures_of(&Measures {
            brier: scores.brier(),
            log: quick.log.flatten(),
            log_clipped: quick.log_clipped,
            certain_misses: quick.certain_misses.unwrap_or_default(),
            ..Measures::default()
        }),
    }
}

fn figures_of(m: &Measures) -> Vec<Figure> {
    let figure = |name, value, interval, meaning: &str| Figure {
        name,
        value,
        interval,
        meaning: meaning.to_owned(),
    };
    let log = match m.log_clipped {
        Some(clipped) => {
            let misses = if m.certain_misses == 1 {
                "1 certain miss".to_owned()
            } else {
                format!("{} certain misses", m.certain_misses)
            };
            figure(
                "Log score",
                score(Some(f64::INFINITY)),
                String::new(),
                &format!("{misses}; {clipped:.3} if clipped to 1–99%"),
            )
        }
        None => figure(
            "Log score",
            score(m.log),
            score_range(m.log_interval),
            "punishes sure misses; always 50% scores 0.693",
        ),
    };
    let chance = m.mcb_by_chance.map(|mcb| format!("; chance gives {mcb:.3}")).unwrap_or_default();
    let figures = [
        figure(
            "Brier score",
            score(m.brier),
            score_range(m.brier_interval),
            "0 is perfect; always 50% scores 0.250",
        ),
        log,
        figure(
            "Skill",
            skill(m.skill),
            skill_range(m.skill_interval),
            "error saved over always giving the overall rate",
        ),
        figure(
            "AUC",
            score(m.auc),
            score_range(m.auc_interval),
            "how often a yes got more than a no",
        ),
        figure(
            "Slope",
            score(m.slope),
            score_range(m.slope_interval),
            "1 is right; lower is too sure, higher too timid",
        ),
        figure(
            "Miscalibration",
            score(m.mcb),
            String::new(),
            &format!("Brier lost to the wrong numbers{chance}"),
        ),
        figure(
            "Discrimination",
            score(m.dsc),
            String::new(),
            "Brier gained by telling cases apart",
        ),
        figure(
            "Uncertainty",
            score(m.unc),
            String::new(),
            "Brier of always giving the overall rate",
        ),
    ];
    let coverage = m.coverage.map(|coverage| {
        figure(
            "Coverage",
            whole_percent(coverage),
            String::new(),
            "share of the time that had a forecast",
        )
    });
    figures.into_iter().filter(|figure| figure.value != score(None)).chain(coverage).collect()
}

/// What the measures show, and whether it could be luck.
pub fn verdicts(m: &Measures) -> Vec<String> {
    let skill = m.skill_interval.map(|interval| match (interval.low() > 0.0, interval.high() < 0.0) {
        (true, _) => "These forecasts beat always giving the overall rate, by more than luck.",
        (_, true) => "These forecasts did worse than always giving the overall rate, by more than luck.",
        _ => "Luck alone could explain how these forecasts differ from always giving the overall rate.",
    });
    let calibration = match m.mcb_p {
        Some(p) if m.is_miscalibrated() == Some(true) => Some(format!("They are miscalibrated by more than chance explains (p = {p:.3}).")),
        Some(p) => Some(format!("There is no sign of miscalibration beyond chance (p = {p:.2}).")),
        None if m.mcb.is_none() => None,
        None if m.shares_luck => Some("Calibration is not tested overall, as forecasts of one question or cluster share their luck.".to_owned()),
        None => Some("The calibration test is left out, as there are too many distinct forecasts to simulate.".to_owned()),
    };
    let confidence = m.confidence.map(|confidence| match confidence {
        Confidence::Overconfident => {
            "They are overconfident: nearer 0% and 100% than events bear out."
        }
        Confidence::Underconfident => "They are underconfident: nearer 50% than they need to be.",
    });
    [skill.map(String::from), calibration, confidence.map(String::from)]
        .into_iter()
        .flatten()
        .collect()
}

/// One forecaster's calibration in a word or two.
fn calibration(m: &Measures) -> String {
    match (m.confidence, m.is_miscalibrated()) {
        (Some(confidence), _) => confidence.to_string(),
        (None, Some(true)) => "miscalibrated".to_owned(),
        (None, Some(false)) => "within chance".to_owned(),
        (None, None) => "not tested".to_owned(),
    }
}

pub(super) fn cautions(overall: &Measures, each: &[Measures]) -> Vec<String> {
    let coverage = || each.iter().filter_map(|m| m.coverage);
    let flagged = each.iter().any(|m| m.is_miscalibrated() == Some(true) || m.confidence.is_some());
    let cautions = [
        (overall.too_short && overall.n > 0, too_short(overall.questions)),
        (
            each.iter().any(|m| m.questions != overall.questions),
            "The forecasters answered different questions, so the ranking partly shows who had the easier ones.".to_owned(),
        ),
        (
            coverage().fold(0.0, f64::max) - coverage().fold(1.0, f64::min) > 0.01,
            "Their coverage differs. Joining late is easier, so the ranking favours those with less.".to_owned(),
        ),
        (
            each.len() >= 10 && flagged,
            "About 1 calibrated forecaster in 20 fails each calibration test by chance alone.".to_owned(),
        ),
        (
            each.len() > 1 && each.iter().any(|m| m.mcb.is_some() && m.mcb_p.is_none() && !m.shares_luck),
            "The calibration test is left out for some forecasters, as there are too many forecasts to simulate.".to_owned(),
        ),
    ];
    cautions.into_iter().filter_map(|(applies, text)| applies.then_some(text)).collect()
}

fn range(interval: Option<Interval>, show: impl Fn(f64) -> String) -> String {
    interval
        .map(|interval| format!("{} to {}", show(interval.low()), show(interval.high())))
        .unwrap_or_default()
}
