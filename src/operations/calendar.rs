//! The due dates of open questions, as an iCalendar file.

use ics::{
    Event, ICalendar, escape_text,
    parameters::Value,
    properties::{Description, DtStart, Summary},
};

use super::Context;
use crate::{Result, ledger::Status, secrets::hashed};

/// An event keeps its id as long as its question does, so a calendar moves it and adds no second.
pub fn due_dates(context: &Context) -> Result<String> {
    let ledger = context.read()?;
    let path = context.store.file.path().canonicalize().unwrap_or_default();
    let stamp = context.store.clock.now().strftime("%Y%m%dT%H%M%SZ").to_string();
    let mut calendar = ICalendar::new("2.0", "-//Calibrant//Due dates//EN");
    for question in ledger.by_urgency().filter(|question| question.status == Status::Open) {
        let Some(day) = question.resolve_by else { continue };
        let id = hashed(format!("{}\n{}", path.display(), question.id).as_bytes());
        let mut start = DtStart::new(day.strftime("%Y%m%d").to_string());
        start.add(Value::DATE);

        let mut event = Event::new(format!("{}@calibrant", &id[..32]), stamp.as_str());
        event.push(start);
        event.push(Summary::new(escape_text(format!("Resolve: {}", question.title))));
        if let Some(resolves) = &question.resolves {
            event.push(Description::new(escape_text(resolves.as_str())));
        }
        calendar.add_event(event);
    }
    Ok(calendar.to_string())
}
