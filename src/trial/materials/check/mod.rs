//! Whether a study is fit to register.

mod passages;
mod test_items;
mod translation;

#[cfg(test)]
mod tests;

use super::{Format, Materials, Text, defaults, protocol, syntax::placed, texts};
use crate::{
    Code, Diagnostic, Error, Result, Severity,
    text::{listed, quoted},
    training::lesson::{Module, Step},
    trial::allocation::Arm,
};

impl Materials {
    /// Says which of the researcher's own fields are still empty, if any are.
    pub fn unfilled(&self) -> Option<Diagnostic> {
        let mut empty = Vec::new();
        for field in self.protocol.own_fields() {
            if field.value.trim().is_empty() {
                empty.push(field.key);
            }
        }
        let line = format!("{} =", empty.first()?.rsplit('.').next()?);
        let message = format!("these fields are empty: {}", listed(empty));
        let hint = "Fill them in. Ethics approval and fair pay are the researcher's duty.";
        let error = Error::new(Code::MissingField, message, hint);
        Some(placed(error, protocol::NAME, self.files.get(protocol::NAME), &line).into_diagnostic())
    }

    /// Every other problem.
    pub fn flaws(&self) -> Result<Vec<Diagnostic>> {
        let mut found = self.item_flaws()?;
        found.extend(self.protocol_errors());
        found.extend(self.protocol_warnings());
        for text in self.format().texts() {
            found.extend(self.text_flaws(text));
        }
        found.extend(self.giveaways());
        if self.format() == Format::Second {
            found.extend(self.untranslated()?);
        }
        Ok(found)
    }

    fn protocol_errors(&self) -> Vec<Diagnostic> {
        let mut found = Vec::new();
        let mut add =
            |key, message: &str, hint| found.push(self.problem(protocol::NAME, key, message, hint));
        let a = self.module(Arm::A);
        let b = self.module(Arm::B);
        if a.minutes() != b.minutes() {
            let message = format!("the modules take {} and {} minutes", a.minutes(), b.minutes());
            add("[modules]", &message, "Make them equal.");
        }
        let marked = |module: &Module| module.steps().filter(|step| step.is_marked()).count();
        if marked(a) != marked(b) {
            let message = format!("the modules mark {} and {} answers", marked(a), marked(b));
            add("[modules]", &message, "Give both as much feedback.");
        }
        let [typed_a, typed_b] =
            [a, b].map(|module| module.steps().map(Step::typed_fields).sum::<usize>());
        if self.format() == Format::Second && typed_a.abs_diff(typed_b) * 10 > typed_a.max(typed_b)
        {
            let message = format!("the modules have {typed_a} and {typed_b} typed fields");
            add(
                "[modules]",
                &message,
                "Bring them within a tenth of each other, so that the effort is matched.",
            );
        }
        if a.title == b.title {
            add("[modules]", "the modules have the same title", "Give each its own.");
        }
        if u32::from(self.protocol.modules.minimum_seconds) > a.minutes() * 60 {
            add("minimum_seconds =", "the minimum time is longer than the modules", "Shorten it.");
        }
        let email = self.protocol.contact.email.trim();
        if !email.is_empty() && !email.contains('@') {
            let message = format!("{} is not an email address", quoted(email));
            add("email =", &message, "Give one that participants can write to.");
        }
        found
    }

    fn protocol_warnings(&self) -> Vec<Diagnostic> {
        let mut found = Vec::new();
        let mut add = |key, message: &str, hint| {
            let problem = self.problem(protocol::NAME, key, message, hint);
            found.push(Diagnostic { severity: Severity::Warning, ..problem });
        };
        if self.protocol.tests.attention_failures_that_exclude as usize > self.items.checks.len() {
            let message = "no one could fail this many attention checks";
            add("attention_failures_that_exclude =", message, "Lower it, or add checks.");
        }
        let needed = 2 * self.protocol.assumptions().recruit_per_arm();
        if u64::from(self.protocol.sample.randomised) < needed {
            let message = format!("the protocol's own assumptions call for {needed} participants");
            add("randomised =", &message, "See `calibrant trial size`.");
        }
        found.extend(self.other_script());
        found
    }

    /// The program never runs the study's script, so it can vouch only for its own.
    pub fn other_script(&self) -> Option<Diagnostic> {
        let own = defaults::english_files();
        if self.format() == Format::First
            || self.files.get(defaults::SCRIPT) == own.get(defaults::SCRIPT)
        {
            return None;
        }
        let message =
            "this is not the script of this release, so it may not give the report's verdict";
        let hint = "Run it on an export, such as a rehearsal's, and compare the two.";
        Some(Diagnostic::warning(Code::BadContent, message, hint).in_file(defaults::SCRIPT))
    }

    fn text_flaws(&self, text: Text) -> Vec<Diagnostic> {
        let file = text.file();
        let (title, body) = texts::split(self.files.get(&file));
        let mut known: Vec<_> =
            texts::placeholders(&self.protocol).into_iter().map(|(name, _)| name).collect();
        if self.format() == Format::Second {
            known.extend(["level", "miss", "tail"]);
        }

        let mut found = Vec::new();
        for rest in body.split('{').skip(1) {
            if let Some((used, _)) = rest.split_once('}')
                && !known.contains(&used)
            {
                let message = format!("{} is not a placeholder", quoted(used));
                let hint = format!("Use one of: {}.", known.join(", "));
                found.push(self.problem(&file, &format!("{{{used}}}"), &message, &hint));
            }
        }
        let mut add = |message: &str, hint| {
            found.push(Error::new(Code::BadContent, message, hint).in_file(&file).into_diagnostic())
        };
        if title.is_none_or(|title| title.contains('{')) || body.trim().is_empty() {
            add(
                "this text lacks a plain title or a body",
                "Start it with a line such as `## Welcome`.",
            );
        }
        let level = format!("{}%", self.protocol.tests.level);
        let gives_instructions =
            [Text::Example, Text::PreTest, Text::PostTest, Text::FollowUp].contains(&text);
        if self.format() == Format::Second && gives_instructions && !body.contains("{level}") {
            add(
                "these instructions do not use {level}",
                "Write {level}% wherever they say how sure to be.",
            );
        }
        if self.format() == Format::First && text == Text::PreTest && !body.contains(&level) {
            add(
                &format!("the instructions do not say {level}"),
                "State the protocol's `level` in them.",
            );
        }
        if text == Text::Consent && !body.contains("{email}") {
            add("the consent text gives no contact", "Put {email} in it.");
        }
        found
    }

    /// The protocol's forbidden words, wherever a participant would read them before the debrief.
    fn giveaways(&self) -> Vec<Diagnostic> {
        let mut found = Vec::new();
        for (file, passages) in self.passages() {
            if file == Text::Debrief.file() {
                continue;
            }
            for word in &self.protocol.blinding.words {
                if passages.iter().any(|passage| mentions(passage, word)) {
                    let message =
                        format!("participants would read {} before the debrief", quoted(word));
                    let hint = "Reword it, or take the word off the protocol's list.";
                    found.push(self.problem(&file, word, &message, hint));
                }
            }
        }
        found
    }

    /// A fault in `file`, pointing at the first line that holds `part`.
    fn problem(&self, file: &str, part: &str, message: &str, hint: &str) -> Diagnostic {
        let error = Error::new(Code::BadContent, message, hint);
        placed(error, file, self.files.get(file), part).into_diagnostic()
    }
}

/// A single word may be the start of a longer one, and a phrase must be whole.
fn mentions(passage: &str, word: &str) -> bool {
    let passage = passage.to_lowercase();
    let word = word.to_lowercase();
    let is_whole = |(at, _): (usize, &str)| {
        let runs_on =
            word.contains(' ') && passage[at + word.len()..].starts_with(char::is_alphanumeric);
        !(runs_on || passage[..at].ends_with(char::is_alphanumeric))
    };
    !word.is_empty() && passage.match_indices(&word).any(is_whole)
}
