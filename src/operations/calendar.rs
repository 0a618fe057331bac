//! The due dates of open questions, as an iCalendar file (RFC 5545).

use super::Context;
use crate::{Result, ledger::Status, secrets::hashed, text::one_line};

/// In octets, with the space that starts a folded line.
const LONGEST_LINE: usize = 75;
/// A calendar must hold at least one component, and this one shows nothing.
const NO_EVENTS: [&str; 8] = [
    "BEGIN:VTIMEZONE",
    "TZID:UTC",
    "BEGIN:STANDARD",
    "DTSTART:19700101T000000",
    "TZOFFSETFROM:+0000",
    "TZOFFSETTO:+0000",
    "END:STANDARD",
    "END:VTIMEZONE",
];

/// An event keeps its id as long as its question does, so a calendar moves it and adds no second.
pub fn due_dates(context: &Context) -> Result<String> {
    let ledger = context.read()?;
    let path = context.store.file.path().canonicalize().unwrap_or_default();
    let stamp = context.store.clock.now().strftime("%Y%m%dT%H%M%SZ");
    let mut lines = Vec::new();
    for question in ledger.by_urgency().filter(|question| question.status == Status::Open) {
        let Some(day) = question.resolve_by else { continue };
        let id = hashed(format!("{}\n{}", path.display(), question.id).as_bytes());
        let summary = escaped(&format!("Resolve: {}", question.title));
        lines.extend([
            "BEGIN:VEVENT".to_owned(),
            format!("UID:{}@calibrant", &id[..32]),
            format!("DTSTAMP:{stamp}"),
            format!("DTSTART;VALUE=DATE:{}", day.strftime("%Y%m%d")),
            format!("SUMMARY:{summary}"),
        ]);
        lines.extend(
            question.resolves.as_ref().map(|text| format!("DESCRIPTION:{}", escaped(text))),
        );
        lines.extend([
            "BEGIN:VALARM".to_owned(),
            "ACTION:DISPLAY".to_owned(),
            format!("DESCRIPTION:{summary}"),
            // Nine in the morning, as the event starts at midnight.
            "TRIGGER:PT9H".to_owned(),
            "END:VALARM".to_owned(),
            "END:VEVENT".to_owned(),
        ]);
    }
    if lines.is_empty() {
        lines = NO_EVENTS.map(String::from).into();
    }
    let opening = "BEGIN:VCALENDAR\r\nVERSION:2.0\r\nPRODID:-//Calibrant//Due dates//EN\r\n";
    let body: String = lines.iter().map(|line| folded(line)).collect();
    Ok(format!("{opening}{body}END:VCALENDAR\r\n"))
}

fn escaped(text: &str) -> String {
    one_line(text).replace('\\', "\\\\").replace(';', "\\;").replace(',', "\\,")
}

/// The line with its ending, broken between characters wherever it is too long.
fn folded(line: &str) -> String {
    let (first, mut rest) = line.split_at(line.floor_char_boundary(LONGEST_LINE));
    let mut folded = format!("{first}\r\n");
    while !rest.is_empty() {
        let (next, after) = rest.split_at(rest.floor_char_boundary(LONGEST_LINE - 1));
        folded += &format!(" {next}\r\n");
        rest = after;
    }
    folded
}
