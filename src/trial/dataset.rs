//! A study's data as the rows of its public export.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize, de::DeserializeOwned};

use super::{
    allocation::Arm,
    materials::{Files, Listing},
    stage::{Ending, Stage},
};
use crate::{
    Code, Error, Result,
    probability::Guess,
    tables::write::{csv_text, unguarded},
};

/// These say nothing of anyone's arm.
pub const OPEN_FILES: [&str; 3] = ["participants.csv", "demographics.csv", "answers.csv"];
/// These are kept back until the study is unblinded.
pub const SEALED_FILES: [&str; 2] = ["allocation.csv", "module.csv"];

#[derive(Default)]
pub struct Dataset {
    pub participants: Vec<Participation>,
    pub demographics: Vec<Demographic>,
    pub answers: Vec<TestAnswer>,
    pub allocation: Vec<Allocation>,
    pub module: Vec<ModuleAnswer>,
}

#[derive(Default, Serialize, Deserialize)]
pub struct Participation {
    pub participant: u32,
    pub reached: Stage,
    pub ending: Option<Ending>,
    pub reason: String,
    pub rotation: Option<u32>,
    pub randomised: bool,
}

#[derive(Default, Serialize, Deserialize)]
pub struct Demographic {
    pub participant: u32,
    pub question: String,
    pub answer: String,
}

#[derive(Default, Serialize, Deserialize)]
pub struct TestAnswer {
    pub participant: u32,
    pub test: Stage,
    pub order: u32,
    pub item: String,
    pub low: f64,
    pub guess: f64,
    pub high: f64,
    pub seconds: f64,
}

#[derive(Serialize, Deserialize)]
pub struct Allocation {
    pub participant: u32,
    pub stratum: u32,
    pub slot: u32,
    pub arm: Arm,
}

#[derive(Default, Serialize, Deserialize)]
pub struct ModuleAnswer {
    pub participant: u32,
    pub page: u32,
    pub step: String,
    pub answer: String,
    pub seconds: f64,
}

impl Dataset {
    pub fn open_files(&self) -> Result<Files> {
        let texts = [
            csv_text(&self.participants, &Participation::default())?,
            csv_text(&self.demographics, &Demographic::default())?,
            csv_text(&self.answers, &TestAnswer::default())?,
        ];
        Ok(Files(OPEN_FILES.map(String::from).into_iter().zip(texts).collect()))
    }

    pub fn sealed_files(&self) -> Result<Files> {
        let blank = Allocation { participant: 0, stratum: 0, slot: 0, arm: Arm::A };
        let texts = [
            csv_text(&self.allocation, &blank)?,
            csv_text(&self.module, &ModuleAnswer::default())?,
        ];
        Ok(Files(SEALED_FILES.map(String::from).into_iter().zip(texts).collect()))
    }

    pub fn parse(open: &Files, sealed: &Files) -> Result<Self> {
        let mut demographics: Vec<Demographic> = rows(open, OPEN_FILES[1])?;
        for row in &mut demographics {
            row.answer = unguarded(&row.answer).to_owned();
        }
        Ok(Self {
            participants: rows(open, OPEN_FILES[0])?,
            demographics,
            answers: rows(open, OPEN_FILES[2])?,
            allocation: rows(sealed, SEALED_FILES[0])?,
            module: rows(sealed, SEALED_FILES[1])?,
        })
    }

    /// The number of rows in each of the files that are `listed`.
    pub fn row_counts(&self, listed: &Listing) -> BTreeMap<String, usize> {
        let names = OPEN_FILES.into_iter().chain(SEALED_FILES).map(String::from);
        let counts = [
            self.participants.len(),
            self.demographics.len(),
            self.answers.len(),
            self.allocation.len(),
            self.module.len(),
        ];
        names.zip(counts).filter(|(name, _)| listed.contains_key(name)).collect()
    }
}

impl TestAnswer {
    pub fn as_guess(&self) -> Guess {
        Guess { low: self.low, guess: self.guess, high: self.high }
    }
}

fn rows<T: DeserializeOwned>(files: &Files, name: &str) -> Result<Vec<T>> {
    let rows: csv::Result<_> =
        csv::Reader::from_reader(files.get(name).as_bytes()).deserialize().collect();
    rows.map_err(|cause| {
        Error::new(Code::BadTable, cause.to_string(), "Get the export again from its source.")
            .in_file(name)
    })
}
