//! All that the analysis may know of a study, apart from its data.

use crate::trial::materials::{Items, Protocol};

/// The modules are no part of it, so that no change to a drill or a lesson can move a result.
#[derive(Clone, Copy)]
pub struct Plan<'a> {
    pub protocol: &'a Protocol,
    pub items: &'a Items,
}
