//! The rules that hold in every front end: what is a retry, and who sees whose forecasts.

use jiff::{SignedDuration, Timestamp};

use super::{
    Channel, Context, Sight, Store, Typed,
    forecasting::{AddForecast, AddTrigger, add_forecast, add_trigger},
    mending::{Retract, retract_forecast},
};
use crate::{ledger::LedgerFile, members::Rights, time::Clock};

const LEDGER: &str = "# Will it ship?\n\n- id: ship\n- resolves: Yes if tagged.\n- resolve_by: 2026-12-20\n\
    - note: Kit thinks 80%.\n\n## Forecasts\n\n- 2026-11-30 09:00 · human:kit · 80% · nearly done\n\n\
    ## Triggers\n\n- 2026-11-30 09:00 · human:kit · 20% · the tests fail\n";

struct Folder(tempfile::TempDir);

impl Folder {
    fn with(text: &str) -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        std::fs::write(folder.0.path().join("PREDICTIONS.md"), text).unwrap();
        folder
    }

    /// A blind program that calls so many minutes after nine.
    fn caller(&self, who: &str, minutes: i64) -> Context {
        let nine: Timestamp = "2026-12-01T09:00:00Z".parse().unwrap();
        let clock = Clock(Some(nine + SignedDuration::from_mins(minutes)));
        let store = Store::new(LedgerFile::new(self.0.path().join("PREDICTIONS.md")), clock);
        Context {
            store,
            who: who.to_owned(),
            sight: Sight::Blind,
            rights: Rights::Full,
            channel: Channel::Remote,
            expected_version: None,
        }
    }
}

/// Whether the forecast was taken for a retry.
fn forecast(context: &Context, probability: f64, why: &str) -> bool {
    let request = AddForecast {
        id: "ship".to_owned(),
        probability: Some(Typed::Number(probability)),
        why: Some(why.to_owned()),
        ..AddForecast::default()
    };
    add_forecast(context, request).unwrap().repeated
}

/// How many forecasts, triggers and notes the caller sees.
fn seen(context: &Context) -> [usize; 3] {
    let ledger = context.read().unwrap();
    let question = context.view(&ledger.questions()[0]);
    [question.forecasts().count(), question.triggers.len(), question.notes.len()]
}

#[test]
fn the_same_forecast_within_ten_minutes_is_a_retry() {
    let folder = Folder::with(LEDGER);
    assert!(!forecast(&folder.caller("agent:a", 0), 0.4, "late"));
    assert!(forecast(&folder.caller("agent:a", 10), 0.4, "late"));
    assert_eq!(seen(&folder.caller("agent:a", 10))[0], 2);
    assert!(!forecast(&folder.caller("agent:a", 11), 0.4, "late"));
}

#[test]
fn another_number_reason_or_caller_is_no_retry_and_nor_is_a_repeat_at_a_terminal() {
    let folder = Folder::with(LEDGER);
    let caller = folder.caller("agent:a", 0);
    forecast(&caller, 0.4, "late");
    assert!(!forecast(&caller, 0.5, "late"));
    assert!(!forecast(&caller, 0.5, "later"));
    assert!(!forecast(&folder.caller("agent:b", 0), 0.5, "later"));
    assert!(!forecast(&Context { channel: Channel::Terminal, ..caller.clone() }, 0.5, "later"));
    // Only the caller's last line can be retried, so going back to an earlier one is a new line.
    assert!(!forecast(&caller, 0.4, "late"));
}

#[test]
fn a_retried_trigger_or_retraction_is_made_once() {
    let folder = Folder::with(LEDGER);
    let caller = folder.caller("agent:a", 0);
    forecast(&caller, 0.4, "late");
    forecast(&caller, 0.5, "later");
    let trigger = AddTrigger {
        id: "ship".to_owned(),
        probability: Typed::Number(0.9),
        text: "a tag".to_owned(),
    };
    let retraction =
        Retract { id: "ship".to_owned(), why: Some("a slip".to_owned()), ..Retract::default() };
    for is_retry in [false, true] {
        assert_eq!(add_trigger(&caller, trigger.clone()).unwrap().repeated, is_retry);
        assert_eq!(retract_forecast(&caller, retraction.clone()).unwrap().repeated, is_retry);
    }
    assert_eq!(seen(&caller), [2, 2, 1]);
}

#[test]
fn a_blind_caller_sees_nothing_of_others_until_they_forecast() {
    let folder = Folder::with(LEDGER);
    let caller = folder.caller("agent:a", 0);
    assert_eq!(seen(&caller), [0, 0, 0]);
    assert_eq!(seen(&Context { sight: Sight::Full, ..caller.clone() }), [1, 1, 1]);
    forecast(&caller, 0.4, "late");
    assert_eq!(seen(&caller), [2, 1, 1]);
    assert_eq!(seen(&folder.caller("agent:b", 0)), [0, 0, 0]);
}

#[test]
fn a_reveal_opens_a_question_to_one_caller_and_closing_it_to_all() {
    let folder = Folder::with(LEDGER);
    let caller = folder.caller("agent:a", 0);
    caller.store.reveal("agent:a", "ship");
    assert_eq!(seen(&caller), [1, 1, 1]);
    assert_eq!(seen(&Context { who: "agent:b".to_owned(), ..caller }), [0, 0, 0]);
    let closed = Folder::with(&LEDGER.replace("- id: ship", "- id: ship\n- status: void"));
    assert_eq!(seen(&closed.caller("agent:b", 0)), [1, 1, 1]);
}
