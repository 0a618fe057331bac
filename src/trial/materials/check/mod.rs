//! Whether a study is fit to register.

mod test_items;

use super::{Materials, Text, items, protocol, syntax::placed, texts};
use crate::{
    Code, Diagnostic, Error, Result, Severity,
    text::{listed, quoted},
    training::lesson::Step,
    trial::allocation::Arm,
};

impl Materials {
    /// Says which of the researcher's own fields are still empty, if any are.
    pub fn unfilled(&self) -> Option<Diagnostic> {
        let empty: Vec<_> = self
            .protocol
            .own_fields()
            .into_iter()
            .filter(|(.., value)| value.trim().is_empty())
            .map(|(key, ..)| key)
            .collect();
        let line = format!("{} =", empty.first()?.rsplit('.').next()?);
        let hint = "Fill them in. Ethics approval and fair pay are the researcher's duty.";
        Some(self.problem(
            Code::MissingField,
            protocol::NAME,
            &line,
            format!("these fields are empty: {}", listed(empty)),
            hint,
        ))
    }

    /// Every other problem.
    pub fn flaws(&self) -> Result<Vec<Diagnostic>> {
        let mut found = self.item_flaws()?;
        found.extend(self.protocol_flaws());
        found.extend(Text::ALL.iter().flat_map(|&text| self.text_flaws(text)));
        found.extend(self.giveaways());
        Ok(found)
    }

    fn protocol_flaws(&self) -> Vec<Diagnostic> {
        let (protocol, [a, b]) = (&self.protocol, [Arm::A, Arm::B].map(|arm| self.module(arm)));
        let [marked_a, marked_b] =
            [a, b].map(|module| module.steps().filter(|step| step.is_marked()).count());
        let (needed, email) =
            (2 * protocol.assumptions().recruit_per_arm(), protocol.contact.email.trim());
        let (error, warning) = (Severity::Error, Severity::Warning);
        let rules = [
            (
                error,
                a.minutes() == b.minutes(),
                "[modules]",
                format!("the modules take {} and {} minutes", a.minutes(), b.minutes()),
                "Make them equal.",
            ),
            (
                error,
                marked_a == marked_b,
                "[modules]",
                format!("the modules mark {marked_a} and {marked_b} answers"),
                "Give both as much feedback.",
            ),
            (
                error,
                a.title != b.title,
                "[modules]",
                "the modules have the same title".to_owned(),
                "Give each its own.",
            ),
            (
                error,
                u32::from(protocol.modules.minimum_seconds) <= a.minutes() * 60,
                "minimum_seconds =",
                "the minimum time is longer than the modules".to_owned(),
                "Shorten it.",
            ),
            (
                error,
                email.is_empty() || email.contains('@'),
                "email =",
                format!("{} is not an email address", quoted(email)),
                "Give one that participants can write to.",
            ),
            (
                warning,
                protocol.tests.attention_failures_that_exclude as usize <= self.items.checks.len(),
                "attention_failures_that_exclude =",
                "no one could fail this many attention checks".to_owned(),
                "Lower it, or add checks.",
            ),
            (
                warning,
                u64::from(protocol.sample.randomised) >= needed,
                "randomised =",
                format!("the protocol's own assumptions call for {needed} participants"),
                "See `calibrant trial size`.",
            ),
        ];
        let broken = rules.into_iter().filter(|(_, holds, ..)| !holds);
        broken
            .map(|(severity, _, key, message, hint)| Diagnostic {
                severity,
                ..self.problem(Code::BadContent, protocol::NAME, key, message, hint)
            })
            .collect()
    }

    fn text_flaws(&self, text: Text) -> Vec<Diagnostic> {
        let (name, known) = (text.file(), texts::placeholders(&self.protocol));
        let (source, level) = (self.files.get(&name), format!("{}%", self.protocol.tests.level));
        let (title, body) = texts::split(source);
        let used = body.split('{').skip(1).filter_map(|rest| Some(rest.split_once('}')?.0));
        let hint = format!("Use one of: {}.", listed(known.iter().map(|(name, _)| name)));
        let mut found: Vec<_> = used
            .filter(|used| known.iter().all(|(name, _)| name != used))
            .map(|used| {
                self.problem(
                    Code::BadContent,
                    &name,
                    &format!("{{{used}}}"),
                    format!("{} is not a placeholder", quoted(used)),
                    &hint,
                )
            })
            .collect();
        let mut require = |holds: bool, message: String, hint| {
            found.extend((!holds).then(|| {
                Error::new(Code::BadContent, message, hint).in_file(&name).into_diagnostic()
            }));
        };
        require(
            title.is_some_and(|title| !title.contains('{')) && !body.trim().is_empty(),
            "this text lacks a plain title or a body".into(),
            "Start it with a line such as `## Welcome`.",
        );
        require(
            text != Text::PreTest || body.contains(&level),
            format!("the instructions do not say {level}"),
            "State the protocol's `level` in them.",
        );
        require(
            text != Text::Consent || body.contains("{email}"),
            "the consent text gives no contact".into(),
            "Put {email} in it.",
        );
        found
    }

    /// The protocol's forbidden words, wherever a participant would read them before the debrief.
    fn giveaways(&self) -> Vec<Diagnostic> {
        let module = |arm| {
            let module = self.module(arm);
            let titles =
                module.parts.iter().map(|part| part.title.clone()).chain([module.title.clone()]);
            (
                super::module_file(arm),
                module.steps().map(Step::words).chain(titles).collect::<Vec<_>>(),
            )
        };
        let items = self
            .items
            .all
            .iter()
            .map(|item| item.text.clone())
            .chain(self.items.checks.iter().map(|check| check.text.clone()));
        let screening = self.protocol.screening.iter().map(|question| {
            format!("{} {} {}", question.id, question.question, question.options.join(" "))
        });
        let texts = Text::ALL.iter().filter(|&&text| text != Text::Debrief).map(|&text| {
            (text.file(), vec![self.text(text).1.replace('\\', ""), self.text(text).0])
        });
        let read = [
            module(Arm::A),
            module(Arm::B),
            (items::NAME.into(), items.collect()),
            (protocol::NAME.into(), screening.collect()),
        ];
        let mut found = Vec::new();
        for (name, passages) in read.into_iter().chain(texts) {
            let words = self
                .protocol
                .blinding
                .words
                .iter()
                .filter(|word| passages.iter().any(|passage| mentions(passage, word)));
            found.extend(words.map(|word| {
                let message =
                    format!("participants would read {} before the debrief", quoted(word));
                self.problem(
                    Code::BadContent,
                    &name,
                    word,
                    message,
                    "Reword it, or take the word off the protocol's list.",
                )
            }));
        }
        found
    }

    fn problem(
        &self,
        code: Code,
        file: &str,
        part: &str,
        message: String,
        hint: &str,
    ) -> Diagnostic {
        placed(Error::new(code, message, hint), file, self.files.get(file), part).into_diagnostic()
    }
}

/// A single word may be the start of a longer one, and a phrase must be whole.
fn mentions(passage: &str, word: &str) -> bool {
    let (passage, word) = (passage.to_lowercase(), word.to_lowercase());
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
