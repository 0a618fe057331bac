//! A question's forecasts over time, as steps, each named at its end.

use askama::Template;

use super::{clipped, points, px};
use crate::probability::number::whole_percent;

const WIDTH: f64 = 290.0;
const HEIGHT: f64 = 180.0;
const LABEL_HEIGHT: f64 = 14.0;
const MOST_LABELS: usize = 9;

/// One line of the chart: the times, in order, and the probability from each.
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
    pub fn new(series: &[Series], span: [(f64, String); 2]) -> Self {
        let [(start, first_day), (end, last_day)] = span;
        let at = |&(time, p): &(f64, f64)| {
            (
                px(((time - start) / (end - start).max(60.0)).clamp(0.0, 1.0) * WIDTH),
                px((1.0 - p) * HEIGHT),
            )
        };
        let line = |(place, series): (usize, &Series)| {
            let (dots, last): (Vec<_>, _) =
                (series.steps.iter().map(at).collect(), series.steps.last()?.1);
            let ends = dots.iter().skip(1).map(|dot| dot.0).chain([WIDTH]);
            Some(Line {
                class: series.class,
                points: points(dots.iter().zip(ends).flat_map(|(&(x, y), end)| [(x, y), (end, y)])),
                label: if place < MOST_LABELS {
                    format!("{} {}", whole_percent(last), clipped(&series.name, 13))
                } else {
                    String::new()
                },
                label_y: px((1.0 - last) * HEIGHT),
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
        Self { lines, first_day, last_day }
    }
}
