//! The OpenAPI 3.1 document.

use schemars::generate::SchemaSettings;
use serde_json::{Map, Value, json};

use crate::{
    operations::catalogue::Operation,
    server::problem::{MEDIA_TYPE, Problem},
};

pub fn document(operations: impl Iterator<Item = &'static Operation>) -> Value {
    let settings = SchemaSettings::draft2020_12()
        .with(|settings| settings.definitions_path = "/components/schemas".into());
    let mut requests =
        settings.clone().with(|settings| settings.inline_subschemas = true).into_generator();
    let mut responses = settings.for_serialize().into_generator();
    let problem = json!({ "description": "A problem that names its cause", "content": { MEDIA_TYPE: { "schema": responses.subschema_for::<Problem>() } } });
    let path = |operation: &Operation| {
        let post = json!({
            "operationId": operation.name,
            "summary": operation.summary,
            "requestBody": { "required": true, "content": { "application/json": { "schema": operation.request_schema(&mut requests) } } },
            "responses": {
                "200": { "description": "The result", "content": { "application/json": { "schema": operation.response_schema(&mut responses) } } },
                "4XX": { "$ref": "#/components/responses/Problem" },
                "503": { "$ref": "#/components/responses/Problem" },
            },
        });
        (format!("/api/v1/{}", operation.name), json!({ "post": post }))
    };
    let paths: Map<_, _> = operations.map(path).collect();
    json!({
        "openapi": "3.1.0",
        "info": {
            "title": "Calibrant",
            "version": "1",
            "description": "A JSON number is a probability from 0 to 1, and a string is read as on the command line. Writes are safe to retry.",
        },
        "paths": paths,
        "security": [{}, { "token": [] }],
        "components": {
            "schemas": responses.take_definitions(true),
            "responses": { "Problem": problem },
            "securitySchemes": { "token": { "type": "http", "scheme": "bearer" } },
        },
    })
}
