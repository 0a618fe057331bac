//! A dial whose needle shows a belief.

use askama::Template;

use super::{
    Chart,
    drawing::{SCALE_WIDTH, scale_column},
};

/// Every figure is a percentage.
#[derive(Template)]
#[template(path = "charts/dial.html")]
pub struct Dial {
    /// Where the needle swings from.
    pub from: f64,
    pub belief: f64,
    /// The target, if it is shown.
    pub ghost: Option<f64>,
    pub speed: &'static str,
}

impl Dial {
    /// Degrees clockwise from upright.
    fn angle(percent: &f64) -> String {
        format!("{:.1}", (percent - 50.0) * 1.8)
    }

    fn description(&self) -> String {
        match self.ghost {
            Some(ghost) => {
                format!("Your belief is {}%, and the target is {ghost:.0}%", self.belief)
            }
            None => format!("Your belief is {}%", self.belief),
        }
    }
}

impl Chart for Dial {
    fn in_text(&self) -> Vec<String> {
        let needle = scale_column(self.belief / 100.0);
        let ghost = self.ghost.map(|ghost| scale_column(ghost / 100.0));
        let mut line = String::new();
        for column in 0..SCALE_WIDTH {
            line.push(if column == needle {
                '●'
            } else if Some(column) == ghost {
                '◇'
            } else if column == SCALE_WIDTH / 2 {
                '┼'
            } else {
                '─'
            });
        }
        line += &format!("  ● {}%", self.belief);
        if let Some(ghost) = self.ghost {
            line += &format!("  ◇ target {ghost:.0}%");
        }
        vec![line]
    }
}
