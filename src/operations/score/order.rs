//! The order of a choice's options, on which the ranked probability score depends.

use std::sync::Arc;

use super::forecasts::Forecasts;
use crate::{
    Code, Error, Result,
    diagnostic::{Change, Control, Remedy, Suggestion},
    scoring::ChoiceRow,
    text::{listed, quoted, squashed},
};

/// Words whose order is plain. They only ever raise a question, and never set an order.
const LADDERS: [&[&str]; 5] = [
    &["verylow", "low", "medium med mid middle moderate", "high", "veryhigh"],
    &["small", "medium", "large"],
    &["largedecrease", "decrease down", "stable flat same", "increase up", "largeincrease"],
    &["below negative", "normal neutral", "above positive"],
    &["h home", "d draw", "a away"],
];

/// Puts the options of every choice in the order of `labels`.
pub fn impose(forecasts: &mut Forecasts, labels: &[String]) -> Result<()> {
    let sheet = &mut forecasts.sheet;
    let groups = sheet.groups.iter_mut().flatten().map(|(_, group)| group);
    // Rows share their options, so each set is sorted once.
    let mut sorted = foldhash::HashMap::<Arc<[String]>, (Arc<[String]>, Vec<usize>)>::default();
    for record in groups.chain([&mut sheet.record]) {
        for row in record.choice.values_mut().flatten() {
            if !sorted.contains_key(&row.options) {
                let places = places_by(labels, &row.options)?;
                let options = places.iter().map(|&place| row.options[place].clone()).collect();
                sorted.insert(row.options.clone(), (options, places));
            }
            let (options, places) = &sorted[&row.options];
            rearrange(row, options, places);
        }
    }
    Ok(())
}

fn places_by(labels: &[String], options: &[String]) -> Result<Vec<usize>> {
    let mut ranked = Vec::new();
    for (place, option) in options.iter().enumerate() {
        let is_it = |label: &String| label.trim().eq_ignore_ascii_case(option);
        let Some(rank) = labels.iter().position(is_it) else {
            let message = format!("the order leaves out the option {}", quoted(option));
            let names = listed(options.iter().map(|option| quoted(option)));
            let hint = format!("List all of them, with commas between: {names}.");
            return Err(Error::new(Code::BadValue, message, hint).in_field("order"));
        };
        ranked.push((rank, place));
    }
    ranked.sort_unstable();
    Ok(ranked.into_iter().map(|(_, place)| place).collect())
}

fn rearrange(row: &mut ChoiceRow, options: &Arc<[String]>, places: &[usize]) {
    row.chances = places.iter().map(|&place| row.chances[place]).collect();
    row.happened = places.iter().position(|&place| place == row.happened).unwrap_or(row.happened);
    row.options = options.clone();
}

/// Refuses options that stand in an order which their own words deny, such as the alphabet's.
pub fn check(forecasts: &Forecasts) -> Result<()> {
    for options in option_sets(forecasts) {
        let Some(rungs) = LADDERS.iter().find_map(|ladder| rungs_on(ladder, options)) else {
            continue;
        };
        if rungs.is_sorted() || rungs.iter().rev().is_sorted() {
            continue;
        }
        let mut by_rung: Vec<_> = rungs.into_iter().zip(options).collect();
        by_rung.sort();
        let likely: Vec<_> = by_rung.into_iter().map(|(_, option)| option.as_str()).collect();
        let message = format!("the options come as {}, which is no order", options.join(", "));
        let remedy = Remedy::new("Give their order with {}.", [Change::Use(Control::Order)]);
        let meaning = format!("They run from {} to {}", likely[0], likely[likely.len() - 1]);
        let suggestion = Suggestion::new(meaning, vec![Control::Order.set(likely.join(","))]);
        return Err(Error::new(Code::BadTable, message, remedy).suggesting([suggestion]));
    }
    Ok(())
}

fn rungs_on(ladder: &[&str], options: &[String]) -> Option<Vec<usize>> {
    let rung = |option: &String| {
        let word = squashed(option);
        ladder.iter().position(|words| words.split(' ').any(|listed| listed == word))
    };
    options.iter().map(rung).collect()
}

/// Says which order was used, since no figure shows it.
pub fn described(forecasts: &Forecasts) -> Option<String> {
    let sets = option_sets(forecasts);
    let first = sets.first()?.join(", ");
    let opening = "The ranked probability score takes the options in";
    if sets.len() == 1 {
        return Some(format!("{opening} this order: {first}."));
    }
    Some(format!("{opening} each question's own order, such as: {first}."))
}

fn option_sets(forecasts: &Forecasts) -> Vec<&[String]> {
    let mut seen = foldhash::HashSet::default();
    let rows = forecasts.sheet.record.choice.values().flatten();
    rows.map(|row| &*row.options).filter(|options| seen.insert(*options)).collect()
}
