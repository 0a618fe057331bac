//! `train`.

use std::process::ExitCode;

use crate::{
    Result,
    cli::{
        environment::Environment,
        output::{self, Output},
        playing,
    },
    operations::{class, export::ExportFormat, training},
    screen::Reply,
    training::{
        Activity, DrillName, Log, Player,
        base_rates::{self, ProblemKind},
    },
};

#[derive(clap::Args)]
pub struct Train {
    #[command(subcommand)]
    command: Option<TrainCommand>,
}

#[derive(clap::Subcommand)]
enum TrainCommand {
    /// Play a short mixed session, chosen from your results and your review
    #[command(after_help = example!("train today"))]
    Today(Chance),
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
    /// Show whether you are getting better, and your commonest mistakes
    #[command(after_help = example!("train progress"))]
    Progress,
    /// Show a teacher how everyone who plays here is doing
    #[command(after_help = example!("train class"))]
    Class,
    /// Print all your answers as CSV or JSON
    #[command(after_help = example!("train export > answers.csv", "train export --all > class.csv"))]
    Export {
        /// Print everyone's answers, with a column for the player
        #[arg(long)]
        all: bool,
        #[command(flatten)]
        format: super::export::Format,
    },
}

#[derive(clap::Args)]
pub struct BaseRates {
    /// Jump to this level
    #[arg(long, value_name = "N")]
    level: Option<String>,
    /// The kinds to ask: counted, rates, clear, twice
    #[arg(long, value_delimiter = ',')]
    kinds: Vec<ProblemKind>,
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
        let folder = environment.data_folder()?;
        let log = Log::in_folder(&folder).into();
        let mut player = Player::new(log, environment.who(), environment.clock);
        let Some(command) = self.command else {
            training::consult_review(&mut player, environment.context())?;
            return environment.output.show(&training::overview(&player)?);
        };
        if matches!(command, TrainCommand::Class | TrainCommand::Export { all: true, .. }) {
            // A mistyped folder would look like a class that has not played.
            output::say(&format!("The class is everyone in {}.", folder.display()));
        }
        command.run(player, environment)
    }
}

impl TrainCommand {
    fn run(self, mut player: Player, environment: &Environment) -> Result<ExitCode> {
        let output = environment.output;
        let mut play = |drill, settings, chance: Chance| {
            player.seed = chance.seed;
            playing::play(&player, Activity::Drill(drill), settings, output)?;
            output.show_styled("\n")?;
            output.show(&training::progress(&player)?.about_only(drill))
        };
        let given = Reply::default();
        match self {
            Self::Today(chance) => {
                player.seed = chance.seed;
                training::consult_review(&mut player, environment.context())?;
                playing::play(&player, Activity::Today, given, output)?;
                // The ending has said it all, except to a program.
                match output {
                    Output::Text => Ok(ExitCode::SUCCESS),
                    Output::Json | Output::Markdown => output.show(&training::progress(&player)?),
                }
            }
            Self::Lesson { restart } => {
                play(DrillName::Lesson, given.with("restart", restart), Chance::default())
            }
            Self::BaseRates(flags) => play(DrillName::BaseRates, flags.settings(), flags.chance),
            Self::Evidence { ghost, hard, chance } => {
                let settings = given.with_any("ghost", ghost).with_any("hard", hard);
                play(DrillName::Evidence, settings, chance)
            }
            Self::Intervals { level, two_way, chance } => {
                let settings = given.with_any("level", level).with_any("two-way", two_way);
                play(DrillName::Intervals, settings, chance)
            }
            Self::Learn => output.show_document(&base_rates::how_to_solve()),
            Self::Progress => output.show(&training::progress(&player)?),
            Self::Class => output.show(&class::class(&player.log)?),
            Self::Export { all, format } => export(&player, all, format.chosen(output)?),
        }
    }
}

fn export(player: &Player, is_for_all: bool, format: ExportFormat) -> Result<ExitCode> {
    match (format, is_for_all) {
        (ExportFormat::Json, true) => output::print_json(&class::answers(&player.log)?),
        (ExportFormat::Json, false) => output::print_json(&training::answers(player)?),
        (ExportFormat::Csv, true) => output::print_text(&class::answers(&player.log)?.csv()?),
        (ExportFormat::Csv, false) => output::print_text(&training::answers(player)?.csv()?),
    }
}

impl BaseRates {
    fn settings(&self) -> Reply {
        let mut reply = Reply::default()
            .with_any("level", self.level.as_ref())
            .with_any("options", self.options.as_ref())
            .with_any("clock", self.clock.as_ref())
            .with_any("judged", self.judged.as_ref())
            .with_any("every", self.every.as_ref())
            .with_any("up", self.up.as_ref())
            .with_any("down", self.down.as_ref())
            .with_any("typing", self.typing)
            .with_any("together", self.together);
        if !self.kinds.is_empty() {
            for kind in ProblemKind::ALL {
                reply = reply.with(kind.as_str(), self.kinds.contains(kind));
            }
        }
        reply
    }
}
