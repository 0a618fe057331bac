//! The git merge driver, and setting it up.

use std::{fs, io::Write, path::Path, process::Command};

use serde::Serialize;

use crate::{
    Code, Error, Result,
    ledger::{self, LedgerFile},
};

#[derive(Debug, Serialize)]
pub struct MergeReport {
    pub file: String,
    pub conflicts: usize,
}

/// Leaves the result in `ours`, as git expects.
pub fn merge(base: &Path, ours: &Path, theirs: &Path) -> Result<MergeReport> {
    let (base, theirs, file) =
        (LedgerFile::new(base).text()?, LedgerFile::new(theirs).text()?, LedgerFile::new(ours));
    let locked = file.lock()?;
    let merged = ledger::merge(&base, &locked.text, &theirs)?;
    locked.save(&merged.text)?;
    Ok(MergeReport { file: ours.display().to_string(), conflicts: merged.conflicts })
}

/// Names the driver in `.gitattributes` beside the ledger, and defines it in this clone's settings.
pub fn install_driver(file: &LedgerFile, program: &Path) -> Result<()> {
    let attributes = file.path().with_file_name(".gitattributes");
    let folder = attributes
        .parent()
        .filter(|folder| !folder.as_os_str().is_empty())
        .unwrap_or(Path::new("."));
    let driver = format!(
        "'{}' merge %O %A %B",
        program.display().to_string().replace('\'', "'\\''").replace('%', "%%")
    );
    let git = Command::new("git")
        .current_dir(folder)
        .args(["config", "--local", "merge.calibrant.driver", &driver])
        .output();
    if !git.map_err(|cause| Error::io("run", "git".as_ref(), &cause))?.status.success() {
        return Err(Error::new(
            Code::Io,
            "the ledger is not in a git repository that can be changed",
            "Run `git init` first.",
        ));
    }
    let name =
        file.path().file_name().unwrap_or_default().to_string_lossy().replace(' ', "[[:space:]]");
    let (line, old) =
        (format!("{name} merge=calibrant"), fs::read(&attributes).unwrap_or_default());
    if String::from_utf8_lossy(&old).lines().any(|old| old.trim() == line) {
        return Ok(());
    }
    let gap = if old.is_empty() || old.ends_with(b"\n") { "" } else { "\n" };
    let appended = fs::File::options()
        .create(true)
        .append(true)
        .open(&attributes)
        .and_then(|mut file| writeln!(file, "{gap}{line}"));
    appended.map_err(|cause| Error::io("write", &attributes, &cause))
}
