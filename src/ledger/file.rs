//! The ledger on disk: reading it, and replacing it whole or not at all.

use std::{
    fs::{self, File, Metadata},
    io::{self, Read},
    path::{Path, PathBuf},
};

use super::{Edited, Editor, Ledger};
use crate::{Code, Error, Result, disk};

pub const LARGEST: u64 = 256 << 20;

/// A ledger file, which any number of processes may edit at once.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LedgerFile {
    path: PathBuf,
}

impl LedgerFile {
    /// The usual name of a ledger.
    pub const NAME: &str = "PREDICTIONS.md";

    /// The ledger at `path`, which is not yet opened.
    pub fn new(path: impl Into<PathBuf>) -> Self {
        Self { path: path.into() }
    }

    /// Where it is.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Reads the ledger.
    ///
    /// # Errors
    ///
    /// Refuses a file that cannot be read, is over 256 MiB, is not UTF-8, or has a newer format.
    pub fn read(&self) -> Result<Ledger> {
        self.parsed(&self.text()?)
    }

    /// As [`read`](Self::read), for text that has come from this file.
    pub(crate) fn parsed(&self, text: &str) -> Result<Ledger> {
        let ledger = Ledger::parse(text);
        ledger.refuse_any(&[Code::NewerFormat]).map_err(|error| self.placed(error))?;
        Ok(ledger)
    }

    /// Locks the file, rereads it, applies `change`, and saves the result if there is no error.
    ///
    /// `clock` is read once the lock is held, so that lines are written in order of time. The
    /// file's line ends and permissions are kept, and so is a symbolic link to it.
    ///
    /// # Errors
    ///
    /// Fails as [`read`](Self::read), [`Editor::new`], `change` or [`Editor::finish`] does, or if
    /// the file cannot be written. It is then left as it was.
    pub fn edit<T>(
        &self,
        clock: impl FnOnce() -> jiff::Timestamp,
        change: impl FnOnce(&mut Editor<'_>) -> Result<T>,
    ) -> Result<(T, Edited)> {
        let locked = self.lock()?;
        let (value, edited) = self.edited(&locked.text, clock(), change)?;
        locked.save(&edited.text)?;
        Ok((value, edited))
    }

    /// As [`edit`](Self::edit), but nothing is saved.
    pub(crate) fn rehearse<T>(
        &self,
        now: jiff::Timestamp,
        change: impl FnOnce(&mut Editor<'_>) -> Result<T>,
    ) -> Result<(T, Edited)> {
        self.edited(&self.text()?, now, change)
    }

    pub(crate) fn edited<T>(
        &self,
        text: &str,
        now: jiff::Timestamp,
        change: impl FnOnce(&mut Editor<'_>) -> Result<T>,
    ) -> Result<(T, Edited)> {
        let edit = || {
            let mut editor = Editor::new(text, now)?;
            Ok((change(&mut editor)?, editor.finish()?))
        };
        edit().map_err(|error| self.placed(error))
    }

    pub(crate) fn text(&self) -> Result<String> {
        read_text(&self.path).map(|(text, _)| text)
    }

    /// Makes the file, unless it exists. Returns whether it did.
    pub(crate) fn create(&self, text: &str) -> Result<bool> {
        let create = || {
            fs::create_dir_all(disk::folder_of(&self.path))?;
            let _lock = disk::lock_folder(&self.path)?;
            if self.path.symlink_metadata().is_ok() {
                return Ok(false);
            }
            disk::replace(&self.path, text, None).map(|()| true)
        };
        create().map_err(|cause| Error::io("create", &self.path, &cause))
    }

    pub(crate) fn lock(&self) -> Result<Locked<'_>> {
        let target = self.path.canonicalize().map_err(|cause| unreadable(&self.path, &cause))?;
        let lock =
            disk::lock_folder(&target).map_err(|cause| Error::io("lock", &self.path, &cause))?;
        let (text, metadata) = read_text(&self.path)?;
        Ok(Locked { text, metadata, target, file: self, _lock: lock })
    }

    /// Names this file in an error that points at one of its lines.
    pub(crate) fn placed(&self, error: Error) -> Error {
        if error.diagnostic().line.is_some() { error.in_file(self.path.display()) } else { error }
    }
}

/// The text of a ledger that no other writer can change for now.
pub struct Locked<'a> {
    pub text: String,
    metadata: Metadata,
    /// The file itself, behind any symbolic links.
    target: PathBuf,
    file: &'a LedgerFile,
    _lock: File,
}

impl Locked<'_> {
    pub fn save(&self, text: &str) -> Result<()> {
        if text == self.text {
            return Ok(());
        }
        check_size(text.len() as u64, &self.file.path)?;
        disk::replace(&self.target, text, Some(&self.metadata)).map_err(|cause| {
            match cause.kind() {
                io::ErrorKind::ResourceBusy => {
                    Error::new(Code::Changed, cause.to_string(), "Nothing was written. Try again.")
                }
                _ => Error::io("write", &self.file.path, &cause),
            }
        })
    }
}

fn read_text(path: &Path) -> Result<(String, Metadata)> {
    let file = File::open(path).map_err(|cause| unreadable(path, &cause))?;
    let metadata = file.metadata().map_err(|cause| unreadable(path, &cause))?;
    check_size(metadata.len(), path)?;
    let mut bytes = Vec::with_capacity(metadata.len() as usize + 1);
    file.take(LARGEST + 1).read_to_end(&mut bytes).map_err(|cause| unreadable(path, &cause))?;
    check_size(bytes.len() as u64, path)?;
    let first_nul = memchr::memchr(0, &bytes);
    let (bytes, bad) = match (String::from_utf8(bytes), first_nul) {
        (Ok(text), None) => return Ok((text, metadata)),
        (Ok(text), Some(nul)) => (text.into_bytes(), nul),
        (Err(error), _) => {
            let bad = error.utf8_error().valid_up_to();
            (error.into_bytes(), bad)
        }
    };
    let looks_like = if bytes.starts_with(&[0xff, 0xfe]) || bytes.starts_with(&[0xfe, 0xff]) {
        "UTF-16"
    } else if first_nul.is_some() {
        "UTF-16 or binary data"
    } else {
        "an older encoding such as Windows-1252"
    };
    let message = format!("the ledger is not UTF-8 text: it looks like {looks_like}");
    let diagnostic =
        Error::new(Code::Encoding, message, "Save it as UTF-8 from your editor.").into_diagnostic();
    let line_start = memchr::memrchr(b'\n', &bytes[..bad]).map_or(0, |at| at + 1);
    let excerpt = format!("{}\u{fffd}", String::from_utf8_lossy(&bytes[line_start..bad]));
    let line = memchr::memchr_iter(b'\n', &bytes[..bad]).count() + 1;
    Err(Error::from(diagnostic.at(line, &excerpt, "\u{fffd}")).in_file(path.display()))
}

fn unreadable(path: &Path, cause: &io::Error) -> Error {
    if cause.kind() == io::ErrorKind::NotFound {
        let hint = "Check the path, or start a ledger with `calibrant init`.";
        return Error::new(
            Code::NoLedger,
            format!("there is no ledger at {}", path.display()),
            hint,
        );
    }
    Error::io("read", path, cause)
}

fn check_size(bytes: u64, path: &Path) -> Result<()> {
    if bytes <= LARGEST {
        return Ok(());
    }
    let message =
        format!("{} is over the limit of {} MiB for a ledger", path.display(), LARGEST >> 20);
    Err(Error::new(Code::TooLarge, message, "Move old questions to a second file."))
}
