//! The ledger on disk: reading it, and replacing it whole or not at all.

use std::{
    fs::{self, File, Metadata, TryLockError},
    io::{self, Read, Write},
    path::{Path, PathBuf},
    time::{Duration, Instant},
};

use super::{Edited, Editor, Ledger};
use crate::{Code, Error, Result};

const LARGEST: u64 = 256 << 20;
const LONGEST_WAIT: Duration = Duration::from_secs(60);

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

    /// Reads the ledger. Refuses a file over 256 MiB, one that is not UTF-8, and a newer format.
    pub fn read(&self) -> Result<Ledger> {
        let ledger = Ledger::parse(&self.text()?);
        ledger.refuse_any(&[Code::NewerFormat]).map_err(|error| self.placed(error))?;
        Ok(ledger)
    }

    /// Locks the file, rereads it, applies `change`, and saves the result if there is no error.
    ///
    /// `clock` is read once the lock is held, so that lines are written in order of time. The
    /// file's line ends and permissions are kept, and so is a symbolic link to it.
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

    fn edited<T>(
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
            fs::create_dir_all(folder_of(&self.path))?;
            let _lock = lock_folder(&self.path)?;
            if self.path.symlink_metadata().is_ok() {
                return Ok(false);
            }
            replace(&self.path, text, None).map(|()| true)
        };
        create().map_err(|cause| Error::io("create", &self.path, &cause))
    }

    pub(crate) fn lock(&self) -> Result<Locked<'_>> {
        let target = self.path.canonicalize().map_err(|cause| unreadable(&self.path, &cause))?;
        let lock = lock_folder(&target).map_err(|cause| Error::io("lock", &self.path, &cause))?;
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
        replace(&self.target, text, Some(&self.metadata)).map_err(|cause| match cause.kind() {
            io::ErrorKind::ResourceBusy => {
                Error::new(Code::Changed, cause.to_string(), "Nothing was written. Try again.")
            }
            _ => Error::io("write", &self.file.path, &cause),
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
    let looks_like = match bytes.starts_with(&[0xff, 0xfe]) || bytes.starts_with(&[0xfe, 0xff]) {
        true => "UTF-16",
        false if first_nul.is_some() => "UTF-16 or binary data",
        false => "an older encoding such as Windows-1252",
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

/// A rename replaces the file, so the lock is on its folder. Where a folder cannot be locked, as on
/// Windows and NFS, it is on a small file beside the ledger.
pub fn lock_folder(target: &Path) -> io::Result<File> {
    match File::open(folder_of(target)).and_then(wait_for_lock) {
        Err(cause) if cause.kind() != io::ErrorKind::TimedOut => File::options()
            .create(true)
            .append(true)
            .read(true)
            .open(sibling(target, "lock"))
            .and_then(wait_for_lock),
        locked => locked,
    }
}

fn wait_for_lock(file: File) -> io::Result<File> {
    let started = Instant::now();
    loop {
        match file.try_lock() {
            Ok(()) => return Ok(file),
            Err(TryLockError::Error(cause)) => return Err(cause),
            Err(TryLockError::WouldBlock) if started.elapsed() > LONGEST_WAIT => {
                return Err(io::Error::new(
                    io::ErrorKind::TimedOut,
                    "another program has held it for a minute",
                ));
            }
            Err(TryLockError::WouldBlock) => std::thread::sleep(Duration::from_millis(4)),
        }
    }
}

/// Writes beside `target`, syncs, and renames. The caller holds the lock, so the temporary file can
/// have one fixed name, and a killed writer's is cleared by the next.
pub fn replace(target: &Path, text: &str, old: Option<&Metadata>) -> io::Result<()> {
    if old.is_some_and(|old| old.permissions().readonly()) {
        return Err(io::Error::new(io::ErrorKind::PermissionDenied, "it is read-only"));
    }
    let path = sibling(target, "tmp");
    let _ = fs::remove_file(&path);
    let mut file = File::create_new(&path)?;
    let temporary = tempfile::TempPath::try_from_path(path)?;
    if let Some(old) = old {
        #[cfg(unix)]
        {
            use std::os::unix::fs::{MetadataExt, fchown};
            // Only root may keep another user's ownership, but a member may keep the group.
            let _ = fchown(&file, Some(old.uid()), Some(old.gid()))
                .or_else(|_| fchown(&file, None, Some(old.gid())));
        }
        file.set_permissions(old.permissions())?;
    }
    file.write_all(text.as_bytes())?;
    file.sync_all()?;
    drop(file);
    // Text editors take no lock, so a save of theirs can only be noticed.
    let stamp = |metadata: &Metadata| (metadata.len(), metadata.modified().ok());
    if let Some(old) = old
        && stamp(old) != stamp(&fs::metadata(target)?)
    {
        return Err(io::Error::new(
            io::ErrorKind::ResourceBusy,
            "another program saved the ledger during this edit",
        ));
    }
    temporary.persist(target)?;
    // The rename has happened, so a folder that cannot be synced is no failure.
    let _ = File::open(folder_of(target)).and_then(|folder| folder.sync_all());
    Ok(())
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

fn sibling(target: &Path, extension: &str) -> PathBuf {
    target.with_file_name(format!(
        ".{}.{extension}",
        target.file_name().unwrap_or_default().display()
    ))
}
