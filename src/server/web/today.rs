//! Today, the offer to start a ledger, and the calendar.

use askama::Template;
use axum::{
    http::header,
    response::{IntoResponse, Redirect, Response},
};
use jiff::tz::TimeZone;

use super::{actions, form::Form, question, visit::Visit};
use crate::{
    Result,
    operations::{
        calendar, membership, naming, setup,
        today::{self, Today},
    },
    server::{notices::Notice, problem},
    text::counted,
    time,
    view::question_address as address,
};

#[derive(Template)]
#[template(path = "web/today.html")]
struct TodayPage<'a> {
    today: Today,
    date: String,
    /// The source that is offered.
    own_word: String,
    form: &'a Form,
    is_member: bool,
    may_manage: bool,
}

pub fn show(visit: Visit) -> Result<Response> {
    if visit.app.store().is_none() {
        return Ok(Redirect::to("/calculators").into_response());
    }
    let context = visit.context()?;
    let date = time::in_full(context.today(&*context.read()?));
    visit.page(
        "/",
        "Today",
        TodayPage {
            today: today::today(&context)?,
            date,
            own_word: actions::own_word(&visit)?,
            form: &visit.form,
            is_member: visit.member.is_some(),
            may_manage: visit.may_manage(),
        },
    )
}

pub fn act(mut visit: Visit) -> Result<Response> {
    visit.id = visit.form.text("id");
    match actions::perform(&visit) {
        Ok((_, notice)) => visit.done("/", notice),
        // The question may no longer be on Today, but its own page always has a place for the error.
        Err(error) => {
            visit.form = visit.form.clone().renamed(actions::action(&visit.form));
            visit.again(error, question::show)
        }
    }
}

pub fn start(visit: Visit) -> Result<Response> {
    let context = visit.context()?;
    context.check_may("start a ledger")?;
    setup::start_ledger(&context.store.file, &TimeZone::system())?;
    if let Some(own) = visit.own_name()
        && let Some(name) = visit.form.given("name")
        && let Err(error) = naming::choose_name(&context, own, &name)
    {
        return visit.again(error, super::naming::show);
    }
    Ok(Redirect::to("/new").into_response())
}

pub fn calendar(visit: Visit) -> Result<Response> {
    let calendar = calendar::due_dates(&visit.context()?)?;
    Ok(([(header::CONTENT_TYPE, "text/calendar; charset=utf-8")], calendar).into_response())
}

pub fn calendar_link(visit: Visit) -> Result<Response> {
    let member = visit.member.as_ref().ok_or_else(problem::not_found)?;
    let token =
        membership::calendar_token(visit.app.members()?, member, visit.app.settings.clock.now())?;
    let site = visit.app.settings.address.public_origin.as_ref().unwrap_or(&visit.app.url);
    let details = vec![
        format!("{site}/due.ics?token={token}"),
        "It shows only questions and their due dates. Any earlier address has stopped working."
            .to_owned(),
    ];
    visit.done(
        "/",
        Notice {
            summary: "Subscribe to this address in your calendar. It is shown once.".to_owned(),
            details,
            undo: None,
        },
    )
}
