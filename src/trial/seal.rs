//! The hashes that the lock puts on a study's data.

use super::{
    allocation::Seed,
    materials::{Listing, files::digest},
    study::History,
};
use crate::secrets::hashed;

/// The secret seed goes in too, so that no one can find the arms by trying guesses against the hash.
pub fn sealed_hash(seed: Seed, sealed: &Listing) -> String {
    digest(&format!("seed {}", seed.hex()), sealed)
}

/// The history goes in too, so that no amendment can later be dropped or redated.
pub fn data_hash(sealed_hash: &str, history: &History, open: &Listing) -> String {
    digest(
        &format!("sealed {sealed_hash} history {}", hashed(history.transcript().as_bytes())),
        open,
    )
}
