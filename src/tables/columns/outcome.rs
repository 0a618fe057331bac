//! Choosing the column of outcomes.

use super::{
    ask,
    profile::Profile,
    survey::{Survey, agree, auc, tracking},
};
use crate::{
    Error, Result,
    diagnostic::Control,
    tables::{
        role::Role,
        tracking::Tracking,
        truth::{Rule, Truth, state_of},
    },
};

/// Names of this rank or better mean little else.
const STRONG_RANK: usize = 1;
/// The rank of a name that has only a telling word in it, such as `home_won`.
const HINTED_RANK: usize = 3;

/// The column that its name makes the outcome. Its values may still need explaining.
pub fn by_name(survey: &Survey<'_>) -> Result<Option<usize>> {
    let readable = survey.free(|profile| match rank(profile) {
        // The most usual name is believed whatever it holds, so that an error can point at the cell.
        Some(0) => true,
        Some(STRONG_RANK) => profile.outcome_share() >= 0.5 || profile.is_undecided(),
        Some(HINTED_RANK) => profile.outcome_share() >= 0.8,
        Some(_) => profile.outcome_share() >= 0.5,
        None => false,
    });
    let best = best_ranked(survey, readable);
    let is_explained = !survey.options.yes.is_empty() || survey.options.yes_above.is_some();
    if is_explained && let [column] = best_ranked(survey, unexplained(survey))[..] {
        let own_rank = |column: usize| rank(survey.profile(column));
        if best.first().is_none_or(|&other| own_rank(column) <= own_rank(other)) {
            return Ok(Some(column));
        }
    }
    let Some(&first) = best.first() else { return Ok(None) };
    let first_values = survey.plain_outcomes(first);
    if best.iter().all(|&other| survey.plain_outcomes(other) == first_values) {
        return Ok(Some(first));
    }
    // Beside a label, `correct` is about a prediction, which is settled once the forecasts are known.
    let labels: Vec<_> =
        best.iter().copied().filter(|&column| !survey.heading(column).is_correctness()).collect();
    match labels[..] {
        [label] => Ok(Some(label)),
        _ => Err(ask_which(survey, &best)),
    }
}

/// The best-named column of labels or amounts, which are outcomes once someone says how.
pub fn by_name_alone(survey: &Survey<'_>) -> Option<usize> {
    match best_ranked(survey, unexplained(survey))[..] {
        [column] => Some(column),
        _ => None,
    }
}

/// Asks if the forecasts follow another column better than the one that its name chose.
pub fn check_rivals(survey: &Survey<'_>, column: usize, chances: &[Option<f64>]) -> Result<()> {
    let own_rank = rank(survey.profile(column)).unwrap_or(HINTED_RANK);
    let own_values = survey.plain_outcomes(column);
    let own = tracking(chances, &own_values);
    let mut rivals = yes_no_columns(survey);
    rivals.retain(|&rival| rival != column && !agree(&own_values, &survey.plain_outcomes(rival)));
    // Such a name could be anything's, so it needs the forecasts to bear it out.
    let is_vague = survey.heading(column).is("status event");
    if is_vague && !rivals.is_empty() && !own.is_some_and(Tracking::is_clear) {
        rivals.retain(|&rival| rank(survey.profile(rival)).is_some());
        return Err(ask_which(survey, &rivals));
    }
    let Some(own) = own else { return Ok(()) };
    for rival in rivals {
        let values = survey.plain_outcomes(rival);
        let Some(theirs) = tracking(chances, &values) else { continue };
        let rival_rank = rank(survey.profile(rival));
        if theirs.auc <= own.auc {
            continue;
        }
        let is_as_well_named = rival_rank.is_some_and(|rank| rank <= STRONG_RANK);
        let is_far_likelier = theirs.is_clear() && !own.is_clear() && own_rank > STRONG_RANK;
        if is_as_well_named || is_far_likelier || own_rank == HINTED_RANK {
            let named: Vec<_> = if rival_rank.is_some() { vec![rival, column] } else { Vec::new() };
            return Err(ask_which(survey, &named));
        }
    }
    Ok(())
}

/// A column such as `correct`, if the forecasts go with it and not with the label beside it.
pub fn marks_beside(survey: &Survey<'_>, label: usize, chance: usize) -> Result<Option<usize>> {
    let marks = survey.free(|profile| profile.heading.is_correctness() && profile.is_yes_no());
    let Some(&marks) = marks.iter().find(|&&column| column != label) else { return Ok(None) };
    let chances = survey.chances(chance);
    let labels = survey.plain_outcomes(label);
    let marked = survey.plain_outcomes(marks);
    if agree(&marked, &labels) {
        return Ok(None);
    }
    let follows_label = auc(&chances, &labels) > auc(&chances, &marked);
    let is_never_low = chances.iter().flatten().all(|&chance| chance >= 0.5);
    if is_never_low && survey.heading(chance).is_confidence() {
        return Ok(Some(marks));
    }
    // Marks that only say whether the forecast leant the right way add nothing to the label.
    let leant_right =
        chances.iter().zip(&labels).map(|(&chance, &label)| Some((chance? >= 0.5) == label?));
    let is_derived = agree(&leant_right.collect::<Vec<_>>(), &marked);
    let is_better_named = rank(survey.profile(label)) < rank(survey.profile(marks));
    if !is_never_low && (follows_label || is_derived || is_better_named) {
        return Ok(None);
    }
    Err(ask_which(survey, &if follows_label { [label, marks] } else { [marks, label] }))
}

/// The only yes/no column, if nothing else in the table is as likely to be the outcome.
pub fn by_values(survey: &Survey<'_>, chances: &[Option<f64>]) -> Option<usize> {
    let [column] = yes_no_columns(survey)[..] else { return None };
    let could_be = |profile: &Profile<'_>| {
        profile.is_yes_no() && !profile.heading.is_prediction() && !is_state(profile)
    };
    if survey.free(could_be).iter().any(|&other| other != column) {
        return None;
    }
    let values = survey.plain_outcomes(column);
    let own = tracking(chances, &values);
    let own_auc = own.map_or(0.5, |own| own.auc);
    let is_clear = own.is_some_and(|own| own.is_clear());
    for other in survey.free(could_be_rival) {
        let profile = survey.profile(other);
        if other == column || determines(survey, other, &values) && profile.is_labels() && is_clear
        {
            continue;
        }
        let is_named = rank(profile).is_some() && !profile.is_sentences();
        let is_rival = if profile.values.len() <= 3 && profile.filled > profile.values.len() {
            is_named || best_label_auc(survey, other, chances) >= own_auc
        } else if profile.is_numeric() && !profile.counts_rows() {
            !is_clear && (is_named || own_auc < 0.75)
        } else {
            is_named && !is_clear
        };
        if is_rival {
            return None;
        }
    }
    Some(column)
}

fn could_be_rival(profile: &Profile<'_>) -> bool {
    profile.values.len() > 1 && !profile.heading.is_covariate() && !profile.heading.has_other_role()
}

/// `resolved` with yes and no in it is the outcome, if the table has no other.
pub fn lone_resolved(survey: &Survey<'_>) -> Option<usize> {
    let named = survey.free(|profile| profile.heading.is("resolved") && profile.is_yes_no());
    let is_outcome_elsewhere = |profile: &Profile<'_>| {
        !profile.heading.is("resolved")
            && (rank(profile).is_some() || profile.heading.is_known_afterwards())
    };
    match named[..] {
        [column]
            if survey.free(|other| is_outcome_elsewhere(other) && !is_dated(other)).is_empty() =>
        {
            yes_no_columns(survey).is_empty().then_some(column)
        }
        _ => None,
    }
}

/// A column beside the outcome that says whether the question has been resolved.
pub fn state(survey: &Survey<'_>, outcome: usize) -> Option<usize> {
    // A register's status may have words of its own, and its "open" still means open.
    let is_own_status = |profile: &Profile<'_>| {
        profile.heading.is_status() && profile.is_labels() && profile.has_word("open unresolved")
    };
    let mut states = survey.free(|profile| is_state(profile) || is_own_status(profile));
    // `resolved` may mean "resolved to", and would then make every no an open question.
    states.retain(|&column| {
        let own = survey.plain_outcomes(column);
        let profile = survey.profile(column);
        let may_be_copy = profile.heading.is("resolved") && !profile.has_word("true false");
        let is_copy =
            may_be_copy && own.contains(&Some(false)) && own == survey.plain_outcomes(outcome);
        column != outcome && !is_copy
    });
    // A flag says more than a status such as "closed" does.
    states.sort_by_key(|&column| {
        (survey.heading(column).is_status(), survey.heading(column).key.clone())
    });
    states.first().copied()
}

/// The yes/no columns that nothing in their names rules out.
pub fn yes_no_columns(survey: &Survey<'_>) -> Vec<usize> {
    survey.free(|profile| {
        let heading = &profile.heading;
        let is_ruled_out = heading.is_covariate()
            || heading.is_prediction()
            || heading.is_weight()
            || heading.hints_probability()
            || heading.has_other_role();
        profile.outcome_share() >= 0.8
            && !is_state(profile)
            && !(profile.counts_rows() && heading.key.is_empty())
            && (rank(profile).is_some() || !is_ruled_out)
    })
}

/// The error for a table with no clear outcome. Only a column's name can earn it a suggestion.
pub fn ask_which(survey: &Survey<'_>, named: &[usize]) -> Error {
    let suggestions =
        named.iter().take(20).map(|&column| ask::use_column(survey, Control::Outcome, column));
    ask::which_column(survey, Control::Outcome, suggestions.collect())
}

/// How usual a column's name is for an outcome, with 0 the most usual.
pub fn rank(profile: &Profile<'_>) -> Option<usize> {
    let heading = &profile.heading;
    if heading.is_resolved_flag() && profile.is_yes_no() || is_state(profile) {
        return None;
    }
    let is_hinted = heading.hints_outcome() || heading.is_correctness() || heading.is("resolvedto");
    heading.rank(Role::Outcome).or(is_hinted.then_some(HINTED_RANK))
}

fn is_state(profile: &Profile<'_>) -> bool {
    let is_all_states = profile.values.iter().all(|(text, _)| state_of(text).is_some());
    if profile.filled == 0 || !is_all_states {
        return false;
    }
    // A `status` of 0 and 1, as in a survival study, is not about resolution.
    profile.heading.is_resolved_flag()
        || (profile.heading.is_status() && profile.outcome_share() == 0.0)
}

fn is_dated(profile: &Profile<'_>) -> bool {
    profile.heading.has("date time at on by") && !profile.is_yes_no()
}

/// Columns with an outcome's name, whose values are labels or amounts.
fn unexplained(survey: &Survey<'_>) -> Vec<usize> {
    survey.free(|profile| {
        let could_be = match rank(profile) {
            Some(..=STRONG_RANK) => profile.is_labels() || profile.is_numeric(),
            // Such a name may be a title's, so its values must repeat.
            Some(_) if !profile.heading.is_known_afterwards() => {
                profile.is_labels() && profile.filled > profile.values.len()
            }
            Some(_) => profile.is_labels() || profile.is_numeric(),
            None => false,
        };
        could_be && !is_dated(profile) && !profile.is_yes_no()
    })
}

fn best_ranked(survey: &Survey<'_>, mut columns: Vec<usize>) -> Vec<usize> {
    let best = columns.iter().filter_map(|&column| rank(survey.profile(column))).min();
    columns.retain(|&column| rank(survey.profile(column)) == best);
    columns
}

/// Whether each value of a column always comes with the same outcome.
fn determines(survey: &Survey<'_>, column: usize, outcomes: &[Option<bool>]) -> bool {
    let mut seen = foldhash::HashMap::default();
    let mut rows = survey.cells(column).zip(outcomes);
    rows.all(|(text, outcome)| *seen.entry(text).or_insert(outcome) == outcome)
}

/// How well the chances pick out the value of a column that they pick out best.
fn best_label_auc(survey: &Survey<'_>, column: usize, chances: &[Option<f64>]) -> f64 {
    let mut best = 0.5;
    for (label, _) in &survey.profile(column).values {
        let truth = Truth::new(column, Rule::labels(vec![(*label).to_owned()]));
        best = auc(chances, &survey.outcomes(&truth)).max(best);
    }
    best
}
