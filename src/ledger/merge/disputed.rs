//! A text that holds git's conflict markers.

use crate::ledger::read::{Reading, lines::Block};

/// The text as it would be with each conflict settled one way.
#[derive(Default)]
pub struct Settled {
    pub first: String,
    pub second: String,
    pub neither: String,
}

#[derive(Clone, Copy, PartialEq)]
enum Part {
    Agreed,
    First,
    Second,
}

pub fn has_markers(reading: &Reading<'_>) -> bool {
    reading.lines.iter().any(|line| line.block == Block::Conflict)
}

/// Returns `None` if the markers are nested or out of order.
pub fn readings(reading: &Reading<'_>) -> Option<Settled> {
    let mut settled = Settled::default();
    let mut part = Part::Agreed;
    for line in &reading.lines {
        let is_marker = line.block == Block::Conflict;
        let texts = match part {
            Part::Agreed if is_marker && line.text.starts_with('<') => {
                part = Part::First;
                continue;
            }
            Part::First if line.text.starts_with("=======") => {
                part = Part::Second;
                continue;
            }
            Part::Second if is_marker && line.text.starts_with('>') => {
                part = Part::Agreed;
                continue;
            }
            _ if is_marker => return None,
            Part::Agreed => vec![&mut settled.first, &mut settled.second, &mut settled.neither],
            Part::First => vec![&mut settled.first],
            Part::Second => vec![&mut settled.second],
        };
        for text in texts {
            text.extend([line.text, "\n"]);
        }
    }
    (part == Part::Agreed).then_some(settled)
}
