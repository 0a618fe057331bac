//! Ledgers for tests.

use proptest::prelude::*;

pub const STANDARD: &str = include_str!("../../assets/demo.md");

/// Written by models that were told only the field names and the forecast line.
pub const AGENTS: [&str; 6] = [
    include_str!("../../tests/fixtures/ledgers/agent-1.md"),
    include_str!("../../tests/fixtures/ledgers/agent-2.md"),
    include_str!("../../tests/fixtures/ledgers/agent-3.md"),
    include_str!("../../tests/fixtures/ledgers/agent-4.md"),
    include_str!("../../tests/fixtures/ledgers/agent-5.md"),
    include_str!("../../tests/fixtures/ledgers/agent-6.md"),
];

/// The same two questions in many layouts, each with its name.
pub fn layouts() -> impl Iterator<Item = (&'static str, &'static str)> {
    let layouts = include_str!("../../tests/fixtures/ledgers/layouts.txt").split("%% ").skip(1);
    layouts.map(|layout| layout.split_once('\n').unwrap())
}

pub fn all() -> Vec<(&'static str, &'static str)> {
    AGENTS
        .into_iter()
        .map(|text| (&text[..30], text))
        .chain([("standard", STANDARD)])
        .chain(layouts())
        .collect()
}

/// Runs of lines from every sample, some cut short, in any order.
pub fn shuffled() -> impl Strategy<Value = String> {
    let lines: Vec<_> = all().into_iter().flat_map(|(_, text)| text.lines()).collect();
    prop::collection::vec((0..lines.len(), 1..14usize, 0..150usize), 0..8).prop_map(move |runs| {
        let run = |(start, length, cut): (usize, usize, usize)| {
            let text = lines[start..lines.len().min(start + length)].join("\n");
            text[..text.floor_char_boundary(text.len().saturating_sub(cut.saturating_sub(100)))]
                .to_owned()
        };
        runs.into_iter().map(run).collect::<Vec<_>>().join("\n")
    })
}
