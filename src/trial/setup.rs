//! Starting a study, checking it, registering it and amending it.

use askama::Template;
use jiff::Timestamp;
use serde::Serialize;

use super::{
    Folder,
    folder::{DATABASE, EXCLUDED_IDS, PREREGISTRATION, claim, fill, wrong_stage},
    stage::Stage,
};
use crate::{
    Code, Diagnostic, Error, Result, Severity,
    diagnostic::{Change, Control, Remedy},
    storage,
    text::{counted, one_line},
    trial::{
        allocation::Seed,
        flow::{Participant, StudyPage},
        materials::{self, Files, Materials, Settings, defaults, files, settings},
        study::{Registration, SCHEMA, Study, StudyKind},
        verdict::Verdict,
    },
};

const EXCLUDED_TEMPLATE: &str = "# Platform ids that may not take part, one to a line. Those in the pilot are left out without being listed.\n";
const GITIGNORE: &str = "# These hold platform ids, completion codes or the secret seed.\n*.sqlite*\nsettings.toml\nexcluded-ids.txt\nbackups/\n";
const LONGEST_REASON: usize = 2000;

#[derive(Serialize)]
pub struct Started {
    pub folder: String,
    pub files: Vec<String>,
    pub language: String,
}

#[derive(Serialize)]
pub struct Checked {
    pub ok: bool,
    pub diagnostics: Vec<Diagnostic>,
}

#[derive(Serialize)]
pub struct Registered {
    pub hash: String,
    pub seed_hash: String,
    pub file: String,
    pub warnings: Vec<Diagnostic>,
}

#[derive(Serialize)]
pub struct Amended {
    pub hash: String,
    pub changed: Vec<String>,
    /// Each line that was taken out or put in.
    pub lines: Vec<String>,
    pub closed: bool,
}

#[derive(Serialize)]
pub struct Restored {
    pub restored: Vec<String>,
    /// Where the changed files were put.
    pub kept: Vec<String>,
}

#[derive(Template)]
#[template(path = "trial/preregistration.md", whitespace = "preserve")]
struct Preregistration<'a> {
    materials: &'a Materials,
    registration: Registration<'a>,
}

/// `language` is a tag such as `de`.
pub fn init(folder: &Folder, language: &str) -> Result<Started> {
    let mut files = defaults::files_in(language)?;
    claim(&folder.path, false, "an empty folder")?;
    let unfrozen = [
        (settings::NAME, Settings::fresh_text()?),
        (EXCLUDED_IDS, EXCLUDED_TEMPLATE.to_owned()),
        (".gitignore", GITIGNORE.to_owned()),
    ];
    files.0.extend(unfrozen.map(|(name, text)| (name.to_owned(), text)));
    fill(&folder.path, || files.write(&folder.path))?;
    Ok(Started {
        folder: folder.name(),
        files: files.0.into_keys().collect(),
        language: language.to_owned(),
    })
}

pub fn check(folder: &Folder) -> Result<Checked> {
    let mut diagnostics = match Materials::parse(Materials::read_files(&folder.path)?) {
        Ok(materials) => problems(folder, &materials)?,
        Err(error) => vec![folder.located(error).into_diagnostic()],
    };
    if let Err(error) = folder.settings() {
        diagnostics.push(error.into_diagnostic());
    }
    if let Err(error) = folder.excluded_ids() {
        diagnostics.push(error.into_diagnostic());
    }
    if folder.is_registered()?
        && let Err(error) = folder.refuse_if_changed()
    {
        diagnostics.push(error.into_diagnostic());
    }
    let ok = diagnostics.iter().all(|problem| problem.severity < Severity::Error);
    Ok(Checked { ok, diagnostics })
}

pub fn register(folder: &Folder) -> Result<Registered> {
    let (materials, warnings) = fit_materials(folder)?;
    folder.settings()?;
    folder.refuse_fixed_clock()?;
    Ok(Registered {
        warnings,
        ..register_as(StudyKind::Registered, folder, &materials, Seed::fresh()?)?
    })
}

pub fn register_as(
    kind: StudyKind,
    folder: &Folder,
    materials: &Materials,
    seed: Seed,
) -> Result<Registered> {
    storage::write(&mut SCHEMA.open(&folder.path.join(DATABASE))?, |database| {
        if Study::find(database)?.is_some() {
            return Err(wrong_stage(
                "this study is already registered",
                "To change it, use `calibrant trial amend`.",
            ));
        }
        let study = Study::register(database, kind, materials, seed, folder.clock.now())?;
        let history = study.history()?;
        let file = folder.path.join(PREREGISTRATION);
        let registration = history
            .registration()
            .ok_or_else(|| storage::damaged("the registration was not kept"))?;
        // Written before the commit, so that no study is registered without its document.
        files::write_text(&file, &Preregistration { materials, registration }.to_string())?;
        Ok(Registered {
            hash: study.hash,
            seed_hash: seed.commitment(),
            file: file.display().to_string(),
            warnings: Vec::new(),
        })
    })
}

/// With `closes`, enrolment and every open follow-up stop.
pub fn amend(folder: &Folder, reason: &str, closes: bool) -> Result<Amended> {
    let reason = one_line(reason);
    if reason.is_empty() || reason.chars().count() > LONGEST_REASON {
        return Err(Error::new(
            Code::BadValue,
            "an amendment needs a reason of up to 2,000 characters",
            Remedy::new("Give one with {}.", [Change::Use(Control::Reason)]),
        ));
    }
    let mut database = folder.database()?;
    let new = folder.materials()?;
    let now = folder.clock.now();
    storage::write(&mut database, |database| {
        let study = Study::open(database)?;
        if study.history()?.data_hash().is_some() {
            return Err(wrong_stage(
                "a locked study cannot be amended",
                "Put the registered files back with `calibrant trial restore`.",
            ));
        }
        // A later release's drills may overlap a registered item, which must not bar every amendment.
        let old = Materials::parse(study.files()?)?;
        if old.format() != new.format() {
            return Err(wrong_stage(
                "a registered study keeps its format",
                "Undo that change, or start a new study.",
            ));
        }
        let known = old.flaws()?;
        let mut flaws = problems(folder, &new)?;
        flaws.retain(|flaw| known.iter().all(|old| old.message != flaw.message));
        refuse_errors(flaws)?;
        refuse_reopening(&study, &old, &new, now)?;
        refuse_unsafe_change(&study, &new)?;

        let changed = files::differences(&old.files.listing(), &new.files.listing());
        let hash = study.amend(&new.files, &reason, closes, now)?;
        let lines = study.amendments()?.pop().map(|amendment| amendment.lines).unwrap_or_default();
        Ok(Amended { hash, changed, lines, closed: closes || study.is_closed })
    })
}

pub fn restore(folder: &Folder) -> Result<Restored> {
    let Files(registered) = Study::open(&folder.database()?)?.files()?;
    let mut restored = Vec::new();
    let mut kept = Vec::new();
    for (name, text) in registered {
        let path = folder.path.join(&name);
        if files::read_text(&path, materials::MOST_MEBIBYTES).is_ok_and(|present| present == text) {
            continue;
        }
        kept.extend(files::replace_and_keep(&path, &text)?);
        restored.push(name);
    }
    Ok(Restored { restored, kept })
}

/// The folder's materials and the warnings about them, unless the check finds an error.
pub fn fit_materials(folder: &Folder) -> Result<(Materials, Vec<Diagnostic>)> {
    let materials = folder.materials()?;
    let warnings = refuse_errors(problems(folder, &materials)?)?;
    Ok((materials, warnings))
}

/// Gives the first error, or else the warnings.
pub fn refuse_errors(problems: Vec<Diagnostic>) -> Result<Vec<Diagnostic>> {
    let (mut errors, warnings): (Vec<_>, Vec<_>) =
        problems.into_iter().partition(|problem| problem.severity == Severity::Error);
    let Some(more) = errors.len().checked_sub(1) else { return Ok(warnings) };
    let first = Error::from(errors.swap_remove(0));
    if more == 0 {
        return Err(first);
    }
    let others = format!("`calibrant trial check` lists {}.", counted(more, "more problem"));
    let remedy = first.diagnostic().remedy.clone().and(others);
    Err(first.with_hint(remedy))
}

fn refuse_reopening(
    study: &Study<'_>,
    old: &Materials,
    new: &Materials,
    now: Timestamp,
) -> Result<()> {
    let before = study.conditions(old, now)?;
    let after = study.conditions(new, now)?;
    for person in study.everyone()? {
        let has_lapsed =
            |conditions| matches!(person.participant.page(conditions), StudyPage::Lapsed);
        if has_lapsed(before) && !has_lapsed(after) {
            let message =
                "more time would reopen the tests of someone who may have read the debrief";
            return Err(wrong_stage(message, "Leave the time limits as they were."));
        }
    }
    Ok(())
}

fn refuse_unsafe_change(study: &Study<'_>, new: &Materials) -> Result<()> {
    let has_begun = |one: &Participant| (one.stage, one.step) > (Stage::Screening, 0);
    if !study.everyone()?.iter().any(|person| has_begun(&person.participant)) {
        return Ok(());
    }
    // Every version that people have met counts, or two small amendments could add up to a
    // forbidden one.
    let mut versions = study.versions()?;
    let never_met =
        study.amendments()?.iter().take_while(|amendment| amendment.randomised == 0).count();
    for (hash, _) in study.history()?.versions().skip(never_met) {
        if let Some(files) = versions.remove(hash)
            && let Some(what) = Materials::parse(files)?.unsafe_change(new)
        {
            let message = format!("{what} cannot change once someone has begun");
            return Err(wrong_stage(message, "Undo that change, or start a new study."));
        }
    }
    Ok(())
}

fn problems(folder: &Folder, materials: &Materials) -> Result<Vec<Diagnostic>> {
    let all = materials.unfilled().into_iter().chain(materials.flaws()?);
    // Settings that cannot be read are a problem of their own.
    let pay = folder.settings().ok().and_then(|settings| settings.pay);
    let all = all.chain(pay.and_then(|pay| pay.unlike(&materials.protocol.ethics.payment)));
    Ok(all.map(|problem| folder.located(problem.into()).into_diagnostic()).collect())
}
