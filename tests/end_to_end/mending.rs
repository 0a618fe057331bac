//! Putting mistakes right.

use serde_json::json;

use crate::{client::Server, folder::*};

const TABLE: &str = "| id | Question | Resolves | Resolve by | Status | Outcome | Resolved | Source |\n\
    |---|---|---|---|---|---|---|---|\n| ship | Will it ship? | r | 2026-12-20 | open | | | |\n\n\
    ## Forecasts\n\n- 2026-05-01 10:00 · human:sam · 90% · ship: first\n";

#[test]
fn a_line_keeps_its_number_so_that_retracting_it_twice_is_harmless() {
    let folder = Folder::with_question();
    folder.ok("forecast ship 5% --why other --as human:kit");
    for chance in ["10%", "20%", "30%"] {
        folder.ok(&format!("forecast ship {chance} --why w"));
    }
    assert_says(&folder.json("retract ship --line 2")["warnings"], "format 2");
    assert_eq!(folder.json("retract ship --line 2")["repeated"], true);
    assert_eq!(folder.json("retract ship")["forecast"]["number"], 3);
    let shown = folder.json("show ship");
    assert_eq!((&shown["yours"], &shown["retracted"][0]["number"]), (&json!(0.1), &json!(2)));
    assert_says(folder.ok("show ship"), "2.  20%  [retracted]");
    assert_says(folder.refused("retract ship --line 4", 1), "has 3 lines");
    assert_eq!(folder.refused("retract ship --line 0", 1)["code"], "no-forecast");
    folder.ok("check --strict");
}

#[test]
fn a_withdrawn_trigger_cannot_fire_and_can_be_written_again() {
    let folder = Folder::with_forecast();
    folder.all(&["trigger ship 4% slips", "retract ship --trigger 1", "trigger ship 40% slips"]);
    assert_eq!(folder.json("retract ship --trigger 1")["repeated"], true);
    assert_eq!(folder.refused("fire ship 1", 1)["code"], "unknown-trigger");
    assert_near(&folder.json("fire ship")["forecast"]["probability"], 0.4);
    let triggers = folder.json("show ship")["triggers"].take();
    let state =
        |place: usize| [triggers[place]["withdrawn"].clone(), triggers[place]["fired"].clone()];
    assert_eq!([state(0), state(1)], [[true, false], [false, true]]);
    assert_eq!(folder.refused("retract ship --trigger 2", 1)["code"], "unknown-trigger");
    assert_says(folder.read(LEDGER), "format: 1");
}

#[test]
fn nobody_can_delete_their_losses_or_anothers_work() {
    for (lines, reason) in [
        (&["@2026-12-01T07:59 forecast ship 9% --why w"][..], "over an hour"),
        (&["@2026-12-01T07:59 forecast ship 9% --why w", "retract ship"], "over an hour"),
        (&["forecast ship 9% --why w --as kit", "retract ship --as kit"], "others"),
        (&["trigger ship 9% slips --as kit"], "others"),
        (&["resolve ship no --source log --early"], "outcome"),
        (&["resolve ship no --source log --early", "reopen ship"], "outcome"),
    ] {
        let folder = Folder::with_question();
        folder.all(lines);
        assert_says(folder.refused("delete ship", 1), reason);
    }
    let folder = Folder::with_question();
    assert_says(folder.refused("delete shi", 1), "in full");
    folder.all(&["@2026-12-01T08:00 forecast ship 9% --why w", "delete ship"]);
    assert_eq!(folder.read(LEDGER), "# Your rules\n\n- format: 1\n- timezone: UTC\n");
}

#[test]
fn a_class_is_cleared_alone_or_with_its_rate_and_a_note_is_added() {
    let folder = Folder::with_question();
    let after = |flags: &str| {
        folder.all(&["edit ship --base-rate 35% --class past", &format!("edit ship {flags}")]);
        let shown = folder.json("show ship");
        json!([shown["base_rate"], shown["reference_class"], shown["notes"]])
    };
    assert_eq!(after("--class ''"), json!([0.35, null, []]));
    assert_eq!(after("--base-rate ''"), json!([null, null, []]));
    assert_eq!(
        after("--note 'See the plan'"),
        json!([0.35, "past", ["2026-12-01 09:00 · human:sam · See the plan"]])
    );
}

#[test]
fn a_unit_or_level_changes_with_a_note_and_a_level_not_after_the_answer() {
    let folder = Folder::with_question();
    folder.all(&[
        "add Days? --resolves r --by friday --unit days -p '1 to 5'",
        "edit days --unit weeks --level 90%",
    ]);
    assert_says(folder.read(LEDGER), "unit changed from days to weeks\n");
    assert_says(folder.read(LEDGER), "level changed from 80% to 90%\n");
    folder.ok("resolve days 9 --source log --early");
    assert_says(folder.refused("edit days --level 50%", 1), "once the answer is known");
}

#[test]
fn where_a_note_has_no_place_an_edit_warns_and_a_reopening_is_refused() {
    let folder = Folder::with(LEDGER, TABLE);
    assert_says(folder.run("show ship --reveal --as agent:a").err, "not-noted");
    folder.ok("resolve ship no --source log --early");
    for line in
        ["edit ship --by 2027-01-01", "edit ship --resolves other", "resolve ship yes --correct"]
    {
        assert_eq!(folder.json(line)["warnings"][0]["code"], "not-noted", "{line}");
    }
    assert_says(
        folder.read(LEDGER),
        "| other | 2027-01-01 | resolved | yes | 2026-12-01 09:00 · by human:sam |",
    );
    assert_eq!(folder.refused("reopen ship", 1)["code"], "needs-tidy");
}

#[test]
fn a_form_changes_only_the_fields_that_differ_from_those_it_was_given() {
    let folder = Folder::with_question();
    let server = Server::start(&folder, "");
    folder.ok("edit ship --by 2027-01-01");
    let form = "form=edit&title=New&was-title=Old&resolve_by=2026-12-20&was-resolve_by=2026-12-20";
    assert_eq!(server.send("POST /questions/ship", "", form).status, 303);
    let shown = folder.json("show ship");
    assert_eq!(
        json!([shown["title"], shown["resolve_by"], shown["base_rate"]]),
        json!(["New", "2027-01-01", 0.35])
    );
}

#[test]
fn a_question_that_is_sent_again_keeps_a_new_forecast_and_trigger() {
    let folder = Folder::with_question();
    let server = Server::start(&folder, "");
    let form = "title=Rain&resolves=r&resolve_by=friday";
    let fuller = format!("{form}&probability=60&trigger=20&text=dry");
    for body in [form, &fuller, &fuller] {
        assert_eq!(server.send("POST /new", "", body).status, 303);
    }
    let shown = folder.json("show rain");
    assert_eq!(["forecasts", "triggers"].map(|key| shown[key].as_array().unwrap().len()), [1, 1]);
    assert_eq!(folder.json("check")["questions"], 2);
}
