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
        let refuse = |message, hint, key| {
            Err(placed(Error::new(Code::BadContent, message, hint), NAME, text, key))
        };
        if !(settings.return_link.is_empty()
            || ["https://", "http://"]
                .iter()
                .any(|scheme| settings.return_link.starts_with(scheme)))
        {
            return refuse(
                "the return link is not a web address",
                "Start it with https://, or leave it empty for none.",
                "return_link =",
            );
        }
        let Codes { main, follow_up, screen_out, no_consent, full } = &settings.codes;
        let paying_twice =
            [main, follow_up].iter().any(|code| [screen_out, no_consent, full].contains(code))
                || main == follow_up;
        if paying_twice
            || ![main, follow_up, screen_out, no_consent, full].iter().all(|code| is_id(code))
        {
            let hint = "Write each in letters and digits, and use the codes of the main part and the follow-up for nothing else.";
            return refuse("these codes cannot be used", hint, "[codes]");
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
