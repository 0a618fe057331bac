//! Writing a corrected chance as the original was written, in full precision.

use crate::{
    probability::{Probability, number::shifted},
    tables::cells::{Chance, Scale},
};

pub fn written_like(original: &str, chance: Probability, scale: Scale) -> String {
    let text = match (Chance::parse(original), scale) {
        (Chance::Signed(_), _) => format!("{}%", shifted(chance.get(), 2)),
        (_, Scale::Percent) => shifted(chance.get(), 2).to_string(),
        (_, Scale::Fraction) => chance.get().to_string(),
        (_, Scale::Logit) => chance.log_odds().to_string(),
        (_, Scale::Odds) => chance.get().recip().to_string(),
    };
    if original.contains(',') { text.replace('.', ",") } else { text }
}

/// The logit of one option among several is the logarithm of its chance.
pub fn option_written_like(original: &str, chance: Probability, scale: Scale) -> String {
    if scale == Scale::Logit {
        return chance.get().ln().to_string();
    }
    written_like(original, chance, scale)
}
