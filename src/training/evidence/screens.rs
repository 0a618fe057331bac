//! What the player sees.

use super::{
    Evidence, Game, Readouts, Round, Settings, Speed,
    readouts::{WEIGHT, target},
    scenario::{Piece, ROUNDS},
};
use crate::{
    screen::{Control, Input, Screen, amount},
    text::{capitalised, counted},
    training::DrillName,
    view::{
        Block, Clue, Figure,
        charts::{Dial, Stroke, TrendChart, TrendLine},
    },
};

const METHOD: &str = "Evidence of reliability r multiplies or divides your odds by e to the power of 2.2 × r. The 2.2 is a \
    convention of this game, not a law: it makes the best evidence worth about 8 to 1.";
/// A distance in points that counts as on target.
const CLOSE: f64 = 3.0;
/// A final gap in points that needs explaining.
const ADRIFT: f64 = 20.0;

impl Evidence {
    pub(super) fn resting_screen(&self) -> Screen {
        let mut blocks = vec![
            Block::text(DrillName::Evidence.pitch()),
            Block::aside(format!("{METHOD} {}", DrillName::Evidence.caution())),
        ];
        if let Some(game) = self.unfinished() {
            let round = game.turns.len() + 1;
            blocks.push(Block::text(format!(
                "You will carry on from round {round}: “{}”",
                game.scenario.claim
            )));
        }
        let Settings { ghost, hard, speed } = self.settings;
        Screen::new(DrillName::Evidence.title(), blocks).at_rest(vec![
            Input::menu(
                "speed",
                "Needle speed",
                Speed::ALL.iter().map(|&speed| (speed, capitalised(speed.as_str()))),
                speed,
            ),
            Input::new(
                "ghost",
                "Show a ghost needle at the target (these rounds are not recorded)",
                Control::Tick(ghost),
            ),
            Input::new("hard", "Hide the reliability until I have answered", Control::Tick(hard)),
        ])
    }
}

impl Game {
    pub(super) fn question_screen(&self, settings: Settings) -> Option<Screen> {
        let piece = self.piece()?;
        let belief = self.belief();
        let clue = if settings.hard { piece.clue_without_strength() } else { piece.clue() };
        let ghost = settings.ghost.then(|| target(belief, piece.push()));
        let dial = Dial { from: belief, belief, ghost, speed: settings.speed.as_str() };
        let blocks = vec![
            Block::Question(self.scenario.claim.clone()),
            Block::aside(&self.scenario.setting),
            Block::Beside(vec![Block::Clue(clue)], vec![Block::chart(dial)]),
        ];
        let label = format!("You were at {belief}%. How likely is the claim now?");
        let slider = Input::new("belief", label, Control::Slider(belief as u8));
        Some(self.playing(self.turns.len() + 1, blocks).asking(vec![slider]))
    }

    pub(super) fn feedback_screen(&self, settings: Settings) -> Option<Screen> {
        let (turn, piece) = self.turns.iter().zip(&self.scenario.evidence).next_back()?;
        let round = turn.round;
        let dial = Dial {
            from: round.before,
            belief: round.answer,
            ghost: Some(round.target()),
            speed: settings.speed.as_str(),
        };
        let blocks = vec![
            Block::Question(self.scenario.claim.clone()),
            Block::Verdict(Some(is_on_target(round)), verdict(round)),
            Block::Beside(
                vec![Block::Clue(piece.clue()), Block::aside(working(round))],
                vec![Block::chart(dial)],
            ),
            Block::Figures(self.figures()),
        ];
        let button = if self.piece().is_some() { "Next" } else { "See the ending" };
        Some(self.playing(self.turns.len(), blocks).with_button(button))
    }

    pub(super) fn ending_screen(&self) -> Screen {
        let own = self.belief();
        let ideal = self.ideal_belief();
        let gap = (own - ideal).abs();
        let verdict = format!(
            "You ended at {own}%. The formula alone ends at {}, a gap of {gap:.1} points.",
            amount::percent(ideal / 100.0)
        );
        let mut blocks = vec![
            Block::Question(self.scenario.claim.clone()),
            Block::Verdict(None, verdict),
            Block::Beside(vec![Block::chart(self.paths())], vec![Block::Figures(self.figures())]),
            Block::aside(format!(
                "Eight rounds say little about a habit, so your progress pools all your games. {METHOD}"
            )),
        ];
        if gap > ADRIFT {
            blocks.push(Block::text(
                "Each round is marked from your own last belief, \
                 so small misses can leave a good score and still add up to this gap.",
            ));
        }
        let unrecorded = self.turns.len() - self.recorded().count();
        if unrecorded > 0 {
            blocks.push(Block::aside(format!(
                "Left out of your record: {} with the ghost.",
                counted(unrecorded, "round")
            )));
        }
        Screen::new(DrillName::Evidence.title(), blocks)
            .at("The ending", 1, 1)
            .with_button("Another claim")
    }

    fn paths(&self) -> TrendChart {
        let mut own = vec![50.0];
        own.extend(self.turns.iter().map(|turn| turn.round.answer));
        TrendChart {
            title: "Your belief and the ideal belief, round by round".into(),
            top: 100.0,
            unit: "%",
            first_step: "Start".into(),
            last_step: format!("Round {}", self.turns.len()),
            lines: vec![
                TrendLine { label: "You".into(), stroke: Stroke::Own, values: own },
                TrendLine {
                    label: "Ideal".into(),
                    stroke: Stroke::Pool,
                    values: self.ideal_path(),
                },
            ],
        }
    }

    fn ideal_belief(&self) -> f64 {
        self.ideal_path().pop().unwrap_or(50.0)
    }

    fn playing(&self, round: usize, blocks: Vec<Block>) -> Screen {
        Screen::new(DrillName::Evidence.title(), blocks).at(
            format!("Round {round} of {ROUNDS}"),
            self.turns.len(),
            ROUNDS,
        )
    }

    fn figures(&self) -> Vec<Figure> {
        let mut figures = self.readouts().figures();
        let ideal = amount::percent(self.ideal_belief() / 100.0);
        figures.push(Figure::new("Ideal belief", ideal, "the formula alone, from 50%"));
        figures
    }
}

impl Readouts {
    pub fn figures(&self) -> Vec<Figure> {
        let or_dash = |text: Option<String>| text.unwrap_or_else(|| "–".to_owned());
        let score = or_dash(self.score.map(|score| format!("{score:.0}")));
        let still = or_dash(self.standing_still.map(|score| format!("{score:.0}")));
        // Rounding first, and adding zero, keeps a tiny negative index from showing as −0.00.
        let rounded_bias = self.bias_index.map(|index| (index * 100.0).round() / 100.0 + 0.0);
        let bias = or_dash(rounded_bias.map(|index| format!("{index:+.2}")));
        let slope = or_dash(self.responsiveness.map(|slope| format!("{slope:.2}")));
        vec![
            Figure::new("Critical thinking score", score, format!("standing still scores {still}")),
            Figure::new("Confirmation bias index", bias, self.bias_in_words()),
            Figure::new("Responsiveness", slope, self.responsiveness_in_words()),
        ]
    }
}

impl Piece {
    fn clue(&self) -> Clue {
        let strength = format!(
            "Reliability {:.2} · likelihood ratio {:.2} to 1",
            self.reliability,
            ratio(self.push())
        );
        Clue { reliability: Some(self.reliability), strength, ..self.clue_without_strength() }
    }

    fn clue_without_strength(&self) -> Clue {
        let strength = "Judge its reliability for yourself.".to_owned();
        Clue {
            source: self.source.clone(),
            text: self.text.clone(),
            is_for: self.push() > 0.0,
            reliability: None,
            strength,
        }
    }
}

fn ratio(push: f64) -> f64 {
    (WEIGHT * push.abs()).exp()
}

/// Near the ends a few points are a large change in the odds, so there it must be nearer.
fn is_on_target(round: Round) -> bool {
    round.distance() <= 0.5 || (round.distance() <= CLOSE && round.excess().abs() <= 0.35)
}

fn verdict(round: Round) -> String {
    let how = if is_on_target(round) {
        "On target"
    } else if (round.answer - round.before) * round.push < 0.0 {
        "The wrong way"
    } else if round.excess() > 0.0 {
        "Too far"
    } else {
        "Not far enough"
    };
    format!("{how}: you said {}%, and the target was {:.0}%.", round.answer, round.target())
}

fn working(round: Round) -> String {
    let ratio = ratio(round.push);
    let in_favour = round.before;
    let against = 100.0 - round.before;
    let (side, new_in_favour, new_against) = if round.push < 0.0 {
        ("second", in_favour, against * ratio)
    } else {
        ("first", in_favour * ratio, against)
    };
    let reached = new_in_favour / (new_in_favour + new_against) * 100.0;
    let limit = if (1.0..=99.0).contains(&reached) { "" } else { " The dial stops at 1% and 99%." };
    format!(
        "Your odds were {in_favour} to {against}. Multiply the {side} number by {ratio:.2}: \
         {new_in_favour:.0} to {new_against:.0}, which is {}.{limit}",
        amount::percent_to(reached / 100.0, 2)
    )
}
