//! Knowing a ledger by its path.

use std::path::{Path, PathBuf};

use crate::secrets::hashed;

/// The name of a file that is kept for one ledger, whether or not that exists yet.
pub fn file_name(ledger: &Path) -> String {
    format!("{}.json", &hashed(real_path(ledger).as_os_str().as_encoded_bytes())[..32])
}

/// The path without symbolic links, as far as it exists.
pub fn real_path(path: &Path) -> PathBuf {
    let absolute = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
    for start in absolute.ancestors() {
        if let Ok(mut real) = start.canonicalize() {
            real.extend(absolute.components().skip(start.components().count()));
            return real;
        }
    }
    absolute
}
