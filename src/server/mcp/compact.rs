//! The compact set of tools, for clients that cannot take a long list or a long answer.

use serde_json::{Map, Value, json};

/// The tools of the habit, in its order.
pub const TOOLS: [&str; 13] = [
    "get_briefing",
    "list_questions",
    "get_question",
    "add_question",
    "add_forecast",
    "update_forecast",
    "add_trigger",
    "fire_trigger",
    "retract_forecast",
    "resolve_question",
    "void_question",
    "review",
    "bayes_update",
];
const MOST_ROWS: usize = 25;
/// The lists that grow with a question's history, and have their latest rows last.
const HISTORIES: [&str; 5] = ["forecasts", "retracted", "pooled_lines", "triggers", "notes"];

/// Takes null out of a request's schema. A field that is not required may be left out instead.
pub fn simplify(schema: &mut Value) {
    let Some(fields) = schema["properties"].as_object_mut() else { return };
    for field in fields.values_mut().filter_map(Value::as_object_mut) {
        simplify_field(field);
    }
}

fn simplify_field(field: &mut Map<String, Value>) {
    if let Some(Value::Array(mut choices)) = field.shift_remove("anyOf") {
        choices.retain(|choice| choice["type"] != "null");
        if let [Value::Object(only)] = &choices[..] {
            for (key, value) in only {
                field.entry(key).or_insert(value.clone());
            }
        } else {
            field.insert("anyOf".to_owned(), choices.into());
        }
    }
    if let Some(Value::Array(types)) = field.get_mut("type") {
        types.retain(|name| name != "null");
        if let [only] = &types[..] {
            field["type"] = only.clone();
        }
    }
    if let Some(Value::Array(keywords)) = field.shift_remove("oneOf") {
        field.insert("type".to_owned(), "string".into());
        let names = keywords.iter().map(|keyword| keyword["const"].clone());
        field.insert("enum".to_owned(), names.collect());
    }
    field.retain(|key, value| key != "format" && !value.is_null());
}

/// Gives a request the usual limit, unless it has its own.
pub fn limit(tool: &str, arguments: &mut Map<String, Value>) {
    if tool == "list_questions" && arguments.get("limit").is_none_or(Value::is_null) {
        arguments.insert("limit".to_owned(), MOST_ROWS.into());
    }
}

/// Takes the chart data out of a response and cuts its long lists, counting what is left out.
/// `offset` is how many questions the request skipped.
pub fn shorten(tool: &str, offset: u64, response: &mut Value) {
    match tool {
        "list_questions" => {
            let listed = response["questions"].as_array().map_or(0, Vec::len) as u64;
            let total = response["total"].as_u64().unwrap_or_default();
            response["more"] = total.saturating_sub(offset).saturating_sub(listed).into();
        }
        "get_question" => {
            for key in HISTORIES {
                keep_latest(response, key);
            }
        }
        "review" => {
            if let Some(fields) = response.as_object_mut() {
                fields.shift_remove("calibration");
            }
            keep_latest(response, "trend");
            for word in response["words"].as_array_mut().into_iter().flatten() {
                keep_latest(word, "probabilities");
            }
        }
        _ => {}
    }
}

fn keep_latest(holder: &mut Value, key: &str) {
    let Some(rows) = holder[key].as_array_mut() else { return };
    let excess = rows.len().saturating_sub(MOST_ROWS);
    if excess > 0 {
        rows.drain(..excess);
        holder[format!("more_{key}")] = json!(excess);
    }
}
