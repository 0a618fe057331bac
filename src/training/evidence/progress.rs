//! A player's progress in the evidence drill.

use serde::Serialize;
use serde_json::json;

use super::{Evidence, Game, Readouts, Round, Turn, readouts::Standing, scenario::ROUNDS};
use crate::{
    probability::Probability,
    scoring::brier,
    text::counted,
    training::{
        AnswerRow, DrillName, DrillProgress,
        improvement::{Improvement, Sides},
        progress::{Need, Summary, Trend, commonest, latest, mean, trend_points},
    },
    view::{Block, Figure, NumberFormat},
};

/// The rounds of a game share their luck, so whole games are compared.
const GAMES: Sides = Sides { fewest: 2, most: 10, noun: "games" };
/// What to practise is judged on this many of the latest rounds.
const RECENT_ROUNDS: usize = 5 * ROUNDS;

#[derive(Serialize)]
pub(super) struct EvidenceRecord {
    answered: usize,
    #[serde(flatten)]
    pub readouts: Readouts,
    /// The score.
    trend: Vec<f64>,
    /// The games whose truth was revealed, and the Brier scores of their final beliefs.
    games: usize,
    pub brier: Option<f64>,
    pub ideal_brier: Option<f64>,
    /// In the mean of the two scores.
    pub improvement: Option<Improvement>,
}

impl DrillProgress for Evidence {
    fn record(&self) -> serde_json::Value {
        json!({ "evidence": self.figures() })
    }

    fn standing(&self) -> Option<String> {
        let rounds = self.rounds();
        let scores = both_scores(&Readouts::from_rounds(&rounds))?;
        Some(format!("{scores}, over {}", counted(rounds.len(), "round")))
    }

    fn next_step(&self) -> String {
        match (self.unfinished(), mistake(&self.recent_readouts())) {
            (Some(game), _) if game.piece().is_none() => "See how your mystery ends.".into(),
            (Some(game), _) => format!("Carry on from round {}.", game.turns.len() + 1),
            (None, Some(mistake)) => format!("Beware of {mistake}"),
            (None, None) if self.games.is_empty() => "Solve your first mystery.".into(),
            (None, None) => "A new claim is waiting.".into(),
        }
    }

    fn need(&self) -> Option<Need> {
        let played = self.unfinished().map_or(0, |game| game.turns.len());
        // A game that lacks only its ending is followed by a whole one.
        let answers = ROUNDS - played % ROUNDS;
        let recent = self.recent_readouts();
        let Some(path_score) = recent.path_score else {
            return Some(Need::untried(answers, "clue"));
        };
        let (weight, reason) = match mistake(&recent) {
            Some(mistake) => (1.0, format!("Lately you have been {mistake}")),
            None => (
                ((100.0 - path_score) / 25.0).min(1.0),
                format!("Your path score has lately been {path_score:.0}."),
            ),
        };
        Some(Need { weight, reason, answers, noun: "clue" })
    }

    fn answered(&self) -> usize {
        self.games.iter().map(|game| game.turns.len()).sum()
    }

    fn latest_in_words(&self, count: usize) -> String {
        let turns = self.games.iter().flat_map(|game| &game.turns);
        let rounds: Vec<_> = turns.map(|turn| turn.round).collect();
        both_scores(&Readouts::from_rounds(latest(&rounds, count))).unwrap_or_default()
    }

    fn blocks(&self) -> Vec<Block> {
        let record = self.figures();
        let Some(still) = record.readouts.standing_still else { return Vec::new() };
        let mut figures = record.readouts.figures();
        if let Some(own) = record.brier {
            let ideal = NumberFormat::Score.or_dash(record.ideal_brier);
            let note =
                format!("over {}; the ideal path scored {ideal}", counted(record.games, "game"));
            figures.push(Figure::new(
                "Brier score of final beliefs",
                NumberFormat::Score.number(own),
                note,
            ));
        }
        let guide = Some(("Still", still));
        let trend = Trend { label: "Score", top: 100.0, unit: "", values: record.trend, guide };
        let summary = Summary {
            title: DrillName::Evidence.title(),
            figures,
            remarks: Vec::from_iter(mistake(&record.readouts).map(commonest)),
            chart: trend.block(),
            improvement: GAMES
                .blocks("Evidence", &[("Mean of both scores", record.improvement.as_ref())]),
        };
        vec![summary.block()]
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
    /// The readouts of every recorded round.
    pub fn readouts(&self) -> Readouts {
        Readouts::from_rounds(&self.rounds())
    }

    pub(super) fn figures(&self) -> EvidenceRecord {
        let rounds = self.rounds();
        let mut briers = Vec::new();
        let mut game_scores = Vec::new();
        for game in self.games.iter().filter(|game| game.is_whole()) {
            let both = |turn: &Turn| turn.round.score().midpoint(turn.round.path_score());
            game_scores.extend(mean(&game.turns, both));
            briers.extend(game.briers());
        }
        EvidenceRecord {
            answered: rounds.len(),
            readouts: Readouts::from_rounds(&rounds),
            trend: trend_points(&rounds, |round| round.score()),
            games: briers.len(),
            brier: mean(&briers, |(own, _)| *own),
            ideal_brier: mean(&briers, |(_, ideal)| *ideal),
            improvement: Improvement::in_scores(&game_scores, GAMES),
        }
    }

    fn rounds(&self) -> Vec<Round> {
        self.games.iter().flat_map(Game::recorded).map(|(turn, _)| turn.round).collect()
    }

    fn recent_readouts(&self) -> Readouts {
        Readouts::from_rounds(latest(&self.rounds(), RECENT_ROUNDS))
    }
}

impl Game {
    /// The Brier scores of the player's final belief and of the ideal one.
    fn briers(&self) -> Option<(f64, f64)> {
        self.resolved()?;
        let is_true = self.scenario.is_true?;
        let score = |percent: f64| brier(Probability::saturating(percent / 100.0), is_true);
        Some((score(self.belief()), score(self.scenario.ideal_ending())))
    }
}

fn both_scores(readouts: &Readouts) -> Option<String> {
    Some(format!("Score {:.0} and path score {:.0}", readouts.score?, readouts.path_score?))
}

/// Completes "Your commonest mistake is …".
fn mistake(readouts: &Readouts) -> Option<&'static str> {
    if readouts.bias_standing() == Some(Standing::Above) {
        return Some(
            "moving more for evidence that agrees with you. Ask what you would do if it pointed the other way.",
        );
    }
    match readouts.responsiveness_standing()? {
        Standing::Below if readouts.moves_the_wrong_way() => {
            Some("moving against the evidence. Check which way it points before you ask how far.")
        }
        Standing::Below => {
            Some("moving too little. A ratio of 3 to 1 takes 50% all the way to 75%.")
        }
        Standing::Above => {
            Some("moving too much. A vivid story from a weak source is worth only a few points.")
        }
        Standing::Near | Standing::Unclear => None,
    }
}
