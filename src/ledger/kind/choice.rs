//! Questions that are answered by exactly one of several options.

use super::answer::{Estimate, Outcome};
use crate::{
    Code, Error, Result,
    ledger::names,
    probability::{Pool, Probability, number, pool_chances},
    text::quoted,
};

/// Reads `Rust 60% | Go 40%`. A chance without a name is for the option in its place.
pub fn read_estimate(text: &str, options: &[String]) -> Result<Estimate> {
    let separator = if text.contains('|') { "|" } else { ", " };
    let mut given = vec![None; options.len()];
    for (place, part) in text.split(separator).enumerate() {
        let (name, chance) = split_name(part);
        let place =
            if name.trim().is_empty() { Some(place) } else { place_of_label(name, options) };
        let Some(slot @ None) = place.and_then(|place| given.get_mut(place)) else {
            let message = format!("{} is not an option, or repeats one", quoted(part.trim()));
            return Err(bad_chances(message, options));
        };
        *slot = Some(chance.parse()?);
    }

    let mut chances = Vec::with_capacity(options.len());
    for (option, chance) in options.iter().zip(given) {
        let Some(chance) = chance else {
            let message = format!("no probability is given for {}", quoted(option));
            return Err(bad_chances(message, options));
        };
        chances.push(chance);
    }
    check_total(&chances)?;
    Ok(Estimate::Probabilities(chances))
}

pub fn read_outcome(text: &str, options: &[String]) -> Option<Outcome> {
    place_of(text, options).map(Outcome::Option)
}

/// The options as they may be written into a ledger.
pub fn checked_options(options: &[String]) -> Result<Vec<String>> {
    let mut checked = Vec::new();
    for option in options {
        let option = names::checked_term(option, "option", "·|<\\");
        checked.push(option.map_err(|error| error.moved_to_field("options"))?);
    }
    check_options(&checked)?;
    Ok(checked)
}

pub fn check_options(options: &[String]) -> Result<()> {
    let is_first_of_its_name =
        |(place, option): (usize, &String)| place_of(option, options) == Some(place);
    if (2..=100).contains(&options.len()) && options.iter().enumerate().all(is_first_of_its_name) {
        return Ok(());
    }
    let message = "a choice question needs from 2 to 100 different options";
    Err(Error::new(Code::BadField, message, "List them as Rust | Go | Zig.").in_field("options"))
}

/// Where each old option stands among the new. Returns `None` unless that is beyond doubt: either
/// every old name is still there, or some are renamed and all keep their places.
pub fn option_places(old: &[String], new: &[String]) -> Option<Vec<usize>> {
    let by_name: Vec<_> = old.iter().map(|option| place_of(option, new)).collect();
    if by_name.iter().all(Option::is_some) {
        return by_name.into_iter().collect();
    }
    let keeps_places = (0..).zip(&by_name).all(|(was, is)| is.is_none_or(|is| is == was));
    (keeps_places && old.len() == new.len()).then(|| (0..old.len()).collect())
}

/// Refuses chances that do not add up to 1. Each may be half a point out, as 33% three times is.
pub fn check_total(chances: &[Probability]) -> Result<()> {
    let total: f64 = chances.iter().map(|chance| chance.get()).sum();
    let allowance = 0.005 * chances.len() as f64 + 1e-9;
    if (total - 1.0).abs() <= allowance {
        return Ok(());
    }
    let message = format!("the options add up to {}%", number::brief(total * 100.0));
    Err(Error::new(Code::BadEstimate, message, "Make them add up to 100%."))
}

pub fn pooled(estimates: &[&Estimate], pool: Pool) -> Option<Estimate> {
    let forecasts: Vec<_> = estimates.iter().map(|estimate| estimate.probabilities()).collect();
    pool_chances(&forecasts, pool).map(Estimate::Probabilities)
}

/// Splits `Rust 2024: 60 %` before its number.
fn split_name(part: &str) -> (&str, &str) {
    let up_to_number = part.trim_end().trim_end_matches('%').trim_end();
    let number_starts = up_to_number.rfind([' ', '=', ':']).map_or(0, |at| at + 1);
    part.split_at(number_starts)
}

/// The place of the option that `label` names, with or without a closing `=` or `:`.
fn place_of_label(label: &str, options: &[String]) -> Option<usize> {
    let bare = label.trim_end().trim_end_matches(['=', ':']);
    place_of(label, options).or_else(|| place_of(bare, options))
}

fn place_of(name: &str, options: &[String]) -> Option<usize> {
    let name = name.trim().to_lowercase();
    options.iter().position(|option| option.to_lowercase() == name)
}

fn bad_chances(message: String, options: &[String]) -> Error {
    let example: Vec<_> = options.iter().map(|option| format!("{option} …%")).collect();
    let hint = format!("Give each option once: {}", example.join(" | "));
    Error::new(Code::BadEstimate, message, hint)
}
