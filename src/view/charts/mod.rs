//! Numbers in, SVG or terminal text out.
//!
//! The SVG carries colours of its own for paper, and classes by which a page's theme replaces them.

pub mod effects;
pub mod intervals;
pub mod lines;
pub mod reliability;
pub mod terminal;
pub mod timeline;

use crate::text::printable;

/// A coordinate, to a tenth of a pixel.
fn px(value: f64) -> f64 {
    (value * 10.0).round() / 10.0 + 0.0
}

/// The `points` of a polyline or polygon.
fn points(corners: impl Iterator<Item = (f64, f64)>) -> String {
    let mut corners: Vec<_> = corners.map(|(x, y)| format!("{},{}", px(x), px(y))).collect();
    corners.dedup();
    corners.join(" ")
}

/// A label that fits in so many characters, with nothing that XML forbids.
fn clipped(label: &str, most: usize) -> String {
    let label = printable(label).replace(['\u{fffe}', '\u{ffff}'], " ");
    if label.chars().count() > most {
        label.chars().take(most - 1).chain(['…']).collect()
    } else {
        label
    }
}
