//! A player's progress, and their answers for export.

use serde::Serialize;
use serde_json::{Map, Value};

use crate::{
    Result,
    tables::write::csv_text,
    text::printable,
    training::{AnswerRow, DrillName, DrillProgress, Player},
};

const EXPORT_FORMAT: u32 = 1;

#[derive(Serialize)]
pub struct Progress {
    pub player: String,
    #[serde(flatten)]
    record: Map<String, Value>,
    /// The drills that the words are about. The JSON is always about all of them.
    #[serde(skip)]
    pub drills: Vec<(DrillName, Box<dyn DrillProgress>)>,
}

#[derive(Serialize)]
pub struct Answers {
    format: u32,
    player: String,
    /// Oldest first.
    answers: Vec<AnswerRow>,
}

pub fn progress(player: &Player) -> Result<Progress> {
    let drills = every_drill(player)?;
    let mut record = Map::new();
    for (_, drill) in &drills {
        if let Value::Object(keys) = drill.record() {
            record.extend(keys);
        }
    }
    Ok(Progress { player: player.name.clone(), record, drills })
}

pub fn answers(player: &Player) -> Result<Answers> {
    let mut answers = Vec::new();
    for (_, drill) in every_drill(player)? {
        answers.extend(drill.answer_rows());
    }
    answers.sort_by_key(|row| row.time);
    for row in &mut answers {
        row.note = harmless(&row.note);
    }
    Ok(Answers { format: EXPORT_FORMAT, player: harmless(&player.name), answers })
}

/// What a player typed, with its lines kept but nothing that a terminal would act on.
fn harmless(text: &str) -> String {
    text.lines().map(printable).collect::<Vec<_>>().join("\n")
}

/// The games, and then the lesson.
fn every_drill(player: &Player) -> Result<Vec<(DrillName, Box<dyn DrillProgress>)>> {
    let mut drills = Vec::new();
    for &name in DrillName::ALL {
        drills.push((name, player.progress_in(name)?));
    }
    drills.sort_by_key(|(name, _)| *name == DrillName::Lesson);
    Ok(drills)
}

impl Progress {
    pub fn about_only(mut self, drill: DrillName) -> Self {
        self.drills.retain(|(name, _)| *name == drill);
        self
    }

    /// A few words on how far the player has come in one drill.
    pub fn standing(&self, drill: DrillName) -> Option<String> {
        let (_, progress) = self.drills.iter().find(|(name, _)| *name == drill)?;
        progress.standing()
    }
}

impl Answers {
    pub fn csv(&self) -> Result<String> {
        csv_text(&self.answers, &AnswerRow::default())
    }
}
