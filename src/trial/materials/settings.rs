//! `settings.toml`: how participants come and go. It is no part of the registration.

use serde::Deserialize;

use super::{is_id, syntax::placed};
use crate::{Code, Error, Result, content, secrets};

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
