//! A question's forecasts over time, as steps, each named at its end.

use askama::Template;

use super::{
    Chart, Stroke, axis,
    drawing::{clipped, points, px},
};
use crate::{time, view::NumberFormat};

const WIDTH: f64 = 200.0;
/// The latest forecast is given this much width, or its band could not be seen.
const TAIL: f64 = 14.0;
const HEIGHT: f64 = 160.0;
const LABEL_HEIGHT: f64 = 14.0;
/// Only the first histories get labels.
const MOST_LABELS: usize = 9;

/// One line of the chart.
pub struct History {
    pub name: String,
    pub stroke: Stroke,
    /// Times in seconds, in order, and the value from each.
    pub steps: Vec<(f64, f64)>,
    /// For ranges: the time of each, and its bounds. The steps are then the best guesses.
    pub bands: Vec<(f64, [f64; 2])>,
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
    /// The outline of its band, which may be empty.
    band: String,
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

impl History {
    pub fn new(name: impl Into<String>, stroke: Stroke, steps: Vec<(f64, f64)>) -> Self {
        Self { name: name.into(), stroke, steps, bands: Vec::new() }
    }

    fn values(&self) -> impl Iterator<Item = f64> {
        let bounds = self.bands.iter().flat_map(|&(_, bounds)| bounds);
        self.steps.iter().map(|&(_, value)| value).chain(bounds)
    }
}

impl Axis {
    /// Four equal steps that hold every value, each the first of `steps` that is long enough.
    fn holding(histories: &[History], steps: fn(f64) -> Vec<f64>, show: fn(f64) -> String) -> Self {
        let values = || histories.iter().flat_map(History::values);
        let least = values().fold(f64::MAX, f64::min);
        let most = values().fold(f64::MIN, f64::max);
        let holds_all = |step: &f64| ((least / step).floor() + 4.0) * step >= most;
        let step = steps(most - least).into_iter().find(holds_all).unwrap_or(most - least);
        Self { bottom: (least / step).floor() * step, extent: 4.0 * step, show }
    }
}

fn round_steps(span: f64) -> Vec<f64> {
    let unit = 10f64.powf((if span > 0.0 { span / 4.0 } else { 1.0 }).log10().floor());
    [1.0, 2.0, 2.5, 5.0, 10.0, 20.0].map(|size| size * unit).into()
}

impl Timeline {
    pub fn for_chances(histories: &[History], start: Edge, end: Edge) -> Self {
        let show = |chance| NumberFormat::SmallShare.number(chance);
        Self::new(histories, start, end, &Axis { bottom: 0.0, extent: 1.0, show })
    }

    pub fn for_amounts(histories: &[History], start: Edge, end: Edge) -> Self {
        Self::new(histories, start, end, &Axis::holding(histories, round_steps, axis::short))
    }

    /// The values are the [numbers](time::day_number) of days.
    pub fn for_days(histories: &[History], start: Edge, end: Edge) -> Self {
        let steps = |_| vec![1.0, 2.0, 4.0, 7.0, 14.0, 21.0, 28.0, 42.0, 56.0, 91.0, 182.0, 365.0];
        let show = |day| time::numbered_day(day).strftime("%-d %b").to_string();
        let mut axis = Axis::holding(histories, steps, show);
        if axis.extent > 300.0 {
            axis.show = |day| time::numbered_day(day).strftime("%b %Y").to_string();
        }
        Self::new(histories, start, end, &axis)
    }

    fn new(histories: &[History], start: Edge, end: Edge, axis: &Axis) -> Self {
        let length = (end.seconds - start.seconds).max(60.0);
        let x = |time: f64| px(((time - start.seconds) / length).clamp(0.0, 1.0) * (WIDTH - TAIL));
        let y = |value: f64| px((1.0 - (value - axis.bottom) / axis.extent) * HEIGHT);

        let mut lines = Vec::new();
        for (place, history) in histories.iter().enumerate() {
            let middle = history.bands.last().map(|(_, [low, high])| low.midpoint(*high));
            let Some(last) = middle.or(history.steps.last().map(|&(_, value)| value)) else {
                continue;
            };
            let dots: Vec<_> = history.steps.iter().map(|&(at, value)| (x(at), y(value))).collect();
            let edge = |side: usize| {
                let corners = history.bands.iter().map(|(at, bounds)| (x(*at), y(bounds[side])));
                staircase(&corners.collect::<Vec<_>>())
            };
            let mut label = clipped(&history.name, 12);
            if place >= MOST_LABELS {
                label.clear();
            } else if history.bands.is_empty() && history.stroke != Stroke::Answer {
                label = format!("{} {}", (axis.show)(last), clipped(&history.name, 9));
            }
            let has_dots = !matches!(history.stroke, Stroke::Pool | Stroke::Guide);
            lines.push(StepLine {
                stroke: history.stroke,
                points: points(staircase(&dots)),
                band: points(edge(1).into_iter().chain(edge(0).into_iter().rev())),
                label,
                label_y: dots.last().map_or(y(last), |&(_, y)| y),
                dots: if has_dots { dots } else { Vec::new() },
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
