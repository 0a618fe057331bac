//! `trial`.

mod design;
mod results;
mod study;

use std::{path::PathBuf, process::ExitCode};

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use self::results::Reported;
use super::serve::Hosting;
use crate::{
    Code, Error, Result,
    cli::{environment::Environment, inputs, output},
    operations::trial as ops,
    reports, server,
    trial::{
        Folder, closing,
        materials::files,
        rehearsing::{self, Rehearsal},
        running::{self, Which},
        setup,
        site::Site,
        standing::Errand,
        verify,
    },
};

#[derive(clap::Subcommand)]
pub enum Trial {
    /// Work out how many participants a trial needs
    #[command(after_help = example!("trial size --sd 0.173 --effect 0.06 --rho 0.5"))]
    Size(ops::design::SizeRequest),
    /// Simulate whole trials, for the power and the chance of each verdict
    #[command(after_help = example!("trial simulate --per-arm 133 --control 0.50 --treated 0.57 --runs 10000"))]
    Simulate(ops::design::SimulateRequest),
    /// Apply the verdict rule to an interval
    #[command(after_help = example!("trial verdict --difference -0.04 --low -0.075 --high -0.005 --manipulation passed --excluded 21 --randomised 300"))]
    Verdict(ops::design::VerdictRequest),
    /// Estimate the difference between two arms in any table, from its complete rows
    #[command(after_help = example!("trial ancova data.csv --outcome post --arm arm --treated 1 --covariate pre"))]
    Ancova {
        /// The table, or - for standard input
        #[arg(value_name = "FILE")]
        table: PathBuf,
        #[command(flatten)]
        request: ops::ancova::AncovaRequest,
    },
    /// Write the default study into a new folder
    #[command(after_help = example!("trial init study"))]
    Init(Dir),
    /// Report every problem in a study's protocol, items and texts
    #[command(after_help = example!("trial check study"))]
    Check(Dir),
    /// Walk through either arm in a browser, keeping nothing
    #[command(after_help = example!("trial preview study --open"))]
    Preview {
        #[command(flatten)]
        dir: Dir,
        #[command(flatten)]
        hosting: Hosting,
    },
    /// Put simulated participants through a copy of the study, to a report
    #[command(after_help = example!("trial rehearse study --effect 0.06 --drop-out 5%"))]
    Rehearse {
        #[command(flatten)]
        dir: Dir,
        #[command(flatten)]
        request: Rehearsal,
        /// Where the report and export go (default: rehearsal, in the study's folder)
        #[arg(long, value_name = "DIR")]
        to: Option<PathBuf>,
    },
    /// Report a pilot's item difficulty, timing and sample size
    #[command(after_help = example!("trial pilot study"))]
    Pilot(Dir),
    /// Freeze the study under one hash, make its secret seed and write the pre-registration
    #[command(after_help = example!("trial register study"))]
    Register(Dir),
    /// Record a change to a registered study, with its reason
    #[command(after_help = example!(r#"trial amend study --reason "A typing mistake in item q2-3""#))]
    Amend {
        #[command(flatten)]
        dir: Dir,
        #[command(flatten)]
        request: setup::AmendRequest,
    },
    /// Put the registered files back, keeping changed ones beside them
    #[command(after_help = example!("trial restore study"))]
    Restore(Dir),
    /// Serve the participants' site
    #[command(after_help = example!("trial serve study --public-url https://study.example.org", "trial serve study --pilot"))]
    Serve {
        #[command(flatten)]
        dir: Dir,
        #[command(flatten)]
        which: Which,
        /// Seeds a new pilot's allocation; a registered study refuses it
        #[arg(long, value_name = "N")]
        seed: Option<u64>,
        #[command(flatten)]
        hosting: Hosting,
    },
    /// Show recruitment and drop-out, without arms or outcomes
    #[command(after_help = example!("trial status study"))]
    Status {
        #[command(flatten)]
        dir: Dir,
        #[command(flatten)]
        which: Which,
    },
    /// List the platform ids to pay, invite back or debrief
    #[command(after_help = example!("trial participants study --due invite"))]
    Participants {
        #[command(flatten)]
        dir: Dir,
        /// Print only the ids that are due this: pay, pay-part, pay-follow-up, invite or debrief
        #[arg(long, value_name = "WHAT")]
        due: Option<Errand>,
        #[command(flatten)]
        which: Which,
    },
    /// Withdraw a participant who has asked by message
    #[command(after_help = example!("trial withdraw study 5f1a2b3c4d5e6f7a8b9c0d1e"))]
    Withdraw {
        #[command(flatten)]
        dir: Dir,
        /// Their platform id, or their private link
        id: String,
        #[command(flatten)]
        which: Which,
    },
    /// Erase every platform id and private link, once the study is locked and everyone is paid
    #[command(after_help = example!("trial forget study"))]
    Forget {
        #[command(flatten)]
        dir: Dir,
        #[command(flatten)]
        which: Which,
    },
    /// Copy the whole study, even while it is being served
    #[command(after_help = example!("trial backup study --to copy"))]
    Backup {
        #[command(flatten)]
        dir: Dir,
        /// A new folder (default: a dated one under backups, in the study's folder)
        #[arg(long, value_name = "DIR")]
        to: Option<PathBuf>,
    },
    /// Close the data under one hash
    #[command(after_help = example!("trial lock study"))]
    Lock(Dir),
    /// Analyse the primary outcome with the arms coded X and Y
    #[command(visible_alias = "analyze", after_help = example!("trial analyse study"))]
    Analyse(Dir),
    /// Reveal the arms and the seed; this is done once, and logged
    #[command(after_help = example!("trial unblind study"))]
    Unblind(Dir),
    /// Write the report, as one HTML file
    #[command(after_help = example!("trial report study"))]
    Report {
        #[command(flatten)]
        dir: Dir,
        /// Where it goes (default: report.html, in the study's folder)
        #[arg(long, value_name = "PATH")]
        html: Option<PathBuf>,
    },
    /// Write the de-identified data with its codebook; arms are left out until unblinding
    #[command(after_help = example!("trial export study"))]
    Export {
        #[command(flatten)]
        dir: Dir,
        /// Where it goes (default: export, in the study's folder)
        #[arg(long, value_name = "DIR")]
        to: Option<PathBuf>,
    },
    /// Recheck the hashes, allocation and verdict from an export alone
    #[command(after_help = example!("trial verify study/export"))]
    Verify {
        /// The export's folder
        path: PathBuf,
        /// A published hash of the registration, seed or data; may be repeated
        #[arg(long, value_name = "HASH")]
        expect: Vec<String>,
    },
}

#[derive(clap::Args)]
pub struct Dir {
    /// The study's folder
    #[arg(value_name = "DIR")]
    path: PathBuf,
}

impl Trial {
    pub fn run(self, environment: &Environment) -> Result<ExitCode> {
        let (output, clock) = (environment.output, environment.clock);
        let folder = |dir: Dir| Folder { path: dir.path, clock };
        match self {
            Self::Size(request) => output.show(&ops::design::size(request)?),
            Self::Simulate(request) => output.show(&ops::design::simulate(request)?),
            Self::Verdict(request) => output.show(&ops::design::verdict(request)?),
            Self::Ancova { table, request } => {
                output.show(&ops::ancova::ancova(&inputs::input(&table), request)?)
            }
            Self::Init(dir) => output.show(&setup::init(&folder(dir))?),
            Self::Check(dir) => {
                let checked = setup::check(&folder(dir))?;
                output
                    .show(&checked)
                    .map(|status| if checked.ok { status } else { ExitCode::FAILURE })
            }
            Self::Preview { dir, hosting } => {
                let folder = folder(dir);
                let server = server::participant::bind(
                    hosting.address()?,
                    Site::preview(&folder)?,
                    move || clock.now(),
                )?;
                hosting.serve(
                    server,
                    (
                        "a preview of",
                        Some(folder.name()),
                        "Nothing is kept. Start it again to see your edits.",
                    ),
                    environment,
                )
            }
            Self::Rehearse { dir, request, to } => {
                output.show(&rehearse(&folder(dir), &request, to)?)
            }
            Self::Pilot(dir) => output.show(&running::pilot(&folder(dir))?),
            Self::Register(dir) => output.show(&setup::register(&folder(dir))?),
            Self::Amend { dir, request } => output.show(&setup::amend(&folder(dir), request)?),
            Self::Restore(dir) => output.show(&setup::restore(&folder(dir))?),
            Self::Serve { dir, which, seed, hosting } => {
                serve(&folder(dir), which, seed, &hosting, environment)
            }
            Self::Status { dir, which } => output.show(&running::status(&folder(dir), which)?),
            Self::Participants { dir, due, which } => {
                output.show(&running::participants(&folder(dir), which, due)?)
            }
            Self::Withdraw { dir, id, which } => {
                output.show(&running::withdraw(&folder(dir), which, &id)?)
            }
            Self::Forget { dir, which } => output.show(&running::forget(&folder(dir), which)?),
            Self::Backup { dir, to } => output.show(&running::backup(&folder(dir), to)?),
            Self::Lock(dir) => output.show(&closing::lock(&folder(dir))?),
            Self::Analyse(dir) => output.show(&closing::analyse(&folder(dir))?),
            Self::Unblind(dir) => output.show(&closing::unblind(&folder(dir))?),
            Self::Report { dir, html } => {
                let file = html.unwrap_or_else(|| dir.path.join("report.html"));
                let report = closing::report(&folder(dir))?;
                output::save(Some(&file), || Ok(reports::trial::document(&report)))?;
                output.show(&Reported { report, file: file.display().to_string(), export: None })
            }
            Self::Export { dir, to } => {
                output.show(&crate::trial::export::export(&folder(dir), to)?)
            }
            Self::Verify { path, expect } => output.show(&verify::verify(&path, &expect)?),
        }
    }
}

fn serve(
    folder: &Folder,
    which: Which,
    seed: Option<u64>,
    hosting: &Hosting,
    environment: &Environment,
) -> Result<ExitCode> {
    const ADVICE: &str = "On Prolific, add /?PROLIFIC_PID={{%PROLIFIC_PID%}}&STUDY_ID={{%STUDY_ID%}}&SESSION_ID={{%SESSION_ID%}} to its public address.";
    let (site, what) = match (which.pilot, seed) {
        (true, _) => (Site::pilot(folder, seed)?, "the pilot of"),
        (false, None) => (Site::registered(folder)?, "the study in"),
        (false, Some(_)) => {
            return Err(Error::new(
                Code::BadValue,
                "a registered study has its own secret seed",
                "Leave out --seed.",
            ));
        }
    };
    let clock = folder.clock;
    let server = server::participant::bind(hosting.address()?, site, move || clock.now())?;
    let status = hosting.serve(server, (what, Some(folder.name()), ADVICE), environment)?;
    if which.pilot && !environment.output.json {
        environment.output.show(&running::pilot(folder)?)
    } else {
        Ok(status)
    }
}

fn rehearse(folder: &Folder, request: &Rehearsal, to: Option<PathBuf>) -> Result<Reported> {
    let (to, style) = (
        to.unwrap_or_else(|| folder.path.join("rehearsal")),
        ProgressStyle::with_template("Rehearsing {wide_bar} {percent}%"),
    );
    folder.materials()?;
    rehearsing::claim_output(&to)?;
    let bar = ProgressBar::new(1000)
        .with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()))
        .with_finish(ProgressFinish::AndClear);
    let (report, exported) =
        server::rehearsal::rehearse(folder, request, to.join("export"), |done| {
            bar.set_position((done * 1000.0) as u64)
        })?;
    let file = to.join("report.html");
    files::write_text(&file, &reports::trial::document(&report))?;
    Ok(Reported { report, file: file.display().to_string(), export: Some(exported.folder) })
}
