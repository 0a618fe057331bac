//! An invented team's ledger, made around today's date so that it always looks lived in.

use jiff::{SignedDuration, Timestamp};
use rand::{RngExt, SeedableRng, rngs::Xoshiro256PlusPlus};

use crate::{
    Result,
    ledger::{Editor, Estimate, Fields, Kind, NewForecast, write},
    probability::Probability,
};

pub const VISITOR: &str = "human:you";
const QUESTIONS: &str = include_str!("../../assets/demo-team.txt");
/// Each forecaster's optimism and insight, in log-odds, and their first reason.
const TEAM: [(&str, f64, f64, &str); 3] = [
    (VISITOR, 0.7, 0.2, "the plan looks sound and the team is keen"),
    ("human:lead", 0.2, 0.3, "a little above the usual, from last week's check-in"),
    ("agent:scout", -0.1, 0.3, "started from the base rate and read the tracker"),
];

pub fn ledger(now: Timestamp) -> Result<String> {
    let mut text = format!(
        "An invented team. Nothing here happened.\n\n{}",
        write::rules_section(&jiff::tz::TimeZone::UTC)
    );
    let mut random = Xoshiro256PlusPlus::seed_from_u64(4);
    let mut on_day = |day: i64, change: &mut dyn FnMut(&mut Editor<'_>) -> Result<()>| {
        let mut editor = Editor::new(&text, now + SignedDuration::from_hours(day * 24))?;
        change(&mut editor)?;
        text = editor.finish()?.text;
        Ok::<_, crate::Error>(())
    };
    let date = |day: i64| {
        jiff::tz::TimeZone::UTC.to_datetime(now + SignedDuration::from_hours(day * 24)).date()
    };
    for row in QUESTIONS.lines().skip(2).map(|line| line.split('|').collect::<Vec<_>>()) {
        let [due, tag, base_rate, outcome, title, resolves, class, sign] = row[..] else {
            continue;
        };
        let (due, base_rate): (i64, Probability) =
            (due.parse().unwrap_or_default(), base_rate.parse()?);
        let (asked, lean) =
            ((due - 50).min(-10), if outcome == "no" { -1.0 } else { f64::from(outcome == "yes") });
        let mut says = |shift: f64| {
            let belief = Probability::from_log_odds(
                base_rate.log_odds() + shift + random.random_range(-1.0..1.0),
            );
            Probability::saturating(((belief.get() * 20.0).round() / 20.0).clamp(0.05, 0.95))
        };
        let (resolves, tags, reference_class) = (
            Some(format!("Yes if {resolves}.")),
            Some(vec![tag.to_owned()]),
            Some(class.to_owned()),
        );
        let fields = Fields {
            title: Some(title.to_owned()),
            resolve_by: Some(date(due)),
            base_rate: Some(Some(base_rate)),
            resolves,
            tags,
            reference_class,
            ..Fields::default()
        };
        let mut id = String::new();
        on_day(asked, &mut |editor| editor.ask(fields.clone()).map(|new| id = new))?;
        for (day, (who, optimism, insight, why)) in
            (asked..).zip(TEAM).filter(|(_, member)| member.0 != VISITOR || due < 40)
        {
            let (first, fallback) = (says(optimism + insight * lean), says(-0.4));
            let word = ["unlikely", "might", "likely", "likely", "almost sure"]
                [(first.get() * 4.6) as usize]
                .to_owned();
            on_day(day, &mut |editor| {
                editor.forecast(
                    &id,
                    who,
                    NewForecast {
                        word: (who == VISITOR).then(|| word.clone()),
                        ..NewForecast::new(Estimate::Probability(first), why)
                    },
                )?;
                (who == VISITOR && fallback < first)
                    .then(|| editor.trigger(&id, who, Estimate::Probability(fallback), sign))
                    .transpose()
                    .map(drop)
            })?;
        }
        let later = says(0.6 * lean + 0.1);
        on_day((asked + 25).min(-3), &mut |editor| {
            let fires = lean != 0.0
                && (lean < 0.0) == (due % 3 != 0)
                && !editor.question(&id)?.triggers.is_empty();
            fires.then(|| editor.fire(&id, VISITOR, None)).transpose()?;
            editor
                .forecast(
                    &id,
                    TEAM[2].0,
                    NewForecast::new(
                        Estimate::Probability(later),
                        "updated on this month's figures",
                    ),
                )
                .map(drop)
        })?;
        if let Ok(outcome) = Kind::YesNo.outcome(outcome) {
            on_day(due, &mut |editor| editor.resolve(&id, outcome, "the monthly report", None))?;
        }
    }
    let (options, days) = (
        Kind::Choice(["Build", "Buy", "Wait"].map(String::from).into()),
        Kind::Number { unit: "days".into(), level: Kind::DEFAULT_LEVEL },
    );
    for (title, kind, forecasts) in [
        (
            "What will the board decide about reporting?",
            options,
            ["50 | 35 | 15", "30 | 50 | 20", "35 | 35 | 30"],
        ),
        (
            "How long will the security audit take?",
            days,
            ["10 to 18 (best 14)", "12 to 30", "9 to 35 (best 19)"],
        ),
    ] {
        on_day(-6, &mut |editor| {
            let (title, resolves, resolve_by) = (
                Some(title.to_owned()),
                Some("As the minutes record it.".to_owned()),
                Some(date(24)),
            );
            let id = editor.ask(Fields {
                title,
                resolves,
                resolve_by,
                kind: Some(kind.clone()),
                ..Fields::default()
            })?;
            TEAM.iter().zip(forecasts).try_for_each(|(member, says)| {
                editor
                    .forecast(&id, member.0, NewForecast::new(kind.estimate(says)?, member.3))
                    .map(drop)
            })
        })?;
    }
    Ok(text)
}
