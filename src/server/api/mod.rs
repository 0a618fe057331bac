//! `POST /api/v1/NAME`, and its description.

mod openapi;

use std::sync::Arc;

use askama::Template;
use axum::{
    Extension, Json, Router,
    body::Bytes,
    extract::{Path, State},
    routing::{get, post},
};
use serde_json::{Map, Value};

use super::{app::App, guard::SignedIn, page::Page, problem, runtime::queued};
use crate::{
    Code, Error, Result,
    operations::catalogue::{self, Caller, Operation},
};

#[derive(Template)]
#[template(path = "web/api.html")]
struct Reference {
    operations: Vec<(&'static Operation, Vec<Field>)>,
}

/// Its name, whether it is required, and its description.
struct Field {
    name: String,
    is_required: bool,
    description: String,
}

pub fn routes() -> Router<Arc<App>> {
    let description = async |State(app): State<Arc<App>>| {
        Json(openapi::document(catalogue::offered(app.store().is_some())))
    };
    Router::new()
        .route("/api", get(reference))
        .route("/api/v1/openapi.json", get(description))
        .route("/api/v1/{name}", post(call))
}

async fn call(
    State(app): State<Arc<App>>,
    Extension(member): Extension<SignedIn>,
    Path(name): Path<String>,
    body: Bytes,
) -> Result<Json<Value>> {
    let operation = catalogue::find(&name, app.store().is_some()).ok_or_else(problem::not_found)?;
    let caller = member.caller().unwrap_or_else(|| Caller::Local(app.settings.named.clone()));
    queued(operation.writes(), move || operation.call(app.store(), &caller, arguments(&body)?))
        .await
        .map(Json)
}

fn arguments(body: &[u8]) -> Result<Map<String, Value>> {
    serde_json::from_slice(if body.is_empty() { b"{}" } else { body }).map_err(|cause| {
        let message: String =
            format!("the body is not a JSON object: {cause}").chars().take(200).collect();
        Error::new(Code::Usage, message, "Send one object, nested at most 128 deep.")
            .in_field("body")
    })
}

async fn reference(State(app): State<Arc<App>>) -> Page {
    let operations = catalogue::offered(app.store().is_some());
    let operations = operations.map(|operation| (operation, fields(operation))).collect();
    let page = Page::new("HTTP API", Reference { operations });
    if app.store().is_some() { page.with_tabs() } else { page }
}

/// The fields of an operation's request, apart from the one that all of them share.
fn fields(operation: &Operation) -> Vec<Field> {
    let schema = operation.request_schema(&mut Default::default());
    let required = schema["required"].as_array().cloned().unwrap_or_default();
    let mut fields = Vec::new();
    for (name, field) in schema["properties"].as_object().into_iter().flatten() {
        if name != "forecaster" {
            fields.push(Field {
                name: name.clone(),
                is_required: required.iter().any(|required| required == name),
                description: field["description"].as_str().unwrap_or_default().to_owned(),
            });
        }
    }
    fields
}
