//! Where the time comes from.

use jiff::Timestamp;

/// The system's clock, unless a time is fixed.
#[derive(Clone, Copy, Debug, Default)]
pub struct Clock(pub Option<Timestamp>);

impl Clock {
    pub fn now(self) -> Timestamp {
        self.0.unwrap_or_else(Timestamp::now)
    }
}
