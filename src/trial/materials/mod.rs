//! Everything that a registration freezes: the protocol, the items, both modules and the texts.

mod check;
pub mod files;
mod items;
mod protocol;
pub mod settings;
mod syntax;
mod texts;

use std::path::Path;

pub use files::{Files, Listing};
pub use items::{Asked, BLOCKS, Item, Items};
pub use protocol::{Manipulation, Protocol, Screening};
pub use settings::Settings;
pub use syntax::is_id;
pub use texts::Text;

use super::allocation::Arm;
use crate::{
    Code, Error, Result,
    training::lesson::{self, Module},
};

/// The most that one of a study's files may hold.
pub const MOST_MEBIBYTES: u64 = 1;

macro_rules! default_files {
    ($($name:literal)*) => { [$(($name, include_str!(concat!("../../../content/study/", $name))),)* ("arm-a.toml", lesson::SOURCE)] };
}

const DEFAULT_FILES: [(&str, &str); 17] = default_files! {
    "protocol.toml" "items.toml" "arm-b.toml" "texts/consent.md" "texts/pre-test.md" "texts/module.md" "texts/wait.md"
    "texts/post-test.md" "texts/interlude.md" "texts/follow-up.md" "texts/debrief.md" "texts/screened-out.md"
    "texts/no-consent.md" "texts/full.md" "texts/withdraw.md" "texts/withdrawn.md"
};

pub struct Materials {
    pub files: Files,
    pub protocol: Protocol,
    pub items: Items,
    modules: [Module; 2],
}

impl Materials {
    pub fn default_files() -> Files {
        Files(
            DEFAULT_FILES
                .iter()
                .map(|(name, text)| ((*name).to_owned(), text.replace("\r\n", "\n")))
                .collect(),
        )
    }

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
        Files::read(folder, DEFAULT_FILES.map(|(name, _)| name), MOST_MEBIBYTES)
    }

    pub fn parse(files: Files) -> Result<Self> {
        let module = |arm| Module::parse(&module_file(arm), files.get(&module_file(arm)));
        Ok(Self {
            protocol: Protocol::parse(files.get(protocol::NAME))?,
            items: Items::parse(files.get(items::NAME))?,
            modules: [module(Arm::A)?, module(Arm::B)?],
            files,
        })
    }

    pub fn module(&self, arm: Arm) -> &Module {
        &self.modules[usize::from(arm == Arm::B)]
    }

    /// A text's title, and its body as Markdown.
    pub fn text(&self, text: Text) -> (String, String) {
        let (title, body) = texts::split(self.files.get(&text.file()));
        (title.unwrap_or("Study").to_owned(), texts::filled(body, &self.protocol))
    }

    /// What `next` changes that would make the answers, slots or open pages mean something else.
    pub fn unsafe_change(&self, next: &Self) -> Option<&'static str> {
        let items = |materials: &Self| -> Vec<_> {
            let blocks = materials
                .items
                .all
                .iter()
                .map(|item| Some((item.block, item.kind)))
                .chain(std::iter::repeat(None));
            materials.items.ids().map(str::to_owned).zip(blocks).collect()
        };
        let steps = |materials: &Self| {
            materials
                .modules
                .each_ref()
                .map(|module| module.steps().map(std::mem::discriminant).collect::<Vec<_>>())
        };
        let screening = |materials: &Self| -> Vec<_> {
            materials
                .protocol
                .screening
                .iter()
                .map(|question| (question.id.clone(), question.options.clone()))
                .collect()
        };
        let changes = [
            (self.protocol.allocation != next.protocol.allocation, "the block sizes or the strata"),
            (screening(self) != screening(next), "the screening questions' ids or options"),
            (self.protocol.tests.level != next.protocol.tests.level, "the level"),
            (steps(self) != steps(next), "the kinds or order of a module's steps"),
            (items(self) != items(next), "the items' ids, kinds, blocks or order"),
            (
                self.items.replaced_in(&next.items).is_some(),
                "what an item or attention check asks for",
            ),
        ];
        changes.into_iter().find(|(has_changed, _)| *has_changed).map(|(_, what)| what)
    }
}

fn module_file(arm: Arm) -> String {
    format!("arm-{arm}.toml")
}
