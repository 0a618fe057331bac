//! `train`.

use std::{
    io::Write,
    process::ExitCode,
    time::{Duration, Instant},
};

use crate::{
    Code, Result,
    cli::{
        environment::Environment,
        keys::{self, Typed, Wanted},
        output::{self, Output, Report},
        page::Page,
        prompt, screen,
    },
    operations::{
        exchange::ExportFormat,
        training::{self, Answers, Player, Progress, Showing},
    },
    screen::{Control, Input, Reply, Screen, amount},
    training::{Log, Move, Name, base_rates::Kind},
};

#[derive(clap::Subcommand)]
pub enum Train {
    /// Take the fifteen-minute lesson
    #[command(after_help = example!("train lesson"))]
    Lesson {
        /// Begin again from the first page
        #[arg(long)]
        restart: bool,
    },
    /// Work out what a test for something rare means; settings are remembered
    #[command(after_help = example!("train base-rates --typing --level 4"))]
    BaseRates(BaseRates),
    /// Move a belief as far as each piece of evidence deserves; settings are remembered
    #[command(after_help = example!("train evidence --hard", "train evidence --hard=false"))]
    Evidence {
        /// Show the target before you answer; such rounds are not recorded
        #[arg(long, num_args = 0..=1, require_equals = true, default_missing_value = "true")]
        ghost: Option<bool>,
        /// Hide the reliability until you have answered
        #[arg(long, num_args = 0..=1, require_equals = true, default_missing_value = "true")]
        hard: Option<bool>,
        #[command(flatten)]
        chance: Chance,
    },
    /// Give ranges that hold the truth as often as you claim; settings are remembered
    #[command(after_help = example!("train intervals --level 90", "train intervals --two-way"))]
    Intervals {
        /// How sure a range should be, from 50 to 95 (default: 80)
        #[arg(long, value_name = "PERCENT")]
        level: Option<String>,
        /// Say which of two is larger, and how sure you are
        #[arg(long, num_args = 0..=1, require_equals = true, default_missing_value = "true")]
        two_way: Option<bool>,
        #[command(flatten)]
        chance: Chance,
    },
    /// Read how to solve base-rate questions
    #[command(after_help = example!("train learn"))]
    Learn,
    /// Show your trends and your commonest mistakes
    #[command(after_help = example!("train progress"))]
    Progress,
    /// Print all your answers as CSV or JSON
    #[command(after_help = example!("train export > answers.csv"))]
    Export(super::export::Format),
}

#[derive(clap::Args)]
pub struct BaseRates {
    /// Jump to this level
    #[arg(long, value_name = "N")]
    level: Option<String>,
    /// The kinds to ask: counted, rates, clear, twice
    #[arg(long, value_delimiter = ',')]
    kinds: Vec<Kind>,
    /// How many options to choose from, 2 to 6 (default: 4)
    #[arg(long, value_name = "N")]
    options: Option<String>,
    /// Type the answer instead of choosing it
    #[arg(long, num_args = 0..=1, require_equals = true, default_missing_value = "true")]
    typing: Option<bool>,
    /// Give verdicts together, at the judgement
    #[arg(long, num_args = 0..=1, require_equals = true, default_missing_value = "true")]
    together: Option<bool>,
    /// The time for each question; 0, the default, is no limit
    #[arg(long, value_name = "SECONDS")]
    clock: Option<String>,
    /// How many of the latest answers are judged (default: 10)
    #[arg(long, value_name = "N")]
    judged: Option<String>,
    /// How many answers pass between judgements (default: 10)
    #[arg(long, value_name = "N")]
    every: Option<String>,
    /// Move up with this much right (default: 90)
    #[arg(long, value_name = "PERCENT")]
    up: Option<String>,
    /// Move down with less than this right (default: 80)
    #[arg(long, value_name = "PERCENT")]
    down: Option<String>,
    #[command(flatten)]
    chance: Chance,
}

#[derive(clap::Args, Default)]
pub struct Chance {
    /// Seeds the questions
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
}

impl Train {
    pub fn run(self, environment: &Environment) -> Result<ExitCode> {
        let (output, log) =
            (environment.output, Log::in_folder(&environment.data_folder()?).into());
        let player = Player { log, name: environment.who(), clock: environment.clock, seed: None };
        let given = Reply::default();
        let (drill, settings, Chance { seed }) = match self {
            Self::Lesson { restart } => {
                (Name::Lesson, given.with("restart", restart), Chance::default())
            }
            Self::BaseRates(flags) => (Name::BaseRates, flags.settings(), flags.chance),
            Self::Evidence { ghost, hard, chance } => {
                (Name::Evidence, given.with_any("ghost", ghost).with_any("hard", hard), chance)
            }
            Self::Intervals { level, two_way, chance } => (
                Name::Intervals,
                given.with_any("level", level).with_any("two-way", two_way),
                chance,
            ),
            Self::Learn => return show(&training::learn(), output),
            Self::Progress => return output.show(&player.progress()?),
            Self::Export(format) => return export(&player.answers()?, format.chosen(output)?),
        };
        let player = Player { seed, ..player };
        play(&player, drill, settings, output)?;
        output.show(&player.progress()?.of_only(drill))
    }
}

impl BaseRates {
    fn settings(&self) -> Reply {
        let Self { level, options, clock, judged, every, up, down, .. } = self;
        let numbers = [
            ("level", level),
            ("options", options),
            ("clock", clock),
            ("judged", judged),
            ("every", every),
            ("up", up),
            ("down", down),
        ];
        let reply = numbers
            .into_iter()
            .fold(Reply::default(), |reply, (name, value)| reply.with_any(name, value.as_ref()));
        let kinds = Kind::ALL.iter().filter(|_| !self.kinds.is_empty());
        let reply =
            kinds.fold(reply, |reply, kind| reply.with(kind.as_str(), self.kinds.contains(kind)));
        reply.with_any("typing", self.typing).with_any("together", self.together)
    }
}

impl Report for Progress {
    fn render(&self, page: &mut Page) {
        page.gap();
        screen::render(&self.screen(), page);
    }
}

fn play(player: &Player, drill: Name, settings: Reply, output: Output) -> Result<()> {
    let mut showing = player.play(drill, player.show(drill)?.turn, &Move::Start(settings))?;
    let mut page = Page::new();
    page.aside(format!("{} {} Esc stops, and your place is kept.", drill.pitch(), drill.caution()));
    page.gap();
    output.show_page(&page)?;
    loop {
        let Showing { screen, turn } = &showing;
        show(screen, output)?;
        if screen.is_at_rest {
            return Ok(());
        }
        let deadline =
            screen.seconds_left.map(|left| Instant::now() + Duration::from_secs(left.into()));
        showing = loop {
            let step = ask(screen, deadline, output)?;
            match player.play(drill, *turn, &step) {
                Ok(_) if matches!(step, Move::Stop) => return Ok(()),
                Ok(next) => break next,
                Err(error) if error.diagnostic().field.is_some() => {
                    output::warn(error.diagnostic())
                }
                Err(error) if error.code() == Code::Changed && matches!(step, Move::Stop) => {
                    return Ok(());
                }
                Err(error) if error.code() == Code::Changed => {
                    output::warn(error.diagnostic());
                    break player.show(drill)?;
                }
                Err(error) => return Err(error),
            }
        };
    }
}

fn show(shown: &Screen, output: Output) -> Result<ExitCode> {
    let mut page = Page::new();
    page.raw("");
    screen::render(shown, &mut page);
    // On a short terminal the verdict would have scrolled away.
    if crossterm::terminal::size()
        .is_ok_and(|(_, rows)| prompt::is_possible() && page.text().lines().count() >= rows.into())
    {
        screen::render_verdicts(shown, &mut page);
    }
    shown.seconds_left.iter().for_each(|left| page.aside(format!("You have {left} seconds.")));
    output.show_page(&page)
}

fn ask(screen: &Screen, deadline: Option<Instant>, output: Output) -> Result<Move> {
    if screen.inputs.is_empty() {
        let question = format!("[Space] {}", screen.button.as_deref().unwrap_or_default());
        let is_stop = matches!(keys::read(&question, Wanted::Onward, None)?, Typed::Stop);
        return Ok(if is_stop { Move::Stop } else { Move::Respond(Reply::default()) });
    }
    let mut reply = Reply::default();
    for Input { name, label, control } in &screen.inputs {
        let (note, wanted) = match control {
            Control::Buttons(options) | Control::Radios(options) => {
                let mut page = Page::new();
                (1..)
                    .zip(options)
                    .for_each(|(key, option): (u8, _)| page.item(&format!("  [{key}] "), option));
                output.show_page(&page)?;
                (format!(" (1–{})", options.len()), Wanted::Digit(options.len()))
            }
            Control::Amount(unit) if !unit.is_empty() => (format!(" ({unit})"), Wanted::Line),
            Control::Slider(_) => (" (1–99)".to_owned(), Wanted::Line),
            _ => (String::new(), Wanted::Line),
        };
        match keys::read(&format!("{label}{note}:"), wanted, deadline)? {
            Typed::Text(text) => {
                if let Control::Amount(unit) = control
                    && let Some(echo) = amount::echo(&text, unit)
                {
                    let _ = writeln!(std::io::stderr(), "  {echo}");
                }
                reply = reply.with(name, text);
            }
            Typed::TimeUp => return Ok(Move::Respond(reply.with("late", true))),
            Typed::Stop => return Ok(Move::Stop),
        }
    }
    Ok(Move::Respond(reply))
}

fn export(answers: &Answers, format: ExportFormat) -> Result<ExitCode> {
    if format == ExportFormat::Json {
        return output::print_json(answers);
    }
    let text = answers.csv()?;
    output::print(|out| out.write_all(text.as_bytes()))
}
