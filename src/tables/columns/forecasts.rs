//! Choosing the column of probabilities.

use super::{
    ask, classes,
    profile::Profile,
    survey::{ENOUGH_ROWS, Survey, has_skill, paired, tracking},
};
use crate::{
    Code, Error, Result,
    diagnostic::{Control, Remedy, Suggestion},
    probability::number::whole_percent,
    tables::{
        cells::{Scale, Scaling},
        role::Role,
        truth::same_value,
    },
    text::listed,
};

/// A name of this rank or better is believed whatever its column holds, so that an error can point
/// at the bad value.
const SURE_RANK: usize = 1;
/// No more columns than this are tried as the true labels.
const MOST_LABELS: usize = 10;

/// What is known of the outcome while the forecasts are being chosen.
pub struct KnownOutcome {
    pub column: Option<usize>,
    /// Empty if there is no column.
    pub values: Vec<Option<bool>>,
}

/// The one column that both its name and its values make the forecast.
pub fn choose(survey: &Survey<'_>, outcome: &KnownOutcome) -> Result<usize> {
    let logits = survey.free(|profile| profile.heading.is_logit() && profile.is_numeric());
    if let (Some(Scale::Logit), &[column]) = (survey.options.scale, &logits[..]) {
        return Ok(column);
    }
    let mut labels = survey.free(|profile| profile.heading.hints_outcome());
    labels.truncate(MOST_LABELS);
    labels.extend(outcome.column);
    labels.retain(|&column| !survey.profile(column).is_yes_no());
    let (answers, usual): (Vec<_>, Vec<_>) = usually_named(survey)
        .into_iter()
        .partition(|&column| holds_answers(survey, column, &labels));
    if !usual.is_empty() {
        return only(survey, &best_ranked(survey, &usual), outcome);
    }
    if let Some(column) = classes::chance_of_yes(survey, outcome.column)? {
        return Ok(column);
    }
    let mut plausible = plausible(survey, outcome);
    plausible.retain(|column| !answers.contains(column));
    let hinted: Vec<_> = plausible
        .iter()
        .copied()
        .filter(|&column| survey.heading(column).hints_probability())
        .collect();
    if !hinted.is_empty() {
        return only(survey, &hinted, outcome);
    }
    match plausible[..] {
        [column] if logits.is_empty() && stands_alone(survey, column, outcome) => Ok(column),
        // A model's bare answers can be scored, if there is nothing better.
        [] if logits.is_empty() && answers.len() == 1 && survey.profile(answers[0]).is_yes_no() => {
            Ok(answers[0])
        }
        _ => Err(ask_which(survey, &with_proven_skill(survey, &plausible, outcome), outcome)),
    }
}

/// Whether a column with no telling name is the only thing that the forecast could be. Cloud cover
/// among a dozen other readings is not, however well it goes with rain.
fn stands_alone(survey: &Survey<'_>, column: usize, outcome: &KnownOutcome) -> bool {
    if !survey
        .free(|profile| profile.heading.names_chance() && profile.filled > 0)
        .iter()
        .all(|&other| other == column)
    {
        return false;
    }
    let amounts = unexplained_amounts(survey, outcome);
    let profile = survey.profile(column);
    let looks_the_part = profile.is_fractions() || profile.is_round_percents();
    let is_borne_out =
        outcome.values.is_empty() || has_skill(&survey.chances(column), &outcome.values);
    amounts.iter().all(|&other| other == column)
        || (looks_the_part && is_borne_out && !has_features(survey, outcome))
}

/// The columns of numbers that neither a role nor a name such as `age` accounts for.
fn unexplained_amounts(survey: &Survey<'_>, outcome: &KnownOutcome) -> Vec<usize> {
    let mut amounts = survey.free(|profile| {
        let is_explained = profile.heading.has_other_role()
            || profile.heading.is_measurement()
            || profile.counts_rows();
        profile.is_numeric() && !profile.is_yes_no() && !is_explained
    });
    amounts.retain(|&column| Some(column) != outcome.column);
    amounts
}

/// Whether the table holds a model's inputs, any of which may go with the outcome as a forecast does.
fn has_features(survey: &Survey<'_>, outcome: &KnownOutcome) -> bool {
    let is_feature = |&column: &usize| {
        let profile = survey.profile(column);
        let follows_outcome = || {
            tracking(&survey.chances(column), &outcome.values)
                .is_some_and(|tracking| tracking.z > 0.0)
        };
        profile.chance_share() < 0.8
            || !(profile.is_fractions() || profile.is_whole_numbers() || follows_outcome())
    };
    unexplained_amounts(survey, outcome).into_iter().filter(is_feature).count() > 1
}

/// Whether bare numbers above 1 are likely to be percentages, and not counts or amounts.
pub fn could_be_percents(survey: &Survey<'_>, column: usize, outcome: &KnownOutcome) -> bool {
    let profile = survey.profile(column);
    let says_so = profile.heading.has("percent pct") || profile.heading.text.contains('%');
    let is_large = profile.numbers().any(|value| value > 20.0);
    let is_named = profile.heading.names_chance() || outcome.values.is_empty();
    if profile.heading.has("price") && profile.numbers().any(|value| value > 100.0) {
        return false;
    }
    says_so
        || survey.options.scale.is_some()
        || profile.is_round_percents()
        || (is_large && (is_named || has_skill(&survey.chances(column), &outcome.values)))
}

/// Refuses ratings from 1 to 5 and betting odds, which would pass for very small percentages.
pub fn check_scale(survey: &Survey<'_>, column: usize, outcomes: &[Option<bool>]) -> Result<()> {
    let profile = survey.profile(column);
    if survey.options.scale.is_some() {
        return Ok(());
    }
    let name = survey.quoted(column);
    if profile.heading.is_logit() {
        let remedy = Remedy::new("Say what it holds with {}.", [Control::Scale.set("logit")]);
        let meaning = format!("{name} holds log-odds");
        let suggestion = Suggestion::new(meaning, vec![Control::Scale.set("logit")]);
        return Err(doubtful_scale(survey, format!("{name} is named for log-odds"), remedy)
            .suggesting([suggestion]));
    }
    if survey.scaling(column) != Scaling::As(Scale::Percent) {
        return Ok(());
    }
    let small = profile.numbers().find(|&value| value > 0.0 && value < 1.0);
    if let (true, Some(small)) = (survey.layout.hides_percent_signs, small) {
        let message = format!("{small} in {name} may be a cell that is shown with a % sign");
        let remedy = Remedy::new(
            "Save the workbook as xlsx or CSV, which keep the sign. If the value is under 1%, give {}.",
            [Control::Scale.set("percent")],
        );
        return Err(doubtful_scale(survey, message, remedy));
    }
    if profile.heading.text.contains('%') {
        return Ok(());
    }
    let pairs = paired(&survey.chances(column), outcomes);
    let rows = pairs.len() as f64;
    let expected: f64 = pairs.iter().map(|(chance, _)| chance).sum();
    let happened = pairs.iter().filter(|(_, happened)| *happened).count() as f64;
    if pairs.is_empty() && profile.is_ratings() {
        let remedy = Remedy::new(
            "Ratings must be turned into probabilities first. If these are percentages, give {}.",
            [Control::Scale.set("percent")],
        );
        return Err(doubtful_scale(survey, format!("{name} looks like ratings"), remedy));
    }
    if happened < 2.0 || expected > 0.1 * rows || happened < 0.3 * rows {
        return Ok(());
    }
    let message = format!(
        "as percentages, the values of {name} average {}, yet {} of the outcomes are yes",
        whole_percent(expected / rows),
        whole_percent(happened / rows)
    );
    let remedy = Remedy::new(
        "Ratings and betting odds must be turned into probabilities first. If these are percentages, give {}.",
        [Control::Scale.set("percent")],
    );
    Err(doubtful_scale(survey, message, remedy))
}

fn doubtful_scale(survey: &Survey<'_>, message: String, remedy: Remedy) -> Error {
    Error::new(Code::AmbiguousProbability, message, remedy).in_file(&survey.layout.name)
}

fn usually_named(survey: &Survey<'_>) -> Vec<usize> {
    let is_logit = survey.options.scale == Some(Scale::Logit);
    survey.free(|profile| match profile.heading.rank(Role::Probability) {
        Some(..=SURE_RANK) => true,
        Some(_) => profile.chance_share() >= 0.5 || (is_logit && profile.is_numeric()),
        None => false,
    })
}

fn best_ranked(survey: &Survey<'_>, columns: &[usize]) -> Vec<usize> {
    let rank = |column: usize| survey.heading(column).rank(Role::Probability);
    let best = columns.iter().filter_map(|&column| rank(column)).min();
    columns.iter().copied().filter(|&column| rank(column) == best).collect()
}

/// Whether a column such as `prediction` holds a model's classes, and not its probabilities.
fn holds_answers(survey: &Survey<'_>, column: usize, labels: &[usize]) -> bool {
    let profile = survey.profile(column);
    if profile.heading.rank(Role::Probability) == Some(0) {
        return false;
    }
    if profile.is_yes_no() {
        return true;
    }
    if !profile.is_whole_numbers() || !profile.heading.is_prediction() {
        return false;
    }
    // Numbered classes are often equal to the true ones, which percentages are not.
    labels.iter().any(|&label| {
        let pairs = survey.cells(column).zip(survey.cells(label));
        pairs.filter(|(a, b)| !a.is_empty() && same_value(a, b)).count() * 10 > profile.filled
    })
}

/// The free columns whose values could be forecasts, and whose names do not speak against it.
fn plausible(survey: &Survey<'_>, outcome: &KnownOutcome) -> Vec<usize> {
    let could_be = |profile: &Profile<'_>| {
        let heading = &profile.heading;
        let is_otherwise_named = heading.is_known_afterwards()
            || heading.is_measurement()
            || heading.is_weight()
            || heading.is_prediction()
                && profile.is_whole_numbers()
                && !profile.is_round_percents()
            || heading.has_other_role();
        profile.chance_share() >= 0.8
            && !profile.is_yes_no()
            && !profile.counts_rows()
            && (heading.hints_probability() || !is_otherwise_named)
    };
    let mut columns = survey.free(could_be);
    columns.retain(|&column| {
        survey.profile(column).is_fractions() || could_be_percents(survey, column, outcome)
    });
    columns
}

/// The one candidate, unless its name or its record is weak and another column has plain skill.
fn only(survey: &Survey<'_>, candidates: &[usize], outcome: &KnownOutcome) -> Result<usize> {
    let &[column] = candidates else { return Err(ask_which(survey, candidates, outcome)) };
    let is_sure =
        survey.heading(column).rank(Role::Probability).is_some_and(|rank| rank <= SURE_RANK);
    let heading = survey.heading(column);
    let own = tracking(&survey.chances(column), &outcome.values);
    // A name such as `cnn_prediction` says no more than another model's `ensemble_score` does.
    let is_well_named = heading.rank(Role::Probability).is_some() || heading.names_chance();
    let is_borne_out = is_well_named && own.is_none_or(|own| own.z.abs() > 1.5);
    if is_sure || heading.is_confidence() || is_borne_out {
        return Ok(column);
    }
    let mut rivals = with_proven_skill(survey, &plausible(survey, outcome), outcome);
    rivals.retain(|&rival| rival != column);
    if rivals.is_empty() {
        return Ok(column);
    }
    rivals.push(column);
    Err(ask_which(survey, &rivals, outcome))
}

/// Values that merely fit are no evidence, but values that beat the overall rate are.
fn with_proven_skill(survey: &Survey<'_>, columns: &[usize], outcome: &KnownOutcome) -> Vec<usize> {
    let needs_name = has_features(survey, outcome);
    let is_proven = |column: &usize| {
        let heading = survey.heading(*column);
        if needs_name && !heading.hints_probability() && !heading.has("score") {
            return false;
        }
        let chances = survey.chances(*column);
        tracking(&chances, &outcome.values).is_some_and(|tracking| tracking.is_clear())
            && has_skill(&chances, &outcome.values)
    };
    columns.iter().copied().filter(is_proven).collect()
}

/// A name that says what it is the chance of may be about something other than this outcome, such
/// as the other side winning. So, given enough rows, the outcomes must follow it.
fn is_worth_suggesting(survey: &Survey<'_>, column: usize, outcome: &KnownOutcome) -> bool {
    let chances = survey.chances(column);
    let Some(tracking) = tracking(&chances, &outcome.values) else { return true };
    let heading = survey.heading(column);
    let is_short = paired(&chances, &outcome.values).len() < ENOUGH_ROWS;
    let may_lack_skill = is_short || heading.is_general() || heading.is_confidence();
    tracking.z > if may_lack_skill { -1.0 } else { 1.28 }
}

fn ask_which(survey: &Survey<'_>, candidates: &[usize], outcome: &KnownOutcome) -> Error {
    let mut candidates = candidates.to_vec();
    candidates.retain(|&column| is_worth_suggesting(survey, column, outcome));
    // Beside `model_prob`, `away_win_prob` is for `away_won` and not for a bare `result`.
    let is_for_one_side = |column: usize| survey.heading(column).has("home away over under");
    if candidates.iter().any(|&column| survey.heading(column).is_general())
        && !outcome.column.is_some_and(is_for_one_side)
    {
        candidates.retain(|&column| !is_for_one_side(column));
    }
    let mut suggestions = Vec::new();
    let has_both_outcomes = [true, false].iter().all(|&side| outcome.values.contains(&Some(side)));
    if candidates.len() > 1 && has_both_outcomes {
        let names = listed(candidates.iter().map(|&column| survey.quoted(column)));
        let each = candidates
            .iter()
            .take(50)
            .map(|&column| Control::Probability.set(survey.handle(column)));
        suggestions
            .push(Suggestion::new(format!("Each of {names} is a forecaster"), each.collect()));
    }
    for &column in candidates.iter().take(50) {
        suggestions.push(ask::use_column(survey, Control::Probability, column));
    }
    if let [column] = survey.free(|profile| profile.heading.is_logit() && profile.is_numeric())[..]
    {
        let changes =
            vec![Control::Probability.set(survey.handle(column)), Control::Scale.set("logit")];
        suggestions
            .push(Suggestion::new(format!("{} holds log-odds", survey.quoted(column)), changes));
    }
    ask::which_column(survey, Control::Probability, suggestions)
}
