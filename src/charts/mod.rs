//! Numbers in, terminal text out.

pub mod terminal;
