//! Reading the lines under `Your rules`.

use super::{
    field_line::Pair,
    fields,
    lines::Text,
    outline::{Outline, Role},
    problems::Problems,
};
use crate::{
    Code, Diagnostic,
    ledger::{FORMAT, Rules, markup},
    text::squashed,
};

pub fn read(outline: &Outline<'_>, problems: &mut Problems<'_, '_>) -> Rules {
    let mut rules = Rules::default();
    for (line, &(role, _)) in outline.roles.iter().enumerate() {
        if role != Role::Rule {
            continue;
        }
        let body = Text::parse(problems.lines[line].text).body;
        if body.is_empty() || read_setting(body, line, &mut rules, problems) {
            continue;
        }
        rules.prose.push(markup::unescape(body).into_owned());
        let message = "this rule is kept and shown, but not enforced";
        let hint = "The enforced rules are combine, decimals, floor, ceiling, stale_after, \
                    score and timezone.";
        problems.add(Diagnostic::note(Code::ProseRule, message, hint), line, "");
    }
    rules
}

/// Whether the line would change a rule, if it stood under the rules.
pub fn is_rule(line: &str) -> bool {
    let Some(pair) = Pair::parse(line) else { return false };
    if pair.name.eq_ignore_ascii_case("format") {
        return false;
    }
    let mut rules = Rules::default();
    let is_set = rules.set(&squashed(pair.name), fields::head(pair.value)).is_ok();
    is_set && rules != Rules::default()
}

/// Applies a line such as `floor: 2%`. Returns whether it names one of the enforced rules.
fn read_setting(
    body: &str,
    line: usize,
    rules: &mut Rules,
    problems: &mut Problems<'_, '_>,
) -> bool {
    let Some(pair) = Pair::parse(body) else { return false };
    let key = squashed(pair.name);
    let value = fields::head(pair.value);
    let is_known = match rules.set(&key, value) {
        Ok(is_known) => is_known,
        Err(error) => {
            problems.add(error.into_diagnostic(), line, value);
            return true;
        }
    };
    if key == "format" && rules.format > Some(FORMAT) {
        let message = format!(
            "this ledger is in a newer format than {FORMAT}, the latest that this release reads"
        );
        problems.add_error(Code::NewerFormat, message, "Upgrade Calibrant.", line);
    }
    is_known
}
