//! The steps of a review in plain words, for every view of it.

use crate::{
    ledger::review::{QuarterScores, Review},
    operations::score::reading::{Listing, score, score_range, share, skill, skill_range},
    text::counted,
};

pub const NOTHING_YET: &str = "There is nothing to review yet. A review covers the yes/no questions that you forecast and that have resolved.";

/// A row of the table in step 4.
pub struct ScoreRow {
    pub name: &'static str,
    pub brier: Option<f64>,
    pub brier_range: String,
    pub skill: String,
    pub skill_range: String,
}

pub fn words(review: &Review) -> &'static str {
    match review.words.is_empty() {
        true => {
            "No forecast has a word beside it. Note the word that you would have used, to learn what you mean by it."
        }
        false => "What each of your words stood for:",
    }
}

pub fn outside_view(review: &Review) -> Vec<String> {
    let view = &review.outside_view;
    let Some(gap) = view.mean_gap else {
        return vec!["None of these questions has a base rate. Before you forecast, write down how often such things happen.".to_owned()];
    };
    let side = if gap < 0.0 { "below" } else { "above" };
    vec![
        format!(
            "On average your first forecast was {:.0} points {side} the base rate. It was above on {} of {}.",
            gap.abs() * 100.0,
            view.above,
            counted(view.n, "question")
        ),
        format!(
            "Going halfway back each time would have scored {}, against your {}. Lower is better.",
            score(view.halfway_brier),
            score(view.first_brier)
        ),
    ]
}

pub fn triggers(review: &Review) -> Vec<String> {
    let (written, fired) = (counted(review.triggers.written, "question"), review.triggers.fired);
    let fired = match (review.triggers.written, fired) {
        (0, 0) => {
            "You wrote no trigger. A trigger says beforehand: if this happens, I move to that."
                .to_owned()
        }
        (_, 0) => format!("You wrote a trigger on {written}, and none fired."),
        _ => format!(
            "A trigger fired on {}, and moved you toward the outcome on {}.",
            counted(fired, "question"),
            review.triggers.toward_outcome
        ),
    };
    vec![
        fired,
        format!(
            "You made {} of over 30 points without one, and {}.",
            counted(review.untriggered_swings, "move"),
            counted(review.retractions, "retraction")
        ),
    ]
}

pub fn score_rows(review: &Review) -> Vec<ScoreRow> {
    let (briers, skills) = (&review.brier, &review.skill);
    let row = |name, brier, interval, value: Option<f64>, skill_interval| ScoreRow {
        name,
        brier,
        brier_range: score_range(interval),
        skill: value.map(|value| skill(Some(value))).unwrap_or_default(),
        skill_range: skill_range(skill_interval),
    };
    let rows = [
        row("Base rates alone", briers.base_rate, briers.base_rate_interval, None, None),
        row(
            "First forecasts",
            briers.first,
            briers.first_interval,
            skills.first,
            skills.first_interval,
        ),
        row(
            "Final forecasts",
            briers.last,
            briers.last_interval,
            skills.last,
            skills.last_interval,
        ),
    ];
    rows.into_iter().filter(|row| row.brier.is_some()).collect()
}

/// The trend, once there is more than one quarter.
pub fn quarters(review: &Review) -> Option<Listing> {
    let row = |QuarterScores { quarter, n, brier, skill: skills }: &QuarterScores| {
        vec![
            quarter.clone(),
            n.to_string(),
            score(brier.base_rate),
            score(brier.first),
            score(brier.last),
            skill(skills.last),
            skill_range(skills.last_interval),
        ]
    };
    (review.trend.len() > 1).then(|| Listing {
        title: "By quarter".to_owned(),
        header: vec![
            "quarter",
            ">questions",
            ">base rate",
            ">first",
            ">final",
            ">skill",
            "95% interval",
        ],
        rows: review.trend.iter().map(row).collect(),
        note: None,
    })
}

pub fn scores(review: &Review) -> Vec<String> {
    let (view, confident) = (&review.outside_view, &review.confident);
    let meaning =
        "Brier is your average squared error: 0 is perfect, and always saying 50% scores 0.250.";
    let skill = "Skill is how much of the base rates' error you removed. The interval is the range that luck leaves open.";
    let partial = format!(
        "Only {} of the {} questions have a base rate, and skill uses those alone. On them your first forecasts scored {} and your final ones {}.",
        view.n,
        review.n,
        score(view.first_brier),
        score(view.final_brier)
    );
    let sure = format!(
        "You started at 70% or more on {}, {} on average, and {} happened.",
        counted(confident.n, "question"),
        share(confident.mean),
        confident.happened
    );
    let sentences = [
        (true, meaning.to_owned()),
        (view.n > 0, skill.to_owned()),
        (view.n > 0 && view.n < review.n, partial),
        (confident.n > 0, sure),
    ];
    sentences.into_iter().filter_map(|(applies, text)| applies.then_some(text)).collect()
}
