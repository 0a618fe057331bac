//! What the process knows beyond a command's own arguments: the ledger, the user and the clock.

use std::{
    env,
    path::{Path, PathBuf},
};

use super::{Global, output::Output};
use crate::{
    Code, Error, Result,
    ledger::LedgerFile,
    operations::{Channel, Context, Sight, Store},
    text::quoted,
    time::{Clock, Moment},
};

pub struct Environment {
    pub output: Output,
    pub clock: Clock,
    /// The name that was given, if one was.
    pub named: Option<String>,
    file: Option<PathBuf>,
}

impl Environment {
    pub fn new(global: Global) -> Result<Self> {
        let fixed = variable("CALIBRANT_NOW").map(|now| {
            let time = Moment::parse(&now).ok().filter(|moment| moment.offset.is_some());
            time.map(|moment| moment.or_day_start(&jiff::tz::TimeZone::UTC)).ok_or_else(|| {
                let message =
                    format!("CALIBRANT_NOW is {}, which is not an RFC 3339 time", quoted(&now));
                Error::new(Code::BadDate, message, "Write it as 2026-12-01T09:00:00Z, or unset it.")
            })
        });
        let file =
            global.file.map(|path| if path.is_dir() { path.join(LedgerFile::NAME) } else { path });
        let named = global.who.map(|who| who.trim().to_owned()).filter(|who| !who.is_empty());
        Ok(Self {
            output: Output { json: global.json },
            clock: Clock(fixed.transpose()?),
            named,
            file,
        })
    }

    pub fn context(&self) -> Result<Context> {
        Ok(Context {
            store: Store::new(self.ledger()?, self.clock),
            who: self.who(),
            sight: Sight::usual_for(&self.who()),
            channel: Channel::Terminal,
            expected_version: None,
        })
    }

    pub fn who(&self) -> String {
        let home = || Some(env::home_dir()?.file_name()?.to_str()?.to_owned());
        let login = || ["USER", "LOGNAME", "USERNAME"].into_iter().find_map(variable).or_else(home);
        self.named
            .clone()
            .unwrap_or_else(|| format!("human:{}", login().as_deref().unwrap_or("me")))
    }

    /// The one named, else the nearest at or above this folder, else the personal one.
    pub fn ledger(&self) -> Result<LedgerFile> {
        if self.file.is_some() || Path::new(LedgerFile::NAME).exists() {
            return Ok(self.ledger_here());
        }
        let here = env::current_dir().unwrap_or_default();
        let above = here.ancestors().map(|folder| LedgerFile::new(folder.join(LedgerFile::NAME)));
        above.chain(self.personal_ledger()).find(|file| file.path().is_file()).ok_or_else(|| {
            let hint = "Start one here with `calibrant init`, or a personal one with `calibrant init --global`.";
            Error::new(Code::NoLedger, "there is no PREDICTIONS.md in this folder or above it", hint)
        })
    }

    /// The one named, else the one in this folder, whether or not it exists.
    pub fn ledger_here(&self) -> LedgerFile {
        LedgerFile::new(self.file.clone().unwrap_or_else(|| LedgerFile::NAME.into()))
    }

    pub fn personal_ledger(&self) -> Result<LedgerFile> {
        Ok(LedgerFile::new(self.data_folder()?.join(LedgerFile::NAME)))
    }

    pub fn data_folder(&self) -> Result<PathBuf> {
        let standard = || {
            directories::ProjectDirs::from("", "", "calibrant")
                .map(|folders| folders.data_dir().to_owned())
        };
        let moved =
            env::var_os("CALIBRANT_HOME").filter(|path| !path.is_empty()).map(PathBuf::from);
        moved.or_else(standard).ok_or_else(|| {
            Error::new(Code::Io, "this account has no data folder", "Set CALIBRANT_HOME to one.")
        })
    }
}

fn variable(name: &str) -> Option<String> {
    env::var_os(name)
        .map(|value| value.to_string_lossy().into_owned())
        .filter(|value| !value.is_empty())
}
