//! `serve` and `mcp`.

use std::{io::Write, net::SocketAddr, process::ExitCode};

use crate::{
    Code, Error, Result,
    cli::{
        environment::Environment,
        output::{self, Report},
        page::Page,
    },
    ledger::LedgerFile,
    members::Members,
    operations::{Store, demo_team, membership},
    server::{self, Address, Offer, Server, Settings},
    text::quoted,
    training::Log,
};

pub const ADDRESS: &str = "127.0.0.1:7878";

#[derive(clap::Args)]
pub struct Serve {
    #[command(flatten)]
    hosting: Hosting,
    /// Offer just the operations that store nothing, to anyone
    #[arg(long)]
    calculators_only: bool,
    /// Serve an invented team's ledger, in a temporary folder
    #[arg(long, conflicts_with_all = ["calculators_only", "ledger"])]
    demo: bool,
    /// Offer just the drills, to anyone, keeping each browser's progress by a cookie
    #[arg(long, conflicts_with_all = ["calculators_only", "demo", "ledger"])]
    training_only: bool,
}

/// Where a server listens.
#[derive(clap::Args)]
pub struct Hosting {
    /// The address and port; a ledger needs members to be served beyond this machine
    #[arg(long, value_name = "ADDRESS", default_value = ADDRESS, value_parser = address)]
    listen: SocketAddr,
    /// Where a TLS proxy offers the server, such as https://forecasts.example.org
    #[arg(long, value_name = "URL")]
    public_url: Option<String>,
    /// Open it in your browser
    #[arg(long)]
    open: bool,
}

#[derive(serde::Serialize)]
struct Serving {
    url: String,
    file: Option<String>,
    #[serde(skip)]
    what: String,
    #[serde(skip)]
    advice: &'static str,
}

impl Serve {
    pub fn run(self, environment: &Environment) -> Result<ExitCode> {
        const PROGRAMS: &str = "The HTTP API is described at /api, and MCP is at /mcp.";
        let demo = self.demo.then(|| demo_ledger(environment)).transpose()?;
        let (offer, what, advice) = if self.calculators_only {
            (Offer::Calculators, "the calculators", PROGRAMS)
        } else if self.training_only {
            let progress = Log::in_folder(&environment.data_folder()?).into();
            (Offer::Training(progress), "the drills", "Anyone who can reach it may play.")
        } else {
            let (data, file) = match &demo {
                Some((folder, file)) => (folder.path().to_owned(), file.clone()),
                // Where there is no ledger, the first page offers to start one.
                None => (
                    environment.data_folder()?,
                    environment.ledger().unwrap_or_else(|_| environment.ledger_here()),
                ),
            };
            let (members, progress) =
                (Members::of(file.path(), &data), Log::in_folder(&data).into());
            (
                Offer::Everything { store: Store::new(file, environment.clock), members, progress },
                "",
                PROGRAMS,
            )
        };
        let file = match &offer {
            Offer::Everything { store, .. } => Some(store.file.path().display().to_string()),
            _ => None,
        };
        let server = server::bind(Settings {
            address: self.hosting.address()?,
            offer,
            named: environment.named.clone(),
            user: if self.demo { demo_team::VISITOR.to_owned() } else { environment.who() },
            clock: environment.clock,
        })?;
        self.hosting.serve(server, (what, file, advice), environment)
    }
}

impl Hosting {
    pub fn address(&self) -> Result<Address> {
        Address::new(self.listen, self.public_url.as_deref())
    }

    /// Says what is being served, from which file, and what to know of it. Then serves until a signal.
    pub fn serve(
        &self,
        server: Server,
        (what, file, advice): (&str, Option<String>, &'static str),
        environment: &Environment,
    ) -> Result<ExitCode> {
        let what = format!("{what} {}", file.as_deref().unwrap_or_default()).trim().to_owned();
        let serving = Serving { url: server.url(), file, what, advice };
        server.run(|| {
            let _ = environment.output.show(&serving);
            if self.open && open::that_detached(&serving.url).is_err() {
                let _ = writeln!(
                    std::io::stderr(),
                    "No browser could be started. Open the address yourself."
                );
            }
        })?;
        Ok(ExitCode::SUCCESS)
    }
}

pub fn mcp(environment: &Environment) -> Result<ExitCode> {
    let file = environment.ledger().inspect_err(|error| {
        output::warn(&crate::Diagnostic::warning(
            Code::NoLedger,
            "no ledger was found, so only the calculators are offered",
            error.diagnostic().remedy.clone(),
        ));
    });
    // A person's own name in the environment must not pass to the agents that they start.
    let is_inherited = |name: &&String| {
        !name.starts_with("agent:")
            && !std::env::args().any(|argument| argument == "--as" || argument.starts_with("--as="))
    };
    let name = environment
        .named
        .as_ref()
        .filter(|name| !is_inherited(name))
        .map(|name| membership::prefixed("agent", name))
        .transpose()?;
    server::mcp::over_stdio(file.ok().map(|file| Store::new(file, environment.clock)), name)
        .map(|()| ExitCode::SUCCESS)
}

impl Report for Serving {
    fn render(&self, page: &mut Page) {
        page.strong(format!("Serving {} at {}", self.what, self.url));
        page.aside(format!("{} Ctrl-C stops it.", self.advice));
    }
}

/// The folder is removed when it is dropped.
fn demo_ledger(environment: &Environment) -> Result<(tempfile::TempDir, LedgerFile)> {
    let folder = tempfile::tempdir()
        .map_err(|cause| Error::io("make a folder in", &std::env::temp_dir(), &cause))?;
    let file = LedgerFile::new(folder.path().join(LedgerFile::NAME));
    file.create(&demo_team::ledger(environment.clock.now())?)?;
    Ok((folder, file))
}

/// A port alone, or `localhost`, means this machine.
fn address(text: &str) -> Result<SocketAddr> {
    let port = text
        .strip_prefix("localhost:")
        .unwrap_or(text)
        .parse::<u16>()
        .map(|port| SocketAddr::from(([127, 0, 0, 1], port)));
    port.or_else(|_| text.parse()).map_err(|_| {
        Error::new(
            Code::BadValue,
            format!("{} is not an address and port", quoted(text)),
            format!("Write it as {ADDRESS}."),
        )
    })
}
