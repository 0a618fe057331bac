//! Bars in three parts: what erred one way, what lies between, and what erred the other way.

use askama::Template;

use super::{
    Chart,
    axis::{AmountAxis, ShareAxis},
    drawing::{clipped, px, row_x},
};

const ROW_HEIGHT: usize = 44;
/// The class and the colour of each part.
const FILLS: [(&str, &str); 3] = [("low", "#d9822b"), ("dot", "#2456c7"), ("bar", "#9aa3b1")];

pub struct Stack {
    pub label: String,
    /// The figure at the end of its row.
    pub value: String,
    pub parts: [f64; 3],
    /// Where its parts should meet, if there is an ideal.
    pub ideals: Vec<f64>,
}

#[derive(Template)]
#[template(path = "charts/stacks.svg")]
pub struct StackChart {
    title: &'static str,
    caption: &'static str,
    key: [&'static str; 3],
    rows: Vec<StackRow>,
    ticks: Vec<(f64, String)>,
    bottom: usize,
}

struct StackRow {
    label: String,
    value: String,
    y: usize,
    /// The left edge and the width of each part.
    parts: Vec<(f64, f64)>,
    ideals: Vec<f64>,
}

impl StackChart {
    /// The parts are the shares of the answers that fell below, inside and above their ranges.
    pub fn of_misses(stacks: Vec<Stack>) -> Self {
        Self {
            title: "Where the answers fell against the ranges",
            caption: "Share of the answers; ▲ marks calibrated ranges",
            key: ["Fell below", "Inside", "Fell above"],
            ..Self::laid_out(stacks, |share| share, ShareAxis::Even.ticks())
        }
    }

    /// The parts are the overprediction, the dispersion and the underprediction.
    pub fn of_wis(stacks: Vec<Stack>) -> Self {
        let axis = AmountAxis::holding(stacks.iter().map(|stack| stack.parts.iter().sum()));
        Self {
            title: "The weighted interval score and its parts",
            caption: "Weighted interval score; lower is better",
            key: ["Too high", "Width", "Too low"],
            ..Self::laid_out(stacks, |value| axis.place(value), axis.ticks())
        }
    }

    fn laid_out(stacks: Vec<Stack>, place: impl Fn(f64) -> f64, ticks: Vec<(f64, String)>) -> Self {
        let x = |value: f64| row_x(place(value));
        let mut rows = Vec::new();
        for (row, stack) in stacks.into_iter().enumerate() {
            let mut parts = Vec::new();
            let mut so_far = 0.0;
            for part in stack.parts {
                parts.push((x(so_far), px((x(so_far + part) - x(so_far)).max(0.0))));
                so_far += part;
            }
            rows.push(StackRow {
                label: clipped(&stack.label, 32),
                value: stack.value,
                y: row * ROW_HEIGHT + 16,
                parts,
                ideals: stack.ideals.into_iter().map(x).collect(),
            });
        }
        Self {
            title: "",
            caption: "",
            key: [""; 3],
            ticks: ticks.into_iter().map(|(place, label)| (row_x(place), label)).collect(),
            bottom: rows.len() * ROW_HEIGHT + 4,
            rows,
        }
    }
}

impl Chart for StackChart {}
