//! Asking for the name that a lone user goes by.

use askama::Template;
use axum::response::{IntoResponse, Redirect, Response};

use super::{form::Form, visit::Visit};
use crate::{Result, operations::naming, server::problem};

#[derive(Template)]
#[template(path = "web/name.html")]
struct NamePage {
    form: Form,
}

pub fn show(visit: Visit) -> Result<Response> {
    visit.own_name().ok_or_else(problem::not_found)?;
    let context = visit.context()?;
    context.read()?;
    let form = visit.form.clone().or("name", visit.people().name(&context.who));
    visit.page("", "Your name", NamePage { form })
}

pub fn act(visit: Visit) -> Result<Response> {
    let own = visit.own_name().ok_or_else(problem::not_found)?;
    match naming::choose_name(&visit.context()?, own, &visit.form.text("name")) {
        Ok(saved) => match visit.form.given("back").filter(|back| is_own_page(back)) {
            // A notice would push the first question's form off a phone's screen.
            Some(back) => Ok(Redirect::to(&back).into_response()),
            None => visit.done("/", saved.into()),
        },
        Err(error) => visit.again(error, show),
    }
}

/// Whether an address is on this server. One that starts `//` or `/\` is not.
fn is_own_page(address: &str) -> bool {
    let is_plain = address.chars().all(|letter| letter.is_ascii_graphic() && letter != '\\');
    is_plain && address.starts_with('/') && !address.starts_with("//")
}
