//! Playing a drill in the terminal: showing each screen, and asking for its inputs.

use std::{
    mem::take,
    time::{Duration, Instant},
};

use super::{
    keys::{self, Typed, Wanted},
    output::{self, Output},
    prompt,
};
use crate::{
    Code, Result,
    screen::{Action, Control, Input, Reply, Screen, quantity},
    training::{Activity, Move, Player, Showing},
    view::Block,
};

/// Plays from the first screen until the drill is at rest, or the player stops.
pub fn play(player: &Player, drill: Activity, settings: Reply, output: Output) -> Result<()> {
    let turn = player.show(drill)?.turn;
    let mut showing = player.play(drill, turn, &Move::Start(settings))?;
    let mut opening = output::terminal();
    let introduction = format!("{} Esc stops, and your place is kept.", drill.introduction());
    opening.blocks(&[Block::aside(introduction)]);
    output.show_styled(opening.text())?;
    loop {
        show(&showing.screen, output)?;
        if showing.screen.is_at_rest {
            return Ok(());
        }
        match take_turn(player, drill, &showing, output)? {
            Some(next) => showing = next,
            None => return Ok(()),
        }
    }
}

/// Asks until a move is taken. Returns the next screen, or `None` if the player stopped.
fn take_turn(
    player: &Player,
    drill: Activity,
    showing: &Showing,
    output: Output,
) -> Result<Option<Showing>> {
    let deadline =
        showing.screen.seconds_left.map(|left| Instant::now() + Duration::from_secs(left.into()));
    let mut kept = Reply::default();
    loop {
        let was_partial = !kept.0.is_empty();
        let step = ask(&showing.screen, take(&mut kept), deadline, output)?;
        let has_stopped = matches!(step, Move::Stop);
        let error = match player.play(drill, showing.turn, &step) {
            Ok(next) => return Ok((!has_stopped).then_some(next)),
            Err(error) => error,
        };
        if let Some(field) = &error.diagnostic().field {
            output::warn(error.diagnostic());
            // A second refusal may be the fault of another field, so then all are asked for again.
            if let Move::Respond(reply) = step
                && reply.has(field)
                && !was_partial
                && prompt::is_possible()
            {
                kept = reply;
                kept.0.retain(|(name, _)| name != field);
            }
            continue;
        }
        if error.code() != Code::Changed {
            return Err(error);
        }
        // The drill has moved on somewhere else, such as in a browser.
        if has_stopped {
            return Ok(None);
        }
        output::warn(error.diagnostic());
        return player.show(drill).map(Some);
    }
}

fn show(screen: &Screen, output: Output) -> Result<()> {
    let mut terminal = output::terminal().spacious();
    if screen.status.is_empty() {
        terminal.heading(&screen.title);
    } else {
        terminal.heading(&format!("{} · {}", screen.title, screen.status));
    }
    terminal.blocks(&screen.blocks);
    if is_taller_than_window(terminal.text()) {
        for verdict in verdicts(&screen.blocks) {
            terminal.blocks(verdict);
        }
    }
    if let Some(left) = screen.seconds_left {
        terminal.blocks(&[Block::aside(format!("You have {left} seconds."))]);
    }
    if !screen.is_at_rest && !screen.inputs.is_empty() {
        let words: Vec<_> = actions(screen)
            .map(|action| format!("{} ({})", action.name, action.label.to_lowercase()))
            .collect();
        if !words.is_empty() {
            terminal.blocks(&[Block::aside(format!("Or type: {}.", words.join(", ")))]);
        }
    }
    output.show_styled(&format!("\n{}\n", terminal.text()))?;
    Ok(())
}

fn is_taller_than_window(text: &str) -> bool {
    let Ok((_, rows)) = crossterm::terminal::size() else { return false };
    prompt::is_possible() && text.lines().count() >= rows.into()
}

/// Each verdict with the paragraph that explains it, to repeat once they have scrolled away.
fn verdicts(blocks: &[Block]) -> Vec<&[Block]> {
    let mut verdicts = Vec::new();
    for start in 0..blocks.len() {
        match &blocks[start..] {
            [Block::Verdict(..), Block::Prose(_), ..] => verdicts.push(&blocks[start..start + 2]),
            [Block::Verdict(..), ..] => verdicts.push(&blocks[start..=start]),
            _ => {}
        }
    }
    verdicts
}

fn actions(screen: &Screen) -> impl Iterator<Item = &Action> {
    screen.actions.iter().filter(|action| !action.is_for_pages)
}

/// Asks for each input that `reply` does not have yet.
fn ask(
    screen: &Screen,
    mut reply: Reply,
    deadline: Option<Instant>,
    output: Output,
) -> Result<Move> {
    if screen.inputs.is_empty() {
        return move_on(screen);
    }
    for input in &screen.inputs {
        if reply.has(&input.name) {
            continue;
        }
        match ask_for(input, deadline, output)? {
            Typed::Text(text) if actions(screen).any(|action| action.name == text) => {
                return Ok(Move::Act(text));
            }
            Typed::Text(text) => reply = reply.with(&input.name, text),
            Typed::TimeUp => return Ok(Move::Respond(reply.with("late", true))),
            Typed::Stop => return Ok(Move::Stop),
        }
    }
    Ok(Move::Respond(reply))
}

/// Waits on a screen that asks for nothing. An action is its first letter, or its word in a pipe.
fn move_on(screen: &Screen) -> Result<Move> {
    let onward = Move::Respond(Reply::default());
    if screen.reads_no_line && !prompt::is_possible() {
        return Ok(onward);
    }
    let mut question = format!("[Space] {}", screen.button.as_deref().unwrap_or_default());
    let names: Vec<_> = actions(screen).map(|action| action.name).collect();
    for action in actions(screen) {
        question += &format!("  [{}] {}", &action.name[..1], action.label);
    }
    Ok(match keys::read(&question, Wanted::Onward(&names), None)? {
        Typed::Stop => Move::Stop,
        Typed::Text(text) if names.contains(&text.as_str()) => Move::Act(text),
        Typed::Text(_) | Typed::TimeUp => onward,
    })
}

fn ask_for(input: &Input, deadline: Option<Instant>, output: Output) -> Result<Typed> {
    let label = &input.label;
    let list = |options: &[String]| {
        let numbered = (1..).zip(options).map(|(key, option): (u8, _)| format!("[{key}] {option}"));
        let mut terminal = output::terminal();
        terminal.blocks(&[Block::Lines(numbered.collect())]);
        output.show_styled(terminal.text())
    };
    let pick = |options: &[String]| {
        list(options)?;
        keys::read(&format!("{label} (1–{}, then Enter):", options.len()), Wanted::Line, deadline)
    };
    match &input.control {
        Control::Buttons(options) => {
            list(options)?;
            let question = format!("{label} (1–{}):", options.len());
            keys::read(&question, Wanted::Digit(options.len()), deadline)
        }
        Control::Radios(options) => pick(options),
        Control::Confidence(percents) => {
            let options: Vec<_> = percents.iter().map(|percent| format!("{percent}%")).collect();
            Ok(match pick(&options)? {
                Typed::Text(text) => {
                    Typed::Text(number_of_percent(&text, percents).unwrap_or(text))
                }
                other => other,
            })
        }
        Control::Amount(unit) | Control::Number { unit, .. } => {
            let question =
                if unit.is_empty() { format!("{label}:") } else { format!("{label} ({unit}):") };
            let typed = keys::read(&question, Wanted::Line, deadline)?;
            if let Typed::Text(text) = &typed
                && let Some(echo) = quantity::echo(text, unit)
            {
                output::say(&format!("  {echo}"));
            }
            Ok(typed)
        }
        Control::Slider(_) => keys::read(&format!("{label} (1–99):"), Wanted::Line, deadline),
        _ => keys::read(&format!("{label}:"), Wanted::Line, deadline),
    }
}

/// The number of the option, for someone who has typed the percentage itself.
fn number_of_percent(text: &str, percents: &[u8]) -> Option<String> {
    let typed: u8 = text.trim().trim_end_matches('%').trim().parse().ok()?;
    let place = percents.iter().position(|&percent| percent == typed)?;
    Some((place + 1).to_string())
}
