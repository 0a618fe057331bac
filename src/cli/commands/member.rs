//! `member`.

use std::{path::PathBuf, process::ExitCode};

use crate::{
    Result,
    cli::environment::Environment,
    members::{Members, OwnName, Rights},
    operations::{membership, naming},
};

#[derive(clap::Subcommand)]
pub enum Member {
    /// Add a member, and print their one-time sign-in link or their token
    #[command(after_help = example!("member add kit", "member add Sam --was sam", "member add scout --agent"))]
    Add {
        /// Their name; without a prefix it gets human: or agent:
        name: String,
        /// Give a bearer token, for a program
        #[arg(long)]
        agent: bool,
        /// They may forecast and read, but not ask, edit, resolve, reopen, void, delete or import
        #[arg(long)]
        forecast_only: bool,
        /// The name that their earlier forecasts are under, which are moved to the new one
        #[arg(long, value_name = "OLD")]
        was: Option<String>,
        #[command(flatten)]
        site: Site,
    },
    /// Print a new link or token for a member, and end the last one
    #[command(after_help = example!("member link kit --public-url https://forecasts.example.org"))]
    Link {
        /// Their name
        name: String,
        #[command(flatten)]
        site: Site,
    },
    /// List the members
    #[command(after_help = example!("member list"))]
    List,
    /// Remove a member at once; their forecasts stay
    #[command(after_help = example!("member remove kit"))]
    Remove {
        /// Their name
        name: String,
    },
    /// Take over the members that this ledger left behind when it moved
    #[command(after_help = example!("member adopt ../old/PREDICTIONS.md"))]
    Adopt {
        /// Where the ledger was
        old_path: PathBuf,
    },
}

#[derive(clap::Args)]
pub struct Site {
    /// Where the member reaches the server
    #[arg(long, value_name = "URL", default_value_t = format!("http://{}", super::hosting::ADDRESS))]
    public_url: String,
}

impl Member {
    pub fn run(self, environment: &Environment) -> Result<ExitCode> {
        let output = environment.output;
        let file = environment.ledger()?;
        let now = environment.clock.now();
        file.read()?;
        let members = Members::for_ledger(file.path(), &environment.data_folder()?);
        match self {
            Self::Add { name, agent, forecast_only, was, site } => {
                let rights = if forecast_only { Rights::ForecastOnly } else { Rights::Full };
                let name = membership::prefixed(if agent { "agent" } else { "human" }, &name)?;
                let mut moved = None;
                if let Some(old) = was {
                    let own = OwnName::for_ledger(file.path(), &environment.data_folder()?);
                    moved = Some(naming::hand_over(
                        &environment.context()?,
                        &members,
                        &own,
                        &old,
                        &name,
                    )?);
                }
                let mut invitation = if agent {
                    membership::add_agent(&members, &name, rights, now)?
                } else {
                    membership::add_person(&members, &name, rights, &site.public_url, now)?
                };
                invitation.details.extend(moved);
                invitation
                    .warnings
                    .extend(naming::left_without_member(&environment.context()?, &members)?);
                output.show(&invitation)
            }
            Self::Adopt { old_path } => output.show(&membership::adopt(&members, &old_path)?),
            Self::Link { name, site } => {
                output.show(&membership::renew(&members, &name, &site.public_url, now)?)
            }
            Self::List => output.show(&membership::list(&members)?),
            Self::Remove { name } => output.show(&membership::remove(&members, &name)?),
        }
    }
}
