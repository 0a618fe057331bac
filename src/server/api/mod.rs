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

use super::{App, guard::SignedIn, listener::blocking, page::Page, problem};
use crate::{
    Code, Error, Result,
    operations::catalogue::{Caller, Operation},
};

#[derive(Template)]
#[template(path = "web/api.html")]
struct Reference {
    operations: Vec<(&'static Operation, Vec<Field>)>,
}

/// Its name, whether it is required, and its description.
type Field = (String, bool, String);

pub fn routes() -> Router<Arc<App>> {
    let description = async |State(app): State<Arc<App>>| {
        Json(openapi::document(Operation::offered(app.store())))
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
    let operation = Operation::offered(app.store())
        .find(|operation| operation.name == name)
        .ok_or_else(problem::not_found)?;
    let caller = member.0.map_or_else(|| Caller::Local(app.settings.named.clone()), Caller::Known);
    blocking(move || operation.call(app.store(), &caller, arguments(&body)?)).await.map(Json)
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
    let described = |operation: &'static Operation| {
        let schema = operation.request_schema(&mut Default::default());
        let is_required = |name: &String| {
            schema["required"]
                .as_array()
                .is_some_and(|required| required.contains(&name.as_str().into()))
        };
        let fields = schema["properties"]
            .as_object()
            .into_iter()
            .flatten()
            .filter(|(name, _)| *name != "forecaster");
        (
            operation,
            fields
                .map(|(name, field)| {
                    (
                        name.clone(),
                        is_required(name),
                        field["description"].as_str().unwrap_or_default().to_owned(),
                    )
                })
                .collect(),
        )
    };
    Page::new(
        "HTTP API",
        Reference { operations: Operation::offered(app.store()).map(described).collect() },
    )
}
