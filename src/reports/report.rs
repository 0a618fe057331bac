//! The one thing that a front end needs of a response in order to show it.

use serde::Serialize;

use crate::{Diagnostic, view::Document};

/// A response that a person can read. Serialised, it is the JSON that a program reads.
pub trait Report: Serialize {
    fn document(&self) -> Document;

    /// These stand apart from the document, on standard error or at the top of a page.
    fn warnings(&self) -> &[Diagnostic] {
        &[]
    }
}
