use proptest::prelude::*;

use super::{
    words::{ENGLISH, GERMAN},
    *,
};
use crate::{probability::unit::Alternative, screen::Reply};

fn language(tag: &str) -> Language {
    Language::new(tag, if tag.starts_with("de") { GERMAN } else { ENGLISH }).unwrap()
}

fn read(tag: &str, text: &str, unit: &str) -> Result<f64> {
    language(tag).read_amount(&Reply::default().with("a", text), "a", Unit::named(unit))
}

#[test]
fn a_number_is_read_in_the_studys_locale() {
    let cases = [
        ("de", "9.175", 9175.0),
        ("de", "9,175", 9.175),
        ("de", "1.234.567,5 km", 1_234_567.5),
        ("de", "9.5", 9.5),
        ("de", "0.175", 0.175),
        ("de", "1,5 Mio.", 1.5e6),
        ("de-AT", "9 175", 9175.0),
        ("de-CH", "9’175.5", 9175.5),
        ("en", "9,175", 9175.0),
        ("en-GB", "9.175", 9.175),
        ("en", "3,5", 3.5),
        ("en", "−.5", -0.5),
        ("en", "2.5k", 2500.0),
        ("fr", "9\u{202f}175,5", 9175.5),
        ("pt-BR", "9.175", 9175.0),
        ("hi", "1,00,000", 1e5),
        ("ar", "٩٬١٧٥٫٥", 9175.5),
        ("ja", "９１７５", 9175.0),
    ];
    for (tag, text, value) in cases {
        assert_eq!(read(tag, text, "km"), Ok(value), "{tag} {text}");
    }
}

#[test]
fn a_doubtful_number_is_refused_in_the_studys_words() {
    let said = |tag, text| read(tag, text, "km").unwrap_err().diagnostic().message.clone();
    assert_eq!(said("fr", "9.175"), "“9.175” could be read two ways. Write 9175 or 9,175.");
    assert_eq!(said("en", "5.000"), "“5.000” could be read two ways. Write 5000 or 5.");
    assert!(said("de", "1,234.5").contains("Schreiben Sie zum Beispiel 1.200 oder 3,5"));
    for text in
        ["", ".", "1.2.3", "1,00,000", "5 miles", "5mm", "--5", "1e3", "nan", "1 in 4", "1-2"]
    {
        assert!(read("en", text, "km").is_err(), "{text}");
    }
    assert!(read("en", &"9".repeat(400), "km").is_err());
    assert!(read("en", "18,000,000", "million people").is_err());
    assert_eq!(read("de", "18 Millionen", "Millionen Menschen"), Ok(18.0));
}

#[test]
fn a_percentage_may_be_a_fraction() {
    for (tag, text) in [
        ("en", "1 in 4"),
        ("en", "1 out of 4"),
        ("en", "1/4"),
        ("de", "1 von 4"),
        ("tr", "%25"),
        ("de", "25 Prozent"),
    ] {
        assert_eq!(read(tag, text, "%"), Ok(25.0), "{text}");
    }
    assert!(read("en", "0/0", "%").is_err());
}

#[test]
fn another_unit_may_be_chosen_or_typed_and_is_echoed() {
    let miles = Alternative {
        unit: "miles".into(),
        factor: 1.609344,
        offset: 0.0,
        spellings: vec!["mi".into()],
    };
    let unit = Unit { alternative: Some(&miles), ..Unit::named("km") };
    let english = language("en");
    let range = |fields: &str| english.read_range(&Reply::decoded(fields.as_bytes()), unit, false);
    let in_km = Guess { low: 160.9344, guess: 200.0, high: 1609.344 };
    assert_eq!(range("unit=miles&low=100&guess=200km&high=1k"), Ok(in_km));
    assert_eq!(range("unit=km&low=100+mi&guess=200&high=1,000+Miles"), Ok(in_km));
    let error = range("unit=miles&low=300&guess=200&high=400").unwrap_err();
    assert!(error.diagnostic().message.contains("300 miles, is above your best guess, 200 miles"));
    let echo = english.echo("5700", unit, Some("miles"));
    assert_eq!(echo.unwrap(), "= 5,700 miles, which is about 9,173 km");
}

#[test]
fn numbers_dates_and_plurals_are_written_in_the_language() {
    let german = language("de");
    assert_eq!(german.with_unit(-9175.5, "km"), "−9.175,5 km");
    assert_eq!([german.percent(0.092), german.score(0.25)], ["9,2\u{a0}%", "0,250"]);
    assert_eq!(german.with_unit(1953.0, "year"), "1953");
    assert_eq!(
        german.date("2027-03-05T09:12:00Z".parse().unwrap()),
        "5. März 2027 um 09:12 Uhr UTC"
    );
    let note =
        |count: u8| german.say_with("hit-rate-note", [("hits", 1.into()), ("count", count.into())]);
    assert_eq!([note(1), note(2)], ["1 von 1 Bereich", "1 von 2 Bereichen"]);
    assert!(language("he").is_right_to_left && !german.is_right_to_left);
    assert!(Language::is_known("zh-Hant-TW") && !Language::is_known("english"));
}

#[test]
fn a_slip_in_the_words_is_pointed_at() {
    let cases = [
        ("button-begin = Begin\n", "", "missing: button-begin"),
        ("Question { $number }", "Question { $numbr }", "is not given $numbr"),
        ("Question { $number }", "Question { $number", "Expected"),
        ("you are { $level } sure", "you are 80% sure", "does not use $level"),
        ("[one] Right.", "[one] { -brand }", "cannot be shown"),
    ];
    for (old, new, wanted) in cases {
        let error = Language::new("en", &ENGLISH.replacen(old, new, 1)).err().unwrap();
        assert!(error.diagnostic().message.contains(wanted), "{error}");
        assert_eq!(error.diagnostic().line.is_some(), !new.is_empty());
    }
}

proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn what_is_written_reads_back_in_every_locale(
        value in -1e12..1e12f64, figures in 1..16usize, tag in "en|de|de-CH|fr|es|pt-BR|hi|ar|fa|ru|sv"
    ) {
        let value = number::to_figures(value, figures);
        let numerals = Numerals::for_language(&tag.parse().unwrap()).unwrap();
        prop_assert_eq!(numerals.read(&numerals.written(&amount::digits(value, ""))), Ok(value));
    }

    #[test]
    fn any_text_is_read_or_refused(text in "[0-9.,' \\-+٫k%/é]{0,12}", tag in "en|de|fr") {
        let numerals = Numerals::for_language(&tag.parse().unwrap()).unwrap();
        prop_assert!(numerals.read(&text).ok().is_none_or(f64::is_finite));
    }
}
