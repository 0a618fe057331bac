//! `member`.

use std::process::ExitCode;

use crate::{
    Result,
    cli::{environment::Environment, output::Report, page::Page},
    members::Members,
    operations::membership::{self, Invitation, MemberList},
};

#[derive(clap::Subcommand)]
pub enum Member {
    /// Add a member, and print their one-time sign-in link or their token
    #[command(after_help = example!("member add kit", "member add scout --agent"))]
    Add {
        /// Their name; without a prefix it gets human: or agent:
        name: String,
        /// Give a bearer token, for a program
        #[arg(long)]
        agent: bool,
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
}

#[derive(clap::Args)]
pub struct Site {
    /// Where the member reaches the server
    #[arg(long, value_name = "URL", default_value_t = format!("http://{}", super::serve::ADDRESS))]
    public_url: String,
}

impl Member {
    pub fn run(self, environment: &Environment) -> Result<ExitCode> {
        let (output, file, now) =
            (environment.output, environment.ledger()?, environment.clock.now());
        file.read()?;
        let members = Members::of(file.path(), &environment.data_folder()?);
        match self {
            Self::Add { name, agent: true, .. } => {
                output.show(&membership::add_agent(&members, &name, now)?)
            }
            Self::Add { name, site, .. } => {
                output.show(&membership::add_person(&members, &name, &site.public_url, now)?)
            }
            Self::Link { name, site } => {
                output.show(&membership::renew(&members, &name, &site.public_url, now)?)
            }
            Self::List => output.show(&membership::list(&members)?),
            Self::Remove { name } => output.show(&membership::remove(&members, &name)?),
        }
    }
}

impl Report for Invitation {
    fn render(&self, page: &mut Page) {
        page.say(match self.link {
            Some(_) => {
                format!("Send {} this link. It signs one browser in, within seven days:", self.name)
            }
            None => format!(
                "Give {} this token, to send as `Authorization: Bearer …`. It is not shown again:",
                self.name
            ),
        });
        self.link.iter().chain(&self.token).for_each(|secret| page.strong(secret));
    }
}

impl Report for MemberList {
    fn render(&self, page: &mut Page) {
        if self.members.is_empty() {
            return page.say(
                "There are no members. A server that had some stays closed until it is restarted.",
            );
        }
        let signs_in_by = |agent| if agent { "token" } else { "link" }.to_owned();
        let rows = self.members.iter().map(|member| {
            vec![
                member.name.clone(),
                signs_in_by(member.agent),
                member.added.strftime("%F").to_string(),
            ]
        });
        page.table(&["member", "signs in by", "added"], rows);
    }
}
