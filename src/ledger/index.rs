//! What is worked out once for a ledger that is looked at many times.

use std::sync::OnceLock;

#[derive(Clone, Debug, Default)]
pub struct Index {
    pub places: OnceLock<foldhash::HashMap<String, usize>>,
    pub order: OnceLock<Vec<usize>>,
    pub forecasters: OnceLock<Vec<String>>,
    pub tags: OnceLock<Vec<String>>,
}

/// It follows from the rest of the ledger, so it never makes two differ.
impl PartialEq for Index {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}
