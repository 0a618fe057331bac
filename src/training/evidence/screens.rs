//! What the player sees.

use super::{
    Evidence, Game, Readouts, Round, Settings, Speed,
    readouts::{WEIGHT, target},
    scenario::{Piece, ROUNDS},
};
use crate::{
    screen::{Block, Clue, Control, Dial, Input, Readout, Screen, amount},
    text::{capitalised, counted},
    training::Name,
    view::charts::lines::{Lines, Series},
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
            Block::Text(Name::Evidence.pitch().into()),
            Block::Aside(format!("{METHOD} {}", Name::Evidence.caution())),
        ];
        let resumed = self.unfinished().map(|game| {
            format!(
                "You will carry on from round {}: “{}”",
                game.turns.len() + 1,
                game.scenario.claim
            )
        });
        blocks.extend(resumed.map(Block::Text));
        let Settings { ghost, hard, speed } = self.settings;
        Screen::new(Name::Evidence.title(), blocks).at_rest(vec![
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
        let (piece, belief) = (self.piece()?, self.belief());
        let ghost = settings.ghost.then(|| target(belief, piece.push()));
        let clue = if settings.hard { piece.clue_without_strength() } else { piece.clue() };
        let blocks = vec![
            Block::Question(self.scenario.claim.clone()),
            Block::Aside(self.scenario.setting.clone()),
            Block::Beside(
                vec![Block::Clue(clue)],
                vec![Block::Dial(Dial {
                    from: belief,
                    belief,
                    ghost,
                    speed: settings.speed.as_str(),
                })],
            ),
        ];
        let slider = Input::new(
            "belief",
            format!("You were at {belief}%. How likely is the claim now?"),
            Control::Slider(belief as u8),
        );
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
                vec![Block::Clue(piece.clue()), Block::Aside(working(round))],
                vec![Block::Dial(dial)],
            ),
            Block::Readouts(self.readout_tiles()),
        ];
        Some(self.playing(self.turns.len(), blocks).then(if self.piece().is_some() {
            "Next"
        } else {
            "See the ending"
        }))
    }

    pub(super) fn ending_screen(&self) -> Screen {
        let (ideal, own) = (self.ideal_path(), self.belief());
        let last = ideal.last().copied().unwrap_or(50.0);
        let gap = format!(
            "You ended at {own}%. The formula alone ends at {}, a gap of {:.1} points.",
            amount::percent(last / 100.0),
            (own - last).abs()
        );
        let path = std::iter::once(50.0).chain(self.turns.iter().map(|turn| turn.round.answer));
        let chart = Lines {
            title: "Your belief and the ideal belief, round by round".into(),
            top: (100.0, "%"),
            ends: ["Start".into(), format!("Round {}", self.turns.len())],
            series: vec![
                Series { label: "You".into(), class: "own", values: path.collect() },
                Series { label: "Ideal".into(), class: "pool", values: ideal },
            ],
        };
        let mut blocks = vec![
            Block::Question(self.scenario.claim.clone()),
            Block::Verdict(None, gap),
            Block::Beside(vec![Block::Lines(chart)], vec![Block::Readouts(self.readout_tiles())]),
            Block::Aside(format!(
                "Eight rounds say little about a habit, so your progress pools all your games. {METHOD}"
            )),
        ];
        let drift = "Each round is marked from your own last belief, so small misses can leave a good score and still add up to this gap.";
        blocks.extend(((own - last).abs() > ADRIFT).then(|| Block::Text(drift.into())));
        let unrecorded = self.turns.len() - self.recorded().count();
        blocks.extend((unrecorded > 0).then(|| {
            Block::Aside(format!(
                "Left out of your record: {} with the ghost.",
                counted(unrecorded, "round")
            ))
        }));
        Screen::new(Name::Evidence.title(), blocks).at("The ending", 1, 1).then("Another claim")
    }

    fn playing(&self, round: usize, blocks: Vec<Block>) -> Screen {
        Screen::new(Name::Evidence.title(), blocks).at(
            format!("Round {round} of {ROUNDS}"),
            self.turns.len(),
            ROUNDS,
        )
    }

    fn readout_tiles(&self) -> Vec<Readout> {
        let ideal = self
            .ideal_path()
            .last()
            .map(|ideal| amount::percent(ideal / 100.0))
            .unwrap_or_default();
        let mut tiles = self.readouts().tiles();
        tiles.push(Readout::new("Ideal belief", ideal, "the formula alone, from 50%"));
        tiles
    }
}

impl Readouts {
    pub fn tiles(&self) -> Vec<Readout> {
        let shown =
            |value: Option<f64>, format: fn(f64) -> String| value.map_or("–".to_owned(), format);
        let still = shown(self.standing_still, |score| format!("{score:.0}"));
        vec![
            Readout::new(
                "Critical thinking score",
                shown(self.score, |score| format!("{score:.0}")),
                format!("standing still scores {still}"),
            ),
            Readout::new(
                "Confirmation bias index",
                shown(self.bias_index, |index| {
                    format!("{:+.2}", (index * 100.0).round() / 100.0 + 0.0)
                }),
                self.bias_in_words(),
            ),
            Readout::new(
                "Responsiveness",
                shown(self.responsiveness, |slope| format!("{slope:.2}")),
                self.responsiveness_in_words(),
            ),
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
    let how = match (round.answer - round.before) * round.push {
        _ if is_on_target(round) => "On target",
        ..0.0 => "The wrong way",
        _ if round.excess() > 0.0 => "Too far",
        _ => "Not far enough",
    };
    format!("{how}: you said {}%, and the target was {:.0}%.", round.answer, round.target())
}

fn working(round: Round) -> String {
    let (ratio, mut sides) = (ratio(round.push), [round.before, 100.0 - round.before]);
    let before = format!("{} to {}", sides[0], sides[1]);
    sides[usize::from(round.push < 0.0)] *= ratio;
    let reached = sides[0] / (sides[0] + sides[1]) * 100.0;
    let limit = if (1.0..=99.0).contains(&reached) { "" } else { " The dial stops at 1% and 99%." };
    let side = if round.push < 0.0 { "second" } else { "first" };
    format!(
        "Your odds were {before}. Multiply the {side} number by {ratio:.2}: {:.0} to {:.0}, which is {}.{limit}",
        sides[0],
        sides[1],
        amount::percent_to(reached / 100.0, 2)
    )
}
