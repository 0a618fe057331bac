//! Working with git: merging the ledger for it, and reading the ledger's history from it.

mod driver;
mod history;

pub use driver::{MergeReport, install_driver, merge};
pub use history::{Commit, History, uncommitted};
