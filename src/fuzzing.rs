//! What the fuzz targets run. Each takes any bytes, and panics only if a law is broken.

use std::sync::LazyLock;

use jiff::{Timestamp, civil::date, tz::TimeZone};

use crate::{
    Severity,
    ledger::{self, Editor, Kind, Ledger, NewForecast, review},
    operations::{
        Period,
        score::{self, Quick, ScoreOptions, Source},
    },
    probability::{LikelihoodRatio, Odds, OddsFormat, Probability, unit::Unit},
    screen::{Language, Reply, amount, language::words, quantity},
    tables::{DateOrder, DateReader, Input, ReadingOptions},
    time,
};

/// Reading, reviewing, editing, tidying and merging lose no forecast.
pub fn ledger(bytes: &[u8]) {
    let text = String::from_utf8_lossy(bytes);
    let ledger = Ledger::parse(&text);
    let count = |ledger: &Ledger| {
        ledger.questions().iter().flat_map(|question| question.forecasts()).count()
    };
    for problem in ledger.diagnostics() {
        assert!(!problem.hint.is_empty());
        assert!(problem.severity < Severity::Error || problem.line.is_some());
    }
    if is_sampled(bytes)
        && let Some(who) = ledger.forecasters().first()
    {
        review::Review::of(&ledger, who, &review::Scope::default());
    }
    if let Ok(tidied) = ledger::tidy(&text) {
        assert_eq!(count(&Ledger::parse(&tidied)), count(&ledger));
    }
    let edit = |who| {
        let question = ledger.questions().last()?;
        let mut editor = Editor::new(&text, Timestamp::constant(1_800_000_000, 0)).ok()?;
        editor
            .forecast(
                &question.id,
                who,
                NewForecast::new(question.kind.estimate("40%").ok()?, "why"),
            )
            .ok()?;
        editor.finish().ok()
    };
    if let Some((ours, theirs)) = edit("human:ours-only").zip(edit("human:theirs-only")) {
        assert_eq!(count(&ours.ledger), count(&ledger) + 1);
        let merged = ledger::merge(&text, &ours.text, &theirs.text)
            .ok()
            .filter(|merged| merged.conflicts == 0);
        assert!(
            merged.is_none_or(|merged| count(&Ledger::parse(&merged.text)) == count(&ledger) + 2)
        );
    }
}

/// What is read is in range, and reads back from how it is shown.
pub fn numbers(bytes: &[u8]) {
    let text = String::from_utf8_lossy(bytes);
    if let Ok(probability) = text.parse::<Probability>() {
        assert!((0.0..=1.0).contains(&probability.get()));
        assert!(
            probability
                .to_string()
                .parse()
                .is_ok_and(|again: Probability| (again.get() - probability.get()).abs() < 1e-12)
        );
    }
    for odds in OddsFormat::ALL
        .iter()
        .copied()
        .chain(OddsFormat::detect(&text))
        .filter_map(|format| Odds::parse(&text, format).ok())
    {
        assert!(
            odds.decimal() >= 1.0 && !odds.american().is_nan() && !odds.fractional().0.is_nan()
        );
    }
    assert!(text.parse().ok().is_none_or(|ratio: LikelihoodRatio| ratio.get() > 0.0));
    assert!(amount::read_percent(&text).ok().is_none_or(|share| (0.0..=1.0).contains(&share)));
    if let Ok(value) = amount::read(&text, "km") {
        assert_eq!(amount::read(&amount::with_unit(value, "km"), "km"), Ok(value));
    }
    let kinds = [
        Kind::Choice(vec!["a".into(), "b c".into(), "3".into()]),
        Kind::Number { unit: "km".into(), level: Probability::saturating(0.8) },
    ];
    for kind in kinds {
        assert!(
            kind.estimate(&text)
                .ok()
                .is_none_or(|estimate| kind.estimate(&estimate.written(kind.options())).is_ok())
        );
        drop(kind.outcome(&text));
    }
}

/// What a person types into a form is read as something that reads back the same from how it is shown.
pub fn typed(bytes: &[u8]) {
    static LANGUAGES: LazyLock<Vec<Language>> = LazyLock::new(|| {
        let tags = ["en", "de", "fr", "de-CH", "ar", "hi"];
        tags.iter().filter_map(|tag| Language::new(tag, words::ENGLISH).ok()).collect()
    });
    let text = String::from_utf8_lossy(bytes);
    let today = date(2026, 12, 31);
    let level = Probability::saturating(0.8);
    let amounts = ["USD", "days", "%"].map(|unit| Kind::Number { unit: unit.into(), level });
    for kind in amounts.into_iter().chain([Kind::Date { level }]) {
        if let Ok(estimate) = kind.estimate_on(&text, Some(today)) {
            assert_eq!(kind.estimate(&estimate.written(&[])), Ok(estimate));
        }
        if let Ok(outcome) = kind.outcome_on(&text, Some(today)) {
            assert_eq!(kind.outcome(&outcome.written(&[])), Ok(outcome));
        }
    }
    drop(time::typed_moment(&text, Timestamp::constant(1_800_000_000, 0), &TimeZone::UTC));
    let until = Some(text.to_string());
    drop(Period { since: until.clone(), until, ..Period::default() }.scope(today));
    drop(Period { quarter: Some(text.to_string()), ..Period::default() }.scope(today));

    for unit in ["km", "minutes", "°C", "%"] {
        assert!(quantity::read(&text, unit).ok().is_none_or(f64::is_finite));
        drop(quantity::echo(&text, unit));
    }
    let read = |language: &Language, text: &str| {
        language.read_amount(&Reply::default().with("a", text), "a", Unit::named("km"))
    };
    for language in LANGUAGES.iter() {
        if let Ok(value) = read(language, &text) {
            let again = read(language, &language.digits(value, "km"));
            assert!(
                value.is_finite()
                    && again.ok().is_none_or(|again| (again - value).abs() <= 1e-5 * value.abs())
            );
        }
        let share = language.read_share(&Reply::default().with("a", &text), "a");
        assert!(share.ok().is_none_or(|share| (0.0..=1.0).contains(&share)));
    }
}

/// A time that is read can be written in any zone, and read again.
pub fn dates(bytes: &[u8]) {
    let text = String::from_utf8_lossy(bytes);
    assert!(
        time::typed_days(&text, date(2026, 12, 31))
            .ok()
            .is_none_or(|days| days.start() <= days.end())
    );
    let in_table =
        |order| DateReader::fitting(std::iter::once(((), &*text)), order).ok()?.read(&text).ok()?;
    let orders = DateOrder::ALL.iter().copied().map(Some).chain([None]);
    for moment in orders.filter_map(in_table).chain(time::Moment::parse(&text)) {
        for zone in
            ["UTC", "America/Sao_Paulo", "Pacific/Kiritimati"].into_iter().flat_map(TimeZone::get)
        {
            let start = moment.or_day_start(&zone);
            let end = moment.or_day_end(&zone);
            assert!(
                start <= end
                    && [time::written(start, &zone), time::written_end(end, &zone)]
                        .iter()
                        .all(|text| time::Moment::parse(text).is_ok())
            );
        }
    }
}

/// Any file is scored or refused with a remedy, and the quick path counts the same rows as the full one.
pub fn tables(bytes: &[u8]) {
    let rows = |only| {
        let source = Source::files(vec![Input::bytes("table", bytes)], ReadingOptions::default());
        let report = score::score(&source, &ScoreOptions { only, ..ScoreOptions::default() });
        assert!(report.as_ref().err().is_none_or(|error| !error.diagnostic().hint.is_empty()));
        Some(serde_json::to_value(report.ok()?.overall).ok()?["n"].take())
    };
    let quick = rows(Some(vec![Quick::Brier]));
    assert!(
        quick.is_none() || !is_sampled(bytes) || rows(None).is_none_or(|full| Some(full) == quick)
    );
}

/// Full reports simulate, which would take most of the fuzzer's time from the parsers.
fn is_sampled(bytes: &[u8]) -> bool {
    bytes.len().is_multiple_of(16)
}

#[cfg(test)]
mod tests {
    use std::fs;

    /// Each target is given each sample file, whole and line by line.
    #[test]
    fn the_laws_hold_on_the_sample_files() {
        let folders = ["ledgers", "imports"].map(|name| {
            fs::read_dir(format!("{}/tests/fixtures/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap()
        });
        for bytes in
            folders.into_iter().flatten().filter_map(|file| fs::read(file.unwrap().path()).ok())
        {
            super::ledger(&bytes);
            super::tables(&bytes);
            for part in bytes.split(|byte| b"\n,\xb7".contains(byte)).take(100) {
                super::numbers(part);
                super::dates(part);
                super::typed(part);
            }
        }
    }
}
