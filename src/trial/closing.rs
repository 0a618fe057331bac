//! From the lock to the report.

use jiff::{Timestamp, civil::Date, tz::TimeZone};
use serde::Serialize;

use super::{
    Folder,
    first_rule::{self, first_materials},
    folder::wrong_stage,
    seal::{data_hash, sealed_hash},
};
use crate::{
    Code, Diagnostic, Error, Result,
    diagnostic::Control,
    storage,
    text::counted,
    trial::{
        allocation::Arm,
        analysis::{Analysis, regression::Estimate},
        dataset::Dataset,
        materials::{
            Materials,
            settings::{self, Registry},
        },
        stage::Stage,
        standing::{Phase, Status},
        study::{Amendment, Event, History, Study, StudyKind},
        verdict::Verdict,
    },
};

#[derive(Serialize)]
pub struct Locked {
    pub hash: String,
    pub randomised: usize,
    pub answers: usize,
    /// Of those who had withdrawn from a study of format 1. This is the last sight of them.
    pub erased_ids: Vec<String>,
    pub warnings: Vec<Diagnostic>,
}

#[derive(Serialize)]
pub struct BlindAnalysis {
    /// Arm X minus arm Y.
    pub primary: Option<Estimate>,
    pub randomised: usize,
    pub excluded: usize,
    /// Both verdicts take the manipulation check as passed, since its result would give the arms away.
    pub verdict_if_x_is_a: Verdict,
    pub verdict_if_y_is_a: Verdict,
    pub smallest_effect: f64,
}

#[derive(Serialize)]
pub struct Unblinded {
    /// Which arm X was.
    pub x: Arm,
    pub seed: String,
    pub verdict: Verdict,
    pub words: String,
    /// Present only if the rule for the verdict was amended.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub verdict_as_registered: Option<Verdict>,
    pub primary: Option<Estimate>,
}

#[derive(Serialize)]
pub struct TrialReport {
    pub title: String,
    pub simulated: bool,
    pub words: String,
    #[serde(flatten)]
    pub analysis: Analysis,
    /// Present only if the rule for the verdict was amended.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub verdict_as_registered: Option<Verdict>,
    pub amendments: Vec<Amendment>,
    pub history: History,
    pub seed: String,
    pub dates: Dates,
    /// How many were to be randomised, before any amendment.
    pub first_target: u32,
    pub registry: Option<Registry>,
    /// How many the registered calculation called for in each arm.
    #[serde(skip)]
    pub first_per_arm: u64,
    #[serde(skip)]
    pub materials: Materials,
}

/// Among those randomised who did not withdraw, since a withdrawal erases its times.
#[derive(Serialize)]
pub struct Dates {
    pub first_randomised: Option<Date>,
    pub last_randomised: Option<Date>,
    /// When the first follow-up opened, and the last was finished.
    pub first_follow_up_opened: Option<Date>,
    pub last_followed_up: Option<Date>,
}

impl Dates {
    fn new(study: &Study<'_>, materials: &Materials) -> Result<Self> {
        let everyone: Vec<_> =
            study.everyone()?.into_iter().map(|person| person.participant).collect();
        let randomised = || everyone.iter().filter_map(|one| one.randomised_at);
        let windows = everyone.iter().filter_map(|one| one.window(materials));
        let finishers = everyone.iter().filter(|one| one.stage == Stage::Done);
        let day = |time: Option<Timestamp>| time.map(|time| TimeZone::UTC.to_datetime(time).date());
        Ok(Self {
            first_randomised: day(randomised().min()),
            last_randomised: day(randomised().max()),
            first_follow_up_opened: day(windows.map(|window| window.opens).min()),
            last_followed_up: day(finishers.filter_map(|one| one.last_at).max()),
        })
    }
}

pub fn lock(folder: &Folder) -> Result<Locked> {
    let now = folder.clock.now();
    let mut locked = folder.change(|study, materials| {
        refuse_unless_ready(&Status::new(study, materials, now)?)?;
        let data = study.dataset()?;
        let hash = hash_of(study, &data)?;
        study.lock(hash.clone(), now)?;
        Ok(Locked {
            hash,
            randomised: data.allocation.len(),
            answers: data.answers.len(),
            erased_ids: study.unlink_the_withdrawn(materials)?,
            warnings: Vec::new(),
        })
    })?;
    // The erased ids must be shown whatever happens now.
    if let Err(error) = folder.database().and_then(|database| storage::scrub(&database)) {
        let hint = "`calibrant trial forget` will clear them.";
        locked.warnings.push(Diagnostic::warning(Code::Io, &error.diagnostic().message, hint));
    }
    Ok(locked)
}

fn refuse_unless_ready(status: &Status) -> Result<()> {
    let command = Control::Reason.after(&Control::Close.after("calibrant trial amend"));
    let wait = format!("Wait, or record why you are stopping with `{command} …`.");
    if status.still_open > 0 {
        let people = counted(status.still_open, "participant");
        return Err(wrong_stage(
            format!("{people} may still answer, in the main part or a follow-up"),
            wait,
        ));
    }
    match status.phase {
        Phase::ReadyToLock => Ok(()),
        Phase::Recruiting => {
            let message =
                format!("only {} of {} have been randomised", status.randomised, status.target);
            Err(wrong_stage(message, wait))
        }
        _ => {
            Err(wrong_stage("this study is already locked", "Go on to `calibrant trial analyse`."))
        }
    }
}

pub fn analyse(folder: &Folder) -> Result<BlindAnalysis> {
    folder.change(|study, materials| {
        let Analysis { mut primary, flow, .. } =
            Analysis::run(materials.plan(), &locked_data(study)?);
        if study.seed.arm_x() == Arm::B {
            primary = primary.map(Estimate::reversed);
        }
        if !study.history()?.is_analysed() {
            study.record(Event::Analysed, folder.clock.now())?;
        }
        let rule = materials.protocol.rule();
        let verdict = |estimate: Option<Estimate>| {
            rule.verdict(estimate.and_then(Estimate::interval), flow.gates(true))
        };
        Ok(BlindAnalysis {
            primary,
            randomised: flow.randomised,
            excluded: flow.excluded,
            verdict_if_x_is_a: verdict(primary),
            verdict_if_y_is_a: verdict(primary.map(Estimate::reversed)),
            smallest_effect: rule.smallest_effect,
        })
    })
}

pub fn unblind(folder: &Folder) -> Result<Unblinded> {
    folder.change(|study, materials| {
        let data = locked_data(study)?;
        let history = study.history()?;
        if history.is_unblinded() {
            return Err(wrong_stage(
                "this study has already been unblinded",
                "`calibrant trial report` gives the result and the seed.",
            ));
        }
        if !history.is_analysed() {
            return Err(wrong_stage(
                "the blind analysis has not been run",
                "Run `calibrant trial analyse` first.",
            ));
        }
        study.record(Event::Unblinded, folder.clock.now())?;
        let Analysis { verdict, primary, .. } = Analysis::run(materials.plan(), &data);
        let first = first_materials(&history, &study.versions()?)?;
        Ok(Unblinded {
            verdict_as_registered: first_rule::verdict(first.as_ref(), materials, &data)?,
            x: study.seed.arm_x(),
            seed: study.seed.hex(),
            verdict,
            words: verdict.in_words(materials.protocol.analysis.smallest_effect),
            primary,
        })
    })
}

pub fn report(folder: &Folder) -> Result<TrialReport> {
    folder.read(|study, materials| {
        let data = locked_data(study)?;
        let history = study.history()?;
        if !history.is_unblinded() {
            return Err(wrong_stage(
                "the report names the arms, and this study is still blind",
                "Run `calibrant trial analyse`, and then `calibrant trial unblind`.",
            ));
        }
        let analysis = Analysis::run(materials.plan(), &data);
        let first = first_materials(&history, &study.versions()?)?;
        let first_protocol = &first.as_ref().unwrap_or(materials).protocol;
        Ok(TrialReport {
            title: materials.protocol.title.clone(),
            simulated: study.kind == StudyKind::Rehearsal,
            words: analysis.verdict.in_words(materials.protocol.analysis.smallest_effect),
            analysis,
            amendments: study.amendments()?,
            verdict_as_registered: first_rule::verdict(first.as_ref(), materials, &data)?,
            first_target: first_protocol.sample.randomised,
            first_per_arm: first_protocol.assumptions().per_arm(),
            history,
            seed: study.seed.hex(),
            dates: Dates::new(study, materials)?,
            registry: registry(folder)?,
            materials: Materials::parse(materials.files.clone())?,
        })
    })
}

/// A study can be reported from its database alone, with no settings beside it.
fn registry(folder: &Folder) -> Result<Option<Registry>> {
    if !folder.path.join(settings::NAME).exists() {
        return Ok(None);
    }
    Ok(folder.settings()?.registry)
}

/// The data, unless they are not yet locked or are no longer what was locked.
pub fn locked_data(study: &Study<'_>) -> Result<Dataset> {
    let history = study.history()?;
    let Some(locked) = history.data_hash() else {
        return Err(wrong_stage("the data are not locked", "Run `calibrant trial lock` first."));
    };
    let data = study.dataset()?;
    if locked != hash_of(study, &data)? {
        return Err(Error::new(
            Code::Changed,
            "the data in the database have changed since they were locked",
            "Restore the study from a backup.",
        ));
    }
    Ok(data)
}

fn hash_of(study: &Study<'_>, data: &Dataset) -> Result<String> {
    let sealed = sealed_hash(study.seed, &data.sealed_files()?.listing());
    Ok(data_hash(&sealed, &study.history()?, &data.open_files()?.listing()))
}
