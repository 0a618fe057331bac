//! Dates and times as people type them and as a ledger holds them.

mod calendar;
mod clock;
mod cursor;
mod moment;
mod typed;

pub use calendar::{Quarter, day_number, in_full, in_short, numbered_day};
pub use clock::Clock;
pub use moment::{Moment, YEARS, opens_with_date, seconds, written, written_end};
pub use typed::{typed_days, typed_moment, typed_near_days, typed_past_days};
