//! What every page shares: its frame, and the files that it loads.

use askama::Template;
use axum::{
    Router,
    extract::Path,
    http::header,
    response::{Html, IntoResponse, Response},
    routing::get,
};

use super::{controls, problem, screen};
use crate::{
    Diagnostic, Error, operations::INFORMATION_ONLY, reports::STYLESHEET, text::capitalised,
};

const ASSETS: &[(&str, &str, &[&str])] = &[
    (
        "style.css",
        "text/css; charset=utf-8",
        &[
            STYLESHEET,
            include_str!("../../assets/app.css"),
            include_str!("../../assets/screen.css"),
        ],
    ),
    ("screen.js", "text/javascript; charset=utf-8", &[include_str!("../../assets/screen.js")]),
    ("drill.js", "text/javascript; charset=utf-8", &[include_str!("../../assets/drill.js")]),
    ("app.js", "text/javascript; charset=utf-8", &[include_str!("../../assets/app.js")]),
    ("icon.svg", "image/svg+xml", &[include_str!("../../assets/icon.svg")]),
];

const TABS: [(&str, &str); 6] = [
    ("/", "Today"),
    ("/questions", "Questions"),
    ("/review", "Review"),
    ("/scores", "Scores"),
    ("/calculators", "Calculators"),
    ("/train", "Train"),
];

#[derive(Default, Template)]
#[template(path = "web/layout.html")]
pub struct Page {
    title: String,
    body: String,
    /// The address of the tab that it is under. Without one there are no tabs.
    pub section: Option<&'static str>,
    pub who: String,
    pub is_member: bool,
    pub notice: Option<Notice>,
    pub warning: Option<Diagnostic>,
}

/// What a write did.
pub struct Notice {
    pub summary: String,
    pub details: Vec<String>,
    /// The address of a question that can be reopened.
    pub undo: Option<String>,
}

#[derive(Template)]
#[template(path = "web/failure.html")]
struct Failure<'a> {
    title: &'a str,
    problem: Diagnostic,
}

impl Page {
    fn is_under(&self, tab: &str) -> bool {
        self.section == Some(tab)
    }

    pub fn new(title: impl Into<String>, body: impl Template) -> Self {
        Self { title: title.into(), body: body.to_string(), ..Self::default() }
    }
}

impl IntoResponse for Page {
    fn into_response(self) -> Response {
        Html(self.to_string()).into_response()
    }
}

pub fn assets<S: Clone + Send + Sync + 'static>() -> Router<S> {
    let serve = async |Path(name): Path<String>| {
        let (_, kind, parts) =
            ASSETS.iter().find(|asset| asset.0 == name).ok_or_else(problem::not_found)?;
        Ok::<_, Error>((
            [(header::CONTENT_TYPE, *kind), (header::CACHE_CONTROL, "max-age=600")],
            parts.concat(),
        ))
    };
    Router::new().route("/static/{name}", get(serve)).route("/echo", get(screen::echo))
}

pub fn failure(error: &Error) -> Response {
    let status = problem::status(error);
    let title = match status.as_u16() {
        401 => "Sign in",
        404 => "Not found",
        _ => "That did not work",
    };
    (status, Page::new(title, Failure { title, problem: controls::worded(error.diagnostic()) }))
        .into_response()
}

/// A message as a sentence.
pub fn sentence(message: &str) -> String {
    capitalised(message) + "."
}

/// What is wrong and what to do, as two sentences.
pub fn explained(error: &Error) -> String {
    explanation(error.diagnostic())
}

pub fn explanation(diagnostic: &Diagnostic) -> String {
    let worded = controls::worded(diagnostic);
    format!("{} {}", sentence(&worded.message), worded.hint)
}
