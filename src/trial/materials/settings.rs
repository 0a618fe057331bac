//! `settings.toml`: how participants come, go and are paid. It is no part of the registration.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::{is_id, syntax::placed};
use crate::{Code, Diagnostic, Error, Result, content, probability::number, secrets};

pub const NAME: &str = "settings.toml";
const TEMPLATE: &str = include_str!("../../../content/study/settings.toml");

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Settings {
    #[serde(rename = "format")]
    _format: u32,
    pub return_link: String,
    pub open_link: bool,
    pub codes: Codes,
    pub pay: Option<Pay>,
    pub registry: Option<Registry>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Pay {
    pub currency: String,
    pub main: Money,
    pub follow_up: Money,
    pub screen_out: Money,
    pub pre_test: Money,
    pub part: Money,
    #[serde(default)]
    pub platform_pays_screen_out: bool,
}

/// In hundredths, so that sums are exact.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize, Serialize)]
#[serde(try_from = "f64", into = "f64")]
pub struct Money(pub u64);

/// Where the pre-registration was posted.
#[derive(Clone, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct Registry {
    pub name: String,
    pub link: String,
}

impl TryFrom<f64> for Money {
    type Error = &'static str;

    fn try_from(amount: f64) -> Result<Self, Self::Error> {
        let hundredths = number::shifted(amount, 2);
        if hundredths.fract() != 0.0 || !(0.0..=1e11).contains(&hundredths) {
            return Err("an amount cannot be negative, or have over two decimals");
        }
        Ok(Self(hundredths as u64))
    }
}

impl From<Money> for f64 {
    fn from(money: Money) -> Self {
        money.0 as f64 / 100.0
    }
}

impl fmt::Display for Money {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}.{:02}", self.0 / 100, self.0 % 100)
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Codes {
    pub main: String,
    pub follow_up: String,
    pub screen_out: String,
    pub no_consent: String,
    pub full: String,
}

impl Pay {
    /// A warning if the sentence that participants read names amounts, and these are not among them.
    pub fn unlike(&self, promise: &str) -> Option<Diagnostic> {
        let words =
            promise.split(|letter: char| !letter.is_ascii_digit() && !".,".contains(letter));
        let amounts = words.map(|word| word.trim_matches(['.', ',']).replace(',', "."));
        let promised: Vec<Money> =
            amounts.filter_map(|amount| number::decimal(&amount)?.try_into().ok()).collect();
        let has_both = promised.contains(&self.main) && promised.contains(&self.follow_up);
        let has_sum = promised == [Money(self.main.0 + self.follow_up.0)];
        if promised.is_empty() || has_both || has_sum {
            return None;
        }
        let message = format!(
            "[pay] has {} and {} for the follow-up, but participants are told: {promise}",
            self.main, self.follow_up
        );
        let hint = "Make the amounts agree with the protocol's `payment`.";
        Some(Diagnostic::warning(Code::BadContent, message, hint).in_file(NAME))
    }
}

impl Settings {
    pub fn parse(text: &str) -> Result<Self> {
        let settings: Self = content::parse(NAME, text)?;
        let link = &settings.return_link;
        if !link.is_empty() && !link.starts_with("https://") && !link.starts_with("http://") {
            let hint = "Start it with https://, or leave it empty for none.";
            let error = Error::new(Code::BadContent, "the return link is not a web address", hint);
            return Err(placed(error, NAME, text, "return_link ="));
        }
        if !settings.codes.are_sound() {
            let hint = "Write each in letters and digits, \
                and use the codes of the main part and the follow-up for nothing else.";
            let error = Error::new(Code::BadContent, "these codes cannot be used", hint);
            return Err(placed(error, NAME, text, "[codes]"));
        }
        Ok(settings)
    }

    /// The file for a new study, with codes that no one can guess.
    pub fn fresh_text() -> Result<String> {
        let mut text = TEMPLATE.replace("\r\n", "\n");
        while text.contains("RANDOM") {
            text = text.replacen(
                "RANDOM",
                &format!("C{}", secrets::hex(&secrets::random::<4>()?).to_uppercase()),
                1,
            );
        }
        Ok(text)
    }
}

impl Codes {
    /// A code that earns pay must mean nothing else.
    fn are_sound(&self) -> bool {
        let paid = [&self.main, &self.follow_up];
        let unpaid = [&self.screen_out, &self.no_consent, &self.full];
        let is_shared =
            self.main == self.follow_up || paid.iter().any(|code| unpaid.contains(code));
        !is_shared && paid.iter().chain(&unpaid).all(|code| is_id(code))
    }
}
