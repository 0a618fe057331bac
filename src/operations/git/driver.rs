//! The git merge driver, and setting it up.

use std::{fs, io::Write, path::Path, process::Command};

use serde::Serialize;

use crate::{
    Code, Diagnostic, Error, Result, disk,
    ledger::{self, LedgerFile},
};

#[derive(Debug, Serialize)]
pub struct MergeReport {
    pub file: String,
    pub conflicts: usize,
    pub warnings: Vec<Diagnostic>,
}

/// Leaves the result in `ours`, as git expects.
pub fn merge(base: &Path, ours: &Path, theirs: &Path) -> Result<MergeReport> {
    let base = LedgerFile::new(base).text()?;
    let theirs = LedgerFile::new(theirs).text()?;
    let file = LedgerFile::new(ours);
    let locked = file.lock()?;
    let merged = ledger::merge(&base, &locked.text, &theirs)?;
    locked.save(&merged.text)?;
    Ok(MergeReport {
        file: ours.display().to_string(),
        conflicts: merged.conflicts,
        warnings: merged.warnings,
    })
}

/// Names the driver in `.gitattributes` beside the ledger, and defines it in this clone's settings.
pub fn install_driver(file: &LedgerFile, program: &Path) -> Result<()> {
    define_driver(disk::folder_of(file.path()), program)?;
    name_driver(file.path())
}

fn define_driver(folder: &Path, program: &Path) -> Result<()> {
    // Git gives the command to a shell, after it has expanded each %.
    let program = program.display().to_string().replace('\'', "'\\''").replace('%', "%%");
    configure(folder, "merge.calibrant.driver", &format!("'{program}' merge %O %A %B"))?;
    // Otherwise git runs the driver on common ancestors too, and takes its conflicts for a base.
    configure(folder, "merge.calibrant.recursive", "binary")
}

fn configure(folder: &Path, setting: &str, value: &str) -> Result<()> {
    let output = Command::new("git")
        .current_dir(folder)
        .args(["config", "--local", setting, value])
        .output()
        .map_err(|cause| Error::io("run", "git".as_ref(), &cause))?;
    if !output.status.success() {
        let message = "the ledger is not in a git repository that can be changed";
        return Err(Error::new(Code::Io, message, "Run `git init` first."));
    }
    Ok(())
}

fn name_driver(ledger: &Path) -> Result<()> {
    let pattern =
        ledger.file_name().unwrap_or_default().to_string_lossy().replace(' ', "[[:space:]]");
    let line = format!("{pattern} merge=calibrant");
    let attributes = ledger.with_file_name(".gitattributes");
    let old = fs::read(&attributes).unwrap_or_default();
    if String::from_utf8_lossy(&old).lines().any(|old| old.trim() == line) {
        return Ok(());
    }
    let gap = if old.is_empty() || old.ends_with(b"\n") { "" } else { "\n" };
    let failed = |cause| Error::io("write", &attributes, &cause);
    let mut file =
        fs::File::options().create(true).append(true).open(&attributes).map_err(failed)?;
    writeln!(file, "{gap}{line}").map_err(failed)
}
