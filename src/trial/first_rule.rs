//! The verdict under the rule that was first registered, where an amendment has changed that rule.

use super::{
    analysis::Analysis,
    dataset::Dataset,
    materials::Materials,
    study::{History, Versions},
    verdict::Verdict,
};
use crate::Result;

/// The materials of the registration itself.
pub fn first_materials(history: &History, versions: &Versions) -> Result<Option<Materials>> {
    let files = history.registration().and_then(|registration| versions.get(registration.hash));
    files.map(|files| Materials::parse(files.clone())).transpose()
}

/// Returns `None` if the rule is still the first one. The items stay as they were last amended, so
/// that a mended key counts in both verdicts.
pub fn verdict(
    first: Option<&Materials>,
    latest: &Materials,
    data: &Dataset,
) -> Result<Option<Verdict>> {
    let Some(first) = first.map(|first| &first.protocol) else { return Ok(None) };
    let failures = first.tests.attention_failures_that_exclude;
    if first.analysis == latest.protocol.analysis
        && failures == latest.protocol.tests.attention_failures_that_exclude
    {
        return Ok(None);
    }
    let mut restored = Materials::parse(latest.files.clone())?;
    restored.protocol.analysis = first.analysis;
    restored.protocol.tests.attention_failures_that_exclude = failures;
    Ok(Some(Analysis::run(restored.plan(), data).verdict))
}
