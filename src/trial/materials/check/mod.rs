//! Whether a study is fit to register.

mod test_items;

use super::{Materials, Text, items, protocol, syntax::placed, texts};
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
        for &text in Text::ALL {
            found.extend(self.text_flaws(text));
        }
        found.extend(self.giveaways());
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
        found
    }

    fn text_flaws(&self, text: Text) -> Vec<Diagnostic> {
        let file = text.file();
        let (title, body) = texts::split(self.files.get(&file));
        let known: Vec<_> =
            texts::placeholders(&self.protocol).into_iter().map(|(name, _)| name).collect();

        let mut found = Vec::new();
        for rest in body.split('{').skip(1) {
            if let Some((used, _)) = rest.split_once('}')
                && !known.contains(&used)
            {
                let message = format!("{} is not a placeholder", quoted(used));
                let hint = format!("Use one of: {}.", listed(&known));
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
        if text == Text::PreTest && !body.contains(&level) {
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
        for (file, passages) in self.read_before_debrief() {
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

    /// Each file's name, and the passages of it that a participant sees.
    fn read_before_debrief(&self) -> Vec<(String, Vec<String>)> {
        let mut files = Vec::new();
        for arm in [Arm::A, Arm::B] {
            let module = self.module(arm);
            let mut passages = vec![module.title.clone()];
            passages.extend(module.parts.iter().map(|part| part.title.clone()));
            passages.extend(module.steps().map(Step::words));
            files.push((super::module_file(arm), passages));
        }
        let mut asked: Vec<_> = self.items.all.iter().map(|item| item.text.clone()).collect();
        asked.extend(self.items.checks.iter().map(|check| check.text.clone()));
        files.push((items::NAME.to_owned(), asked));

        let screening = self.protocol.screening.iter().map(|question| {
            format!("{} {} {}", question.id, question.question, question.options.join(" "))
        });
        files.push((protocol::NAME.to_owned(), screening.collect()));
        for &text in Text::ALL {
            if text != Text::Debrief {
                let (title, body) = self.text(text);
                files.push((text.file(), vec![title, body.replace('\\', "")]));
            }
        }
        files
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::training::{
        intervals::bank,
        lesson::{self, Module},
    };

    fn problems_after(file: &str, old: &str, new: &str) -> String {
        let mut files = Materials::default_files();
        let text = files.0.get_mut(file).unwrap();
        assert!(text.contains(old), "{old}");
        *text = text.replacen(old, new, 1);
        match Materials::parse(files) {
            Ok(materials) => materials.flaws().unwrap().iter().map(ToString::to_string).collect(),
            Err(error) => error.to_string(),
        }
    }

    #[test]
    fn the_default_study_lacks_only_the_researchers_own_fields() {
        let materials = Materials::parse(Materials::default_files()).unwrap();
        assert_eq!(materials.flaws().unwrap(), []);
        assert!(materials.unfilled().unwrap().message.contains("ethics.board"));
        assert_eq!(
            (
                materials.items.all.len(),
                materials.items.all.iter().filter(|item| item.is_bayesian()).count()
            ),
            (40, 20)
        );
        assert_eq!(materials.module(Arm::B).steps().filter(|step| step.is_marked()).count(), 14);
    }

    #[test]
    fn each_kind_of_flaw_is_named() {
        let first_quantity = "What is the shortest distance over the Earth's surface from Paris to Rio de Janeiro, in kilometres?";
        let public = Module::parse("", lesson::SOURCE).unwrap();
        let taught =
            public.steps().find(|step| matches!(step, Step::Interval { .. })).unwrap().title();
        let cases = [
            ("items.toml", "answer = 42.1", "answer = 41.2", "its rates give 42.1"),
            ("items.toml", "12% of patients", "112% of patients", "does not state 12%"),
            ("items.toml", "base_rate = 12", "base_rate = 10", "rates give"),
            ("items.toml", "block = 1", "block = 2", "not parallel"),
            ("items.toml", "id = \"q1-1\"", "id = \"b1-1\"", "used twice"),
            ("items.toml", first_quantity, taught, "is in a module"),
            (
                "items.toml",
                first_quantity,
                &bank().unwrap().quantities[0].question,
                "is in the public drill",
            ),
            ("items.toml", "low = 10", "low = 11", "wants 11"),
            ("arm-b.toml", "minutes = 5", "minutes = 3", "15 and 13 minutes"),
            (
                "texts/module.md",
                "Thank you.",
                "Here is your Calibration module.",
                "\"calibrat\" before the debrief",
            ),
            ("texts/wait.md", "Your progress", "{name}, your progress", "not a placeholder"),
            ("protocol.toml", "level = 80", "level = 90", "do not say 90%"),
            ("protocol.toml", "[4, 6, 8]", "[4, 5]", "`block_sizes` cannot"),
            ("protocol.toml", "randomised = 296", "randomised = 100", "call for 296"),
            ("protocol.toml", "rho =", "rh0 =", "unknown field `rh0`"),
        ];
        for (file, old, new, wanted) in cases {
            let problems = problems_after(file, old, new);
            assert!(problems.contains(wanted), "{new}: {problems}");
        }
    }
}
