//! The report as files in a folder.

use std::path::Path;

use super::document;
use crate::{
    Result,
    operations::trial::Reported,
    trial::{closing::TrialReport, materials::files},
    view::markdown,
};

/// Writes the Markdown and its figures. A researcher may have begun their manuscript in the earlier
/// Markdown, so that is kept.
pub fn add_markdown(report: TrialReport, html_file: &Path, folder: &Path) -> Result<Reported> {
    let (text, figures) = markdown::with_figures(&document(&report), "report-");
    for (name, svg) in figures {
        files::write_text(&folder.join(name), &svg)?;
    }
    let path = folder.join("report.md");
    let mut kept = None;
    if report.simulated {
        files::write_text(&path, &text)?;
    } else {
        kept = files::replace_and_keep(&path, &text)?;
    }
    let file = html_file.display().to_string();
    Ok(Reported { report, file, markdown: path.display().to_string(), kept, export: None })
}
