//! Reading tables of choices, ranges and quantiles. Unlike yes/no tables, they are read whole.

mod cells;
mod checks;
mod file;
mod forecast;
mod pieces;
mod shelf;
mod totals;

pub use shelf::read;
