//! Hashes, and randomness that no one can guess.

use sha2::{Digest, Sha256};

use crate::{Code, Error, Result};

/// SHA-256, in hexadecimal.
pub fn hashed(bytes: &[u8]) -> String {
    hex(&Sha256::digest(bytes))
}

pub fn hex(bytes: &[u8]) -> String {
    bytes
        .iter()
        .flat_map(|byte| [byte >> 4, byte & 15])
        .filter_map(|digit| char::from_digit(digit.into(), 16))
        .collect()
}

pub fn from_hex<const N: usize>(text: &str) -> Option<[u8; N]> {
    let digits: Vec<_> = text.chars().map(|digit| digit.to_digit(16)).collect::<Option<_>>()?;
    (digits.len() == 2 * N)
        .then(|| std::array::from_fn(|at| (digits[2 * at] * 16 + digits[2 * at + 1]) as u8))
}

/// Bytes from the operating system.
pub fn random<const N: usize>() -> Result<[u8; N]> {
    let mut bytes = [0; N];
    getrandom::fill(&mut bytes).map_err(|cause| {
        Error::new(Code::Io, format!("the system gave no random bytes: {cause}"), "Try again.")
    })?;
    Ok(bytes)
}

/// The seed that was chosen, or else a fresh one.
pub fn seed_or_fresh(seed: Option<u64>) -> Result<u64> {
    match seed {
        Some(seed) => Ok(seed),
        None => Ok(u64::from_le_bytes(random()?)),
    }
}
