//! What counts as similar, among titles such as a project lead writes.

use super::similar::{Subject, find};
use crate::ledger::{KindName, Ledger};

const TITLES: [&str; 24] = [
    "Will the billing rewrite ship on time?",
    "Will dark mode ship by Friday?",
    "Will we have shipped the importer before the conference?",
    "Will the candidate for designer accept our offer?",
    "Will our offer to the data engineer be accepted?",
    "Will the café downstairs reopen?",
    "Will the library pilot become a contract?",
    "Will the museum pilot convert to a paid contract?",
    "Will it snow in Oslo by the end of March 2027?",
    "Will the hosting bill rise by more than 10% this quarter?",
    "Will the database migration need downtime?",
    "Will the mail migration finish without downtime?",
    "Will the foundation renew our grant?",
    "Will the board approve the budget at its first meeting?",
    "Will the auditor find a serious fault in the payment code?",
    "Will support answer every ticket within a day?",
    "Will I run the half marathon in under two hours?",
    "Will the landlord raise the rent?",
    "Will the referee ask for another experiment in the second review round?",
    "Will the model beat the baseline on the held-out set?",
    "Will churn stay under 3%?",
    "Will the train strike go ahead?",
    "Will the app store reject our update?",
    "Will anyone leave the team this year?",
];

/// The places of the similar titles, the most alike first.
fn similar_to(title: &str) -> Vec<usize> {
    let section = |(place, title)| format!("# {title}\n- id: q{place}\n- status: open\n");
    let ledger = Ledger::parse(&TITLES.iter().enumerate().map(section).collect::<String>());
    let all: Vec<_> = ledger.questions().iter().collect();
    let found = find(&Subject { title, tags: &[], kind: Some(KindName::YesNo) }, &all);
    found.iter().map(|question| question.id[1..].parse().unwrap()).collect()
}

#[test]
fn questions_about_the_same_thing_are_found_whatever_their_endings_and_accents() {
    for (title, want) in [
        ("Will the search be shipping next month?", &[0, 1, 2][..]),
        ("Will Kim accept the offer?", &[3, 4]),
        ("Are both school pilots going to become contracts?", &[6, 7]),
        ("Will migrating the wiki cause downtime?", &[10, 11]),
        ("Will the CAFE close?", &[5]),
    ] {
        let mut found = similar_to(title);
        found.sort_unstable();
        assert_eq!(found, want, "{title}");
    }
}

#[test]
fn a_rare_word_outranks_a_common_one() {
    assert_eq!(similar_to("Will the importer ship?")[0], 2);
}

#[test]
fn function_words_dates_and_one_chance_word_make_nothing_similar() {
    for title in [
        "Will the volcano erupt by the end of March 2027?",
        "Will it be more than 10% of this?",
        "Will the striker score a goal in the opening round of the cup?",
        "",
    ] {
        assert_eq!(similar_to(title), [0; 0], "{title}");
    }
}

#[test]
fn the_interval_of_a_rate_is_that_of_scipys_binomtest() {
    for (happened, n, low, high) in [
        (0, 1, 0.000000, 0.975000),
        (3, 5, 0.146633, 0.947255),
        (12, 12, 0.735352, 1.000000),
        (40, 130, 0.229757, 0.394623),
        (4980, 10000, 0.488152, 0.507849),
    ] {
        let interval = super::exact_interval(happened, n).unwrap();
        assert!((interval.low() - low).abs() < 1e-6, "{happened} of {n}: {interval:?}");
        assert!((interval.high() - high).abs() < 1e-6, "{happened} of {n}: {interval:?}");
    }
}
