//! What a forecast would have lost under every outcome. It lets one comparison and one ranking
//! serve every kind of forecast.

use super::Footing;

/// One forecast, and what happened.
#[derive(Clone, Debug)]
pub struct Answer {
    pub footing: Footing,
    pub stakes: Stakes,
    /// 0 or 1, the place of an option, or a number.
    pub outcome: f64,
}

#[derive(Clone, Debug)]
pub enum Stakes {
    YesNo {
        if_no: f64,
        if_yes: f64,
    },
    /// The loss if each option happens.
    Options(Vec<f64>),
    /// The loss is the sum of these.
    Number(Vec<Pinball>),
}

/// A multiple of the pinball loss of one quantile. See Koenker and Bassett (1978).
#[derive(Clone, Copy, Debug)]
pub struct Pinball {
    pub level: f64,
    pub value: f64,
    pub factor: f64,
}

impl Answer {
    #[inline]
    pub fn loss(&self) -> f64 {
        self.stakes.loss_if(self.outcome)
    }
}

impl Stakes {
    #[inline]
    pub fn loss_if(&self, outcome: f64) -> f64 {
        match self {
            // A branch on the outcome could not be predicted.
            Self::YesNo { if_no, if_yes } => [*if_no, *if_yes][usize::from(outcome != 0.0)],
            Self::Options(losses) => losses[outcome as usize],
            Self::Number(parts) => parts.iter().map(|part| part.loss_if(outcome)).sum(),
        }
    }

    /// Adds the outcomes at which a difference from other stakes can be least or greatest. The loss
    /// of a number is straight between its quantiles, so only those need trying.
    pub fn add_turning_points(&self, outcomes: &mut Vec<f64>) {
        match self {
            Self::YesNo { .. } => outcomes.extend([0.0, 1.0]),
            Self::Options(losses) => outcomes.extend((0..losses.len()).map(|option| option as f64)),
            Self::Number(parts) => outcomes.extend(parts.iter().map(|part| part.value)),
        }
    }

    /// How fast the loss grows as a number goes below every quantile, and as it goes above.
    pub fn far_slopes(&self) -> [f64; 2] {
        let Self::Number(parts) = self else { return [0.0; 2] };
        let below = parts.iter().map(|part| part.factor * (1.0 - part.level)).sum();
        let above = parts.iter().map(|part| part.factor * part.level).sum();
        [below, above]
    }

    /// Whether both are quantiles of the same levels, or have no levels.
    pub fn has_levels_of(&self, other: &Self) -> bool {
        let (Self::Number(own), Self::Number(other)) = (self, other) else { return true };
        let is_alike = |(a, b): (&Pinball, &Pinball)| (a.level - b.level).abs() < 1e-6;
        own.len() == other.len() && own.iter().zip(other).all(is_alike)
    }

    /// Whether some outcome would cost an infinite loss, as the log score of a certainty does.
    pub fn can_be_infinite(&self) -> bool {
        match self {
            Self::YesNo { if_no, if_yes } => if_no.is_infinite() || if_yes.is_infinite(),
            Self::Options(losses) => losses.iter().any(|loss| loss.is_infinite()),
            Self::Number(_) => false,
        }
    }
}

impl Pinball {
    pub fn loss_if(self, outcome: f64) -> f64 {
        let above = outcome - self.value;
        let rate = if above > 0.0 { self.level } else { self.level - 1.0 };
        self.factor * rate * above
    }
}
