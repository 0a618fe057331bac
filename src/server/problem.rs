//! Errors as RFC 9457 problem documents.

use axum::{
    Extension, Json,
    http::{StatusCode, header},
    response::{IntoResponse, Response},
};
use schemars::JsonSchema;
use serde::Serialize;

use crate::{Code, Error, diagnostic::Remedy};

pub const MEDIA_TYPE: &str = "application/problem+json";

/// An RFC 9457 problem document.
#[derive(Serialize, JsonSchema)]
pub struct Problem {
    #[serde(rename = "type")]
    kind: &'static str,
    title: &'static str,
    status: u16,
    /// What is wrong.
    detail: String,
    /// The stable name of this kind of problem.
    code: &'static str,
    /// What to do about it.
    hint: String,
    /// The request field at fault.
    field: Option<String>,
}

impl IntoResponse for Error {
    fn into_response(self) -> Response {
        let status = status(&self);
        let diagnostic = self.diagnostic().clone();
        let place =
            diagnostic.unsaid_line().map(|line| format!("line {line}: ")).unwrap_or_default();
        let problem = Problem {
            kind: "about:blank",
            title: status.canonical_reason().unwrap_or_default(),
            status: status.as_u16(),
            detail: place + &diagnostic.message,
            code: diagnostic.code.as_str(),
            hint: diagnostic.hint,
            field: diagnostic.field,
        };
        let challenge =
            (status == StatusCode::UNAUTHORIZED).then_some([(header::WWW_AUTHENTICATE, "Bearer")]);
        // The guard shows the error as a page instead, where a person asked for one.
        (status, [(header::CONTENT_TYPE, MEDIA_TYPE)], challenge, Extension(self), Json(problem))
            .into_response()
    }
}

pub fn status(error: &Error) -> StatusCode {
    use Code::*;
    match error.code() {
        Usage => StatusCode::BAD_REQUEST,
        SignInNeeded => StatusCode::UNAUTHORIZED,
        Forbidden => StatusCode::FORBIDDEN,
        NotFound | UnknownQuestion => StatusCode::NOT_FOUND,
        WrongMethod => StatusCode::METHOD_NOT_ALLOWED,
        TimedOut => StatusCode::REQUEST_TIMEOUT,
        TooLarge => StatusCode::PAYLOAD_TOO_LARGE,
        Changed | ClosedQuestion | ConflictMarker | DuplicateId | ForeignFile | InUse
        | NeedsTidy | NoHistory | NewerFormat | NoLedger | TooEarly | UnclosedBlock
        | UnknownZone => StatusCode::CONFLICT,
        Io => StatusCode::SERVICE_UNAVAILABLE,
        _ => StatusCode::UNPROCESSABLE_ENTITY,
    }
}

pub fn not_found() -> Error {
    Error::new(
        Code::NotFound,
        "there is nothing at this address",
        Remedy::from("Check it.").with_aside("The page /api lists the operations."),
    )
}
