//! Scoring or importing a file, and asking what it means when that is not clear.

use askama::Template;
use axum::{extract::Multipart, response::Response};

use super::{
    form::Form,
    reading_form::{ReadingForm, encoded, options_of},
    scoring_form::{compare_request, recalibrate_request, rivals, score_options},
    visit::Visit,
};
use crate::{
    Code, Diagnostic, Error, Result,
    diagnostic::Suggestion,
    operations::{
        import::{self, ImportOptions},
        score::{self, Source},
    },
    reports::Report,
    screen::Reply,
    server::{
        controls::{explained, explanation, without_backticks},
        notices::Notice,
        runtime::blocking,
        uploads::Upload,
    },
    tables::{Input, ReadingOptions},
    view::{Document, html::Blocks},
};

/// Each may unpack to the limit for an upload, so their number is limited too.
const MOST_FILES: usize = 10;

#[derive(Template)]
#[template(path = "web/scored_file.html")]
struct ScoredFile<'a> {
    scores: Document,
    warnings: Vec<Diagnostic>,
    /// Whoever can be compared.
    names: Vec<&'a str>,
    /// Whether the forecasts are of a kind that can be corrected.
    has_chances: bool,
    may_import: bool,
    sent: &'a Form,
    token: &'a str,
    form: ReadingForm,
}

#[derive(Template)]
#[template(path = "web/unclear_file.html")]
struct UnclearFile<'a> {
    title: &'a str,
    file: &'a str,
    problem: Option<String>,
    suggestions: &'a [Suggestion],
    /// Whether the question is which of the file's names is the user's.
    asks_for_name: bool,
    may_import: bool,
    /// What a suggestion goes on to do: score or import.
    aim: &'a str,
    token: &'a str,
    form: ReadingForm,
}

/// One step with an upload.
struct Step {
    visit: Visit,
    token: String,
    files: Vec<Input>,
    options: ReadingOptions,
}

pub async fn receive(mut visit: Visit, mut parts: Multipart) -> Result<Response> {
    let damaged = |cause| {
        Error::new(Code::Usage, format!("the upload cannot be read: {cause}"), "Send it again.")
    };
    let mut values = Vec::new();
    let mut upload = Upload::default();
    while let Some(part) = parts.next_field().await.map_err(damaged)? {
        let name = part.name().unwrap_or_default().to_owned();
        let file = part.file_name().map(String::from);
        let bytes = part.bytes().await.map_err(damaged)?;
        upload.bytes += bytes.len();
        match file {
            None => values.push((name, String::from_utf8_lossy(&bytes).into_owned())),
            Some(file) if file.is_empty() => {}
            Some(file) if name == "outcomes" => {
                upload.outcomes = Some(Input::upload(&file, bytes.to_vec()))
            }
            Some(file) => upload.files.push(Input::upload(&file, bytes.to_vec())),
        }
    }
    visit.form = Form::new(Reply(values));
    blocking(move || match kept(&visit, upload) {
        Ok((token, upload)) => Step::take(visit, token, upload),
        Err(error) => visit.again(error, super::reports::scores),
    })
    .await
}

/// The files that came with this request, or else those that it names, and their token.
fn kept(visit: &Visit, upload: Upload) -> Result<(String, Upload)> {
    let uploads = &visit.app.uploads;
    if upload.files.len() > MOST_FILES {
        let message = format!("more than {MOST_FILES} files were chosen");
        return Err(Error::new(
            Code::TooLarge,
            message,
            "Choose fewer, or read them with the command line.",
        ));
    }
    if !upload.files.is_empty() {
        return Ok((uploads.keep(visit.who(), upload.clone())?, upload));
    }
    let Some(token) = visit.form.given("upload") else {
        return Err(Error::new(
            Code::MissingArgument,
            "no file was chosen",
            "Choose one, or drop it on the box.",
        ));
    };
    let earlier = uploads.get(visit.who(), &token)?;
    if upload.outcomes.is_none() {
        return Ok((token, earlier));
    }
    let both = Upload { files: earlier.files, bytes: earlier.bytes + upload.bytes, ..upload };
    Ok((uploads.keep(visit.who(), both.clone())?, both))
}

fn shown(report: &impl Report) -> (Document, Vec<Diagnostic>) {
    (report.document(), report.warnings().to_vec())
}

impl Step {
    fn take(visit: Visit, token: String, upload: Upload) -> Result<Response> {
        let chosen = options_of(&visit.form);
        let options =
            ReadingOptions { outcomes: upload.outcomes, ..chosen.clone().unwrap_or_default() };
        let mut step = Self { visit, token, files: upload.files, options };
        let result =
            chosen.and_then(|_| if step.aim() == "import" { step.import() } else { step.score() });
        result.or_else(|error| {
            step.visit.form.refuse(error.clone());
            step.ask("What does this file mean?", Some(&error), &error.diagnostic().suggestions)
        })
    }

    /// The button that was pressed decides. A suggestion's goes on with what was being done.
    fn aim(&self) -> &str {
        let reply = &self.visit.form.reply;
        match reply.given("then").or(reply.given("aim")) {
            Some("import" | "keep_names") => "import",
            _ => "score",
        }
    }

    fn score(&self) -> Result<Response> {
        let source = Source::files(self.files.clone(), self.options.clone());
        let sent = &self.visit.form;
        let report = score::score(&source, &score_options(sent)?)?;

        let (scores, warnings) = match (sent.text("then").as_str(), compare_request(sent)?) {
            ("compare", Some(request)) => shown(&score::compare(&source, &request)?),
            ("recalibrate", _) => shown(&score::recalibrate(&source, &recalibrate_request(sent)?)?),
            _ => shown(&report),
        };
        let page = ScoredFile {
            scores,
            warnings,
            names: rivals(&report),
            has_chances: report.overall.n() > 0 || report.choice.is_some(),
            may_import: self.visit.may_manage(),
            sent,
            token: &self.token,
            form: self.form(),
        };
        self.visit.page("/scores", "Scores of a file", page)
    }

    fn import(&self) -> Result<Response> {
        let context = self.visit.context()?;
        let own_only = self.visit.member.is_some();
        let options =
            ImportOptions { columns: self.options.clone(), own_only, ..ImportOptions::default() };
        if self.visit.form.text("then") != "keep_names" {
            let rehearsal = ImportOptions { dry_run: true, ..options.clone() };
            let names = import::import(&context, &self.files, &rehearsal)?.name_suggestions();
            if !names.is_empty() {
                return self.ask("Which of these is you?", None, &names);
            }
        }
        let imported = import::import(&context, &self.files, &options)?;
        let mut details: Vec<_> =
            imported.details.iter().map(|text| without_backticks(text)).collect();
        details.extend(imported.warnings.iter().map(explanation));
        self.visit.done("/questions", Notice { summary: imported.summary, details, undo: None })
    }

    fn ask(
        &self,
        title: &str,
        error: Option<&Error>,
        suggestions: &[Suggestion],
    ) -> Result<Response> {
        let page = UnclearFile {
            title,
            file: error
                .and_then(|error| error.diagnostic().file.as_ref())
                .unwrap_or(&self.files[0].name),
            problem: error.map(explained),
            suggestions,
            asks_for_name: error.is_none(),
            may_import: self.visit.may_manage(),
            aim: self.aim(),
            token: &self.token,
            form: self.form(),
        };
        self.visit.page("/scores", title, page)
    }

    fn form(&self) -> ReadingForm {
        ReadingForm::new(&self.files[0], self.options.clone(), self.visit.form.clone())
    }
}
