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
    let problem = json!({
        "description": "A problem that names its cause",
        "content": { MEDIA_TYPE: { "schema": responses.subschema_for::<Problem>() } },
    });

    let mut paths = Map::new();
    for operation in operations {
        let request = json_content(operation.request_schema(&mut requests));
        let response = json_content(operation.response_schema(&mut responses));
        let post = json!({
            "operationId": operation.name,
            "summary": operation.summary,
            "requestBody": { "required": true, "content": request },
            "responses": {
                "200": { "description": "The result", "content": response },
                "4XX": { "$ref": "#/components/responses/Problem" },
                "503": { "$ref": "#/components/responses/Problem" },
            },
        });
        paths.insert(format!("/api/v1/{}", operation.name), json!({ "post": post }));
    }

    let description = "A JSON number is a probability from 0 to 1, and a string is read as on the command line. \
        Writes are safe to retry.";
    json!({
        "openapi": "3.1.0",
        "info": { "title": "Calibrant", "version": "1", "description": description },
        "paths": paths,
        "security": [{}, { "token": [] }],
        "components": {
            "schemas": responses.take_definitions(true),
            "responses": { "Problem": problem },
            "securitySchemes": { "token": { "type": "http", "scheme": "bearer" } },
        },
    })
}

fn json_content(schema: Value) -> Value {
    json!({ "application/json": { "schema": schema } })
}
