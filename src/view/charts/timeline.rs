//! A question's forecasts over time, as steps, each named at its end.

use askama::Template;

use super::{
    Chart, Stroke,
    drawing::{clipped, points, px},
};
use crate::probability::number::{brief, whole_percent};

const WIDTH: f64 = 240.0;
const HEIGHT: f64 = 180.0;
const LABEL_HEIGHT: f64 = 14.0;
/// Only the first histories get labels.
const MOST_LABELS: usize = 9;

/// One line of the chart.
pub struct History {
    pub name: String,
    pub stroke: Stroke,
    /// Times in seconds, in order, and the value from each.
    pub steps: Vec<(f64, f64)>,
}

/// The left or right edge of the chart.
#[derive(Clone)]
pub struct Edge {
    pub seconds: f64,
    pub day: String,
}

#[derive(Template)]
#[template(path = "charts/timeline.svg")]
pub struct Timeline {
    lines: Vec<StepLine>,
    /// From the top down.
    ticks: [String; 5],
    start: Edge,
    end: Edge,
}

struct StepLine {
    stroke: Stroke,
    points: String,
    dots: Vec<(f64, f64)>,
    label: String,
    label_y: f64,
}

/// The vertical axis.
struct Axis {
    bottom: f64,
    extent: f64,
    show: fn(f64) -> String,
}

impl Timeline {
    pub fn for_chances(histories: &[History], start: Edge, end: Edge) -> Self {
        Self::new(histories, start, end, &Axis { bottom: 0.0, extent: 1.0, show: whole_percent })
    }

    /// Its axis has four round steps that hold every value.
    pub fn for_amounts(histories: &[History], start: Edge, end: Edge) -> Self {
        let mut least = f64::MAX;
        let mut most = f64::MIN;
        for &(_, value) in histories.iter().flat_map(|history| &history.steps) {
            least = least.min(value);
            most = most.max(value);
        }
        let unit = 10f64.powf(((most - least).max(1e-9) / 4.0).log10().floor());
        let holds_all = |step: &f64| ((least / step).floor() + 4.0) * step >= most;
        let steps = [1.0, 2.0, 5.0, 10.0].map(|size| size * unit);
        let step = steps.into_iter().find(holds_all).unwrap_or(20.0 * unit);
        let axis = Axis { bottom: (least / step).floor() * step, extent: 4.0 * step, show: brief };
        Self::new(histories, start, end, &axis)
    }

    fn new(histories: &[History], start: Edge, end: Edge, axis: &Axis) -> Self {
        let length = (end.seconds - start.seconds).max(60.0);
        let x = |time: f64| px(((time - start.seconds) / length).clamp(0.0, 1.0) * WIDTH);
        let y = |value: f64| px((1.0 - (value - axis.bottom) / axis.extent) * HEIGHT);

        let mut lines = Vec::new();
        for (place, history) in histories.iter().enumerate() {
            let Some(&(_, last)) = history.steps.last() else { continue };
            let dots: Vec<_> =
                history.steps.iter().map(|&(time, value)| (x(time), y(value))).collect();
            let is_person = matches!(history.stroke, Stroke::Own | Stroke::Other);
            let mut label = String::new();
            if place < MOST_LABELS {
                label = format!("{} {}", (axis.show)(last), clipped(&history.name, 11));
            }
            lines.push(StepLine {
                stroke: history.stroke,
                points: points(staircase(&dots)),
                dots: if is_person { dots } else { Vec::new() },
                label,
                label_y: y(last),
            });
        }
        spread_labels(&mut lines);
        let ticks =
            [1.0, 0.75, 0.5, 0.25, 0.0].map(|share| (axis.show)(axis.bottom + share * axis.extent));
        Self { lines, ticks, start, end }
    }
}

impl Chart for Timeline {}

/// Each value holds level until the next, and the last until the right edge.
fn staircase(dots: &[(f64, f64)]) -> Vec<(f64, f64)> {
    let mut corners = Vec::new();
    for (place, &(x, y)) in dots.iter().enumerate() {
        let until = dots.get(place + 1).map_or(WIDTH, |next| next.0);
        corners.push((x, y));
        corners.push((until, y));
    }
    corners
}

/// Moves labels apart, from the top down, leaving room for those still to come.
fn spread_labels(lines: &mut [StepLine]) {
    let mut labelled: Vec<_> = lines.iter_mut().filter(|line| !line.label.is_empty()).collect();
    labelled.sort_by(|a, b| a.label_y.total_cmp(&b.label_y));
    let mut to_come = labelled.len();
    let mut highest_free = 0.0;
    for line in labelled {
        to_come -= 1;
        let lowest_free = HEIGHT - to_come as f64 * LABEL_HEIGHT;
        line.label_y = px(line.label_y.min(lowest_free).max(highest_free));
        highest_free = line.label_y + LABEL_HEIGHT;
    }
}
