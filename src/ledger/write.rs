//! The form that Calibrant writes. Everything here reads back as exactly what it was given.

use jiff::tz::TimeZone;

use super::{
    Entry, Forecast, KindName, LineName, Question, Retraction, Trigger, markup,
    names::Label,
    read::{
        entry_line::{self, Annotations},
        field_line::{self, Key},
        fields::{IMPORTED, RESOLVED_BY},
        owners::Directory,
    },
};
use crate::{text::strip_prefix_ignoring_case, time};

/// Writes the lines of one question.
pub struct Writer<'a> {
    pub question: &'a Question,
    pub zone: &'a TimeZone,
    /// Knows every id that a reason could be taken to start with.
    pub directory: &'a Directory,
}

/// The opening of a new ledger.
pub fn rules_section(zone: &TimeZone, format: u32) -> String {
    format!(
        "# Your rules\n\n- format: {format}\n- timezone: {}\n",
        zone.iana_name().unwrap_or("UTC")
    )
}

/// Someone's text as the value of a field.
pub fn field_text(value: &str) -> String {
    markup::escape(value, &misleading_marks(value))
}

/// The offsets in `text` of marks that would cut a field short, or be taken for emphasis.
fn misleading_marks(text: &str) -> Vec<usize> {
    let mut offsets = field_line::cutting_colons(text);
    if markup::unwrapped(text) != text {
        offsets.push(0);
    }
    offsets
}

/// Adds a list under its heading.
fn push_list(lines: &mut Vec<String>, heading: String, items: Vec<String>) {
    lines.push(String::new());
    lines.push(heading);
    if !items.is_empty() {
        lines.push(String::new());
    }
    for item in items {
        lines.push(format!("- {item}"));
    }
}

impl Writer<'_> {
    /// The whole question, under a heading of the given level.
    pub fn section(&self, level: usize) -> String {
        let Question { notes, triggers, entries, .. } = self.question;
        let marks = "#".repeat(level);
        let mut lines = vec![format!("{marks} {}", self.title()), String::new()];
        for key in Key::SINGLE {
            if let Some(value) = self.value(key) {
                lines.push(format!("- {}: {}", key.name(), field_text(&value)));
            }
        }
        for note in notes {
            lines.push(format!("- note: {}", field_text(note)));
        }
        if !triggers.is_empty() {
            let items = triggers.iter().map(|trigger| self.trigger(trigger, None)).collect();
            push_list(&mut lines, format!("{marks}# Triggers"), items);
        }
        let items = entries.iter().map(|entry| self.entry(entry, None)).collect();
        push_list(&mut lines, format!("{marks}# Forecasts"), items);
        lines.join("\n") + "\n"
    }

    pub fn title(&self) -> String {
        let Question { id, title, .. } = self.question;
        let mut special = misleading_marks(title);
        if title.ends_with('#') {
            special.push(title.len() - 1);
        }
        if strip_prefix_ignoring_case(title, "q:").is_some() {
            special.push("q".len());
        }
        let escaped = markup::escape(title, &special);
        match Label::opening(&escaped) {
            Some(label) if label.name.eq_ignore_ascii_case(id) && !label.rest.is_empty() => {
                format!("{id}: {escaped}")
            }
            _ => escaped,
        }
    }

    /// The text of a field before it is escaped, if the question has that field.
    pub fn value(&self, key: Key) -> Option<String> {
        let question = self.question;
        let value = match key {
            Key::Title => question.title.clone(),
            Key::Id => question.id.clone(),
            Key::Resolves => question.resolves.clone()?,
            Key::ResolveBy => question.resolve_by?.to_string(),
            Key::Tags => question.tags.join(", "),
            Key::Kind if question.kind.name() == KindName::Date => KindName::Date.to_string(),
            Key::Options => question.kind.options().join(" | "),
            Key::Unit => question.kind.unit()?.to_owned(),
            Key::Level => question.kind.level()?.to_string(),
            Key::BaseRate => match &question.reference_class {
                Some(class) => format!("{} · {class}", question.base_rate?),
                None => question.base_rate?.to_string(),
            },
            Key::Status if question.is_outcome_imported => {
                format!("{} {IMPORTED}", question.status)
            }
            Key::Status => question.status.to_string(),
            Key::Outcome => question.outcome?.written(question.kind.options()),
            Key::Resolved => {
                let time = time::written_end(question.resolved?, self.zone);
                match &question.resolved_by {
                    Some(who) => format!("{time}{RESOLVED_BY}{who}"),
                    None => time,
                }
            }
            Key::Source => question.source.clone()?,
            Key::Kind | Key::Note => return None,
        };
        if value.is_empty() { None } else { Some(value) }
    }

    /// A line without its bullet. `label` opens the reason, in a list that needs one.
    pub fn entry(&self, entry: &Entry, label: Option<&str>) -> String {
        let reason = match entry {
            Entry::Retraction(retraction) => markup::escape(&retraction.why, &[]),
            Entry::Forecast(forecast) => self.reason(forecast),
        };
        self.line(entry.time(), entry.who(), &self.claim(entry), reason, label)
    }

    /// The third part of a line.
    pub fn claim(&self, entry: &Entry) -> String {
        match entry {
            Entry::Retraction(Retraction { line: None, .. }) => "retracted".to_owned(),
            Entry::Retraction(Retraction { line: Some(LineName { time, number }), .. }) => {
                let claim = format!("retracted {}", time::written(*time, self.zone));
                if *number == 1 { claim } else { format!("{claim} #{number}") }
            }
            Entry::Forecast(forecast) => {
                let claim = forecast.estimate.written(self.question.kind.options());
                match &forecast.word {
                    Some(word) => format!("{claim} ({})", markup::escape(word, &[])),
                    None => claim,
                }
            }
        }
    }

    /// A forecast's reason with its annotations, escaped where its own words look like one.
    fn reason(&self, forecast: &Forecast) -> String {
        let why = &forecast.why;
        let mut special = Vec::new();
        let escaped = markup::escape(why, &[]);
        let ends_like_annotation = Annotations::default().strip(&escaped).len() < escaped.len();
        if ends_like_annotation {
            special.extend(why.rfind('('));
        }
        if let (_, Some(late)) = entry_line::split_late_import(&escaped) {
            special.extend(why.rfind(late.mark()));
        }
        if !forecast.triggered && strip_prefix_ignoring_case(why, "trigger:").is_some() {
            special.push("trigger".len());
        }

        let mut parts = vec![markup::escape(why, &special)];
        if let Some(late) = forecast.late_import {
            // Earlier releases know an undated line only by how its reason ends.
            let undated =
                parts[0].strip_suffix(Forecast::UNDATED).map(|rest| rest.trim_end().len());
            parts.push(late.mark().to_owned());
            if let Some(length) = undated {
                parts[0].truncate(length);
                parts.push(Forecast::UNDATED.to_owned());
            }
        }
        if let Some(data_at) = forecast.data_at {
            parts.push(format!("(data: {})", time::written(data_at, self.zone)));
        }
        if let Some(rate) = forecast.base_rate {
            parts.push(format!("(base rate: {rate})"));
        }
        parts.retain(|part| !part.is_empty());
        parts.join(" ")
    }

    pub fn trigger(&self, trigger: &Trigger, label: Option<&str>) -> String {
        let claim = trigger.estimate.written(self.question.kind.options());
        self.line(trigger.time, &trigger.who, &claim, markup::escape(&trigger.text, &[]), label)
    }

    fn line(
        &self,
        time: jiff::Timestamp,
        who: &str,
        claim: &str,
        reason: String,
        label: Option<&str>,
    ) -> String {
        // A reason that happens to start with an id is shielded by the question's own.
        let shield = self.directory.labelled(&reason).map(|_| format!("[{}]", self.question.id));
        let dash_first = reason.starts_with(['·', '•', '|', '—', '-', '–']);
        let reason = match label.or(shield.as_deref()) {
            Some(label) if dash_first => format!("{label} · {reason}"),
            Some(label) => format!("{label} {reason}"),
            None => reason,
        };
        let parts = [&time::written(time, self.zone), who, claim, reason.trim_end()];
        parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(" · ")
    }
}
