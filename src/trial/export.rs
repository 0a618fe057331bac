//! The public export: de-identified rows, the study's files, and what is needed to check both.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
};

use serde::{Deserialize, Serialize};

use super::{
    Folder,
    closing::locked_data,
    folder::{claim, fill},
    materials::Files,
    seal::sealed_hash,
    study::Study,
};
use crate::{
    Code, Error, Result,
    secrets::hashed,
    storage,
    tables::write::csv_text,
    trial::{
        analysis::{Analysis, regression::Estimate},
        dataset::SEALED_FILES,
        materials::{Format, Listing, Materials, defaults::SCRIPT, files::read_text},
        study::{Event, History, StudyKind},
        verdict::Verdict,
    },
};

/// An export that holds nothing new is written as format 1, which earlier releases can verify.
const FORMAT: u32 = 2;
pub const MANIFEST: &str = "manifest.json";
pub const ITEMS: &str = "items.csv";
/// The folder, within the export, of the protocol, items, modules and texts.
pub const MATERIALS: &str = "materials";
/// The folder of files that an amendment replaced, each named by its hash.
pub const REPLACED: &str = "replaced";
const CODEBOOK: &str = include_str!("../../content/study/codebook.md");

#[derive(Serialize, Deserialize)]
pub struct Manifest {
    format: u32,
    title: String,
    pub simulated: bool,
    pub history: History,
    pub rows: BTreeMap<String, usize>,
    /// Of each file of rows, so that a change can be traced to its file.
    pub sha256: Listing,
    /// Stands for the allocation and the module data. It is given from the lock on.
    pub sealed_hash: Option<String>,
    /// Given once the study is unblinded.
    pub result: Option<Published>,
}

#[derive(Serialize, Deserialize)]
pub struct Published {
    pub seed: String,
    pub verdict: Verdict,
    pub primary: Option<Estimate>,
}

#[derive(Serialize)]
pub struct Exported {
    pub folder: String,
    pub rows: BTreeMap<String, usize>,
    pub blind: bool,
    /// It was made before the lock, and has been logged as such.
    pub interim: bool,
}

#[derive(Default, Serialize)]
struct ItemRow<'a> {
    item: &'a str,
    block: Option<usize>,
    kind: &'a str,
    answer: f64,
    unit: &'a str,
    scale: &'a str,
    sensitivity: Option<f64>,
    low: Option<f64>,
    high: Option<f64>,
}

impl Manifest {
    pub fn read(export: &Path) -> Result<Self> {
        let path = export.join(MANIFEST);
        let unreadable = |cause: serde_json::Error| {
            Error::new(
                Code::NotVerified,
                format!("the manifest cannot be read: {cause}"),
                "Get the export again from its source.",
            )
            .in_file(path.display())
        };
        let value: serde_json::Value =
            serde_json::from_str(&read_text(&path, 16)?).map_err(unreadable)?;
        if value["format"].as_u64() > Some(FORMAT.into()) {
            return Err(Error::new(
                Code::NewerFormat,
                "this export was written by a later release",
                "Upgrade Calibrant.",
            ));
        }
        serde_json::from_value(value).map_err(unreadable)
    }

    fn seed_hash(&self) -> Option<&str> {
        Some(self.history.registration()?.seed_hash)
    }
}

pub fn export(folder: &Folder, to: Option<PathBuf>) -> Result<Exported> {
    let to = to.unwrap_or_else(|| folder.path.join("export"));
    let history = folder.read(|study, _| study.history())?;
    let seed_hash = history.registration().map(|registration| registration.seed_hash);
    let is_replaceable =
        Manifest::read(&to).is_ok_and(|old| old.simulated || old.seed_hash() == seed_hash);
    claim(&to, is_replaceable, "an earlier export of this study")?;

    let interim = history.data_hash().is_none() && log_interim_look(folder)?;
    let (files, manifest) = folder.read(|study, materials| {
        let (mut files, manifest) = rows_and_manifest(study, materials)?;
        add_descriptions(&mut files, &manifest, materials)?;
        add_materials(&mut files, study, materials)?;
        Ok((files, manifest))
    })?;
    fill(&to, || files.write(&to))?;

    let blind = manifest.result.is_none();
    for name in SEALED_FILES {
        let stale = to.join(name);
        if blind && stale.exists() {
            std::fs::remove_file(&stale).map_err(|cause| Error::io("remove", &stale, &cause))?;
        }
    }
    Ok(Exported { folder: to.display().to_string(), rows: manifest.rows, blind, interim })
}

/// It is logged before anything is written, so that no look goes unrecorded. Returns whether the
/// study was still unlocked.
fn log_interim_look(folder: &Folder) -> Result<bool> {
    folder.change(|study, _| {
        if study.history()?.data_hash().is_some() {
            return Ok(false);
        }
        study.record(Event::Exported { randomised: study.randomised()? }, folder.clock.now())?;
        Ok(true)
    })
}

/// The files of rows that may be published so far, and the manifest that describes them.
fn rows_and_manifest(study: &Study<'_>, materials: &Materials) -> Result<(Files, Manifest)> {
    let history = study.history()?;
    let is_locked = history.data_hash().is_some();
    let data = if is_locked { locked_data(study)? } else { study.dataset()? };
    let mut files = data.open_files()?;
    let sealed = data.sealed_files()?;
    let sealed_hash = is_locked.then(|| sealed_hash(study.seed, &sealed.listing()));
    let mut result = None;
    if history.is_unblinded() {
        let Analysis { verdict, primary, .. } = Analysis::run(materials.plan(), &data);
        result = Some(Published { seed: study.seed.hex(), verdict, primary });
        files.0.extend(sealed.0);
    }
    let sha256 = files.listing();
    let is_as_of_old = materials.format() == Format::First && history.interim_looks().is_empty();
    let manifest = Manifest {
        format: if is_as_of_old { 1 } else { FORMAT },
        title: materials.protocol.title.clone(),
        simulated: study.kind == StudyKind::Rehearsal,
        history,
        rows: data.row_counts(&sha256),
        sha256,
        sealed_hash,
        result,
    };
    Ok((files, manifest))
}

/// Adds the answer key, the codebook and the manifest.
fn add_descriptions(files: &mut Files, manifest: &Manifest, materials: &Materials) -> Result<()> {
    let mut codebook = CODEBOOK.replace("\r\n", "\n");
    for (name, count) in &manifest.rows {
        codebook += &format!("| `{name}` | {count} |\n");
    }
    let json = serde_json::to_string_pretty(manifest).map_err(storage::damaged)?;
    files.0.insert(ITEMS.to_owned(), item_table(materials)?);
    files.0.insert("codebook.md".to_owned(), codebook);
    files.0.insert(MANIFEST.to_owned(), json + "\n");
    Ok(())
}

/// Adds the study's files that are in force, and those that an amendment replaced.
fn add_materials(files: &mut Files, study: &Study<'_>, materials: &Materials) -> Result<()> {
    for (name, text) in &materials.files.0 {
        files.0.insert(format!("{MATERIALS}/{name}"), text.clone());
    }
    if materials.format() == Format::Second {
        files.0.insert(SCRIPT.to_owned(), materials.files.get(SCRIPT).to_owned());
    }
    for (name, text) in study.versions()?.into_values().flat_map(|version| version.0) {
        if materials.files.get(&name) != text {
            files.0.insert(format!("{REPLACED}/{}.txt", hashed(text.as_bytes())), text);
        }
    }
    Ok(())
}

/// The answer key, so that the rows can be scored without reading TOML.
pub fn item_table(materials: &Materials) -> Result<String> {
    let items = materials.items.all.iter().map(|item| ItemRow {
        item: &item.id,
        block: Some(item.block),
        kind: item.kind.as_str(),
        answer: item.answer,
        unit: &item.unit,
        scale: item.scale.as_str(),
        sensitivity: item.sensitivity,
        ..ItemRow::default()
    });
    let checks = materials.items.checks.iter().map(|check| ItemRow {
        item: &check.id,
        kind: "attention",
        answer: check.guess,
        low: Some(check.low),
        high: Some(check.high),
        ..ItemRow::default()
    });
    csv_text(&items.chain(checks).collect::<Vec<_>>(), &ItemRow::default())
}
