//! Writing a report, chart or table to a file that the user names.
//!
//! A slip of the hand must not cost someone their data. So only a file of the same kind is
//! replaced, and it is replaced whole or not at all.

use std::{
    fs::{self, File},
    io::{self, Read, Seek, SeekFrom},
    path::Path,
};

use super::output::say;
use crate::{Code, Error, Result, disk, reports::Report, tables::NEW_COLUMN, view::html};

/// How much of each end of a file is read to tell its kind. A table's header may be long.
const GLANCE: u64 = 1 << 20;

#[derive(Clone, Copy)]
pub enum FileKind {
    Page,
    Chart,
    CorrectedTable,
    CorrectedParquet,
}

pub fn save_html(path: &Path, report: &impl Report) -> Result<()> {
    FileKind::Page.save(path, html::file(&report.document(), report.warnings()))
}

impl FileKind {
    pub fn of_table(path: &Path) -> Self {
        let ending = path.extension().unwrap_or_default().to_ascii_lowercase();
        if ending == "parquet" || ending == "pq" {
            Self::CorrectedParquet
        } else {
            Self::CorrectedTable
        }
    }

    pub fn save(self, path: &Path, contents: impl AsRef<[u8]>) -> Result<()> {
        self.check_ending(path)?;
        self.check_replaceable(path)?;
        write_whole(path, contents.as_ref()).map_err(|cause| Error::io("write", path, &cause))?;
        say(&format!("Wrote {}", path.display()));
        Ok(())
    }

    /// Under the name of another format, a page or a chart would not open.
    fn check_ending(self, path: &Path) -> Result<()> {
        let ending = path.extension().unwrap_or_default().to_ascii_lowercase();
        if !["pdf", "png", "jpg", "jpeg", "eps", "docx"].iter().any(|other| ending == *other) {
            return Ok(());
        }
        let (kind, ending) = self.described();
        let message = format!("{} is not a name for {kind}", path.display());
        let hint = format!("Give a name that ends in .{ending}, and convert that file.");
        Err(Error::new(Code::BadValue, message, hint))
    }

    /// What it is called, and how its name ends.
    fn described(self) -> (&'static str, &'static str) {
        match self {
            Self::Page => ("an HTML page", "html"),
            Self::Chart => ("an SVG chart", "svg"),
            Self::CorrectedTable => ("a table of recalibrated forecasts", "csv"),
            Self::CorrectedParquet => ("a table of recalibrated forecasts", "parquet"),
        }
    }

    pub fn check_replaceable(self, path: &Path) -> Result<()> {
        if !path.is_file() {
            return Ok(());
        }
        let (start, end) = both_ends(path).map_err(|cause| Error::io("read", path, &cause))?;
        if start.trim().is_empty() || self.fits(&start, &end) {
            return Ok(());
        }
        let (kind, ending) = self.described();
        let message = format!("{} exists, and is not {kind}", path.display());
        Err(Error::new(Code::BadValue, message, format!("Give another name, ending in .{ending}.")))
    }

    /// Markdown may open with markup too, such as a comment or a logo, so the end is also checked.
    fn fits(self, start: &str, end: &str) -> bool {
        let start = start.trim_start_matches('\u{feff}').trim_start();
        let is_wrapped = |openings: [&str; 2], closing: &str| {
            openings.iter().any(|opening| start.starts_with(opening))
                && end.trim_end().ends_with(closing)
        };
        match self {
            Self::Page => is_wrapped(["<!doctype html", "<html"], "</html>"),
            Self::Chart => is_wrapped(["<svg", "<?xml"], "</svg>"),
            // The names of its columns are at its end.
            Self::CorrectedParquet => start.starts_with("par1") && end.contains(NEW_COLUMN),
            Self::CorrectedTable => {
                let header = start.lines().next().unwrap_or_default();
                let mut names = header.split([',', ';', '\t', '|']).skip(1);
                names.any(|name| name.trim_start_matches('"').starts_with(NEW_COLUMN))
            }
        }
    }
}

/// The start and the end of a file, in lower case.
fn both_ends(path: &Path) -> io::Result<(String, String)> {
    let mut file = File::open(path)?;
    let length = file.metadata()?.len();
    let mut read_from = |offset: u64| -> io::Result<String> {
        let mut bytes = Vec::new();
        file.seek(SeekFrom::Start(offset))?;
        file.by_ref().take(GLANCE).read_to_end(&mut bytes)?;
        Ok(String::from_utf8_lossy(&bytes).to_lowercase())
    };
    Ok((read_from(0)?, read_from(length.saturating_sub(GLANCE))?))
}

fn write_whole(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let old = path.metadata().ok();
    // A pipe or a device, such as /dev/stdout, is written to and never replaced.
    if old.as_ref().is_some_and(|old| !old.is_file()) {
        return fs::write(path, bytes);
    }
    let target = path.canonicalize().unwrap_or_else(|_| path.to_owned());
    let _lock = disk::lock_folder(&target)?;
    disk::replace(&target, bytes, old.as_ref())
}
