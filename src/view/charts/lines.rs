//! A few series over equal steps, such as rounds of a game.

use askama::Template;

use super::{points, px};

const WIDTH: f64 = 240.0;
const HEIGHT: f64 = 180.0;
const LABEL_HEIGHT: f64 = 14.0;

#[derive(Template)]
#[template(path = "charts/lines.svg")]
pub struct Lines {
    pub title: String,
    /// The value at the top of the scale, which starts at 0, and its unit.
    pub top: (f64, &'static str),
    /// What the first and last steps are called.
    pub ends: [String; 2],
    pub series: Vec<Series>,
}

pub struct Series {
    pub label: String,
    /// `own`, `pool` or `base`, as on a question's timeline.
    pub class: &'static str,
    pub values: Vec<f64>,
}

impl Lines {
    fn ticks(&self) -> Vec<String> {
        (0..5u8)
            .rev()
            .map(|tick| format!("{}{}", self.top.0 * f64::from(tick) / 4.0, self.top.1))
            .collect()
    }

    fn corners(&self, series: &Series) -> Vec<(f64, f64)> {
        let step = WIDTH / series.values.len().saturating_sub(1).max(1) as f64;
        let corner = |(at, value): (usize, &f64)| {
            (px(at as f64 * step), px(HEIGHT * (1.0 - value / self.top.0)))
        };
        series.values.iter().enumerate().map(corner).collect()
    }

    fn path(&self, series: &Series) -> String {
        points(self.corners(series).into_iter())
    }

    /// Beside the end of its line, and clear of the first series' label.
    fn label_height(&self, series: &Series) -> f64 {
        let end = |series| self.corners(series).last().map_or(0.0, |corner| corner.1);
        let (own, first) = (end(series), end(&self.series[0]));
        if std::ptr::eq(series, &self.series[0]) || (own - first).abs() >= LABEL_HEIGHT {
            return own;
        }
        first
            + LABEL_HEIGHT.copysign(if first < LABEL_HEIGHT {
                1.0
            } else if first > HEIGHT - LABEL_HEIGHT {
                -1.0
            } else {
                own - first
            })
    }
}
