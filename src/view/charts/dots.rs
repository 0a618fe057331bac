//! A group drawn as dots, with a share of them filled.

use askama::Template;

use super::Chart;

const DOTS: usize = 200;
const COLUMNS: usize = 25;
const SPACING: usize = 12;

#[derive(Template)]
#[template(path = "charts/dots.html")]
pub struct Dots {
    /// From 0 to 1.
    pub share: f64,
}

impl Dots {
    fn filled_path(&self) -> String {
        (0..self.filled()).map(dot).collect()
    }

    fn hollow_path(&self) -> String {
        (self.filled()..DOTS).map(dot).collect()
    }

    fn filled(&self) -> usize {
        (self.share * DOTS as f64).round() as usize
    }
}

impl Chart for Dots {
    /// Two rows of fifty.
    fn in_text(&self) -> Vec<String> {
        let filled = (self.share * 100.0).round() as usize;
        let dot = |place: usize| if place < filled { '●' } else { '○' };
        vec![(0..50).map(dot).collect(), (50..100).map(dot).collect()]
    }
}

/// A stroke of no length, which its round cap turns into a dot.
fn dot(place: usize) -> String {
    let x = place % COLUMNS * SPACING + SPACING / 2;
    let y = place / COLUMNS * SPACING + SPACING / 2;
    format!("M{x} {y}h0")
}
