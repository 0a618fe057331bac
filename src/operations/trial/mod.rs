//! Designing, running and reporting a trial.

pub mod ancova;
pub mod design;
pub mod words;
