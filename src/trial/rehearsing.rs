//! A rehearsal's copy of the study, and how its simulated volunteers behave.

use std::path::{Path, PathBuf};

use rand::{RngExt, seq::IteratorRandom};
use rand_distr::StandardNormal;
use statrs::distribution::{ContinuousCDF, Normal};

use super::{
    Folder,
    closing::{self, TrialReport},
    export::{self, Exported, Manifest},
    folder::claim,
    setup,
    stage::Stage,
};
use crate::{
    Error, Result,
    probability::{Scale, number::to_figures},
    screen::Reply,
    secrets,
    training::Random,
    trial::{
        allocation::Seed,
        design::Population,
        materials::{Items, Materials, Protocol, Settings, files, settings},
        study::Kind,
    },
};

const DECLINE: f64 = 0.02;
const INELIGIBLE: f64 = 0.06;
const INATTENTIVE: f64 = 0.02;
const RETURN: f64 = 0.8;
/// The share of those who drop out who also withdraw.
const WITHDRAW: f64 = 0.2;
/// The spread of best guesses on Bayesian items, in points, without the lesson and with it.
const BAYESIAN_ERRORS: [f64; 2] = [20.0, 12.0];

#[derive(clap::Args)]
pub struct Rehearsal {
    /// How far the lesson truly lowers calibration error
    #[arg(long, value_name = "D", default_value = "0.06", value_parser = crate::operations::trial::design::within("effect", -0.3..=0.15))]
    effect: f64,
    /// The share of those randomised who leave before the end of the post-test
    #[arg(long, visible_alias = "dropout", value_name = "SHARE", default_value = "5%", value_parser = crate::operations::trial::design::share("drop-out", 0.0..=1.0))]
    drop_out: f64,
    /// Seeds the volunteers and the allocation (default: fresh)
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
}

pub struct Cast {
    pub seed: u64,
    populations: [Population; 2],
    drop_out: f64,
}

pub struct Volunteer {
    /// Their chance of a hit without the lesson, and with it.
    chances: [f64; 2],
    is_attentive: bool,
    pub is_trained: bool,
    pub leaves_at: Option<Stage>,
    pub withdraws: bool,
    pub returns: bool,
}

/// Registers the study's files in `copy`. The researcher's own fields may still be empty.
pub fn prepare(study: &Folder, copy: &Folder, request: &Rehearsal) -> Result<(Materials, Cast)> {
    let (materials, control, seed) =
        (study.materials()?, Population::with_mean(0.5)?, secrets::seed_or_fresh(request.seed)?);
    let cast = Cast {
        seed,
        populations: [control, control.improved_by(request.effect)?],
        drop_out: request.drop_out,
    };
    setup::refuse_errors(materials.flaws()?).map_err(|error| study.located(error))?;
    materials.files.write(&copy.path)?;
    files::write_text(&copy.path.join(settings::NAME), &Settings::fresh_text()?)?;
    setup::register_as(Kind::Rehearsal, copy, &materials, Seed::chosen_or_fresh(request.seed)?)?;
    Ok((materials, cast))
}

/// Takes the copy through every step that follows the last answer.
pub fn conclude(copy: &Folder, export_to: PathBuf) -> Result<(TrialReport, Exported)> {
    closing::lock(copy)?;
    closing::analyse(copy)?;
    closing::unblind(copy)?;
    Ok((closing::report(copy)?, export::export(copy, Some(export_to))?))
}

/// A rehearsal replaces only an earlier rehearsal, never a real study's report or export.
pub fn claim_output(folder: &Path) -> Result<()> {
    claim(
        folder,
        Manifest::read(&folder.join("export")).is_ok_and(|manifest| manifest.simulated),
        "an earlier rehearsal",
    )?;
    // A folder that cannot be written should fail now, and not after the work.
    let writable = std::fs::create_dir_all(folder).and_then(|()| tempfile::tempfile_in(folder));
    writable.map(drop).map_err(|cause| Error::io("write", folder, &cause))
}

impl Cast {
    pub fn volunteer(&self, random: &mut Random) -> Volunteer {
        let standing = random.sample(StandardNormal);
        let leaves_at = random
            .random_bool(self.drop_out)
            .then(|| if random.random() { Stage::Module } else { Stage::PostTest });
        Volunteer {
            chances: self.populations.map(|population| population.chance_at(standing)),
            is_attentive: !random.random_bool(INATTENTIVE),
            is_trained: false,
            leaves_at,
            withdraws: leaves_at.is_some() && random.random_bool(WITHDRAW),
            returns: random.random_bool(RETURN),
        }
    }
}

impl Volunteer {
    /// An answer to the consent page or to the screening.
    pub fn introduction(&self, protocol: &Protocol, random: &mut Random) -> Reply {
        let mut reply = Reply::default().with("consent", 1 + u8::from(random.random_bool(DECLINE)));
        for question in &protocol.screening {
            let may_be_ineligible =
                random.random_bool((2.0 * INELIGIBLE / protocol.screening.len() as f64).min(1.0));
            let options = (1..)
                .zip(&question.options)
                .filter(|(_, option)| may_be_ineligible || !question.ineligible.contains(option));
            let number =
                question.range.map(|[lowest, highest]| random.random_range(lowest..=highest));
            reply = reply.with_any(
                &question.field(),
                number.or_else(|| options.choose(random).map(|(place, _)| place)),
            );
        }
        reply
    }

    /// A noisy best guess, in a range just wide enough to hold the answer with this volunteer's chance.
    pub fn answer(&self, items: &Items, id: &str, stage: Stage, random: &mut Random) -> Reply {
        let trained = usize::from(self.is_trained && stage > Stage::Module);
        let values = match (
            items.find(id),
            items.checks.iter().find(|check| check.id == id && self.is_attentive),
        ) {
            (Some(item), _) => {
                let reach =
                    Normal::standard().inverse_cdf((1.0 + self.chances[trained].min(0.9999)) / 2.0);
                let noise: f64 = random.sample(StandardNormal);
                let values = [noise - reach, noise, noise + reach].map(|off| match item.scale {
                    _ if item.is_bayesian() => {
                        (item.answer + off * BAYESIAN_ERRORS[trained]).clamp(0.0, 100.0)
                    }
                    Scale::Log => item.answer * (off * 0.4).exp(),
                    Scale::Linear => item.answer + off * (item.answer.abs() / 4.0).clamp(1.0, 20.0),
                });
                values.map(|value| to_figures(value, 4))
            }
            (_, Some(check)) => [check.low, check.guess, check.high],
            _ => [0.0; 3],
        };
        ["low", "guess", "high"]
            .into_iter()
            .zip(values)
            .fold(Reply::default(), |reply, (name, value)| reply.with(name, value))
    }
}
