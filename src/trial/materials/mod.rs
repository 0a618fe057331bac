//! Everything that a registration freezes: the protocol, the items, both modules and the texts.

mod check;
pub mod defaults;
pub mod files;
mod format;
mod items;
mod protocol;
mod questions;
pub mod settings;
mod syntax;
mod texts;

use std::path::Path;

use super::{allocation::Arm, analysis::Plan};
use crate::{
    Code, Error, Result, content,
    screen::{Language, language::words},
    text::quoted,
    training::lesson::{self, Module, with_level},
};

pub use files::{Files, Listing};
pub use format::Format;
pub use items::{Asked, BLOCKS, Item, Items};
pub use protocol::{ManipulationCheck, Protocol};
pub use questions::{Question, Screening};
pub use settings::Settings;
pub use syntax::is_id;
pub use texts::Text;

/// The most that one of a study's files may hold.
pub const MOST_MEBIBYTES: u64 = 1;

#[derive(serde::Deserialize)]
struct Formatted {
    format: Format,
}

pub struct Materials {
    pub files: Files,
    pub protocol: Protocol,
    pub items: Items,
    modules: [Module; 2],
    /// A study of format 1 has none of its own.
    language: Option<Language>,
}

impl Materials {
    pub fn read_files(folder: &Path) -> Result<Files> {
        if !folder.join(protocol::NAME).exists() {
            let message =
                format!("{} is not a study, since it has no {}", folder.display(), protocol::NAME);
            return Err(Error::new(
                Code::NoStudy,
                message,
                "Name a study's folder, or make one with `calibrant trial init`.",
            ));
        }
        let text = files::read_text(&folder.join(protocol::NAME), MOST_MEBIBYTES)?;
        // A protocol that cannot be read is refused when it is parsed, whichever files are here.
        let stated = content::parse::<Formatted>(protocol::NAME, &text);
        Files::read(
            folder,
            stated.map_or(Format::First, |stated| stated.format).files(),
            MOST_MEBIBYTES,
        )
    }

    pub fn parse(files: Files) -> Result<Self> {
        let mut protocol = Protocol::parse(files.get(protocol::NAME))?;
        let mut language = None;
        if protocol.format == Format::Second {
            if !Language::is_known(&protocol.language) {
                let error = Error::new(
                    Code::BadContent,
                    "`language` cannot have this value",
                    "Make it a tag such as de or pt-BR.",
                );
                return Err(syntax::placed(
                    error,
                    protocol::NAME,
                    files.get(protocol::NAME),
                    "language =",
                ));
            }
            language = Some(Language::new(&protocol.language, files.get(words::FILE))?);
        }
        // The level is only digits, so it can be filled in before the TOML is read.
        let level = protocol.tests.level;
        let filled = |name: &str| match &language {
            Some(language) => with_level(files.get(name), level, language),
            None => files.get(name).to_owned(),
        };
        if language.is_some() {
            protocol = Protocol::parse(&filled(protocol::NAME))?;
        }
        let items = Items::parse(&filled(items::NAME))?;
        let module = |arm| Module::parse(&module_file(arm), &filled(&module_file(arm)));
        let modules = [module(Arm::A)?, module(Arm::B)?];
        Ok(Self { files, protocol, items, modules, language })
    }

    pub fn format(&self) -> Format {
        self.protocol.format
    }

    pub fn language(&self) -> &Language {
        self.language.as_ref().unwrap_or_else(|| Language::first_release())
    }

    pub fn module(&self, arm: Arm) -> &Module {
        &self.modules[usize::from(arm == Arm::B)]
    }

    /// A text's title, and its body as Markdown.
    pub fn text(&self, text: Text) -> (String, String) {
        let mut source = self.files.get(&text.file()).to_owned();
        if let Some(language) = &self.language {
            source = with_level(&source, self.protocol.tests.level, language);
        }
        let (title, body) = texts::split(&source);
        (title.unwrap_or("Study").to_owned(), texts::filled(body, &self.protocol))
    }

    /// What `next` changes that would make the answers, slots or open pages mean something else.
    pub fn unsafe_change(&self, next: &Self) -> Option<String> {
        let what = if self.protocol.allocation != next.protocol.allocation {
            "the block sizes or the strata"
        } else if self.protocol.tests.level != next.protocol.tests.level {
            "the level"
        } else if !self.question_layout().eq(next.question_layout()) {
            "the ids or options of the protocol's questions"
        } else if self.language.is_some() && self.protocol.language != next.protocol.language {
            "the language"
        } else if [Arm::A, Arm::B]
            .into_iter()
            .any(|arm| !self.step_kinds(arm).eq(next.step_kinds(arm)))
        {
            "the kinds or order of a module's steps"
        } else if !self.items.ids().eq(next.items.ids())
            || !self.item_layout().eq(next.item_layout())
        {
            "the items' ids, kinds, blocks or order"
        } else {
            let id = quoted(self.items.replaced_in(&next.items)?);
            return Some(format!(
                "what {id} asks for (its unit, its rates, or its text and its key both)"
            ));
        };
        Some(what.to_owned())
    }

    fn question_layout(&self) -> impl Iterator<Item = (&str, &[String])> {
        self.protocol.questions().into_iter().map(|question| (question.id, question.options))
    }

    fn step_kinds(&self, arm: Arm) -> impl Iterator<Item = std::mem::Discriminant<lesson::Step>> {
        self.module(arm).steps().map(std::mem::discriminant)
    }

    fn item_layout(&self) -> impl Iterator<Item = (usize, items::ItemKind)> {
        self.items.all.iter().map(|item| (item.block, item.kind))
    }

    pub fn plan(&self) -> Plan<'_> {
        Plan { protocol: &self.protocol, items: &self.items }
    }
}

fn module_file(arm: Arm) -> String {
    format!("arm-{arm}.toml")
}
