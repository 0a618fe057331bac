//! What a report shows, apart from how it is drawn.

pub mod charts;
