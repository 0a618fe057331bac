//! `show`.

use crate::{
    Diagnostic,
    cli::{output::Report, page::Page},
    operations::{
        listing::QuestionDetail,
        views::{ForecastView, TriggerView},
    },
    text::counted,
};

impl Report for QuestionDetail {
    fn render(&self, page: &mut Page) {
        page.strong(&self.row.title);
        page.table(
            &["", "~"],
            self.facts().into_iter().map(|(name, value)| vec![name.to_owned(), value]),
        );
        if !self.triggers.is_empty() {
            page.heading("Triggers");
            page.table(&["", "", "", "~", ""], self.triggers.iter().map(trigger));
        }
        page.heading("Forecasts");
        page.table(
            &["", "", "~", "", "~"],
            self.history().iter().map(|(line, mark)| forecast(line, mark)),
        );
        let forecasters = counted(self.row.forecasters, "forecaster");
        match &self.row.pooled {
            _ if self.row.hidden => page.item(
                "  ",
                format!("The lines of {forecasters} are hidden until you have forecast."),
            ),
            None => page.item("  ", "None yet."),
            Some(pooled) if self.row.forecasters > 1 => {
                let method = self.pool_method;
                page.heading(format!("Pool of {forecasters} ({method}): {}", pooled.text));
            }
            Some(_) => {}
        }
        if let Some(spread) = self.spread.filter(|_| self.wide_spread) {
            page.say(format!("The spread is {:.0} points. Someone may have evidence that the others lack: compare reasons.", spread * 100.0));
        }
        if !self.rules.prose.is_empty() {
            page.heading("Your rules, not enforced");
            self.rules.prose.iter().for_each(|rule| page.item("  - ", rule));
        }
    }

    fn warnings(&self) -> &[Diagnostic] {
        &self.warnings
    }
}

impl QuestionDetail {
    fn facts(&self) -> Vec<(&'static str, String)> {
        let class =
            self.reference_class.as_ref().map(|class| format!(" · {class}")).unwrap_or_default();
        let facts = [
            ("id", Some(self.row.id.clone())),
            ("status", Some(self.row.standing())),
            ("resolves", self.resolves.clone()),
            ("resolve by", self.row.resolve_by.map(|day| day.to_string())),
            ("options", Some(self.row.options.join(" | "))),
            ("unit", self.unit.clone()),
            ("level", self.level.map(|level| level.to_string())),
            ("tags", Some(self.row.tags.join(", "))),
            ("base rate", self.row.base_rate.map(|rate| rate.brief() + &class)),
            ("resolved", self.resolved_when.clone()),
            ("source", self.source.clone()),
        ];
        let facts = facts
            .into_iter()
            .filter_map(|(name, value)| Some((name, value.filter(|value| !value.is_empty())?)));
        facts.chain(self.notes.iter().map(|note| ("note", note.clone()))).collect()
    }
}

fn trigger(trigger: &TriggerView) -> Vec<String> {
    let state = if trigger.fired { "fired" } else { "waiting" };
    let said = &trigger.statement;
    vec![
        said.who.clone(),
        format!("{}.", trigger.number),
        format!("to {}", said.says),
        format!("if {}", trigger.text),
        state.to_owned(),
    ]
}

fn forecast(line: &ForecastView, mark: &str) -> Vec<String> {
    let word = line.word.as_ref().map(|word| format!(" ({word})")).unwrap_or_default();
    let said = &line.statement;
    vec![
        said.when.clone(),
        said.who.clone(),
        format!("{}{word}", said.says),
        mark.to_owned(),
        line.why.clone(),
    ]
}
