//! Charts drawn with characters.

use crate::scoring::Reliability;

const COLUMNS: usize = 60;
const ROWS: usize = 11;

/// The reliability curve against the diagonal, above a histogram of the forecasts.
pub fn reliability(chart: &Reliability) -> Vec<String> {
    let curve: Vec<_> = chart.curve.iter().map(|point| (point.forecast, point.frequency)).collect();
    let (low, high): (Vec<_>, Vec<_>) = chart
        .band
        .iter()
        .map(|point| ((point.forecast, point.low), (point.forecast, point.high)))
        .unzip();
    let mark = |row: usize, column: usize| {
        let x = (column as f64 + 0.5) / COLUMNS as f64;
        let band = row_at(&low, x).zip(row_at(&high, x));
        let on_diagonal = column == (row * COLUMNS / (ROWS - 1)).min(COLUMNS - 1);
        match row_at(&curve, x) {
            Some(curve) if curve == row => '●',
            _ if on_diagonal => '+',
            _ if band.is_some_and(|(low, high)| (low..=high).contains(&row)) => '░',
            _ => ' ',
        }
    };
    let plot = (0..ROWS).rev().map(|row| {
        let label =
            if row % 5 == 0 { format!("{:>3}% ┤", row * 10) } else { "     │".to_owned() };
        (label + &(0..COLUMNS).map(|column| mark(row, column)).collect::<String>())
            .trim_end()
            .to_owned()
    });
    let band_key = if chart.band.is_empty() { "" } else { "   ░ chance (90%)" };
    let below = [
        format!("     └{}", "─".repeat(COLUMNS)),
        format!("count {}", histogram(chart)).trim_end().to_owned(),
        format!(" said {:<14}{:<15}{:<15}{:<12}100%", "0%", "25%", "50%", "75%"),
        format!("      ● how often it happened   + perfect calibration{band_key}"),
    ];
    plot.chain(below).collect()
}

/// A bar of up to `width` characters for a share from 0 to 1.
pub fn bar(share: f64, width: usize) -> String {
    let eighths = (share.clamp(0.0, 1.0) * (width * 8) as f64).round() as usize;
    "█".repeat(eighths / 8) + ["", "▏", "▎", "▍", "▌", "▋", "▊", "▉"][eighths % 8]
}

/// The row of a line at `x`, if the line reaches that column.
fn row_at(points: &[(f64, f64)], x: f64) -> Option<usize> {
    let half_column = 0.5 / COLUMNS as f64 + 1e-9;
    let (first, last) = (points.first()?.0, points.last()?.0);
    let x =
        (first - half_column..=last + half_column).contains(&x).then(|| x.clamp(first, last))?;
    let right = points.partition_point(|point| point.0 < x);
    let ((x0, y0), (x1, y1)) = (points[right.saturating_sub(1)], points[right]);
    let y = if x1 > x0 { y0 + (y1 - y0) * (x - x0) / (x1 - x0) } else { y1 };
    Some((y * (ROWS - 1) as f64).round() as usize)
}

fn histogram(chart: &Reliability) -> String {
    let tallest = chart.histogram.iter().map(|bin| bin.n).max().unwrap_or(0).max(1);
    let block =
        |n: u64| [" ", "▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"][(n * 8).div_ceil(tallest) as usize];
    chart.histogram.iter().map(|bin| block(bin.n).repeat(COLUMNS / chart.histogram.len())).collect()
}
