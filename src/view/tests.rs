//! What every renderer must do with any document.

use proptest::prelude::*;
use pulldown_cmark::{Event, Options, Parser, Tag};

use super::{
    Block, Document, Figure, NumberFormat, Table, Words, html, markdown, terminal::Terminal,
};

fn in_terminal(document: &Document) -> String {
    let mut terminal = Terminal::new(None);
    terminal.document(document);
    anstream::adapter::strip_str(terminal.text()).to_string()
}

fn renderings(document: &Document) -> [String; 3] {
    [in_terminal(document), html::file(document, &[]), markdown::document(document)]
}

/// A document with `text` in each place where a user's text may stand.
fn holding(text: &str) -> Document {
    let table = Table::with_rows("Names", &[text]).prose("name", |name| *name).finish();
    let blocks = vec![
        Block::text(text),
        Block::notice(text),
        Block::Bullets(vec![text.into()]),
        Block::section(text, vec![Block::Table(table)]),
    ];
    Document::new(text, blocks)
}

#[test]
fn every_renderer_gives_the_same_words_and_figures_in_one_order() {
    let rows = [("Ada", Some(0.2244)), ("Ben", None)];
    let table = Table::with_rows("Ranking", &rows)
        .ranks()
        .prose("who", |row| row.0)
        .number("Brier", NumberFormat::Score, |row| row.1)
        .number("never computed", NumberFormat::Score, |_| None);
    let blocks = vec![
        Block::lead(Words::with_code("Run `calibrant add` next.")),
        Block::Figures(vec![Figure::new("Skill", "+12%", "error saved")]),
        Block::section("Who leads", vec![Block::Table(table.finish())]),
    ];
    let document = Document::new("Scores", blocks).with_footer("Small print.");
    let wanted = [
        "Scores",
        "calibrant add",
        "Skill",
        "+12%",
        "error saved",
        "Who leads",
        "Ada",
        "0.224",
        "Ben",
        "–",
        "Small print.",
    ];
    for text in renderings(&document) {
        let mut rest = text.as_str();
        for part in wanted {
            rest = rest.split_once(part).unwrap_or_else(|| panic!("{part} in {text}")).1;
        }
        assert!(!text.contains("never computed"), "{text}");
    }
}

#[test]
fn only_a_long_table_is_cut_and_it_says_by_how_much() {
    let rows: Vec<u64> = (1..=600).collect();
    let document = |table| Document::untitled(vec![Block::Table(table)]);
    let long = document(Table::with_many_rows("Rows", &rows).count("n", |row| *row).finish());
    let [terminal, html, markdown] = renderings(&long);
    assert!(terminal.ends_with("  50\n  … and 550 more, which the JSON lists.\n"), "{terminal}");
    assert!(html.contains("and 100 more") && markdown.contains("and 100 more"));

    let whole = document(Table::with_rows("Rows", &rows).count("n", |row| *row).finish());
    assert!(
        renderings(&whole).iter().all(|text| text.contains("600") && !text.contains("more, which"))
    );
}

#[test]
fn no_text_becomes_an_element_or_an_escape_sequence() {
    let document = holding("<script>\u{1b}[2J");
    assert!(!html::file(&document, &[]).contains("<script"));
    let mut terminal = Terminal::new(Some(40));
    terminal.document(&document);
    assert!(!terminal.text().contains("\u{1b}[2J"));
}

#[test]
fn no_text_closes_a_code_block_in_markdown() {
    let document = Document::untitled(vec![Block::Diff("```\n# a heading\n".to_owned())]);
    assert_eq!(markdown::document(&document), "````diff\n```\n# a heading\n````\n");
}

proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn any_text_stays_text_in_markdown(text in "[-+1.)a#*_`<>|&~!=:;()\\[\\]\\\\]([ -~]{0,12}[!-~])?") {
        let source = markdown::document(&holding(&text));
        let mut read = String::new();
        let mut elements = 0;
        for event in Parser::new_ext(&source, Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH) {
            match event {
                Event::Text(part) => read += &part,
                Event::Start(Tag::TableHead | Tag::TableRow | Tag::TableCell) | Event::End(_) => {}
                _ => elements += 1,
            }
        }
        // Two headings, a paragraph, a quotation with its paragraph, a list with its item, and a table.
        prop_assert_eq!(elements, 8, "{}", source);
        prop_assert_eq!(read, format!("{}name{text}", text.repeat(5)), "{}", source);
    }
}
