//! `protocol.toml`: the plan of a study.

use serde::Deserialize;

use super::{
    format::Format,
    questions::{Closing, Comprehension, Question, Screening},
    syntax::placed,
};
use crate::{
    Code, Error, Result, content,
    keyword::keywords,
    text::{counted, quoted},
    trial::{allocation::Arm, design::Assumptions, verdict::Rule},
};

pub const NAME: &str = "protocol.toml";
const MOST_PARTICIPANTS: u32 = 100_000;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Protocol {
    pub format: Format,
    pub title: String,
    pub question: String,
    pub hypothesis: String,
    pub language: String,
    pub contact: Contact,
    pub ethics: Ethics,
    pub disclosure: Disclosure,
    pub sample: Sample,
    pub allocation: Allocation,
    pub modules: Modules,
    pub tests: Tests,
    pub analysis: Analysis,
    pub blinding: Blinding,
    pub report: Report,
    pub screening: Vec<Screening>,
    #[serde(default)]
    pub comprehension: Vec<Comprehension>,
    #[serde(default)]
    pub closing: Vec<Closing>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Contact {
    pub researcher: String,
    pub institution: String,
    pub email: String,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Ethics {
    pub board: String,
    pub reference: String,
    pub payment: String,
    pub data_protection: String,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Disclosure {
    pub sponsor: String,
    pub interests: String,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Sample {
    pub randomised: u32,
    pub sd: f64,
    pub rho: f64,
    pub power: f64,
    pub loss: f64,
}

#[derive(Deserialize, PartialEq)]
#[serde(deny_unknown_fields)]
pub struct Allocation {
    pub block_sizes: Vec<u8>,
    pub stratify_by: String,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Modules {
    pub a: String,
    pub b: String,
    pub minimum_seconds: u16,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Tests {
    pub level: u32,
    pub hours_to_finish: u16,
    pub follow_up_days: [u16; 2],
    pub attention_failures_that_exclude: u32,
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Analysis {
    pub smallest_effect: f64,
    pub most_excluded_percent: u32,
    pub manipulation_check: ManipulationCheck,
}

keywords! {
    /// What must be lower in arm A for the training to count as learnt.
    pub enum ManipulationCheck as "a manipulation check" {
        /// The error on the Bayesian items.
        BayesianError = "bayesian-error",
        /// The level minus the hit rate.
        Overconfidence = "overconfidence",
        /// There is no check.
        Nothing = "none",
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Blinding {
    pub words: Vec<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Report {
    pub limits: Vec<String>,
}

pub struct OwnField<'a> {
    pub key: &'static str,
    /// What stands for it in the texts.
    pub placeholder: &'static str,
    pub value: &'a str,
}

impl Protocol {
    /// Refuses numbers that no study could run on. Whether it is a good study is for the check.
    pub fn parse(text: &str) -> Result<Self> {
        let protocol: Self = content::parse(NAME, text)?;
        if let Err((key, wanted)) = protocol.check_values() {
            let error = Error::new(
                Code::BadContent,
                format!("`{key}` cannot have this value"),
                format!("Make it {wanted}."),
            );
            return Err(placed(error, NAME, text, &format!("{key} =")));
        }
        if let Some((id, wanted)) = protocol.unsound_question() {
            let message = format!("the question {} cannot be asked", quoted(id));
            let hint =
                format!("Give it an id of its own in letters, digits and hyphens, and {wanted}.");
            let error = Error::new(Code::BadContent, message, hint);
            return Err(placed(error, NAME, text, &format!("id = \"{id}\"")));
        }
        Ok(protocol)
    }

    /// Every question of the protocol's own, in the order in which they are asked.
    pub fn questions(&self) -> Vec<Question<'_>> {
        let mut questions: Vec<_> = self.screening.iter().map(Screening::asked).collect();
        questions.extend(self.comprehension.iter().map(Comprehension::asked));
        questions.extend(self.closing.iter().map(Closing::asked));
        questions
    }

    /// The id of a question that cannot be asked, and what it needs.
    fn unsound_question(&self) -> Option<(&str, &'static str)> {
        let questions = self.questions();
        let is_repeated = |id: &str| questions.iter().filter(|other| other.id == id).count() > 1;
        for question in &self.screening {
            if is_repeated(&question.id) || !question.is_sound() {
                let wanted = "either a rising `range` or different `options`, \
                    with `ineligible` naming some but not all of them";
                return Some((&question.id, wanted));
            }
        }
        for question in &self.comprehension {
            if is_repeated(&question.id) || !question.is_sound() {
                return Some((&question.id, "different `options`, with `correct` counting from 1"));
            }
        }
        let unsound = self.closing.iter().find(|one| is_repeated(&one.id) || !one.is_sound())?;
        Some((&unsound.id, "different `options`, which `outside_help` and `harm` name exactly"))
    }

    /// Fails with the first key whose value cannot be used, and what it should be.
    fn check_values(&self) -> Result<(), (&'static str, &'static str)> {
        let require = |key, holds: bool, wanted| if holds { Ok(()) } else { Err((key, wanted)) };
        let Self { language, sample, allocation, tests, analysis, .. } = self;

        let is_tag = language.chars().all(|letter| letter.is_ascii_alphanumeric() || letter == '-');
        require("language", is_tag && !language.is_empty(), "a tag such as en")?;
        let is_first = self.format == Format::First;
        let has_later_questions = !self.comprehension.is_empty() || !self.closing.is_empty();
        require(
            "format",
            !(is_first && has_later_questions),
            "2, for comprehension or closing questions",
        )?;

        require(
            "randomised",
            (2..=MOST_PARTICIPANTS).contains(&sample.randomised),
            "from 2 to 100,000",
        )?;
        require("sd", sample.sd > 0.0 && sample.sd < 1.0, "between 0 and 1")?;
        require("rho", sample.rho.abs() < 1.0, "between -1 and 1")?;
        require("power", (0.5..1.0).contains(&sample.power), "from 0.5 to just under 1")?;
        require("loss", (0.0..1.0).contains(&sample.loss), "from 0 to just under 1")?;

        let sizes = &allocation.block_sizes;
        let are_even = sizes.iter().all(|&size| size > 0 && size % 2 == 0);
        require(
            "block_sizes",
            are_even && (1..=16).contains(&sizes.len()),
            "up to 16 even numbers above 0",
        )?;
        require(
            "stratify_by",
            self.strata().len() > 1,
            "the id of a screening question that has options",
        )?;

        require("level", (50..=99).contains(&tests.level), "a whole percentage from 50 to 99")?;
        let has_time =
            u32::from(tests.hours_to_finish) * 3600 > self.modules.minimum_seconds.into();
        require("hours_to_finish", has_time, "longer than the module's minimum time")?;
        let [opens, closes] = tests.follow_up_days;
        require("follow_up_days", opens < closes, "two numbers, the lower one first")?;
        require(
            "attention_failures_that_exclude",
            tests.attention_failures_that_exclude > 0,
            "at least 1",
        )?;

        require(
            "smallest_effect",
            (0.001..1.0).contains(&analysis.smallest_effect),
            "from 0.001 to just under 1",
        )?;
        require("most_excluded_percent", analysis.most_excluded_percent <= 100, "from 0 to 100")
    }

    /// The answers to the stratifying question. A stratum's number is its place here, from 0.
    pub fn strata(&self) -> &[String] {
        self.stratifier().map_or(&[], |question| &question.options)
    }

    pub fn stratifier(&self) -> Option<&Screening> {
        self.screening.iter().find(|question| question.id == self.allocation.stratify_by)
    }

    pub fn asks_about_outside_help(&self) -> bool {
        self.closing.iter().any(|question| !question.outside_help.is_empty())
    }

    /// The end of a sentence, for the pre-registration and the report.
    pub fn who_is_analysed(&self) -> String {
        let checks = match self.tests.attention_failures_that_exclude {
            1 => "passed every attention check".to_owned(),
            count => format!("failed fewer than {count} attention checks"),
        };
        let hours = counted(self.tests.hours_to_finish, "hour");
        format!("if they finished the post-test within {hours} of randomisation and {checks}.")
    }

    /// Each arm, and what the researchers call it.
    pub fn arms(&self) -> [(Arm, &str); 2] {
        [(Arm::A, &self.modules.a), (Arm::B, &self.modules.b)]
    }

    pub fn rule(&self) -> Rule {
        Rule {
            smallest_effect: self.analysis.smallest_effect,
            most_excluded_percent: self.analysis.most_excluded_percent,
        }
    }

    pub fn assumptions(&self) -> Assumptions {
        let Sample { sd, rho, power, loss, .. } = self.sample;
        Assumptions { sd, rho, power, loss, effect: self.analysis.smallest_effect, alpha: 0.05 }
    }

    /// What only the researcher can fill in.
    pub fn own_fields(&self) -> [OwnField<'_>; 9] {
        let field = |key, placeholder, value| OwnField { key, placeholder, value };
        [
            field("contact.researcher", "researcher", &self.contact.researcher),
            field("contact.institution", "institution", &self.contact.institution),
            field("contact.email", "email", &self.contact.email),
            field("ethics.board", "ethics_board", &self.ethics.board),
            field("ethics.reference", "ethics_reference", &self.ethics.reference),
            field("ethics.payment", "payment", &self.ethics.payment),
            field("ethics.data_protection", "data_protection", &self.ethics.data_protection),
            field("disclosure.sponsor", "sponsor", &self.disclosure.sponsor),
            field("disclosure.interests", "interests", &self.disclosure.interests),
        ]
    }
}

impl ManipulationCheck {
    /// What is compared, if anything is.
    pub fn measure(self) -> Option<&'static str> {
        match self {
            Self::BayesianError => Some("mean absolute error on the Bayesian items"),
            Self::Overconfidence => Some("overconfidence"),
            Self::Nothing => None,
        }
    }
}
