//! A screen as terminal text.

use super::page::Page;
use crate::{
    probability::number::brief,
    screen::{
        Block, Branch, Dial, RangePlot, Screen,
        prose::{self, Passage},
    },
    text::grouped,
    view::charts::terminal,
};

const WIDTH: usize = 51;

pub fn render(screen: &Screen, page: &mut Page) {
    page.strong([screen.title.as_str(), &screen.status].join(" · ").trim_end_matches([' ', '·']));
    blocks(&screen.blocks, page);
    page.gap();
}

/// Each verdict again, with the paragraph that explains it.
pub fn render_verdicts(screen: &Screen, page: &mut Page) {
    let is_repeated = |at: usize| {
        matches!(
            &screen.blocks[at.saturating_sub(1)..=at],
            [.., Block::Verdict(..)] | [Block::Verdict(..), Block::Prose(_)]
        )
    };
    (0..screen.blocks.len())
        .filter(|&at| is_repeated(at))
        .for_each(|at| blocks(&screen.blocks[at..=at], page));
    page.gap();
}

fn blocks(all: &[Block], page: &mut Page) {
    for block in all {
        page.gap();
        match block {
            Block::Heading(text)
            | Block::Question(text)
            | Block::Code(text)
            | Block::Verdict(None, text) => page.strong(text),
            Block::Text(text) => page.say(text),
            Block::Aside(text) => page.aside(text),
            Block::Prose(markdown) => passages(markdown, page),
            Block::Verdict(Some(is_right), text) => page.verdict(*is_right, text),
            Block::Readouts(readouts) => {
                page.table(
                    &["", ">", "~"],
                    readouts
                        .iter()
                        .map(|one| vec![one.name.clone(), one.value.clone(), one.note.clone()]),
                );
            }
            Block::Tree(root) => tree(root, "  ", "  ", page),
            Block::Dots(share, caption) => {
                let filled = (share * 100.0).round() as usize;
                (0..2).for_each(|row| {
                    page.raw(line(50, |at| if row * 50 + at < filled { '●' } else { '○' }))
                });
                page.item("  ", caption);
            }
            Block::Range(plot) => range(plot, page),
            Block::Lines(chart) => {
                for series in chart.series.iter().filter(|series| series.class != "base") {
                    let bar = |value: &f64| {
                        ['▁', '▂', '▃', '▄', '▅', '▆', '▇', '█']
                            [((value / chart.top.0 * 8.0) as usize).min(7)]
                    };
                    let last = series.values.last().map(|&last| brief(last)).unwrap_or_default();
                    page.item(
                        "  ",
                        format!(
                            "{:<8} {}  {last}{}",
                            series.label,
                            series.values.iter().map(bar).collect::<String>(),
                            chart.top.1
                        ),
                    );
                }
            }
            Block::Calibration(chart) => {
                terminal::reliability(chart).iter().for_each(|line| page.raw(line))
            }
            Block::Clue(clue) => {
                page.strong(format!(
                    "{}: {}",
                    if clue.is_for { "▲ For" } else { "▼ Against" },
                    clue.source
                ));
                page.say(&clue.text);
                page.aside(&clue.strength);
            }
            Block::Dial(dial) => gauge(dial, page),
            Block::Link { address, text } => page.say(format!("{text}: {address}")),
            Block::Beside(left, right) => {
                [left, right].into_iter().for_each(|side| blocks(side, page))
            }
            Block::Folded(summary, inside) => {
                page.strong(summary);
                blocks(inside, page);
            }
        }
    }
}

fn passages(markdown: &str, page: &mut Page) {
    let mut is_in_list = false;
    for passage in prose::passages(markdown) {
        let is_item = matches!(&passage, Passage::Paragraph(lead, _) if !lead.is_empty());
        if !(std::mem::replace(&mut is_in_list, is_item) && is_item) {
            page.gap();
        }
        match passage {
            Passage::Heading(text) => page.strong(text),
            Passage::Paragraph(lead, text) => page.item(&lead, text),
            Passage::Table(mut rows) if !rows.is_empty() => {
                let header: Vec<_> = rows.remove(0).iter().map(|name| format!("~{name}")).collect();
                page.table(&header.iter().map(String::as_str).collect::<Vec<_>>(), rows);
            }
            Passage::Table(_) => {}
        }
    }
}

fn tree(branch: &Branch, lead: &str, indent: &str, page: &mut Page) {
    page.item(
        lead,
        format!(
            "{} {}{}",
            grouped(branch.count),
            branch.label,
            if branch.is_used { "  ◀" } else { "" }
        ),
    );
    for (place, child) in branch.branches.iter().enumerate() {
        let (fork, stem) = if place + 1 < branch.branches.len() {
            ("├─ ", "│  ")
        } else {
            ("└─ ", "   ")
        };
        tree(child, &format!("{indent}{fork}"), &format!("{indent}{stem}"), page);
    }
}

fn range(plot: &RangePlot, page: &mut Page) {
    let [low, guess, high, truth] = plot.shares().map(column);
    let mark = |at| match at {
        _ if at == truth => '◆',
        _ if at == guess => '●',
        _ if (low..=high).contains(&at) => '━',
        _ => '·',
    };
    page.raw(line(WIDTH, mark) + "  ◆ answer  ● guess");
}

fn gauge(dial: &Dial, page: &mut Page) {
    let (needle, ghost) =
        (column(dial.belief / 100.0), dial.ghost.map(|ghost| column(ghost / 100.0)));
    let mark = |at| match at {
        _ if at == needle => '●',
        _ if Some(at) == ghost => '◇',
        _ if at == WIDTH / 2 => '┼',
        _ => '─',
    };
    let target = dial.ghost.map(|ghost| format!("  ◇ target {ghost:.0}%")).unwrap_or_default();
    page.raw(format!("{}  ● {}%{target}", line(WIDTH, mark), dial.belief));
}

fn column(share: f64) -> usize {
    (share * (WIDTH - 1) as f64).round() as usize
}

fn line(width: usize, mark: impl Fn(usize) -> char) -> String {
    "  ".chars().chain((0..width).map(mark)).collect()
}
