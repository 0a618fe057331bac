//! Rechecking a study from its public export alone.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
};

use serde::Serialize;

use super::{
    export::{ITEMS, MANIFEST, MATERIALS, Manifest, Published, REPLACED, item_table},
    first_rule::{self, first_materials},
    materials::Protocol,
    seal::{data_hash, sealed_hash},
    study::Registration,
};
use crate::{
    Code, Diagnostic, Error, Result, secrets,
    text::{counted, listed, quoted},
    trial::{
        allocation::Seed,
        analysis::{Analysis, regression::Estimate},
        dataset::{Dataset, OPEN_FILES, SEALED_FILES},
        flow::asked_in,
        materials::{Files, Format, Materials, defaults::SCRIPT, files},
        study::{Amendment, History, StudyKind, Versions},
        verdict::Verdict,
    },
};

const MOST_MEBIBYTES: u64 = 1024;
/// Another machine's arithmetic may differ in the last places.
const TOLERANCE: f64 = 1e-9;

#[derive(Serialize)]
pub struct Verified {
    pub simulated: bool,
    /// What was found to hold.
    pub checked: Vec<String>,
    /// The hashes that were found to be this export's, by what they are of.
    pub hashes: BTreeMap<&'static str, String>,
    /// Whether any was compared with one from outside the export.
    pub matches_published: bool,
    pub amendments: Vec<Amendment>,
    pub verdict: Option<Verdict>,
    /// Present only if the rule for the verdict was amended.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub verdict_as_registered: Option<Verdict>,
    pub primary: Option<Estimate>,
    pub warnings: Vec<Diagnostic>,
}

/// An export whose history has been found to be one that a study can have.
struct Export<'a> {
    folder: &'a Path,
    manifest: &'a Manifest,
    registration: Registration<'a>,
}

pub fn verify(path: &Path, expected: &[String]) -> Result<Verified> {
    let folder = export_folder(path)?;
    let manifest = Manifest::read(&folder)?;
    let export =
        Export { folder: &folder, manifest: &manifest, registration: checked_history(&manifest)? };

    let (materials, versions) = export.checked_materials()?;
    let amendments = manifest.history.amendments(&versions);
    let changes = counted(amendments.len(), "amendment");
    let mut checked =
        vec![format!("The protocol, items, modules and texts are as registered, with {changes}.")];

    let (data, sealed) = export.checked_rows()?;
    if manifest.history.data_hash().is_some() {
        checked.push("The rows and the amendments are those that were locked.".to_owned());
    }
    let mut verdict_as_registered = None;
    if let Some(published) = &manifest.result {
        let seed = export.checked_seed(published, &sealed)?;
        check_allocation(seed, &materials.protocol, &data)?;
        if materials.format() == Format::Second {
            check_orders(seed, &materials, &data)?;
            checked.push("The seed gives each participant's order of items.".to_owned());
        }
        check_result(published, &Analysis::run(materials.plan(), &data))?;
        checked.push(format!(
            "The seed gives the arm of each of {}.",
            counted(data.allocation.len(), "slot")
        ));
        let first = first_materials(&manifest.history, &versions)?;
        verdict_as_registered = first_rule::verdict(first.as_ref(), &materials, &data)?;
        let which = if verdict_as_registered.is_some() { "amended" } else { "registered" };
        checked.push(format!("The {which} analysis gives the published verdict."));
    }

    let hashes = export.hashes();
    for hash in expected {
        if secrets::from_hex::<32>(&hash.trim().to_lowercase()).is_none() {
            let message = format!("{} is not a whole hash", quoted(hash));
            return Err(Error::new(Code::NotVerified, message, "Give all 64 of its characters."));
        }
        let versions = manifest.history.versions().map(|(hash, _)| hash);
        let mut own = hashes.values().map(String::as_str).chain(versions);
        let otherwise =
            format!("{} is not the hash of this export's registration, seed or data", quoted(hash));
        require(own.any(|own| own.eq_ignore_ascii_case(hash.trim())), otherwise)?;
    }
    Ok(Verified {
        simulated: manifest.simulated,
        checked,
        hashes,
        matches_published: !expected.is_empty(),
        amendments,
        verdict: manifest.result.as_ref().map(|published| published.verdict),
        verdict_as_registered,
        warnings: Vec::from_iter(materials.other_script()),
        primary: manifest.result.as_ref().and_then(|published| published.primary),
    })
}

/// `path` may name the export, its manifest, or the study that holds it.
fn export_folder(path: &Path) -> Result<PathBuf> {
    let mut places = vec![path.to_owned(), path.join("export")];
    if path.ends_with(MANIFEST) {
        places.extend(path.parent().map(Path::to_owned));
    }
    places.into_iter().find(|folder| folder.join(MANIFEST).is_file()).ok_or_else(|| {
        let message = format!("{} holds no {MANIFEST}", path.display());
        Error::new(Code::NoStudy, message, "Name a folder that `calibrant trial export` wrote.")
    })
}

fn checked_history(manifest: &Manifest) -> Result<Registration<'_>> {
    let history = &manifest.history;
    history.check_version()?;
    let Some(registration) = history.registration() else {
        return Err(failed("the history does not start with a registration"));
    };
    let is_rehearsal = registration.kind == StudyKind::Rehearsal;
    require(
        history.is_in_order() && manifest.simulated == is_rehearsal,
        "the history is not one that a study can have",
    )?;
    for (hash, files) in history.versions() {
        require(hash == registration.hash_of(files), "a version's files do not give its hash")?;
    }
    Ok(registration)
}

impl Export<'_> {
    fn checked_materials(&self) -> Result<(Materials, Versions)> {
        let history = &self.manifest.history;
        let (_, in_force) =
            history.versions().last().ok_or_else(|| failed("the history has no version"))?;
        let files = Materials::read_files(&self.folder.join(MATERIALS))?;
        unchanged(in_force, &files.listing())?;
        let versions = versions(self.folder, history, &files)?;

        let materials = Materials::parse(files)?;
        let version = self.registration.analysis_version;
        require(
            materials.format().number() == version,
            "the protocol is not of the registered format",
        )?;
        if materials.format() == Format::Second {
            let script = files::read_text(&self.folder.join(SCRIPT), MOST_MEBIBYTES)?;
            require(
                script == materials.files.get(SCRIPT),
                "analysis.py is not the registered script",
            )?;
        }
        let answer_key = files::read_text(&self.folder.join(ITEMS), MOST_MEBIBYTES)?;
        require(
            answer_key == item_table(&materials)?,
            "items.csv is not the registered answer key",
        )?;
        Ok((materials, versions))
    }

    /// The data, and the sealed files, of which a blind export has none.
    fn checked_rows(&self) -> Result<(Dataset, Files)> {
        let Manifest { history, rows, sha256, sealed_hash, result, .. } = self.manifest;
        let open = Files::read(self.folder, OPEN_FILES, MOST_MEBIBYTES)?;
        let mut sealed = Files::default();
        if result.is_some() {
            sealed = Files::read(self.folder, SEALED_FILES, MOST_MEBIBYTES)?;
        }
        unchanged(sha256, &open.listing().into_iter().chain(sealed.listing()).collect())?;

        let data = Dataset::parse(&open, &sealed)?;
        require(*rows == data.row_counts(sha256), "the row counts are not the manifest's")?;
        require(result.is_some() == history.is_unblinded(), "the result and the history disagree")?;
        if let Some(locked) = history.data_hash() {
            let found =
                data_hash(sealed_hash.as_deref().unwrap_or_default(), history, &open.listing());
            require(locked == found, "the rows or the amendments are not those that were locked")?;
        }
        Ok((data, sealed))
    }

    fn checked_seed(&self, published: &Published, sealed: &Files) -> Result<Seed> {
        let seed = match secrets::from_hex(&published.seed).map(Seed) {
            Some(seed) if seed.commitment() == self.registration.seed_hash => seed,
            _ => return Err(failed("the seed is not the one that was committed to")),
        };
        let is_as_locked = self.manifest.sealed_hash == Some(sealed_hash(seed, &sealed.listing()));
        require(is_as_locked, "the allocation or the module data are not those that were locked")?;
        Ok(seed)
    }

    fn hashes(&self) -> BTreeMap<&'static str, String> {
        let history = &self.manifest.history;
        let mut hashes = BTreeMap::new();
        hashes.insert("registration", self.registration.hash.to_owned());
        hashes.insert("seed", self.registration.seed_hash.to_owned());
        if let Some((in_force, _)) = history.versions().last()
            && in_force != self.registration.hash
        {
            hashes.insert("amendment", in_force.to_owned());
        }
        if let Some(locked) = history.data_hash() {
            hashes.insert("data", locked.to_owned());
        }
        hashes
    }
}

/// Every version's files: those still in force, and those that were replaced.
fn versions(folder: &Path, history: &History, in_force: &Files) -> Result<Versions> {
    let current = in_force.listing();
    let mut versions = Versions::new();
    for (version, listing) in history.versions() {
        let mut files = Files::default();
        for (name, hash) in listing {
            let text = if current.get(name) == Some(hash) {
                in_force.get(name).to_owned()
            } else {
                replaced_file(folder, name, hash)?
            };
            files.0.insert(name.clone(), text);
        }
        versions.insert(version.to_owned(), files);
    }
    Ok(versions)
}

fn replaced_file(folder: &Path, name: &str, hash: &str) -> Result<String> {
    require(
        secrets::from_hex::<32>(hash).is_some(),
        "the history holds something that is not a hash",
    )?;
    let text =
        files::read_text(&folder.join(REPLACED).join(format!("{hash}.txt")), MOST_MEBIBYTES)?;
    require(
        secrets::hashed(text.as_bytes()) == hash,
        format!("an earlier {} has changed", quoted(name)),
    )?;
    Ok(text)
}

fn check_allocation(seed: Seed, protocol: &Protocol, data: &Dataset) -> Result<()> {
    let mut strata = BTreeMap::<_, Vec<_>>::new();
    for row in &data.allocation {
        strata.entry(row.stratum).or_default().push(row);
    }
    let answers =
        data.demographics.iter().filter(|row| row.question == protocol.allocation.stratify_by);
    let answers: BTreeMap<_, _> = answers.map(|row| (row.participant, &row.answer)).collect();

    for (stratum, mut rows) in strata {
        rows.sort_by_key(|row| row.slot);
        let option = protocol.strata().get(stratum as usize);
        let arms = seed.arms(stratum, &protocol.allocation.block_sizes);
        for (row, (slot, arm)) in rows.into_iter().zip((0..).zip(arms)) {
            let is_in_stratum =
                answers.get(&row.participant).is_none_or(|&answer| option == Some(answer));
            if row.slot != slot || row.arm != arm || !is_in_stratum {
                let who = row.participant;
                return Err(failed(format!(
                    "participant {who} does not have the slot and arm that the seed gives"
                )));
            }
        }
    }
    let randomised =
        data.participants.iter().filter(|row| row.randomised).map(|row| row.participant);
    let with_slots = data.allocation.iter().map(|row| row.participant);
    require(randomised.eq(with_slots), "those randomised are not those with slots")
}

fn check_orders(seed: Seed, materials: &Materials, data: &Dataset) -> Result<()> {
    let rotations: BTreeMap<_, _> =
        data.participants.iter().map(|row| (row.participant, row.rotation.unwrap_or(0))).collect();
    for test in data.answers.chunk_by(|a, b| (a.participant, a.test) == (b.participant, b.test)) {
        let who = test[0].participant;
        let asked =
            asked_in(materials, seed, who, rotations.get(&who).copied().unwrap_or(0), test[0].test);
        let is_in_order = test.iter().all(|row| {
            asked
                .get((row.order as usize).wrapping_sub(1))
                .is_some_and(|asked| asked.id == row.item)
        });
        require(
            is_in_order,
            format!("participant {who} did not meet the items in the seed's order"),
        )?;
    }
    Ok(())
}

fn check_result(published: &Published, analysis: &Analysis) -> Result<()> {
    let figures = |estimate: Option<Estimate>| {
        estimate.map_or([0.0; 6], |e| [e.n as f64, e.difference, e.se, e.low, e.high, e.p])
    };
    let agrees = figures(published.primary)
        .iter()
        .zip(figures(analysis.primary))
        .all(|(a, b)| (a - b).abs() <= TOLERANCE);
    require(
        agrees && published.verdict == analysis.verdict,
        format!("the data do not give the published result; their verdict is {}", analysis.verdict),
    )
}

fn unchanged(recorded: &files::Listing, found: &files::Listing) -> Result<()> {
    let changed = files::differences(recorded, found);
    require(changed.is_empty(), format!("these files have changed: {}", listed(&changed)))
}

fn require(holds: bool, otherwise: impl Into<String>) -> Result<()> {
    if holds { Ok(()) } else { Err(failed(otherwise)) }
}

fn failed(message: impl Into<String>) -> Error {
    Error::new(
        Code::NotVerified,
        message,
        "Do not rely on this export. Get it again from its source, and do not save it from a spreadsheet.",
    )
}
