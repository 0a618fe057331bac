//! The name that this account's user goes by in one ledger, in place of their login name.

use std::{
    fs, io,
    path::{Path, PathBuf},
};

use serde::{Deserialize, Serialize};

use super::paths::file_name;
use crate::{
    Code, Error, Result,
    disk::{folder_of, replace},
};

const FORMAT: u32 = 1;

/// It is kept in the data folder, so that the pages and the command line use the same one.
#[derive(Clone, Debug)]
pub struct OwnName {
    path: PathBuf,
}

#[derive(Deserialize, Serialize)]
struct Stored {
    format: u32,
    #[serde(default)]
    name: String,
}

impl OwnName {
    pub fn for_ledger(ledger: &Path, data_folder: &Path) -> Self {
        Self { path: data_folder.join("names").join(file_name(ledger)) }
    }

    /// Returns `None` until one has been given.
    pub fn read(&self) -> Result<Option<String>> {
        match fs::read(&self.path) {
            Ok(bytes) => {
                parse(&bytes).map(Some).map_err(|error| error.in_file(self.path.display()))
            }
            // With no data folder to look in, no name can have been given.
            Err(_) if !self.path.is_file() => Ok(None),
            Err(cause) => Err(Error::io("read", &self.path, &cause)),
        }
    }

    pub fn write(&self, name: &str) -> Result<()> {
        let write = || -> io::Result<()> {
            let text =
                serde_json::to_string_pretty(&Stored { format: FORMAT, name: name.to_owned() })?;
            fs::create_dir_all(folder_of(&self.path))?;
            replace(&self.path, &text, None)
        };
        write().map_err(|cause| Error::io("write", &self.path, &cause))
    }
}

fn parse(bytes: &[u8]) -> Result<String> {
    match serde_json::from_slice::<Stored>(bytes) {
        Ok(stored) if stored.format > FORMAT => {
            let message = "your name was stored by a later release";
            Err(Error::new(Code::NewerFormat, message, "Upgrade Calibrant."))
        }
        Ok(stored) if !stored.name.is_empty() => Ok(stored.name),
        _ => {
            let hint = "Delete the file, and give your name again.";
            Err(Error::new(Code::Io, "your stored name cannot be read", hint))
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_stored_name_opens_and_a_newer_or_damaged_one_is_refused() {
        let version_1 = include_str!("../../tests/fixtures/stored/name-1.json");
        assert_eq!(parse(version_1.as_bytes()).unwrap(), "human:Zoë");
        assert_eq!(parse(br#"{"format": 2}"#).unwrap_err().code(), Code::NewerFormat);
        assert_eq!(parse(b"{").unwrap_err().code(), Code::Io);
    }
}
