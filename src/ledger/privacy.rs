//! Keeping others' forecasts out of the problems that a blind caller is shown.

use super::{
    Ledger, Question,
    read::{Reading, outline::Role},
};
use crate::{Code, Diagnostic};

#[derive(Clone, Copy, PartialEq)]
enum Exposure {
    Shown,
    /// It is part of a hidden question, so its problem is named but its text is not quoted.
    Unquoted,
    /// It may be someone's forecast on a hidden question, and even its problem could give it away.
    Hidden,
}

/// Which lines of a ledger's text the caller may be told about.
pub struct Screen(Vec<Exposure>);

impl Screen {
    /// Reads `text` for `who`, who may not see the others on a question that `is_hidden`.
    pub fn read(text: &str, who: &str, is_hidden: impl Fn(&Question) -> bool) -> (Ledger, Self) {
        let reading = Reading::parse(text);
        let hidden: Vec<_> = reading.ledger.questions.iter().map(is_hidden).collect();
        let lines =
            if hidden.contains(&true) { exposures(&reading, who, &hidden) } else { Vec::new() };
        (reading.ledger, Self(lines))
    }

    pub fn shown(&self, problem: Diagnostic) -> Diagnostic {
        let exposure = problem.line.and_then(|line| self.0.get(line.checked_sub(1)?));
        match exposure {
            None | Some(Exposure::Shown) => problem,
            Some(Exposure::Unquoted) => Diagnostic { excerpt: None, ..problem },
            Some(Exposure::Hidden) => {
                let message = "there is a problem in a line that is hidden until you have forecast";
                let hint = "Forecast on the open questions first, or leave it to a person.";
                let stand_in = Diagnostic::new(problem.severity, Code::LeftOut, message, hint);
                Diagnostic { line: problem.line, file: problem.file, ..stand_in }
            }
        }
    }
}

fn exposures(reading: &Reading<'_>, who: &str, hidden: &[bool]) -> Vec<Exposure> {
    let mut lines = vec![Exposure::Shown; reading.lines.len()];
    for place in (0..hidden.len()).filter(|&place| hidden[place]) {
        lines[reading.section(place)].fill(Exposure::Unquoted);
    }
    // A line that could not be read may have been meant for any question.
    for (line, &(role, _)) in reading.outline.roles.iter().enumerate() {
        if role == Role::Stray {
            lines[line] = Exposure::Hidden;
        }
    }
    for (list, owner) in reading.outline.lists.iter().zip(&reading.owners) {
        let is_open_list = owner.question().is_some_and(|place| !hidden[place]);
        for item in &list.items {
            let is_labelled = reading.directory.labelled(item.parts.reason).is_some();
            let is_shown = item.parts.who == who || (is_open_list && !is_labelled);
            lines[item.line] = if is_shown { Exposure::Shown } else { Exposure::Hidden };
        }
    }
    for place in (0..hidden.len()).filter(|&place| !hidden[place]) {
        for &item in &reading.counted[place] {
            lines[reading.item(item).line] = Exposure::Shown;
        }
    }
    lines
}
