//! Ids, labels and forecasters' names.

use super::markup::{self, MARKS};
use crate::{
    Code, Error, Result,
    text::{listed, one_line, quoted, strip_prefix_ignoring_case},
};

const LONGEST_NAME: usize = 100;

/// A short name at the start of a title or reason, such as `Q1:`, `[P-004]` or `P-004 ·`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Label<'a> {
    pub name: &'a str,
    pub rest: &'a str,
}

impl<'a> Label<'a> {
    pub fn opening(text: &'a str) -> Option<Self> {
        let inner = text.trim_start_matches(|c| MARKS.contains(&c) || matches!(c, '[' | '(' | '#'));
        let wrappers = text[..text.len() - inner.len()].trim_end_matches('#').len();
        let token = &inner[..inner.find(|c| !is_id_character(c)).unwrap_or(inner.len())];
        let name = token.trim_end_matches(['.', '_', '-']);
        let after = &inner[name.len()..];
        let rest =
            after.trim_start_matches(|c| MARKS.contains(&c) || matches!(c, ']' | ')' | ':' | '.'));
        let closing = &after[..after.len() - rest.len()];
        let closed = closing.chars().filter(|c| !":.".contains(*c)).count() >= wrappers;
        let ends_cleanly =
            rest.is_empty() || rest.starts_with(char::is_whitespace) || closing.ends_with(':');
        let rest = rest.trim_start();
        let dashed = rest
            .strip_prefix(['·', '•', '|', '—'])
            .or_else(|| rest.strip_prefix("- ").or(rest.strip_prefix("– ")));
        let separated = !closing.is_empty() || dashed.is_some() || rest.is_empty();
        (!name.is_empty() && closed && ends_cleanly && separated && !rest.starts_with("//"))
            .then(|| Self { name, rest: dashed.unwrap_or(rest).trim_start() })
    }

    /// Whether it is plainly an id, and not a list number or a topic such as `Hiring:`.
    pub fn is_id(self) -> bool {
        let has = |test: fn(char) -> bool| self.name.contains(test);
        has(char::is_alphabetic)
            && (has(char::is_numeric) || (has(char::is_lowercase) && !has(char::is_uppercase)))
    }
}

/// What else a title's opening lets its question be called, in lower case: `5` and `q5` for `5. Will…`.
pub fn nicknames(title: &str) -> Vec<String> {
    let title = strip_prefix_ignoring_case(title, "question ").unwrap_or(title);
    let is_code =
        |word: &&str| word.contains(char::is_numeric) && word.contains(char::is_alphabetic);
    let name =
        Label::opening(title).map(|label| label.name).or(title.split(' ').next().filter(is_code));
    match name.map(str::to_lowercase) {
        Some(number) if number.chars().all(char::is_numeric) => vec![format!("q{number}"), number],
        name => name.into_iter().collect(),
    }
}

/// The words of a title in lower case, joined by hyphens.
pub fn slug(title: &str) -> String {
    let title = title.to_lowercase().replace(['\'', '’'], "");
    let words: Vec<_> =
        title.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
    if words.is_empty() { "question".to_owned() } else { words.join("-") }
}

/// A slug short enough to read in a list.
pub fn short_slug(title: &str) -> String {
    const LONGEST: usize = 40;
    let slug = slug(title);
    if slug.len() <= LONGEST {
        return slug;
    }
    let cut = &slug[..slug.floor_char_boundary(LONGEST + 1)];
    cut.rsplit_once('-').map_or(cut, |(whole_words, _)| whole_words).to_owned()
}

/// Whether lines under this name are a pool of other people's forecasts.
pub fn is_pool(who: &str) -> bool {
    // Most names can be ruled out at a glance, as both words end in "ed".
    if !who.as_bytes().windows(2).any(|pair| pair.eq_ignore_ascii_case(b"ed")) {
        return false;
    }
    let name = who.split(['(', '[', ',']).next().unwrap_or(who);
    name.split([':', '/', ' '])
        .any(|word| word.eq_ignore_ascii_case("combined") || word.eq_ignore_ascii_case("pooled"))
}

/// An id that can also serve as a label.
pub fn checked_id(id: &str) -> Result<String> {
    let id = id.trim();
    let ends_well = id.starts_with(char::is_alphanumeric) && id.ends_with(char::is_alphanumeric);
    if ends_well && id.chars().all(is_id_character) && id.len() <= LONGEST_NAME {
        return Ok(id.to_owned());
    }
    let hint = "Use up to 100 letters and digits, joined by hyphens, such as office-move.";
    Err(Error::new(Code::BadName, format!("{} cannot be an id", quoted(id)), hint).in_field("id"))
}

/// What two spellings of one name share.
pub fn plain(name: &str) -> String {
    bare(&name.to_lowercase()).to_owned()
}

/// A name without its `human:` or `agent:`.
pub fn bare(name: &str) -> &str {
    name.strip_prefix("human:").or(name.strip_prefix("agent:")).unwrap_or(name)
}

/// A name that a new forecast can be written under.
pub fn checked_forecaster(who: &str) -> Result<String> {
    let refuse = |problem: &str, hint| {
        Err(Error::new(Code::BadName, format!("{} {problem}", quoted(who)), hint))
    };
    if who.contains(char::is_control) || who.trim().ends_with(':') {
        return refuse(
            "cannot be a forecaster's name",
            "Use a name such as human:sam or agent:scout.",
        );
    }
    if is_pool(who) {
        return refuse(
            "is kept for pooled lines",
            "Forecast under your own name; `show` works out the pool.",
        );
    }
    checked_term(who, "forecaster", "·•|%<>*`\\")
}

/// A tag, option, word or name, which cannot hold the characters that delimit it.
pub fn checked_term(term: &str, noun: &str, forbidden: &str) -> Result<String> {
    let term = one_line(term);
    let usable = !term.is_empty()
        && term.chars().count() <= LONGEST_NAME
        && markup::unwrapped(&term) == term;
    if usable && !term.contains(|c| forbidden.contains(c)) {
        return Ok(term);
    }
    let spaced: Vec<_> = forbidden.chars().map(String::from).collect();
    let hint = format!(
        "Use 1 to {LONGEST_NAME} characters of plain text, without any of: {}",
        spaced.join(" ")
    );
    Err(Error::new(Code::BadName, format!("{} cannot be used as the {noun}", quoted(&term)), hint)
        .in_field(noun))
}

/// A term from another tool, with what [`checked_term`] would refuse taken out. It may be empty.
pub fn made_safe(term: &str, forbidden: &str) -> String {
    let term = one_line(&term.replace(|c| forbidden.contains(c), " "));
    markup::unwrapped(&term).to_owned()
}

fn is_id_character(c: char) -> bool {
    c.is_alphanumeric() || matches!(c, '-' | '_' | '.')
}

/// The one of `names` that was meant: `sam` finds `human:sam`.
pub fn forecaster_named<'n>(typed: &str, names: &[&'n str]) -> Result<&'n str> {
    let typed = typed.trim();
    if let Some(exact) = names.iter().find(|name| **name == typed) {
        return Ok(exact);
    }
    let lower = typed.to_lowercase();
    let is_near = |name: &&str| {
        let bare = name.rsplit(':').next().unwrap_or(name);
        name.to_lowercase() == lower || bare.to_lowercase() == lower
    };
    let near: Vec<_> = names.iter().copied().filter(is_near).collect();
    let (message, choices) = match near.as_slice() {
        [only] => return Ok(only),
        [] => (format!("there is no forecast by {}", quoted(typed)), names),
        several => (format!("{} could be {} forecasters", quoted(typed), several.len()), several),
    };
    let hint = if choices.is_empty() {
        "There are no forecasts yet.".to_owned()
    } else {
        format!("Use one of: {}.", listed(choices))
    };
    Err(Error::new(Code::UnknownForecaster, message, hint))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn labels_are_found_in_each_style() {
        for text in [
            "P-4: why",
            "[P-4] why",
            "P-4 · why",
            "**P-4** why",
            "**P-4.** why",
            "`P-4` — why",
            "(P-4) why",
        ] {
            assert_eq!(Label::opening(text), Some(Label { name: "P-4", rest: "why" }), "{text}");
        }
        for text in [
            "Q3 revenue is up",
            "https://example.org",
            "[a link](x)",
            "[P-4](x)",
            "**Q1: bold** text",
            "",
        ] {
            assert_eq!(Label::opening(text), None, "{text}");
        }
    }

    #[test]
    fn pools_are_known_by_any_prefix_or_remark() {
        assert!(
            ["combined", "agent:Combined", "pooled (log-odds)", "team/pooled"]
                .into_iter()
                .all(is_pool)
        );
        assert!(!["agent:combined-harvester", "human:sam (not pooled)"].into_iter().any(is_pool));
    }

    #[test]
    fn a_short_slug_ends_on_a_whole_word() {
        assert_eq!(
            short_slug("Will next year's café open before the end of September?"),
            "will-next-years-café-open-before-the"
        );
    }
}
