//! Where a value falls along an axis, and where the axis is marked.

use crate::probability::number::{plain, shifted, to_figures};

/// An axis of shares, from 0 to 1.
#[derive(Clone, Copy, PartialEq)]
pub enum ShareAxis {
    Even,
    /// So many powers of ten, after one step that runs evenly from 0 to the least of them.
    Powers(i32),
}

/// An axis of amounts that holds 0 and ends on round numbers.
pub struct AmountAxis {
    step: f64,
    first: i32,
    last: i32,
}

impl ShareAxis {
    /// How far along it `share` is, from 0 to 1.
    pub fn place(self, share: f64) -> f64 {
        let Self::Powers(powers) = self else { return share };
        let multiple = share * 10f64.powi(powers);
        let steps = if multiple <= 1.0 { multiple } else { 1.0 + multiple.log10() };
        steps / f64::from(powers + 1)
    }

    /// The place and the label of each mark.
    pub fn ticks(self) -> Vec<(f64, String)> {
        let shares: Vec<_> = match self {
            Self::Even => vec![0.0, 0.25, 0.5, 0.75, 1.0],
            Self::Powers(powers) => {
                std::iter::once(0.0).chain((-powers..=0).map(|power| shifted(1.0, power))).collect()
            }
        };
        shares
            .into_iter()
            .map(|share| (self.place(share), format!("{}%", plain(shifted(share, 2)))))
            .collect()
    }
}

impl AmountAxis {
    pub fn holding(values: impl IntoIterator<Item = f64>) -> Self {
        let mut low: f64 = 0.0;
        let mut high: f64 = 0.0;
        for value in values {
            low = low.min(value);
            high = high.max(value);
        }
        let least_step = if high > low { (high - low) / 5.0 } else { 1.0 };
        let power = 10f64.powf(least_step.log10().floor());
        let multiple = [1.0, 2.0, 5.0]
            .into_iter()
            .find(|multiple| multiple * power >= least_step * (1.0 - 1e-9));
        let step = multiple.unwrap_or(10.0) * power;
        let first = (low / step).floor() as i32;
        let last = ((high / step - 1e-9).ceil() as i32).max(first + 1);
        Self { step, first, last }
    }

    /// How far along it `value` is, from 0 to 1.
    pub fn place(&self, value: f64) -> f64 {
        (value / self.step - f64::from(self.first)) / f64::from(self.last - self.first)
    }

    /// The place and the label of each mark.
    pub fn ticks(&self) -> Vec<(f64, String)> {
        let values = (self.first..=self.last).map(|tick| f64::from(tick) * self.step);
        values.map(|value| (self.place(value), label(value))).collect()
    }
}

/// Long numbers would run into their neighbours.
fn label(value: f64) -> String {
    short(to_figures(value, 3))
}

/// A round number in few characters.
pub fn short(value: f64) -> String {
    let value = to_figures(value, 6);
    let text = match value.abs() {
        0.0 | 1e-4..1e4 => plain(value),
        1e4..1e6 => format!("{}k", shifted(value, -3)),
        1e6..1e9 => format!("{}M", shifted(value, -6)),
        _ => format!("{value:e}"),
    };
    text.replace('-', "−")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn labels(ticks: Vec<(f64, String)>) -> String {
        ticks.into_iter().map(|(_, label)| label).collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn an_axis_of_amounts_holds_zero_and_its_values() {
        assert_eq!(labels(AmountAxis::holding([-0.09, 0.04]).ticks()), "−0.1 −0.05 0 0.05");
        assert_eq!(labels(AmountAxis::holding([31_000.0]).ticks()), "0 10k 20k 30k 40k");
        assert_eq!(labels(AmountAxis::holding([0.0]).ticks()), "0 1");
    }

    #[test]
    fn an_axis_of_powers_has_room_for_zero() {
        let axis = ShareAxis::Powers(3);
        assert_eq!(labels(axis.ticks()), "0% 0.1% 1% 10% 100%");
        assert_eq!([0.0, 0.0005, 0.01, 1.0].map(|share| axis.place(share)), [0.0, 0.125, 0.5, 1.0]);
    }
}
