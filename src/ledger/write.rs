//! The form that Calibrant writes. Everything here reads back as exactly what it was given.

use jiff::tz::TimeZone;

use super::{
    Entry, FORMAT, Question, Trigger, markup,
    names::Label,
    read::{
        entry_line::Annotations,
        field_line::{self, Key},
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
pub fn rules_section(zone: &TimeZone) -> String {
    format!(
        "# Your rules\n\n- format: {FORMAT}\n- timezone: {}\n",
        zone.iana_name().unwrap_or("UTC")
    )
}

/// Someone's text as the value of a field.
pub fn field_text(value: &str) -> String {
    let mut special = field_line::cutting_colons(value);
    special.extend((markup::unwrapped(value) != value).then_some(0));
    markup::escape(value, &special)
}

impl Writer<'_> {
    /// The whole question, under a heading of the given level.
    pub fn section(&self, level: usize) -> String {
        let mut lines = vec![format!("{} {}", "#".repeat(level), self.title()), String::new()];
        lines.extend(Key::SINGLE.iter().filter_map(|&key| {
            Some(format!("- {}: {}", key.name(), field_text(&self.value(key)?)))
        }));
        lines
            .extend(self.question.notes.iter().map(|note| format!("- note: {}", field_text(note))));
        let mut list = |name: &str, items: Vec<String>| {
            lines.extend([String::new(), format!("{} {name}", "#".repeat(level + 1))]);
            lines.extend((!items.is_empty()).then(String::new));
            lines.extend(items.into_iter().map(|item| format!("- {item}")));
        };
        if !self.question.triggers.is_empty() {
            list(
                "Triggers",
                self.question.triggers.iter().map(|trigger| self.trigger(trigger, None)).collect(),
            );
        }
        list(
            "Forecasts",
            self.question.entries.iter().map(|entry| self.entry(entry, None)).collect(),
        );
        lines.join("\n") + "\n"
    }

    pub fn title(&self) -> String {
        let Question { id, title, .. } = self.question;
        let mut special = field_line::cutting_colons(title);
        special.extend((markup::unwrapped(title) != title).then_some(0));
        special.extend(title.ends_with('#').then(|| title.len() - 1));
        special.extend(strip_prefix_ignoring_case(title, "q:").map(|_| 1));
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
            Key::Options => question.kind.options().join(" | "),
            Key::Unit => question.kind.unit()?.to_owned(),
            Key::Level => question.kind.level()?.to_string(),
            Key::BaseRate => match &question.reference_class {
                Some(class) => format!("{} · {class}", question.base_rate?),
                None => question.base_rate?.to_string(),
            },
            Key::Status => question.status.to_string(),
            Key::Outcome => question.outcome?.written(question.kind.options()),
            Key::Resolved => time::written_end(question.resolved?, self.zone),
            Key::Source => question.source.clone()?,
            Key::Note => return None,
        };
        if value.is_empty() { None } else { Some(value) }
    }

    /// A line without its bullet. `label` opens the reason, in a list that needs one.
    pub fn entry(&self, entry: &Entry, label: Option<&str>) -> String {
        let forecast = match entry {
            Entry::Forecast(forecast) => forecast,
            Entry::Retraction { time, who, why } => {
                return self.line(*time, who, "retracted", markup::escape(why, &[]), label);
            }
        };
        let why = &forecast.why;
        let mut special = Vec::new();
        let escaped = markup::escape(why, &[]);
        special.extend(
            why.rfind('(').filter(|_| Annotations::default().strip(&escaped).len() < escaped.len()),
        );
        let says_trigger = strip_prefix_ignoring_case(why, "trigger:").is_some();
        special.extend((says_trigger && !forecast.triggered).then_some("trigger".len()));
        let reason = [
            Some(markup::escape(why, &special)).filter(|why| !why.is_empty()),
            forecast
                .data_at
                .map(|data_at| format!("(data: {})", time::written(data_at, self.zone))),
            forecast.base_rate.map(|rate| format!("(base rate: {rate})")),
        ];
        let word = forecast.word.as_ref().map(|word| format!(" ({})", markup::escape(word, &[])));
        let claim =
            forecast.estimate.written(self.question.kind.options()) + &word.unwrap_or_default();
        self.line(
            forecast.time,
            &forecast.who,
            &claim,
            reason.into_iter().flatten().collect::<Vec<_>>().join(" "),
            label,
        )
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
