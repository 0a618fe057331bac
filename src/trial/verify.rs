//! Rechecking a study from its public export alone.

use std::{collections::BTreeMap, path::Path};

use serde::Serialize;

use super::{
    export::{ITEMS, MANIFEST, MATERIALS, Manifest, Published, REPLACED, item_table},
    seal::{data_hash, sealed_hash},
};
use crate::{
    Code, Error, Result, secrets,
    text::{counted, listed, quoted},
    trial::{
        allocation::Seed,
        analysis::{Analysis, regression::Estimate},
        dataset::{Dataset, OPEN_FILES, SEALED_FILES},
        materials::{Files, Materials, files},
        study::{Amendment, History, Kind, Versions},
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
    pub primary: Option<Estimate>,
}

pub fn verify(path: &Path, expected: &[String]) -> Result<Verified> {
    let places = [
        path.to_owned(),
        path.join("export"),
        path.parent().filter(|_| path.ends_with(MANIFEST)).unwrap_or(path).to_owned(),
    ];
    let folder = places.into_iter().find(|folder| folder.join(MANIFEST).is_file());
    let folder = folder.ok_or_else(|| {
        Error::new(
            Code::NoStudy,
            format!("{} holds no {MANIFEST}", path.display()),
            "Name a folder that `calibrant trial export` wrote.",
        )
    })?;
    let Manifest { history, simulated, rows, sha256, sealed_hash: sealed, result, .. } =
        Manifest::read(&folder)?;
    history.check_version()?;
    let registration = history
        .registration()
        .ok_or_else(|| failed("the history does not start with a registration"))?;
    require(
        history.is_in_order() && simulated == (registration.kind == Kind::Rehearsal),
        "the history is not one that a study can have",
    )?;
    require(
        history.versions().all(|(hash, files)| hash == registration.hash_of(files)),
        "a version's files do not give its hash",
    )?;
    let (in_force, listing) =
        history.versions().last().ok_or_else(|| failed("the history has no version"))?;

    let study_files = Materials::read_files(&folder.join(MATERIALS))?;
    unchanged(listing, &study_files.listing())?;
    let amendments = history.amendments(&versions(&folder, &history, &study_files)?);
    let materials = Materials::parse(study_files)?;
    require(
        files::read_text(&folder.join(ITEMS), MOST_MEBIBYTES)? == item_table(&materials)?,
        "items.csv is not the registered answer key",
    )?;
    let mut checked = vec![format!(
        "The protocol, items, modules and texts are as registered, with {}.",
        counted(amendments.len(), "amendment")
    )];
    let mut hashes = BTreeMap::from([
        ("registration", registration.hash.to_owned()),
        ("seed", registration.seed_hash.to_owned()),
    ]);
    hashes.extend((in_force != registration.hash).then(|| ("amendment", in_force.to_owned())));

    let open = Files::read(&folder, OPEN_FILES, MOST_MEBIBYTES)?;
    let hidden = Files::read(
        &folder,
        SEALED_FILES.into_iter().filter(|_| result.is_some()),
        MOST_MEBIBYTES,
    )?;
    unchanged(&sha256, &open.listing().into_iter().chain(hidden.listing()).collect())?;
    let data = Dataset::parse(&open, &hidden)?;
    let counts = data.row_counts().filter(|(name, _)| sha256.contains_key(*name));
    require(
        rows == counts.map(|(name, count)| (name.to_owned(), count)).collect(),
        "the row counts are not the manifest's",
    )?;
    require(result.is_some() == history.is_unblinded(), "the result and the history disagree")?;
    if let Some(locked) = history.data_hash() {
        require(
            locked == data_hash(sealed.as_deref().unwrap_or_default(), &history, &open.listing()),
            "the rows or the amendments are not those that were locked",
        )?;
        checked.push("The rows and the amendments are those that were locked.".to_owned());
        hashes.insert("data", locked.to_owned());
    }
    if let Some(published) = &result {
        let seed = secrets::from_hex(&published.seed)
            .map(Seed)
            .filter(|seed| seed.commitment() == registration.seed_hash);
        let seed = seed.ok_or_else(|| failed("the seed is not the one that was committed to"))?;
        require(
            sealed == Some(sealed_hash(seed, &hidden.listing())),
            "the allocation or the module data are not those that were locked",
        )?;
        check_allocation(seed, &materials, &data)?;
        check_result(published, &Analysis::of(&materials, &data))?;
        checked.extend([
            format!(
                "The seed gives the arm of each of {}.",
                counted(data.allocation.len(), "slot")
            ),
            "The registered analysis gives the published verdict.".to_owned(),
        ]);
    }
    let is_own = |hash: &str| {
        hashes
            .values()
            .map(String::as_str)
            .chain(history.versions().map(|(hash, _)| hash))
            .any(|own| own.eq_ignore_ascii_case(hash.trim()))
    };
    if let Some(hash) = expected.iter().find(|hash| !is_own(hash)) {
        return Err(failed(format!(
            "{} is not the hash of this export's registration, seed or data",
            quoted(hash)
        )));
    }
    let (verdict, primary) =
        result.map_or((None, None), |published| (Some(published.verdict), published.primary));
    Ok(Verified {
        simulated,
        checked,
        hashes,
        matches_published: !expected.is_empty(),
        amendments,
        verdict,
        primary,
    })
}

/// Every version's files: those still in force, and those that were replaced.
fn versions(folder: &Path, history: &History, in_force: &Files) -> Result<Versions> {
    let current = in_force.listing();
    let file = |(name, hash): (&String, &String)| {
        if current.get(name) == Some(hash) {
            return Ok((name.clone(), in_force.get(name).to_owned()));
        }
        require(
            secrets::from_hex::<32>(hash).is_some(),
            "the history holds something that is not a hash",
        )?;
        let text =
            files::read_text(&folder.join(REPLACED).join(format!("{hash}.txt")), MOST_MEBIBYTES)?;
        require(
            secrets::hashed(text.as_bytes()) == *hash,
            format!("an earlier {} has changed", quoted(name)),
        )
        .map(|()| (name.clone(), text))
    };
    history
        .versions()
        .map(|(hash, listing)| {
            Ok((hash.to_owned(), Files(listing.iter().map(file).collect::<Result<_>>()?)))
        })
        .collect()
}

fn check_allocation(seed: Seed, materials: &Materials, data: &Dataset) -> Result<()> {
    let (protocol, mut strata) = (&materials.protocol, BTreeMap::<_, Vec<_>>::new());
    data.allocation.iter().for_each(|row| strata.entry(row.stratum).or_default().push(row));
    let answers =
        data.demographics.iter().filter(|row| row.question == protocol.allocation.stratify_by);
    let answers: BTreeMap<_, _> = answers.map(|row| (row.participant, &row.answer)).collect();
    for (stratum, mut rows) in strata {
        rows.sort_by_key(|row| row.slot);
        for ((slot, row), arm) in
            (0..).zip(rows).zip(seed.arms(stratum, &protocol.allocation.block_sizes))
        {
            let is_in_stratum = answers
                .get(&row.participant)
                .is_none_or(|&answer| protocol.strata().get(stratum as usize) == Some(answer));
            require(
                row.slot == slot && row.arm == arm && is_in_stratum,
                format!(
                    "participant {} does not have the slot and arm that the seed gives",
                    row.participant
                ),
            )?;
        }
    }
    let randomised =
        data.participants.iter().filter(|row| row.randomised).map(|row| row.participant);
    require(
        randomised.eq(data.allocation.iter().map(|row| row.participant)),
        "those randomised are not those with slots",
    )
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
