//! The public export: de-identified rows, the study's files, and what is needed to check both.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
};

use serde::{Deserialize, Serialize};

use super::{Folder, closing::locked_data, folder::claim, seal::sealed_hash};
use crate::{
    Code, Error, Result,
    secrets::hashed,
    tables::write::csv_text,
    trial::{
        analysis::{Analysis, regression::Estimate},
        dataset::SEALED_FILES,
        materials::{Listing, Materials, files::read_text},
        study::{History, Kind},
        verdict::Verdict,
    },
};

const FORMAT: u32 = 1;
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
}

pub fn export(folder: &Folder, to: Option<PathBuf>) -> Result<Exported> {
    let to = to.unwrap_or_else(|| folder.path.join("export"));
    let (files, manifest) = folder.read(|study, materials| {
        let history = study.history()?;
        let data =
            if history.data_hash().is_some() { locked_data(study)? } else { study.dataset()? };
        let (mut files, sealed) = (data.open_files()?, data.sealed_files()?);
        let sealed_hash = history.data_hash().map(|_| sealed_hash(study.seed, &sealed.listing()));
        let result = history.is_unblinded().then(|| {
            let Analysis { verdict, primary, .. } = Analysis::of(materials, &data);
            Published { seed: study.seed.hex(), verdict, primary }
        });
        files.0.extend(sealed.0.into_iter().filter(|_| result.is_some()));
        let rows = data
            .row_counts()
            .filter(|(name, _)| files.0.contains_key(*name))
            .map(|(name, count)| (name.to_owned(), count))
            .collect();
        let (title, simulated) = (materials.protocol.title.clone(), study.kind == Kind::Rehearsal);
        let manifest = Manifest {
            format: FORMAT,
            title,
            simulated,
            history,
            rows,
            sha256: files.listing(),
            sealed_hash,
            result,
        };
        let counts: String =
            manifest.rows.iter().map(|(name, count)| format!("| `{name}` | {count} |\n")).collect();
        files.0.extend([
            (ITEMS.to_owned(), item_table(materials)?),
            ("codebook.md".to_owned(), CODEBOOK.replace("\r\n", "\n") + &counts),
            (
                MANIFEST.to_owned(),
                serde_json::to_string_pretty(&manifest).map_err(crate::storage::damaged)? + "\n",
            ),
        ]);
        files.0.extend(
            materials
                .files
                .0
                .iter()
                .map(|(name, text)| (format!("{MATERIALS}/{name}"), text.clone())),
        );
        let replaced = study
            .versions()?
            .into_values()
            .flat_map(|version| version.0)
            .filter(|(name, text)| materials.files.get(name) != text);
        files.0.extend(
            replaced.map(|(_, text)| (format!("{REPLACED}/{}.txt", hashed(text.as_bytes())), text)),
        );
        Ok((files, manifest))
    })?;
    let seed_hash = |manifest: &Manifest| {
        manifest.history.registration().map(|registration| registration.seed_hash.to_owned())
    };
    claim(
        &to,
        Manifest::read(&to)
            .is_ok_and(|old| old.simulated || seed_hash(&old) == seed_hash(&manifest)),
        "an earlier export of this study",
    )?;
    files.write(&to)?;
    for stale in SEALED_FILES
        .map(|name| to.join(name))
        .iter()
        .filter(|path| manifest.result.is_none() && path.exists())
    {
        std::fs::remove_file(stale).map_err(|cause| Error::io("remove", stale, &cause))?;
    }
    Ok(Exported {
        folder: to.display().to_string(),
        rows: manifest.rows,
        blind: manifest.result.is_none(),
    })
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
