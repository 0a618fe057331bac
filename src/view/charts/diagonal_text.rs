//! A reliability panel drawn with characters.

use super::{axis::ShareAxis, panel::Panel};

const COLUMNS: usize = 60;

pub fn lines(panel: &Panel) -> Vec<String> {
    // Each mark of the axis needs a row of its own.
    let (top, marks) = match panel.axis {
        ShareAxis::Even => (10, panel.axis.ticks().into_iter().step_by(2).collect()),
        ShareAxis::Powers(powers) => (2 * (powers as usize + 1), panel.axis.ticks()),
    };
    let margin = marks.iter().map(|(_, label)| label.len()).max().unwrap_or_default();
    let mut lines = Vec::new();
    for row in (0..=top).rev() {
        let mark = marks.iter().find(|(place, _)| (place * top as f64).round() as usize == row);
        let edge = match mark {
            Some((_, label)) => format!("{label:>margin$} ┤"),
            None => format!("{:margin$} │", ""),
        };
        lines.push((edge + &cells(panel, row, top)).trim_end().to_owned());
    }

    let band_key = if panel.band.is_empty() { "" } else { "   ░ chance (90%)" };
    let indent = margin + 1;
    lines.push(format!("{:indent$}└{}", "", "─".repeat(COLUMNS)));
    lines.push(format!("{:>indent$} {}", "count", histogram(panel).trim_end()));
    lines.push(format!("{:>indent$} {}", "said", labels(panel.axis)));
    lines.push(format!("{:indent$} ● how often it happened   + perfect calibration{band_key}", ""));
    lines
}

fn cells(panel: &Panel, row: usize, top: usize) -> String {
    let lower: Vec<_> = panel.band.iter().map(|span| (span.at, span.low)).collect();
    let upper: Vec<_> = panel.band.iter().map(|span| (span.at, span.high)).collect();
    let diagonal = (row * COLUMNS / top).min(COLUMNS - 1);
    let mut cells = String::new();
    for column in 0..COLUMNS {
        let band = row_of(&lower, column, top).zip(row_of(&upper, column, top));
        cells.push(if row_of(&panel.curve, column, top) == Some(row) {
            '●'
        } else if column == diagonal {
            '+'
        } else if band.is_some_and(|(low, high)| (low..=high).contains(&row)) {
            '░'
        } else {
            ' '
        });
    }
    cells
}

fn histogram(panel: &Panel) -> String {
    const BLOCKS: [char; 9] = [' ', '▁', '▂', '▃', '▄', '▅', '▆', '▇', '█'];
    let block = |column: usize| {
        let bar = panel.bars.iter().find(|bar| (bar.left..bar.right).contains(&middle(column)));
        BLOCKS[bar.map_or(0, |bar| (bar.height * 8.0 - 1e-9).ceil() as usize)]
    };
    (0..COLUMNS).map(block).collect()
}

/// Each label is centred on its mark, as far as the ends allow.
fn labels(axis: ShareAxis) -> String {
    let mut line = String::new();
    for (place, label) in axis.ticks() {
        let centre = (place * COLUMNS as f64).round() as usize;
        let start = centre.saturating_sub(label.len() / 2).min(COLUMNS - label.len());
        line = format!("{line:start$}{label}");
    }
    line
}

fn middle(column: usize) -> f64 {
    (column as f64 + 0.5) / COLUMNS as f64
}

/// The row at which a line through `points` crosses a column, if it reaches that column.
fn row_of(points: &[(f64, f64)], column: usize, top: usize) -> Option<usize> {
    let half_column = 0.5 / COLUMNS as f64 + 1e-9;
    let first = points.first()?.0;
    let last = points.last()?.0;
    let x = middle(column);
    if x < first - half_column || x > last + half_column {
        return None;
    }
    let x = x.clamp(first, last);
    let right = points.partition_point(|point| point.0 < x);
    let (x0, y0) = points[right.saturating_sub(1)];
    let (x1, y1) = points[right];
    let y = if x1 > x0 { y0 + (y1 - y0) * (x - x0) / (x1 - x0) } else { y1 };
    Some((y * top as f64).round() as usize)
}
