//! Where a server listens, and saying so.

use std::{net::SocketAddr, process::ExitCode};

use serde::Serialize;

use crate::{
    Code, Error, Result,
    cli::output::{self, Output},
    reports::Report,
    server::{Address, Server},
    text::quoted,
    view::{Block, Document},
};

pub const ADDRESS: &str = "127.0.0.1:7878";

/// Where a server listens.
#[derive(clap::Args)]
pub struct Hosting {
    /// The address and port
    #[arg(long, value_name = "ADDRESS", default_value = ADDRESS, value_parser = address)]
    listen: SocketAddr,
    /// Where a TLS proxy offers the server, such as https://example.org
    #[arg(long, value_name = "URL")]
    public_url: Option<String>,
    /// Open it in your browser
    #[arg(long)]
    open: bool,
}

/// A port alone, or `localhost`, means this machine.
fn address(text: &str) -> Result<SocketAddr> {
    if let Ok(port) = text.strip_prefix("localhost:").unwrap_or(text).parse() {
        return Ok(SocketAddr::from(([127, 0, 0, 1], port)));
    }
    text.parse().map_err(|_| {
        let message = format!("{} is not an address and port", quoted(text));
        Error::new(Code::BadValue, message, format!("Write it as {ADDRESS}."))
    })
}

/// What a server says when it starts.
#[derive(Serialize)]
pub struct Serving {
    url: String,
    file: Option<String>,
    /// The private page of a class's teacher.
    #[serde(skip_serializing_if = "Option::is_none")]
    teacher_url: Option<String>,
    #[serde(skip)]
    what: String,
    #[serde(skip)]
    advice: &'static str,
}

impl Serving {
    pub fn new(server: &Server, what: impl Into<String>, advice: &'static str) -> Self {
        Self { url: server.url(), file: None, teacher_url: None, what: what.into(), advice }
    }

    /// Names the ledger or the study that is served.
    pub fn with_file(self, file: String) -> Self {
        Self { file: Some(file), ..self }
    }

    pub fn with_teacher_url(self, url: String) -> Self {
        Self { teacher_url: Some(url), ..self }
    }
}

impl Report for Serving {
    fn document(&self) -> Document {
        let mut blocks = vec![Block::strong(format!("Serving {} at {}", self.what, self.url))];
        if let Some(url) = &self.teacher_url {
            blocks.push(Block::text(format!("The teacher's page, to keep private, is {url}")));
        }
        blocks.push(Block::aside(format!("{} Ctrl-C stops it.", self.advice)));
        Document::untitled(blocks)
    }
}

impl Hosting {
    pub fn address(&self) -> Result<Address> {
        Address::new(self.listen, self.public_url.as_deref())
    }

    /// Serves until a signal comes.
    pub fn serve(&self, server: Server, serving: &Serving, output: Output) -> Result<ExitCode> {
        server.run(|| {
            let _ = output.show(serving);
            if self.open && open::that_detached(&serving.url).is_err() {
                output::say("No browser could be started. Open the address yourself.");
            }
        })?;
        Ok(ExitCode::SUCCESS)
    }
}
