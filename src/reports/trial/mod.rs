//! The reports of `trial`.

mod closing;
mod design;
mod estimates;
mod files;
mod payments;
mod results;
mod running;
mod setup;

pub use files::add_markdown;
pub use results::document;
