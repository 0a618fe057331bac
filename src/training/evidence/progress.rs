//! A player's progress in the evidence drill.

use serde::Serialize;
use serde_json::json;

use super::{Evidence, Game, Readouts};
use crate::{
    text::counted,
    training::{
        AnswerRow, DrillName, DrillProgress,
        progress::{Trend, summary, trend_points},
    },
    view::Block,
};

/// No mistake is named until a whole game has been played.
const ENOUGH_ROUNDS: usize = 8;

#[derive(Serialize)]
struct EvidenceRecord {
    answered: usize,
    #[serde(flatten)]
    readouts: Readouts,
    /// The score.
    trend: Vec<f64>,
}

impl DrillProgress for Evidence {
    fn record(&self) -> serde_json::Value {
        json!({ "evidence": self.figures() })
    }

    fn standing(&self) -> Option<String> {
        let record = self.figures();
        let score = record.readouts.score?;
        Some(format!("Score {score:.0} over {}", counted(record.answered, "round")))
    }

    fn blocks(&self) -> Vec<Block> {
        let record = self.figures();
        let Some(still) = record.readouts.standing_still else { return Vec::new() };
        let mistake = commonest_mistake(&record).map(String::from);
        let guide = Some(("Still", still));
        let trend = Trend { label: "Score", top: 100.0, unit: "", values: record.trend, guide };
        vec![summary(
            DrillName::Evidence.title(),
            record.readouts.figures(),
            mistake,
            trend.block(),
        )]
    }

    fn answer_rows(&self) -> Vec<AnswerRow> {
        let mut rows = Vec::new();
        for game in &self.games {
            for (turn, piece) in game.recorded() {
                let side = if piece.push() > 0.0 { "for" } else { "against" };
                rows.push(AnswerRow {
                    level: Some(piece.reliability),
                    answer: Some(turn.round.answer / 100.0),
                    truth: Some(turn.round.target() / 100.0),
                    score: Some(turn.round.score()),
                    note: piece.text.clone(),
                    ..AnswerRow::new(
                        turn.at,
                        DrillName::Evidence,
                        side,
                        game.scenario.claim.clone(),
                    )
                });
            }
        }
        rows
    }
}

impl Evidence {
    fn figures(&self) -> EvidenceRecord {
        let turns = self.games.iter().flat_map(Game::recorded);
        let rounds: Vec<_> = turns.map(|(turn, _)| turn.round).collect();
        EvidenceRecord {
            answered: rounds.len(),
            readouts: Readouts::from_rounds(&rounds),
            trend: trend_points(&rounds, |round| round.score()),
        }
    }
}

fn commonest_mistake(record: &EvidenceRecord) -> Option<&'static str> {
    if record.answered < ENOUGH_ROUNDS {
        return None;
    }
    if record.readouts.bias_index.is_some_and(|index| index >= 0.15) {
        return Some(
            "moving more for evidence that agrees with you. Ask what you would do if it pointed the other way.",
        );
    }
    match record.readouts.responsiveness? {
        ..0.0 => {
            Some("moving against the evidence. Check which way it points before you ask how far.")
        }
        ..0.85 => Some("moving too little. A ratio of 3 to 1 takes 50% all the way to 75%."),
        1.15.. => {
            Some("moving too much. A vivid story from a weak source is worth only a few points.")
        }
        _ => None,
    }
}
