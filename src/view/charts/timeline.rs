//! A question's forecasts over time, as steps, each named at its end.

use askama::Template;

use super::{clipped, points, px};
use crate::probability::number::{brief, whole_percent};

const WIDTH: f64 = 240.0;
const HEIGHT: f64 = 180.0;
const LABEL_HEIGHT: f64 = 14.0;
const MOST_LABELS: usize = 9;

/// One line of the chart: the times, in order, and the value from each.
pub struct Series {
    pub name: String,
    /// `own`, `pool`, `base` or `other`.
    pub class: &'static str,
    pub steps: Vec<(f64, f64)>,
}

#[derive(Template)]
#[template(path = "charts/timeline.svg")]
pub struct Timeline {
    lines: Vec<Line>,
    /// From the top down.
    ticks: [String; 5],
    first_day: String,
    last_day: String,
}

struct Line {
    class: &'static str,
    points: String,
    dots: Vec<(f64, f64)>,
    label: String,
    label_y: f64,
}

impl Timeline {
    /// The first few series get labels. `span` is the time at each edge, with its day.
    pub fn of_chances(series: &[Series], span: [(f64, String); 2]) -> Self {
        Self::new(series, span, (0.0, 1.0), whole_percent)
    }

    /// As [`of_chances`](Self::of_chances), on a scale of round numbers that holds every value.
    pub fn of_amounts(series: &[Series], span: [(f64, String); 2]) -> Self {
        let values = || series.iter().flat_map(|series| &series.steps).map(|step| step.1);
        let (least, most) = (values().fold(f64::MAX, f64::min), values().fold(f64::MIN, f64::max));
        let unit = 10f64.powf(((most - least).max(1e-9) / 4.0).log10().floor());
        let step = [1.0, 2.0, 5.0, 10.0]
            .map(|size| size * unit)
            .into_iter()
            .find(|step| ((least / step).floor() + 4.0) * step >= most)
            .unwrap_or(20.0 * unit);
        Self::new(series, span, ((least / step).floor() * step, 4.0 * step), brief)
    }

    fn new(
        series: &[Series],
        span: [(f64, String); 2],
        (bottom, extent): (f64, f64),
        show: fn(f64) -> String,
    ) -> Self {
        let [(start, first_day), (end, last_day)] = span;
        let y = |value: f64| px((1.0 - (value - bottom) / extent) * HEIGHT);
        let at = |&(time, p): &(f64, f64)| {
            (px(((time - start) / (end - start).max(60.0)).clamp(0.0, 1.0) * WIDTH), y(p))
        };
        let line = |(place, series): (usize, &Series)| {
            let (dots, last): (Vec<_>, _) =
                (series.steps.iter().map(at).collect(), series.steps.last()?.1);
            let ends = dots.iter().skip(1).map(|dot| dot.0).chain([WIDTH]);
            Some(Line {
                class: series.class,
                points: points(dots.iter().zip(ends).flat_map(|(&(x, y), end)| [(x, y), (end, y)])),
                label: if place < MOST_LABELS {
                    format!("{} {}", show(last), clipped(&series.name, 11))
                } else {
                    String::new()
                },
                label_y: y(last),
                dots: if matches!(series.class, "own" | "other") { dots } else { Vec::new() },
            })
        };
        let mut lines: Vec<_> = series.iter().enumerate().filter_map(line).collect();
        let mut labelled: Vec<_> = lines.iter_mut().filter(|line| !line.label.is_empty()).collect();
        labelled.sort_by(|a, b| a.label_y.total_cmp(&b.label_y));
        let (count, mut above) = (labelled.len(), -LABEL_HEIGHT);
        for (place, line) in labelled.into_iter().enumerate() {
            line.label_y = px(line
                .label_y
                .min(HEIGHT - (count - 1 - place) as f64 * LABEL_HEIGHT)
                .max(above + LABEL_HEIGHT));
            above = line.label_y;
        }
        Self {
            lines,
            ticks: [1.0, 0.75, 0.5, 0.25, 0.0].map(|share| show(bottom + share * extent)),
            first_day,
            last_day,
        }
    }
}
