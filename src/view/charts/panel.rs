//! One square of a chart in which the diagonal is the ideal. Places run from 0 to 1.

use super::{axis::ShareAxis, drawing::clipped};
use crate::{
    probability::Probability,
    scoring::{BandPoint, Coverage, Reliability},
    view::numbers::NumberFormat::SmallShare,
};

/// How many straight pieces make a smooth curve.
const PIECES: u32 = 200;

pub struct Panel {
    pub(super) title: String,
    pub(super) subtitle: String,
    /// What it shows, for someone who cannot see it.
    pub(super) description: String,
    pub(super) axis: ShareAxis,
    pub(super) curve: Vec<(f64, f64)>,
    pub(super) dots: Vec<(f64, f64)>,
    pub(super) band: Vec<Span>,
    pub(super) whiskers: Vec<Span>,
    /// The histogram under the square.
    pub(super) bars: Vec<Bar>,
}

/// From `low` to `high`, above the place `at`.
pub struct Span {
    pub at: f64,
    pub low: f64,
    pub high: f64,
}

pub struct Bar {
    pub left: f64,
    pub right: f64,
    /// The tallest is 1.
    pub height: f64,
}

impl Panel {
    /// The CORP curve with its band, above a histogram of the forecasts.
    pub fn reliability(title: &str, subtitle: String, data: &Reliability) -> Self {
        let (axis, bins, band) = match &data.close_up {
            Some(close) => (
                ShareAxis::Powers(-close.bins[0].high.log10().round() as i32),
                &close.bins,
                &close.band,
            ),
            None => (ShareAxis::Even, &data.histogram, &data.band),
        };
        let mut panel = Self { axis, ..Self::empty(title, subtitle) };
        panel.curve = data
            .curve
            .iter()
            .map(|point| (axis.place(point.forecast), axis.place(point.frequency)))
            .collect();
        if panel.curve.len() == 1 {
            panel.dots.clone_from(&panel.curve);
        }
        for &BandPoint { forecast, low, high } in band {
            panel.band.push(Span {
                at: axis.place(forecast),
                low: axis.place(low),
                high: axis.place(high),
            });
        }

        let tallest = bins.iter().map(|bin| bin.n).max().unwrap_or(0);
        let mut parts = Vec::new();
        for bin in bins.iter().filter(|bin| bin.n > 0) {
            let height = bin.n as f64 / tallest as f64;
            panel.bars.push(Bar { left: axis.place(bin.low), right: axis.place(bin.high), height });
            parts.push(format!(
                "{} said, {} happened",
                SmallShare.or_dash(bin.mean),
                SmallShare.or_dash(bin.frequency)
            ));
        }
        Self { description: parts.join("; "), ..panel }
    }

    /// How often each central range held the answer, against how often it should have.
    pub fn coverage(title: &str, subtitle: String, coverage: &[Coverage]) -> Self {
        let mut panel = Self::empty(title, subtitle);
        let mut parts = Vec::new();
        for own in coverage {
            let (Some(rate), Some(interval)) = (own.rate, own.rate_interval) else { continue };
            panel.curve.push((own.level, rate));
            panel.whiskers.push(Span { at: own.level, low: interval.low(), high: interval.high() });
            parts.push(format!(
                "{} ranges held {}",
                SmallShare.number(own.level),
                SmallShare.number(rate)
            ));
        }
        Self { dots: panel.curve.clone(), description: parts.join("; "), ..panel }
    }

    /// What to say in place of each forecast from `least` to `greatest`, with a dot at each example.
    pub fn correction(
        title: &str,
        subtitle: String,
        [least, greatest]: [f64; 2],
        examples: &[f64],
        corrected: impl Fn(Probability) -> Probability,
    ) -> Self {
        // A chance of exactly 0 or 1 is never moved, so the curve stops just short of them.
        let ends = [least, greatest].map(|end| Probability::saturating(end.clamp(1e-6, 0.999)));
        let axis = if least > 0.0 && least < 0.01 && greatest < 0.25 {
            ShareAxis::Powers((-least.log10().floor() as i32).min(4))
        } else {
            ShareAxis::Even
        };
        let point = |said: Probability| (axis.place(said.get()), axis.place(corrected(said).get()));
        let mut panel = Self { axis, ..Self::empty(title, subtitle) };
        let [from, to] = ends.map(Probability::log_odds);
        for piece in 0..=PIECES {
            let along = f64::from(piece) / f64::from(PIECES);
            panel.curve.push(point(Probability::from_log_odds(from + along * (to - from))));
        }
        let mut parts = Vec::new();
        for &example in examples {
            let said = Probability::saturating(example);
            panel.dots.push(point(said));
            let say = SmallShare.number(corrected(said).get());
            parts.push(format!("for {} say {say}", SmallShare.number(example)));
        }
        Self { description: parts.join("; "), ..panel }
    }

    fn empty(title: &str, subtitle: String) -> Self {
        Self {
            title: clipped(title, 36),
            subtitle,
            description: String::new(),
            axis: ShareAxis::Even,
            curve: Vec::new(),
            dots: Vec::new(),
            band: Vec::new(),
            whiskers: Vec::new(),
            bars: Vec::new(),
        }
    }
}
