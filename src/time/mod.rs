//! Dates and times as people type them and as a ledger holds them.

mod calendar;
mod clock;
mod cursor;
mod moment;

pub use calendar::{Quarter, typed_days, typed_moment, typed_past_days};
pub use clock::Clock;
pub use moment::{Moment, YEARS, opens_with_date, seconds, written, written_end};
