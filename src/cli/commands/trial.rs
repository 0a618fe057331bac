//! `trial`.

use std::{path::PathBuf, process::ExitCode};

use super::hosting::{Hosting, Serving};
use crate::{
    Result,
    cli::{
        environment::Environment,
        inputs,
        output::{self, Output},
        saving::FileKind,
    },
    operations::trial::{self, AmendRequest, RehearsalRequest, Reported, Which, ancova, design},
    reports::{self, trial::add_markdown},
    server::{self, participant},
    trial::{
        Folder, materials::files, payments::BulkForm, rehearsing, site::OpenSite, standing::Errand,
    },
    view::html,
};

#[derive(clap::Subcommand)]
pub enum Trial {
    /// Work out how many participants a trial needs
    #[command(after_help = example!("trial size --sd 0.173 --effect 0.06 --rho 0.5"))]
    Size(design::SizeRequest),
    /// Simulate trials, for the power and the chance of each verdict
    #[command(after_help = example!("trial simulate --per-arm 133 --control 0.50 --treated 0.57 --runs 10000"))]
    Simulate(design::SimulateRequest),
    /// Apply the verdict rule to an interval
    #[command(after_help = example!("trial verdict --difference -0.04 --low -0.075 --high -0.005 --manipulation passed --excluded 21 --randomised 300"))]
    Verdict(design::VerdictRequest),
    /// Estimate two arms' difference from any table's complete rows
    #[command(after_help = example!("trial ancova data.csv --outcome post --arm arm --treated 1 --covariate pre"))]
    Ancova {
        /// The table, or - for standard input
        #[arg(value_name = "FILE")]
        table: PathBuf,
        #[command(flatten)]
        request: ancova::AncovaRequest,
    },
    /// Write the default study into a new folder
    #[command(after_help = example!("trial init study", "trial init studie --language de"))]
    Init {
        #[command(flatten)]
        dir: Dir,
        /// The participants' language, such as de or pt-BR; German comes with its interface translated
        #[arg(long, value_name = "TAG", default_value = "en")]
        language: String,
    },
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
    /// Put simulated people through a copy of the study, to a report
    #[command(after_help = example!("trial rehearse study --effect 0.06 --drop-out 5%"))]
    Rehearse {
        #[command(flatten)]
        dir: Dir,
        #[command(flatten)]
        request: RehearsalRequest,
        /// Where the report and export go (default: rehearsal, in the study's folder)
        #[arg(long, value_name = "DIR")]
        to: Option<PathBuf>,
    },
    /// Report a pilot's item difficulty, timing and sample size
    #[command(after_help = example!("trial pilot study"))]
    Pilot(Dir),
    /// Freeze the study under one hash, and write the pre-registration
    #[command(after_help = example!("trial register study"))]
    Register(Dir),
    /// Record a change to a registered study, with its reason
    #[command(after_help = example!(r#"trial amend study --reason "A typing mistake in item q2-3""#))]
    Amend {
        #[command(flatten)]
        dir: Dir,
        #[command(flatten)]
        request: AmendRequest,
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
    /// Work out what each person is owed
    #[command(after_help = example!("trial payments study", "trial payments study --form bonus"))]
    Payments {
        #[command(flatten)]
        dir: Dir,
        /// Print only the lines for one of Prolific's bulk forms: approve, approve-follow-up or bonus
        #[arg(long, value_name = "FORM")]
        form: Option<BulkForm>,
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
    /// Erase every id and private link, after the lock and the payments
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
    /// Write the report as HTML, and as Markdown with SVG figures
    #[command(after_help = example!("trial report study"))]
    Report {
        #[command(flatten)]
        dir: Dir,
        /// Where the HTML goes (default: report.html, in the study's folder)
        #[arg(long, value_name = "PATH")]
        html: Option<PathBuf>,
    },
    /// Write the de-identified data, without arms until unblinding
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
        let output = environment.output;
        let folder = |dir: Dir| Folder { path: dir.path, clock: environment.clock };
        match self {
            Self::Size(request) => output.show(&design::size(request)?),
            Self::Simulate(request) => output.show(&design::simulate(request)?),
            Self::Verdict(request) => output.show(&design::verdict(request)?),
            Self::Ancova { table, request } => {
                output.show(&ancova::ancova(&inputs::input(&table), request)?)
            }
            Self::Init { dir, language } => output.show(&trial::init(&folder(dir), &language)?),
            Self::Check(dir) => {
                let checked = trial::check(&folder(dir))?;
                output.show_result(&checked, checked.ok)
            }
            Self::Preview { dir, hosting } => preview(&folder(dir), &hosting, output),
            Self::Rehearse { dir, request, to } => {
                output.show(&rehearse(&folder(dir), &request, to)?)
            }
            Self::Pilot(dir) => output.show(&trial::pilot(&folder(dir))?),
            Self::Register(dir) => output.show(&trial::register(&folder(dir))?),
            Self::Amend { dir, request } => output.show(&trial::amend(&folder(dir), &request)?),
            Self::Restore(dir) => output.show(&trial::restore(&folder(dir))?),
            Self::Serve { dir, which, seed, hosting } => {
                serve(&folder(dir), which, seed, &hosting, output)
            }
            Self::Status { dir, which } => {
                output.show(&trial::status(&folder(dir), which.cohort())?)
            }
            Self::Participants { dir, due, which } => {
                output.show(&trial::participants(&folder(dir), which.cohort(), due)?)
            }
            Self::Payments { dir, form, which } => {
                output.show(&trial::payments(&folder(dir), which.cohort(), form)?)
            }
            Self::Withdraw { dir, id, which } => {
                output.show(&trial::withdraw(&folder(dir), which.cohort(), &id)?)
            }
            Self::Forget { dir, which } => {
                output.show(&trial::forget(&folder(dir), which.cohort())?)
            }
            Self::Backup { dir, to } => output.show(&trial::backup(&folder(dir), to)?),
            Self::Lock(dir) => output.show(&trial::lock(&folder(dir))?),
            Self::Analyse(dir) => output.show(&trial::analyse(&folder(dir))?),
            Self::Unblind(dir) => output.show(&trial::unblind(&folder(dir))?),
            Self::Report { dir, html } => output.show(&report(&folder(dir), html)?),
            Self::Export { dir, to } => output.show(&trial::export(&folder(dir), to)?),
            Self::Verify { path, expect } => output.show(&trial::verify(&path, &expect)?),
        }
    }
}

fn preview(folder: &Folder, hosting: &Hosting, output: Output) -> Result<ExitCode> {
    let clock = folder.clock;
    let server =
        participant::bind(hosting.address()?, OpenSite::preview(folder)?, move || clock.now())?;
    let advice = "Nothing is kept. Start it again to see your edits.";
    let serving = Serving::new(&server, format!("a preview of {}", folder.name()), advice);
    hosting.serve(server, &serving.with_file(folder.name()), output)
}

fn report(folder: &Folder, file: Option<PathBuf>) -> Result<Reported> {
    let file = file.unwrap_or_else(|| folder.path.join("report.html"));
    let report = trial::report(folder)?;
    FileKind::Page.save(&file, html::file(&reports::trial::document(&report), &[]))?;
    add_markdown(report, &file, &folder.path)
}

fn serve(
    folder: &Folder,
    which: Which,
    seed: Option<u64>,
    hosting: &Hosting,
    output: Output,
) -> Result<ExitCode> {
    const ADVICE: &str = "On Prolific, add \
        /?PROLIFIC_PID={{%PROLIFIC_PID%}}&STUDY_ID={{%STUDY_ID%}}&SESSION_ID={{%SESSION_ID%}} \
        to its public address. The follow-up study's link has /follow-up before the ?.";
    let site = trial::open_site(folder, which.cohort(), seed)?;
    let clock = folder.clock;
    let server = participant::bind(hosting.address()?, site, move || clock.now())?;
    let what = if which.pilot { "the pilot of" } else { "the study in" };
    let serving = Serving::new(&server, format!("{what} {}", folder.name()), ADVICE);
    hosting.serve(server, &serving.with_file(folder.name()), output)?;
    // JSON is one object, which has already been printed.
    if which.pilot && output != Output::Json {
        output.show(&trial::pilot(folder)?)?;
    }
    Ok(ExitCode::SUCCESS)
}

fn rehearse(folder: &Folder, request: &RehearsalRequest, to: Option<PathBuf>) -> Result<Reported> {
    let to = to.unwrap_or_else(|| folder.path.join("rehearsal"));
    // A study that cannot be read should be refused before a folder is made for it.
    folder.materials()?;
    rehearsing::claim_output(&to)?;

    let bar = output::progress_bar("Rehearsing");
    let show_progress = |done: f64| bar.show(done);
    let (report, exported) =
        server::rehearsal::rehearse(folder, &request.plan(), to.join("export"), show_progress)?;

    let file = to.join("report.html");
    files::write_text(&file, &html::file(&reports::trial::document(&report), &[]))?;
    Ok(Reported { export: Some(exported.folder), ..add_markdown(report, &file, &to)? })
}
