//! Starting a study, checking it, registering it and amending it.

use askama::Template;
use jiff::Timestamp;
use serde::Serialize;

use super::{
    Folder,
    folder::{DATABASE, EXCLUDED_IDS, PREREGISTRATION, claim, wrong_stage},
    stage::Stage,
};
use crate::{
    Code, Diagnostic, Error, Result, Severity,
    diagnostic::{Change, Control, Remedy},
    storage,
    text::{counted, listed, one_line},
    trial::{
        allocation::Seed,
        flow::Page,
        materials::{self, Files, Materials, Settings, files, settings},
        study::{Kind, Registration, SCHEMA, Study},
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

#[derive(clap::Args)]
pub struct AmendRequest {
    /// Why the study is changing; the report prints it
    #[arg(long, visible_alias = "why", value_name = "TEXT")]
    reason: String,
    /// Stop enrolment and every open follow-up, so that the study can be locked early
    #[arg(long)]
    close: bool,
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
#[template(path = "trial/preregistration.md")]
struct Preregistration<'a> {
    materials: &'a Materials,
    registration: Registration<'a>,
}

pub fn init(folder: &Folder) -> Result<Started> {
    claim(&folder.path, false, "an empty folder")?;
    let mut files = Materials::default_files();
    let unfrozen = [
        (settings::NAME, Settings::fresh_text()?),
        (EXCLUDED_IDS, EXCLUDED_TEMPLATE.to_owned()),
        (".gitignore", GITIGNORE.to_owned()),
    ];
    files.0.extend(unfrozen.map(|(name, text)| (name.to_owned(), text)));
    files.write(&folder.path)?;
    Ok(Started { folder: folder.name(), files: files.0.into_keys().collect() })
}

pub fn check(folder: &Folder) -> Result<Checked> {
    let mut diagnostics = match Materials::parse(Materials::read_files(&folder.path)?) {
        Ok(materials) => problems(folder, &materials)?,
        Err(error) => vec![folder.located(error).into_diagnostic()],
    };
    diagnostics.extend(
        [folder.settings().err(), folder.excluded_ids().err()]
            .into_iter()
            .flatten()
            .map(Error::into_diagnostic),
    );
    if folder.is_registered()? {
        diagnostics.extend(folder.read(|_, _| Ok(())).err().map(Error::into_diagnostic));
    }
    Ok(Checked {
        ok: diagnostics.iter().all(|problem| problem.severity < Severity::Error),
        diagnostics,
    })
}

pub fn register(folder: &Folder) -> Result<Registered> {
    let (materials, warnings) = fit_materials(folder)?;
    folder.settings()?;
    folder.refuse_fixed_clock()?;
    Ok(Registered {
        warnings,
        ..register_as(Kind::Registered, folder, &materials, Seed::fresh()?)?
    })
}

pub fn register_as(
    kind: Kind,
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
        let study = Study::register(database, kind, &materials.files, seed, folder.clock.now())?;
        let (history, file) = (study.history()?, folder.path.join(PREREGISTRATION));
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

pub fn amend(folder: &Folder, request: AmendRequest) -> Result<Amended> {
    let reason = one_line(&request.reason);
    if reason.is_empty() || reason.chars().count() > LONGEST_REASON {
        return Err(Error::new(
            Code::BadValue,
            "an amendment needs a reason of up to 2,000 characters",
            Remedy::new("Give one with {}.", [Change::Use(Control::Reason)]),
        ));
    }
    let (mut database, new, now) = (folder.database()?, folder.materials()?, folder.clock.now());
    storage::write(&mut database, |database| {
        let study = Study::of(database)?;
        if study.history()?.data_hash().is_some() {
            return Err(wrong_stage(
                "a locked study cannot be amended",
                "Put the registered files back with `calibrant trial restore`.",
            ));
        }
        // A later release's drills may overlap a registered item, which must not bar every amendment.
        let old = Materials::parse(study.files()?)?;
        let (known, mut flaws) = (old.flaws()?, problems(folder, &new)?);
        flaws.retain(|flaw| known.iter().all(|old| old.message != flaw.message));
        refuse_errors(flaws)?;
        refuse_unsafe_change(&study, [&old, &new], now)?;
        let changed = files::differences(&old.files.listing(), &new.files.listing());
        let hash = study.amend(&new.files, &reason, request.close, now)?;
        let lines = study.amendments()?.pop().map(|amendment| amendment.lines).unwrap_or_default();
        Ok(Amended { hash, changed, lines, closed: request.close || study.is_closed })
    })
}

pub fn restore(folder: &Folder) -> Result<Restored> {
    let Files(registered) = Study::of(&folder.database()?)?.files()?;
    let (mut restored, mut kept) = (Vec::new(), Vec::new());
    for (name, text) in registered {
        let path = folder.path.join(&name);
        if files::read_text(&path, materials::MOST_MEBIBYTES).is_ok_and(|present| present == text) {
            continue;
        }
        let free = (1u32..)
            .map(|number| path.with_added_extension(format!("changed-{number}")))
            .find(|aside| !aside.exists());
        if let Some(aside) = free.filter(|_| path.exists()) {
            std::fs::rename(&path, &aside).map_err(|cause| Error::io("move", &path, &cause))?;
            kept.push(aside.display().to_string());
        }
        files::write_text(&path, &text)?;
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

fn refuse_unsafe_change(
    study: &Study<'_>,
    [old, new]: [&Materials; 2],
    now: Timestamp,
) -> Result<()> {
    let (everyone, before, after) =
        (study.everyone()?, study.conditions(old, now)?, study.conditions(new, now)?);
    let participants = || everyone.iter().map(|person| &person.participant);
    if participants().any(|one| {
        matches!(one.page(before), Page::Lapsed) && !matches!(one.page(after), Page::Lapsed)
    }) {
        return Err(wrong_stage(
            "more time would reopen the tests of someone who may have read the debrief",
            "Leave the time limits as they were.",
        ));
    }
    if participants().all(|one| one.stage < Stage::PreTest) {
        return Ok(());
    }
    // Every version that people have met counts, or two small amendments could add up to a forbidden one.
    let (history, mut versions) = (study.history()?, study.versions()?);
    let in_use =
        study.amendments()?.iter().take_while(|amendment| amendment.randomised == 0).count();
    for files in history.versions().skip(in_use).filter_map(|(hash, _)| versions.remove(hash)) {
        if let Some(what) = Materials::parse(files)?.unsafe_change(new) {
            return Err(wrong_stage(
                format!("{what} cannot change once someone has begun"),
                "Undo that change, or start a new study.",
            ));
        }
    }
    Ok(())
}

fn problems(folder: &Folder, materials: &Materials) -> Result<Vec<Diagnostic>> {
    let all = materials.unfilled().into_iter().chain(materials.flaws()?);
    Ok(all.map(|problem| folder.located(problem.into()).into_diagnostic()).collect())
}
