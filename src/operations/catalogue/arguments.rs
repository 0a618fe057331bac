//! Reading a request from JSON, and naming the field at fault.

use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

use crate::{Code, Error, Result};

/// A request has fewer fields than this, so more are not worth trying.
const MOST_FIELDS_TRIED: usize = 20;

pub fn read<Request: DeserializeOwned>(arguments: &Map<String, Value>) -> Result<Request> {
    let cause = match serde_path_to_error::deserialize(arguments) {
        Ok(request) => return Ok(request),
        Err(cause) => cause,
    };
    let problem = cause.inner().to_string();
    let path = cause.path().to_string();
    let field = if path == "." {
        field_named_in(&problem).or_else(|| culprit::<Request>(arguments, &problem))
    } else {
        Some(path.as_str())
    };
    let code =
        if problem.starts_with("missing field") { Code::MissingArgument } else { Code::BadValue };
    let message: String = problem.chars().take(400).collect();
    Err(Error::new(code, message, "See the operation's schema for its fields.")
        .in_field(field.unwrap_or("body")))
}

fn field_named_in(problem: &str) -> Option<&str> {
    let rest =
        problem.strip_prefix("missing field `").or(problem.strip_prefix("unknown field `"))?;
    rest.split('`').next()
}

/// Serde gives no path for a field that two requests share, so it is found by leaving each out.
fn culprit<'a, Request: DeserializeOwned>(
    arguments: &'a Map<String, Value>,
    problem: &str,
) -> Option<&'a str> {
    for key in arguments.keys().take(MOST_FIELDS_TRIED) {
        let mut others = arguments.clone();
        others.shift_remove(key);
        match Request::deserialize(&others) {
            Err(other) if other.to_string() == problem => {}
            _ => return Some(key),
        }
    }
    None
}
