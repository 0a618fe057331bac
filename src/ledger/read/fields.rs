//! Turning a node's fields into a [`Question`].

use super::{
    field_line::Key,
    outline::{Field, Node, Outline, Shape},
    problems::Problems,
};
use crate::{
    Code, Diagnostic, Error, Result,
    ledger::{
        Kind, Outcome, Question, Rules, Status, check_options,
        kind::checked_level,
        markup::{self, MARKS},
        names::{self, Label},
    },
    probability::Probability,
    text::{quoted, strip_prefix_ignoring_case},
    time::Moment,
};

/// The remark on a status that an import gave.
pub const IMPORTED: &str = "(imported)";
/// Stands in `resolved` between the time and whoever recorded the outcome.
pub const RESOLVED_BY: &str = " · by ";

/// A question's title as written, and the id that the layout gives it.
pub struct Naming<'a> {
    pub title: &'a str,
    pub label: Option<&'a str>,
    /// A heading whose whole text is the label.
    pub label_node: Option<usize>,
}

impl<'a> Naming<'a> {
    pub fn for_node(outline: &Outline<'a>, index: usize) -> Self {
        let node = &outline.nodes[index];
        let id = node.field(Key::Id).map(|field| head(&field.text)).filter(|id| !id.is_empty());
        let (title, label) = split_label(node.title, id);
        let mut naming = Self { title, label, label_node: None };

        let parent = &outline.nodes[node.parent];
        let is_under_bare_heading =
            node.shape == Shape::Paragraph && node.parent + 1 == index && parent.fields.is_empty();
        if label.is_none()
            && is_under_bare_heading
            && let (heading, Some(name)) = split_label(parent.title, id)
            && name.len() == heading.len()
        {
            naming.label = Some(name);
            naming.label_node = Some(node.parent);
        }
        if let Some(field) = node.field(Key::Title)
            && !field.text.is_empty()
            && field.text == field.value
        {
            let (title, label) = split_label(field.value, id);
            naming.title = title;
            naming.label = naming.label.or(label);
        }
        naming
    }
}

/// A title without its label, and that label. `id` is the question's `id` field, if it has one.
fn split_label<'a>(title: &'a str, id: Option<&str>) -> (&'a str, Option<&'a str>) {
    let mut title = markup::unwrapped(title);
    for prefix in ["question:", "q:"] {
        let is_the_id = id.is_some_and(|id| prefix.trim_end_matches(':').eq_ignore_ascii_case(id));
        if !is_the_id && let Some(rest) = strip_prefix_ignoring_case(title, prefix) {
            title = rest.trim_start();
            break;
        }
    }
    let names_it =
        |label: &Label<'_>| id.map_or(label.is_id(), |id| id.eq_ignore_ascii_case(label.name));
    match Label::opening(title).filter(names_it) {
        Some(Label { name, rest: "" }) => (title, Some(name)),
        Some(Label { name, rest }) => (markup::unwrapped(rest), Some(name)),
        None => (title, None),
    }
}

pub fn question(
    node: &Node<'_>,
    naming: &Naming<'_>,
    rules: &Rules,
    problems: &mut Problems<'_, '_>,
) -> Question {
    let zone = &rules.timezone;
    report_repeats(node, problems);
    let mut reader = Reader { node, problems };
    let title_field = node.field(Key::Title).filter(|field| field.text != field.value);
    let title =
        markup::unescape(title_field.map_or(naming.title, |field| &field.text)).into_owned();
    let id = reader
        .read(Key::Id, |text| Ok(markup::unescape(head(text)).into_owned()))
        .filter(|id| !id.is_empty());
    let id = id.or(naming.label.map(String::from)).unwrap_or_else(|| names::slug(&title));
    let kind = reader.kind(rules.format);
    let (base_rate, reference_class) = reader.read(Key::BaseRate, base_rate).unzip();
    let mut question = Question {
        title: if title.is_empty() { id.clone() } else { title },
        id,
        resolves: reader.prose(Key::Resolves),
        resolve_by: reader.read(Key::ResolveBy, |text| {
            Ok(Moment::parse_leading(text.trim_start_matches(MARKS))?.0.date)
        }),
        tags: reader.read(Key::Tags, |text| Ok(terms(text, ','))).unwrap_or_default(),
        base_rate,
        reference_class: reference_class.flatten(),
        status: reader.read(Key::Status, |text| status(text, node)).unwrap_or_default(),
        source: reader.prose(Key::Source),
        notes: node
            .fields
            .iter()
            .filter(|f| f.key == Key::Note && !f.text.is_empty())
            .map(|f| markup::unescape(&f.text).into())
            .collect(),
        kind,
        ..Question::default()
    };
    match question.status {
        Status::Resolved => question.outcome = reader.outcome(&question.kind),
        Status::Open => reader.report_idle_outcome(&question.kind),
        Status::Void => {}
    }
    if question.status != Status::Open {
        question.resolved = reader.read(Key::Resolved, |text| Ok(moment(text)?.or_day_end(zone)));
    }
    if question.resolved.is_some() {
        question.resolved_by = resolver(node);
    }
    question.is_outcome_imported = question.outcome.is_some()
        && node.field(Key::Status).is_some_and(|status| status.text.ends_with(IMPORTED));
    question.read_events(zone);
    reader.report_missing(&question);
    question
}

fn resolver(node: &Node<'_>) -> Option<String> {
    let (_, who) = node.field(Key::Resolved)?.text.split_once(RESOLVED_BY)?;
    Some(markup::unescape(who).into_owned())
}

/// Whether a value only says that there is none.
pub fn is_blank(field: &Field<'_>) -> bool {
    let value = markup::unwrapped(&field.text);
    let placeholder = || {
        ["n/a", "null", "none", "tbd", "pending", "unknown", "?", "-", "–", "—"]
            .iter()
            .any(|word| value.eq_ignore_ascii_case(word))
    };
    let is_typed = matches!(
        field.key,
        Key::ResolveBy | Key::BaseRate | Key::Outcome | Key::Resolved | Key::Level
    );
    value.is_empty() || (is_typed && placeholder())
}

/// A value without the remark after it.
pub fn head(text: &str) -> &str {
    const REMARKS: [&str; 11] =
        [" (", " ·", " •", " —", " – ", " - ", ", ", "; ", ". ", ": ", " <!--"];
    let mut marks = text
        .bytes()
        .enumerate()
        .filter(|(_, byte)| matches!(byte, b' ' | b',' | b';' | b'.' | b':'));
    let end = marks.find(|&(at, _)| REMARKS.iter().any(|mark| text[at..].starts_with(mark)));
    let value = &text[..end.map_or(text.len(), |(at, _)| at)];
    value.trim_matches(|c: char| {
        MARKS.contains(&c) || c.is_whitespace() || matches!(c, '"' | '.' | ',')
    })
}

struct Reader<'r, 'a, 'p, 's> {
    node: &'r Node<'a>,
    problems: &'r mut Problems<'p, 's>,
}

impl Reader<'_, '_, '_, '_> {
    fn read<T>(&mut self, key: Key, parse: impl FnOnce(&str) -> Result<T>) -> Option<T> {
        let field = self.node.field(key)?;
        if field.text.is_empty() {
            return None;
        }
        match parse(&field.text) {
            // An option may well be called "None".
            Ok(value) if key == Key::Outcome || !is_blank(field) => Some(value),
            Err(error) if !is_blank(field) => {
                self.problems.add(error.into_diagnostic(), field.line, field.value);
                None
            }
            _ => None,
        }
    }

    fn prose(&mut self, key: Key) -> Option<String> {
        self.read(key, |text| Ok(markup::unescape(text).into_owned()))
    }

    fn kind(&mut self, format: Option<u32>) -> Kind {
        if let Some(field) = self.node.field(Key::Kind) {
            if format >= Some(2) {
                let level = self.read(Key::Level, level).unwrap_or(Kind::DEFAULT_LEVEL);
                return Kind::Date { level };
            }
            let message = "a date question needs format 2, so this line is passed over";
            let warning =
                Diagnostic::warning(Code::BadField, message, "Set `format: 2` under Your rules.");
            self.problems.add(warning, field.line, field.value);
        }
        if let Some(options) = self.read(Key::Options, options) {
            return Kind::Choice(options);
        }
        match (self.prose(Key::Unit), self.read(Key::Level, level)) {
            (None, None) => Kind::YesNo,
            (unit, level) => Kind::Number {
                unit: unit.unwrap_or_default(),
                level: level.unwrap_or(Kind::DEFAULT_LEVEL),
            },
        }
    }

    fn outcome(&mut self, kind: &Kind) -> Option<Outcome> {
        let in_status = self.outcome_in_status(kind);
        let Some(field) = self.node.field(Key::Outcome) else { return in_status };
        let own = self.read(Key::Outcome, |text| outcome(kind, text))?;
        if in_status.is_some_and(|stated| stated != own) {
            let message = "`status` gives another outcome than this one, which is used";
            let warning =
                Diagnostic::warning(Code::DuplicateField, message, "Remove the wrong one.");
            self.problems.add(warning, field.line, field.value);
        }
        Some(own)
    }

    /// `status: resolved (yes)`.
    fn outcome_in_status(&self, kind: &Kind) -> Option<Outcome> {
        let status = &self.node.field(Key::Status)?.text;
        let (_, rest) = status
            .trim_start_matches(|c: char| !c.is_alphabetic())
            .split_once(|c: char| !c.is_alphabetic())?;
        let word = rest.trim_matches(|c: char| !c.is_alphanumeric());
        (*kind == Kind::YesNo).then(|| outcome(kind, word).ok())?
    }

    fn report_idle_outcome(&mut self, kind: &Kind) {
        if let Some(field) =
            self.node.field(Key::Outcome).filter(|field| outcome(kind, &field.text).is_ok())
        {
            let message = "this question has an outcome but is still open, so it is not scored";
            let warning = Diagnostic::warning(
                Code::OpenWithOutcome,
                message,
                "Set `status: resolved`, or remove the outcome.",
            );
            self.problems.add(warning, field.line, field.value);
        }
    }

    fn report_missing(&mut self, question: &Question) {
        let lacks = |key| self.node.field(key).is_none_or(is_blank);
        let resolved = question.status == Status::Resolved;
        let cites_source = self.node.field(Key::Outcome).is_some_and(|field| {
            field.text.split_whitespace().count() > 2
                || field.text.len() > head(&field.text).len() + 4
        });
        for (missing, key, example) in [
            (lacks(Key::Resolves), Key::Resolves, "Yes if …"),
            (lacks(Key::ResolveBy), Key::ResolveBy, "2027-03-31"),
            (resolved && question.outcome.is_none() && lacks(Key::Outcome), Key::Outcome, "yes"),
            (
                resolved && lacks(Key::Source) && !cites_source,
                Key::Source,
                "where the answer can be seen",
            ),
        ] {
            if missing {
                let message = format!("{} has no `{}`", quoted(&question.id), key.name());
                let hint = format!("Add `{}: {example}`.", key.name());
                self.problems.add(
                    Diagnostic::warning(Code::MissingField, message, hint),
                    self.node.line,
                    self.node.title,
                );
            }
        }
    }
}

fn report_repeats(node: &Node<'_>, problems: &mut Problems<'_, '_>) {
    let mut first: [Option<&Field<'_>>; Key::Note as usize] = Default::default();
    for field in node.fields.iter().filter(|field| field.key != Key::Note) {
        let first = *first[field.key as usize].get_or_insert(field);
        if first.text != field.text {
            let message =
                format!("`{}` is already given on line {}", field.key.name(), first.line + 1);
            let error = Error::new(
                Code::DuplicateField,
                message,
                "Keep one, or give the second question a heading of its own.",
            );
            problems.add(error.into_diagnostic(), field.line, field.value);
        }
    }
}

fn status(text: &str, node: &Node<'_>) -> Result<Status> {
    let mut words = text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    let word = words.next().unwrap_or_default();
    let has_outcome = || node.field(Key::Outcome).is_some_and(|outcome| !is_blank(outcome));
    if word.eq_ignore_ascii_case("closed") && has_outcome() {
        return Ok(Status::Resolved);
    }
    word.parse().map_err(|_| {
        Error::new(
            Code::BadField,
            format!("{} is not a status", quoted(text)),
            "Use open, resolved or void.",
        )
    })
}

fn outcome(kind: &Kind, text: &str) -> Result<Outcome> {
    const REMARKS: [&str; 9] =
        [" per ", " on ", " at ", " as ", " by ", " see ", " from ", " because ", " according "];
    if let Ok(outcome) = kind.outcome(text) {
        return Ok(outcome);
    }
    let before_words = |text| {
        REMARKS
            .iter()
            .filter_map(|word| str::find(text, word))
            .min()
            .map_or(text, |end| &text[..end])
    };
    // An option may hold any of the marks that start a remark, so longer readings come first.
    let cuts = text
        .rmatch_indices([' ', ','])
        .map(|(at, _)| at)
        .filter(|&at| head(&text[at..]).is_empty())
        .take(8);
    let undecorated = head(text)
        .trim_start_matches(|c: char| !c.is_ascii() && !c.is_alphanumeric() && c != '−')
        .trim_start();
    let readings = std::iter::once(text)
        .chain(cuts.map(|at| &text[..at]))
        .chain([head(text), before_words(undecorated)]);
    let mut outcomes =
        readings.map(|reading| kind.outcome(&markup::unescape(markup::unwrapped(reading))));
    outcomes.find(Result::is_ok).unwrap_or_else(|| kind.outcome(text))
}

fn moment(text: &str) -> Result<Moment> {
    let text = text.trim_start_matches(MARKS);
    match Moment::parse_leading(text)? {
        // A word in capitals is a zone, which must not pass for a remark.
        (_, rest)
            if rest.trim_start().chars().take(2).filter(char::is_ascii_uppercase).count() == 2 =>
        {
            Moment::parse(text)
        }
        (moment, _) => Ok(moment),
    }
}

fn base_rate(text: &str) -> Result<(Probability, Option<String>)> {
    let unmarked = text.trim_start_matches(['~', '≈', '*', '`']);
    let rate = unmarked
        .find('%')
        .map(|at| &unmarked[..=at])
        .filter(|rate| rate.parse::<Probability>().is_ok());
    let rate = rate.unwrap_or_else(|| head(unmarked));
    let rest = unmarked
        .split_once(rate)
        .map_or("", |(_, rest)| rest)
        .trim_start_matches(['*', '`'])
        .trim_start();
    let class = match rest.strip_prefix(['·', '•', '|', '—', '–', '-', ',', ';', ':']) {
        Some(class) => class.trim_start(),
        None => rest.strip_prefix('(').and_then(|rest| rest.strip_suffix(')')).unwrap_or(rest),
    };
    Ok((
        rate.parse()?,
        Some(markup::unescape(class).into_owned()).filter(|class| !class.is_empty()),
    ))
}

fn terms(text: &str, separator: char) -> Vec<String> {
    let terms =
        text.split(separator).map(|term| markup::unescape(markup::unwrapped(term)).into_owned());
    terms.filter(|term| !term.is_empty()).collect()
}

fn options(text: &str) -> Result<Vec<String>> {
    let text = text.replace("\\|", "|");
    let options = terms(&text, if text.contains('|') { '|' } else { ',' });
    check_options(&options).map(|()| options)
}

fn level(text: &str) -> Result<Probability> {
    checked_level(head(text).parse()?)
}
