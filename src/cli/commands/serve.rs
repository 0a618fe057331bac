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
    server::{self, Server, Settings},
};

pub const ADDRESS: &str = "127.0.0.1:7878";

#[derive(clap::Args)]
pub struct Serve {
    /// The address and port; one beyond this machine needs members
    #[arg(long, value_name = "ADDRESS", default_value = ADDRESS, value_parser = address)]
    listen: SocketAddr,
    /// Where a TLS proxy offers the server, such as https://forecasts.example.org; needs members
    #[arg(long, value_name = "URL")]
    public_url: Option<String>,
    /// Offer just the operations that store nothing, to anyone
    #[arg(long)]
    calculators_only: bool,
    /// Serve an invented team's ledger, in a temporary folder
    #[arg(long, conflicts_with_all = ["calculators_only", "ledger"])]
    demo: bool,
    /// Open it in your browser
    #[arg(long)]
    open: bool,
}

#[derive(serde::Serialize)]
struct Serving {
    url: String,
    file: Option<String>,
}

impl Serve {
    pub fn run(self, environment: &Environment) -> Result<ExitCode> {
        let demo = self.demo.then(|| demo_ledger(environment)).transpose()?;
        let file = match &demo {
            Some((_, file)) => Some(file.clone()),
            // Where there is no ledger, the first page offers to start one.
            None => (!self.calculators_only)
                .then(|| environment.ledger().unwrap_or_else(|_| environment.ledger_here())),
        };
        let user = if self.demo { demo_team::VISITOR.to_owned() } else { environment.who() };
        let with_members = |file: &LedgerFile| {
            Ok((
                Store::new(file.clone(), environment.clock),
                Members::of(file.path(), &environment.data_folder()?),
            ))
        };
        let ledger = file.as_ref().map(with_members).transpose().map_err(|error: Error| error)?;
        let server = Server::bind(Settings {
            listen: self.listen,
            public_url: self.public_url,
            ledger,
            named: environment.named.clone(),
            user,
            clock: environment.clock,
        })?;
        let serving =
            Serving { url: server.url(), file: file.map(|file| file.path().display().to_string()) };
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
            &error.diagnostic().hint,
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
        page.strong(format!(
            "Serving {} at {}",
            self.file.as_deref().unwrap_or("the calculators"),
            self.url
        ));
        page.aside("The HTTP API is described at /api, and MCP is at /mcp. Ctrl-C stops it.");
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
            format!("{} is not an address and port", crate::diagnostic::quoted(text)),
            format!("Write it as {ADDRESS}."),
        )
    })
}
