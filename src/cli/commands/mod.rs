//! The commands. Those that only pass a request to its operation need no file of their own.

macro_rules! example {
    ($($line:literal),+) => { concat!("Example:" $(, "\n  calibrant ", $line)+) };
}

mod add;
mod audit;
mod backtest;
mod check;
mod combine;
mod compare;
mod completions;
mod digest;
mod due;
mod export;
mod hosting;
mod import;
mod init;
mod looking;
mod man;
mod member;
mod merge;
mod recalibrate;
mod resolve;
mod review;
mod score;
mod serve;
mod sighted;
mod tidy;
mod train;
mod trial;

use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

use self::sighted::Sighted;
use super::{
    environment::{Environment, Global},
    output::print_text,
};
use crate::{
    Result,
    operations::{
        Context, OneQuestion, Saved, Withdraw, audit::AuditRequest, briefing, calculators,
        forecasting, listing, mending, naming, questions, resolving, review::review_example,
    },
};

const SKILL: &str = include_str!("../../../skills/calibrant/SKILL.md");

/// Get better at judging probabilities, and measure whether it worked.
#[derive(Parser)]
#[command(
    name = "calibrant",
    version,
    max_term_width = 100,
    after_help = "Example:\n  calibrant demo"
)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Command,
    #[command(flatten)]
    pub global: Global,
}

#[derive(Subcommand)]
pub enum Command {
    /// Review a built-in example, writing nothing
    #[command(after_help = example!("demo"))]
    Demo,
    /// Start a ledger, with the local time zone
    #[command(after_help = example!("init"))]
    Init(init::Init),
    /// See how similar questions turned out, and how you did on them
    #[command(after_help = example!(r#"brief "Will the billing release slip?" --tag release -p 20%"#))]
    Brief(briefing::BriefingRequest),
    /// Ask a question
    #[command(after_help = example!(r#"add "Will it ship?" --id ship --resolves "Yes if v2 is tagged." --by +2w --base-rate 35%"#, r#"add "When will it ship?" --kind date --resolves "The day that v2 is tagged." --by 2027-Q2"#, r#"add --like ship --by "end of next month""#))]
    Add(questions::AddQuestion),
    /// Give your forecast on a question
    #[command(after_help = example!(r#"forecast ship 75% --word likely --why "on plan""#))]
    Forecast(forecasting::AddForecast),
    /// Move your latest forecast by Bayes' rule
    #[command(after_help = example!(r#"update ship --lr 1/3 --why "two blockers are open""#))]
    Update(forecasting::UpdateForecast),
    /// Write down what would change your mind, and where to
    #[command(after_help = example!(r#"trigger ship 40% "the rehearsal fails""#))]
    Trigger(forecasting::AddTrigger),
    /// Move to the forecast that one of your triggers names
    #[command(after_help = example!("fire ship"))]
    Fire(forecasting::FireTrigger),
    /// Cancel your forecast on an open question, or withdraw a trigger
    #[command(after_help = example!("retract ship", "retract ship --line 1"))]
    Retract(mending::Retract),
    /// Record how a question turned out
    #[command(after_help = example!(r#"resolve ship no --source "the tag list""#, "resolve ship yes --correct"))]
    Resolve(resolving::ResolveQuestion),
    /// Close a question that cannot be settled; it is never scored
    #[command(after_help = example!(r#"void ship --why "the release was merged into v3""#))]
    Void(Withdraw),
    /// Undo a resolution or a voiding
    #[command(after_help = example!("reopen ship"))]
    Reopen(OneQuestion),
    /// Change a question's fields
    #[command(after_help = example!("edit ship --by 2027-Q1 --tag release"))]
    Edit(questions::EditQuestion),
    /// Remove a question that was asked by mistake
    #[command(after_help = example!("delete ship"))]
    Delete(OneQuestion),
    /// Join two names of one forecaster
    #[command(after_help = example!("rename sam human:sam"))]
    Rename(naming::Rename),
    /// List questions
    #[command(after_help = example!("list --status open --tag release"))]
    List(Sighted<listing::ListQuestions>),
    /// List the questions that are waiting to be resolved
    #[command(after_help = example!("due --by friday"))]
    Due(Sighted<due::DueOptions>),
    /// Sum up the week for a mail or a chat, if there is any news
    #[command(after_help = example!("digest", "digest --since yesterday --format html"))]
    Digest(Sighted<digest::DigestOptions>),
    /// Show a question's history, triggers and pool
    #[command(after_help = example!("show ship --blind"))]
    Show(Sighted<OneQuestion>),
    /// Report every problem in the ledger
    #[command(after_help = example!("check --strict"))]
    Check(Sighted<check::Check>),
    /// Check the ledger against its git history
    #[command(after_help = example!("audit", "audit --since v1.0 --strict"))]
    Audit(AuditRequest),
    /// Move the ledger to the standard form, keeping all prose
    #[command(after_help = example!("tidy --write"))]
    Tidy(Sighted<tidy::Tidy>),
    /// Review one forecaster's record in four steps
    #[command(after_help = example!("review --quarter 2026-Q2"))]
    Review(review::Review),
    /// Say how good the forecasts are, and whether that could be luck
    #[command(after_help = example!("score --use first --group-by tag", "score forecasts.csv --html report.html"))]
    Score(score::Score),
    /// Compare two forecasters on the questions that both answered
    #[command(after_help = example!("compare alice bob forecasts.csv"))]
    Compare(compare::Compare),
    /// Find each forecaster's correction, and test whether it helps
    #[command(after_help = example!("recalibrate forecasts.csv"))]
    Recalibrate(recalibrate::Recalibrate),
    /// See how each way of pooling would have done
    #[command(after_help = example!("backtest forecasts.csv"))]
    Backtest(backtest::Backtest),
    /// Add forecasts from a table, a list, Fatebook or another tool
    #[command(after_help = example!("import fatebook.csv --dry-run"))]
    Import(Box<import::Import>),
    /// Print the whole ledger as CSV or JSON
    #[command(after_help = example!("export --format csv > ledger.csv"))]
    Export(Sighted<export::Export>),
    /// Update a probability on evidence
    #[command(after_help = example!("bayes --prior 1% --hit-rate 90% --false-alarm 9%"))]
    Bayes(calculators::BayesUpdate),
    /// Convert between probabilities and odds
    #[command(after_help = example!("odds 5/2"))]
    Odds(calculators::ConvertOdds),
    /// Remove the margin from a full set of odds
    #[command(after_help = example!("implied 2.6 2.4 4.3 --method shin"))]
    Implied(calculators::ImpliedProbabilities),
    /// Pool several forecasts into one
    #[command(after_help = example!("combine 61% 70% 40%"))]
    Combine(Sighted<combine::Combine>),
    /// Practise in the terminal, or see where you stand
    #[command(after_help = example!("train", "train today", "train base-rates"))]
    Train(train::Train),
    /// Design, run and analyse a pre-registered trial of a training
    #[command(subcommand, after_help = example!("trial init study", "trial rehearse study"))]
    Trial(trial::Trial),
    /// Serve the web app, the HTTP API and MCP
    #[command(after_help = example!("serve --open", "serve --demo --open"))]
    Serve(serve::Serve),
    /// Manage who may sign in to the server
    #[command(subcommand, after_help = example!("member add kit"))]
    Member(member::Member),
    /// Serve MCP tools to one agent, on standard input and output
    #[command(after_help = example!("mcp --compact --as agent:scout"))]
    Mcp(serve::Mcp),
    /// Print the skill that teaches an agent to forecast
    #[command(after_help = example!("skill > SKILL.md"))]
    Skill,
    /// Merge two branches' ledgers; git runs this after `init --git`
    #[command(after_help = example!("merge base.md ours.md theirs.md"))]
    Merge(merge::Merge),
    /// Print a completion script for your shell
    #[command(after_help = example!("completions fish > ~/.config/fish/completions/calibrant.fish"))]
    Completions(completions::Completions),
    /// Print the man page
    #[command(after_help = example!("man > calibrant.1"))]
    Man(man::Man),
}

impl Command {
    pub fn run(self, environment: &Environment) -> Result<ExitCode> {
        let output = environment.output;
        match self {
            Self::Demo => output.show(&review_example()),
            Self::Init(init) => init.run(environment),
            Self::Brief(request) => {
                output.show(&briefing::get_briefing(&environment.context()?, request)?)
            }
            Self::Add(request) => add::run(request, environment),
            Self::Forecast(request) => write(forecasting::add_forecast, request, environment),
            Self::Update(request) => write(forecasting::update_forecast, request, environment),
            Self::Trigger(request) => write(forecasting::add_trigger, request, environment),
            Self::Fire(request) => write(forecasting::fire_trigger, request, environment),
            Self::Retract(request) => write(mending::retract_forecast, request, environment),
            Self::Resolve(request) => resolve::run(request, environment),
            Self::Void(request) => write(resolving::void_question, request, environment),
            Self::Reopen(request) => write(resolving::reopen_question, request, environment),
            Self::Edit(request) => write(questions::edit_question, request, environment),
            Self::Delete(request) => write(mending::delete_question, request, environment),
            Self::Rename(request) => write(naming::rename_forecaster, request, environment),
            Self::List(list) => looking::list(&list, environment),
            Self::Due(due) => due::run(&due, environment),
            Self::Digest(digest) => digest::run(&digest, environment),
            Self::Show(show) => looking::show(&show, environment),
            Self::Check(check) => check.request.run(&check.context_for_all(environment)?, output),
            Self::Audit(request) => audit::run(&request, environment),
            Self::Tidy(tidy) => tidy.request.run(&tidy.context_for_all(environment)?, output),
            Self::Review(review) => review.run(environment),
            Self::Score(score) => score.run(environment),
            Self::Compare(compare) => compare.run(environment),
            Self::Recalibrate(recalibrate) => recalibrate.run(environment),
            Self::Backtest(backtest) => backtest.run(environment),
            Self::Import(import) => import.run(environment),
            Self::Export(export) => {
                export.request.run(&export.context_for_all(environment)?, environment)
            }
            Self::Bayes(request) => output.show(&calculators::bayes_update(request)?),
            Self::Odds(request) => output.show(&calculators::convert_odds(request)?),
            Self::Implied(request) => output.show(&calculators::implied_probabilities(request)?),
            Self::Combine(combine) => combine::run(combine, environment),
            Self::Train(train) => train.run(environment),
            Self::Trial(trial) => trial.run(environment),
            Self::Serve(serve) => serve.run(environment),
            Self::Member(member) => member.run(environment),
            Self::Mcp(mcp) => serve::mcp(&mcp, environment),
            Self::Skill => print_text(SKILL),
            Self::Merge(merge) => merge.run(environment),
            Self::Completions(completions) => completions.run(Cli::command()),
            Self::Man(man) => man.run(Cli::command()),
        }
    }
}

/// Runs an operation that changes the ledger.
fn write<Request>(
    operation: fn(&Context, Request) -> Result<Saved>,
    request: Request,
    environment: &Environment,
) -> Result<ExitCode> {
    environment.output.show(&operation(&environment.context()?, request)?)
}
