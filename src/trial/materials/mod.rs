//! Everything that a registration freezes: the protocol, the items, both modules and the texts.

mod check;
pub mod files;
mod items;
mod protocol;
pub mod settings;
mod syntax;
mod texts;

use std::path::Path;

use super::{allocation::Arm, analysis::Plan};
use crate::{
    Code, Error, Result,
    training::lesson::{self, Module},
};

pub use files::{Files, Listing};
pub use items::{Asked, BLOCKS, Item, Items};
pub use protocol::{ManipulationCheck, Protocol, Screening};
pub use settings::Settings;
pub use syntax::is_id;
pub use texts::Text;

/// The most that one of a study's files may hold.
pub const MOST_MEBIBYTES: u64 = 1;

/// A file's name in a study, and its text in the default one.
macro_rules! default_file {
    ($name:literal) => {
        ($name, include_str!(concat!("../../../content/study/", $name)))
    };
}

const DEFAULT_FILES: [(&str, &str); 17] = [
    default_file!("protocol.toml"),
    default_file!("items.toml"),
    default_file!("arm-b.toml"),
    default_file!("texts/consent.md"),
    default_file!("texts/pre-test.md"),
    default_file!("texts/module.md"),
    default_file!("texts/wait.md"),
    default_file!("texts/post-test.md"),
    default_file!("texts/interlude.md"),
    default_file!("texts/follow-up.md"),
    default_file!("texts/debrief.md"),
    default_file!("texts/screened-out.md"),
    default_file!("texts/no-consent.md"),
    default_file!("texts/full.md"),
    default_file!("texts/withdraw.md"),
    default_file!("texts/withdrawn.md"),
    ("arm-a.toml", lesson::SOURCE),
];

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
        if self.protocol.allocation != next.protocol.allocation {
            Some("the block sizes or the strata")
        } else if !self.screening_layout().eq(next.screening_layout()) {
            Some("the screening questions' ids or options")
        } else if self.protocol.tests.level != next.protocol.tests.level {
            Some("the level")
        } else if [Arm::A, Arm::B]
            .into_iter()
            .any(|arm| !self.step_kinds(arm).eq(next.step_kinds(arm)))
        {
            Some("the kinds or order of a module's steps")
        } else if !self.items.ids().eq(next.items.ids())
            || !self.item_layout().eq(next.item_layout())
        {
            Some("the items' ids, kinds, blocks or order")
        } else if self.items.replaced_in(&next.items).is_some() {
            Some("what an item or attention check asks for")
        } else {
            None
        }
    }

    fn screening_layout(&self) -> impl Iterator<Item = (&String, &Vec<String>)> {
        self.protocol.screening.iter().map(|question| (&question.id, &question.options))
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
