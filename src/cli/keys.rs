//! Reading a player's keys at a terminal, or their lines from a pipe.

use std::{
    io::{self, BufRead, Read, Write},
    time::{Duration, Instant},
};

use crossterm::{
    event::{self, Event, KeyCode, KeyModifiers},
    terminal,
};

use super::prompt;
use crate::{Error, Result, text::printable};

const LONGEST_LINE: u64 = 8192;

#[derive(Clone, Copy)]
pub enum Wanted<'a> {
    /// Space or Enter, or the first letter of one of these words, which gives the word.
    Onward(&'a [&'a str]),
    /// One of so many options, by its digit.
    Digit(usize),
    Line,
}

pub enum Typed {
    Text(String),
    Stop,
    TimeUp,
}

/// Puts the terminal back as it was, however the reading ends.
struct RawMode;

pub fn read(question: &str, wanted: Wanted, deadline: Option<Instant>) -> Result<Typed> {
    let typed = if prompt::is_possible() {
        from_keys(question, wanted, deadline)
    } else {
        from_pipe(question)
    };
    let _ = writeln!(io::stderr());
    typed.map_err(|cause| Error::io("read", "the keyboard".as_ref(), &cause))
}

fn from_pipe(question: &str) -> io::Result<Typed> {
    let _ = write!(io::stderr(), "{} ", printable(question));
    let mut line = Vec::new();
    io::stdin().lock().take(LONGEST_LINE).read_until(b'\n', &mut line)?;
    Ok(match String::from_utf8_lossy(&line).trim() {
        text if line.is_empty() || text == "stop" => Typed::Stop,
        text => Typed::Text(text.to_owned()),
    })
}

fn from_keys(question: &str, wanted: Wanted, deadline: Option<Instant>) -> io::Result<Typed> {
    terminal::enable_raw_mode()?;
    let _restore = RawMode;
    let mut text = String::new();
    write!(io::stderr(), "{} ", printable(question))?;
    loop {
        let left = deadline
            .map_or(Duration::from_secs(3600), |end| end.saturating_duration_since(Instant::now()));
        if !event::poll(left)? {
            if deadline.is_some() {
                return Ok(Typed::TimeUp);
            }
            continue;
        }
        let Event::Key(key) = event::read()? else { continue };
        let is_control = key.modifiers == KeyModifiers::CONTROL;
        match (key.code, wanted) {
            _ if key.is_release() => {}
            (KeyCode::Esc, _) => return Ok(Typed::Stop),
            (KeyCode::Char('c' | 'd'), _) if is_control => return Ok(Typed::Stop),
            (KeyCode::Char(' ') | KeyCode::Enter, Wanted::Onward(_)) => {
                return Ok(Typed::Text(text));
            }
            (KeyCode::Char(letter), Wanted::Onward(words)) => {
                if let Some(&word) = words.iter().find(|word| word.starts_with(letter)) {
                    return Ok(Typed::Text(word.into()));
                }
            }
            (KeyCode::Char(digit), Wanted::Digit(most)) if is_option(digit, most) => {
                write!(io::stderr(), "{digit}")?;
                return Ok(Typed::Text(digit.into()));
            }
            (KeyCode::Enter, Wanted::Line) if !text.trim().is_empty() => {
                return Ok(Typed::Text(text));
            }
            (KeyCode::Backspace, Wanted::Line) if text.pop().is_some() => {
                write!(io::stderr(), "\u{8} \u{8}")?
            }
            (KeyCode::Char(letter), Wanted::Line) if !is_control => {
                text.push(letter);
                write!(io::stderr(), "{letter}")?;
            }
            _ => {}
        }
    }
}

fn is_option(key: char, options: usize) -> bool {
    key.to_digit(10).is_some_and(|digit| (1..=options).contains(&(digit as usize)))
}

impl Drop for RawMode {
    fn drop(&mut self) {
        let _ = terminal::disable_raw_mode();
    }
}
