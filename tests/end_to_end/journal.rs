//! The briefing, the review of every kind, the digest, searching and names.

use serde_json::{Value, json};

use crate::{
    client::Server,
    folder::{Folder, LEDGER, Ran, assert_near, assert_says},
};

/// A resolved question. `fields` are further lines, and each forecast is `who · what`.
fn resolved(title: &str, fields: &str, outcome: &str, forecasts: &[&str]) -> String {
    let mut text = format!(
        "# {title}\n- resolves: log\n- resolve_by: 2026-06-30\n{fields}\n- status: resolved\n\
        - outcome: {outcome}\n- source: log\n\n"
    );
    for (day, forecast) in (1..).zip(forecasts) {
        text += &format!("- 2026-05-{day:02} 10:00 · {forecast} · why\n");
    }
    text + "\n"
}

fn column(rows: &Value, key: &str) -> Vec<Value> {
    rows.as_array().unwrap().iter().map(|row| row[key].clone()).collect()
}

fn with_releases() -> Folder {
    let text = [
        resolved(
            "Will payments be delayed?",
            "- tags: work",
            "yes",
            &["human:sam · 20%", "human:sam · 70%"],
        ),
        resolved("Will search be delayed again?", "", "yes", &["human:sam · 40%"]),
        resolved("Will delays hit the app?", "", "no", &["kit · 10%"]),
        resolved("Will it snow in Oslo?", "- tags: weather", "yes", &["human:sam · 60%"]),
        resolved(
            "How long is the delay?",
            "- unit: days",
            "30",
            &["human:sam · 5 to 15 (best 12)"],
        ),
    ];
    Folder::with(LEDGER, text.concat())
}

#[test]
fn a_briefing_gives_the_rate_of_similar_questions_and_your_lean_on_first_forecasts() {
    let folder = with_releases();
    let briefing = folder.json("brief 'Will billing be delayed?' -p 20%");
    assert_eq!(briefing["similar_n"], 4);
    assert_eq!(
        (&briefing["reference"]["n"], &briefing["reference"]["happened"]),
        (&json!(3), &json!(2))
    );
    assert_near(&briefing["lean"], 0.3 - 2.0 / 3.0);
    assert!(briefing["corrected"].is_null());
    assert_says(folder.ok("brief 'Will billing be delayed?'"), "You said 20%, and later 70%.");

    assert_near(&folder.json("brief 'How long will billing be delayed?'")["lean"], 2.5);
    assert_eq!(column(&folder.json("brief Rain? --tag Weather")["similar"], "yours"), [json!(0.6)]);
    let none = folder.json("brief 'Will it be in the end?'");
    assert_eq!(
        [&none["similar"], &none["reference"], &none["lean"]],
        [&json!([]), &Value::Null, &Value::Null]
    );
}

#[test]
fn a_briefing_on_an_id_leaves_out_that_question_and_shows_nothing_hidden() {
    let folder = with_releases();
    assert_eq!(folder.json("brief will-payments-be-delayed")["reference"]["n"], 2);
    folder.ok("add 'Will billing be delayed?' --id b --resolves log --by +1w -p 37% --why secret");
    let briefing = folder.json("brief b --as agent:scout").to_string();
    assert!(
        briefing.contains("payments") && !briefing.contains("0.37") && !briefing.contains("secret")
    );
}

#[test]
fn a_chance_is_corrected_only_for_someone_whom_that_would_have_helped() {
    let mut text = String::new();
    for number in 0..200 {
        let outcome = if number % 2 == 0 { "yes" } else { "no" };
        text +=
            &resolved(&format!("Job {number}?"), "", outcome, &["human:sam · 90%", "kit · 50%"]);
    }
    let folder = Folder::with(LEDGER, text);
    let corrected = folder.json("brief Anything? -p 90%")["corrected"].as_f64().unwrap();
    assert!((corrected - 0.5).abs() < 0.05, "half of Sam's 90% came true, not {corrected}");
    assert!(folder.json("brief Anything? -p 90% --as kit")["corrected"].is_null());
}

#[test]
fn asking_again_copies_the_terms_but_not_the_date_or_the_forecasts() {
    let folder = Folder::with_forecast();
    folder.ok("edit ship --tag work --class releases");
    assert_eq!(folder.refused("add --like ship", 2)["field"], "resolve_by");
    assert_eq!(folder.refused("add --like nothing --by +1w", 1)["field"], "like");
    folder.ok("add --like ship --id again --by +1w");
    let [first, again] = ["ship", "again"].map(|id| folder.json(&format!("show {id}")));
    for key in ["title", "resolves", "tags", "base_rate", "reference_class"] {
        assert_eq!(again[key], first[key], "{key}");
    }
    assert_eq!((&again["resolve_by"], &again["forecasts"]), (&json!("2026-12-08"), &json!([])));
    folder.all(&[
        "add When? --like ship --kind date --level 90% --by +1w",
        "add --like when --id more --by +2w",
    ]);
    assert_eq!(folder.json("show more")["level"], 0.9);
}

#[test]
fn the_review_leads_with_ranges_that_miss_and_covers_choices_and_surprises() {
    let mut text =
        resolved("Which?", "- options: a | b | c", "c", &["sam · a 70% | b 20% | c 10%"]);
    text += &resolved("Ship?", "", "no", &["sam · 60%"])
        .replace("source: log", "source: Self-judged by sam.");
    for days in [12, 16, 16, 16, 20, 25, 60] {
        let forecasts = ["sam · 5 to 15 (best 10)", "sam · 5 to 40"];
        text += &resolved(
            &format!("Job {}?", text.len()),
            "- unit: days",
            &days.to_string(),
            &forecasts,
        );
    }
    let folder = Folder::with(LEDGER, text);
    let review = folder.json("review");
    assert_near(&review["ranges"]["hit_rate"], 1.0 / 7.0);
    assert_eq!([&review["n"], &review["ranges"]["above"], &review["self_judged"]], [1, 6, 1]);
    assert_says(&review["findings"][0]["text"], "things take 1.6 times your best guess");
    assert_near(&review["choices"]["brier"], (0.49 + 0.04 + 0.81) / 2.0);
    assert_eq!(column(&review["surprises"], "outcome_in_words"), ["c", "no", "60"]);
    assert_says(folder.ok("review"), "9 resolved questions");
}

#[test]
fn a_short_review_shows_no_interval_of_skill_and_rounds_one_way() {
    let text = resolved("Ship?", "- base_rate: 1%", "no", &["sam · 75%"]);
    let review = Folder::with(LEDGER, text).ok("review");
    assert!(!review.contains("% to "), "{review}");
    assert!(review.contains("0.563") && !review.contains("0.562"), "{review}");
}

#[test]
fn a_digest_lists_the_week_and_is_blind_like_any_view() {
    let folder = Folder::new();
    folder.ok("init");
    assert_eq!(folder.ok("digest") + &folder.ok("digest --format html"), "");
    for (id, by) in [
        ("due", "today"),
        ("old", "+1m"),
        ("split", "+1m"),
        ("shock", "today"),
        ("calm", "today"),
        ("past", "today"),
    ] {
        folder.ok(&format!("add '<b>{id} [x](y)' --id {id} --resolves log --by {by}"));
    }
    folder.all(&[
        "@2026-11-01T09:00 forecast old 60% --why plan",
        "forecast split 83% --why plan",
        "forecast split 17% --why doubt --as kit",
        "forecast shock 90% --why plan",
        "forecast calm 90% --why plan",
        "resolve calm yes --source log",
        "resolve shock no --source log",
        "@2026-11-20T09:00 resolve past no --source log --early",
    ]);
    let digest = folder.json("digest");
    let lists = ["due", "stale", "resolved", "disagreements"].map(|key| column(&digest[key], "id"));
    assert_eq!(json!(lists), json!([["due"], ["old"], ["shock", "calm"], ["split"]]));
    assert_eq!(column(&digest["resolved"], "surprise"), [true, false]);
    assert_eq!(column(&folder.json("digest --since 2026-11-20")["resolved"], "id").len(), 3);

    let blind = folder.json("digest --as agent:scout");
    assert_eq!((&blind["stale"], &blind["disagreements"]), (&json!([]), &json!([])));
    for (format, title) in [("html", "&#60;b&#62;shock"), ("markdown", r"\<b\>shock \[x\]")] {
        let message = folder.ok(&format!("digest --format {format}"));
        assert_says(&message, title);
        assert!(message.contains("66 points apart") && !message.contains("83%"));
    }
}

#[test]
fn a_calendar_has_alarms_short_lines_and_a_component_even_when_empty() {
    let folder = Folder::new();
    folder.ok("init");
    assert_says(folder.ok("due --ics"), "BEGIN:VTIMEZONE");
    let title = "é; a, b\\ ".repeat(30) + "?";
    folder.ok(&format!("add '{title}' --resolves log --by +1w"));
    let calendar = folder.ok("due --ics");
    assert_eq!(calendar.split("\r\n").map(str::len).max(), Some(75));
    let escaped = r"é\; a\, b\\ ".repeat(30);
    let alarm = format!("ACTION:DISPLAY\r\nDESCRIPTION:Resolve: {escaped}?\r\nTRIGGER:PT9H");
    assert_says(calendar.replace("\r\n ", ""), &alarm);
}

#[test]
fn a_search_covers_notes_and_options_and_only_the_page_ranks_it() {
    let folder = Folder::new();
    folder.all(&[
        "init",
        "add First? --id noted --resolves log --by +1d",
        "edit noted --note 'ask at the CAFÉ'",
        "add Second? --id option --option 'Cafe|Bar' --resolves log --by +2d",
        "add 'The café?' --id titled --resolves log --by +3d",
        "add 'A void café?' --id gone --resolves log --by +4d",
        "void gone",
    ]);
    assert_eq!(
        column(&folder.json("list --text cafè")["questions"], "id"),
        ["noted", "option", "titled", "gone"]
    );
    let server = Server::start(&folder, "");
    let listed = |query: &str| {
        let page = server.send(&format!("GET /questions{query}"), "", "").body;
        let links = page.split("href=\"/questions/").skip(1);
        links.map(|link| link.split('"').next().unwrap().to_owned()).collect::<Vec<_>>()
    };
    assert_eq!(listed("?text=cafe"), ["titled", "option", "noted", "gone"]);
    assert_eq!(listed(""), ["noted", "option", "titled"]);
    assert_eq!(listed("?status=void"), ["gone"]);
}

#[test]
fn a_lead_who_becomes_a_member_keeps_their_forecasts() {
    let folder = Folder::with_question();
    let as_login = |line: &str| {
        Ran::to_the_end(folder.command(line).env_remove("CALIBRANT_AS").env("USER", "sjones"))
    };
    as_login("forecast ship 60% --why plan");
    assert_says(as_login("member add kit").err, "--was 'human:sjones'");
    assert_eq!(folder.refused("member add kit --was sjones", 1)["code"], "bad-name");
    assert_eq!(folder.refused("member add Sam --was nobody", 1)["code"], "unknown-forecaster");

    let added = as_login("member add Sam --was sjones");
    assert_says(added.out, "Moved 1 line from human:sjones to human:Sam.");
    assert_eq!(added.err, "");
    as_login("forecast ship 70% --why later");
    assert_eq!(column(&folder.json("show ship")["forecasts"], "who"), ["human:Sam", "human:Sam"]);
}

#[test]
fn the_form_for_a_question_still_takes_options_and_a_forecast_in_one_field_each() {
    let folder = Folder::with_question();
    let server = Server::start(&folder, "");
    let form =
        "title=Which&kind=choice&resolves=log&resolve_by=friday&options=a|b&probability=60|40";
    assert_eq!(server.send("POST /new", "", form).status, 303);
    assert_says(folder.read(LEDGER), " · a 60% | b 40% · ");
}
