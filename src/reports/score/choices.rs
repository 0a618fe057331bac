//! The choices in the report of `score`.

use super::{
    part::{Part, figure, gallery},
    ranking::{Ranked, groups},
};
use crate::{
    operations::score::{KindScores, MOST_PANELS, Named, too_short},
    reports::measures,
    scoring::{ChoiceScores, ClassScores, SHORT_RECORD},
    view::{
        Block, Figure,
        NumberFormat::{Score, Share, SmallShare},
        Table, TableBuilder,
        charts::{DiagonalChart, Panel},
    },
};

const MOST_CLASSES_DRAWN: usize = 11;
const BRIER_NOTE: &str = "The Brier score is half the sum of squared errors over the options. \
    With three or more classes, scikit-learn's is twice this.";

pub fn part(scores: &KindScores<ChoiceScores>) -> Part {
    let overall = &scores.overall;
    let ranked = Ranked::of_kind(scores);
    let mut sections = Vec::new();
    let mut answer = Vec::new();
    if ranked.has_several() {
        answer.extend(ranked.leader(|own| own.brier));
        let top_labels = ranked
            .rows
            .iter()
            .filter_map(|row| Some((row.name.as_str(), &row.scores.top_label.as_ref()?.measures)));
        answer.extend(measures::on_each_calibration(top_labels, "forecaster"));
        let mut blocks = vec![Block::Table(with_scores(ranked.table()))];
        blocks.extend(ranked.key());
        blocks.push(Block::aside(format!(
            "{BRIER_NOTE} Calibration is that of each forecast's likeliest option."
        )));
        sections.push(Block::section(ranked.title(), blocks));
    } else {
        answer.push(format!(
            "The Brier score is {}, and the likeliest option happened {} of the time.",
            Score.or_dash(overall.brier),
            Share.or_dash(overall.accuracy)
        ));
        answer.extend(on_calibration(overall));
        sections.push(Block::section(
            "Measures",
            vec![Block::Figures(figures(overall)), Block::aside(BRIER_NOTE)],
        ));
    }
    if (overall.questions as u64) < SHORT_RECORD {
        answer.push(too_short(overall.questions as u64));
    }
    sections.extend(groups(scores.groups.as_deref(), with_scores));

    let key = "If the chances are calibrated, each curve follows the diagonal. The band holds point by point, so a curve may leave it by chance.";
    if !ranked.has_several() {
        sections.extend(classes("Each option as a yes/no forecast", overall));
        sections.extend(gallery(
            "Reliability",
            key,
            class_panels(overall),
            DiagonalChart::reliability,
        ));
    } else if ranked.rows.len() <= MOST_PANELS {
        for row in &ranked.rows {
            sections.extend(classes(&format!("{}, option by option", row.name), &row.scores));
            let title = format!("Reliability of {}", row.name);
            sections.extend(gallery(
                &title,
                key,
                class_panels(&row.scores),
                DiagonalChart::reliability,
            ));
        }
    }
    let panels =
        if ranked.has_several() { top_label_panels(&ranked) } else { class_panels(overall) };
    Part {
        title: "Choice questions",
        noun: "choice",
        n: overall.n,
        questions: overall.questions,
        forecasters: ranked.names(),
        answer,
        overview: ranked.plain("choices", |own| own.n, |own| own.brier),
        sections,
        figure: figure(panels, DiagonalChart::reliability),
    }
}

/// The one verdict is the top label's. Each class has its own in the table.
fn on_calibration(scores: &ChoiceScores) -> Option<String> {
    let verdict = measures::on_calibration(&scores.top_label.as_ref()?.measures)?;
    let (first, rest) = verdict.split_at(1);
    Some(format!("For the likeliest option, {}{rest}", first.to_lowercase()))
}

fn figures(scores: &ChoiceScores) -> Vec<Figure> {
    let log = match scores.log_clipped {
        Some(clipped) => Figure::new(
            "Log score",
            "infinite",
            measures::certain_misses(scores.certain_misses as u64, clipped),
        ),
        None => Figure::new("Log score", Score.or_dash(scores.log), "punishes sure misses")
            .with_interval(Score, scores.log_interval),
    };
    let mut figures = vec![
        Figure::new("Brier score", Score.or_dash(scores.brier), "0 is perfect, and 1 the worst")
            .with_interval(Score, scores.brier_interval),
        log,
        Figure::new(
            "Accuracy",
            Share.or_dash(scores.accuracy),
            "how often the likeliest option happened",
        )
        .with_interval(Share, scores.accuracy_interval),
    ];
    if let Some(rps) = scores.rps {
        let figure = Figure::new(
            "Ranked probability score",
            Score.number(rps),
            "a near miss costs less than a far one",
        );
        figures.push(figure.with_interval(Score, scores.rps_interval));
    }
    figures
}

fn with_scores(table: TableBuilder<'_, &Named<ChoiceScores>>) -> Table {
    let label = |top: &ClassScores| measures::calibration_label(&top.measures);
    table
        .count("n", |row| row.scores.n)
        .score("Brier", |row| row.scores.brier)
        .interval(Score, |row| row.scores.brier_interval)
        .score("log", |row| row.scores.log.or(Some(f64::INFINITY)))
        .score("RPS", |row| row.scores.rps)
        .number("accuracy", Share, |row| row.scores.accuracy)
        .text("calibration", |row| row.scores.top_label.as_ref().map(label).unwrap_or_default())
        .finish()
}

fn classes(title: &str, scores: &ChoiceScores) -> Option<Block> {
    if scores.classes.is_empty() {
        return None;
    }
    let table = Table::with_many_rows(title, &scores.classes)
        .prose("option", |class| class.name.clone())
        .number("said", SmallShare, |class| Some(class.measures.workings.mean_forecast))
        .number("happened", SmallShare, |class| Some(class.measures.workings.frequency))
        .score("Brier", |class| class.measures.brier)
        .number("AUC", Score, |class| class.measures.auc)
        .text("calibration", |class| measures::calibration_label(&class.measures))
        .finish();
    Some(Block::section(title, vec![Block::Table(table)]))
}

fn panel(title: &str, class: &ClassScores) -> Option<Panel> {
    Some(Panel::reliability(
        title,
        measures::subtitle(&class.measures),
        class.reliability.as_ref()?,
    ))
}

/// The top label, and then each class if there are only a few.
fn class_panels(scores: &ChoiceScores) -> Vec<Panel> {
    let mut panels = Vec::from_iter(
        scores.top_label.as_ref().and_then(|top| panel("The likeliest option", top)),
    );
    if scores.classes.len() <= MOST_CLASSES_DRAWN {
        panels.extend(scores.classes.iter().filter_map(|class| panel(&class.name, class)));
    }
    panels
}

fn top_label_panels(ranked: &Ranked<'_, ChoiceScores>) -> Vec<Panel> {
    let leaders = ranked.rows.iter().take(MOST_PANELS);
    leaders
        .filter_map(|row| {
            panel(&format!("{}: likeliest option", row.name), row.scores.top_label.as_ref()?)
        })
        .collect()
}
