//! Turning a node's fields into a [`Question`].

use jiff::tz::TimeZone;

use super::{
    field_line::Key,
    outline::{Field, Node, Outline, Shape},
    problems::Problems,
};
use crate::{
    Code, Diagnostic, Error, Result,
    ledger::{
        Kind, Outcome, Question, Status, check_options,
        kind::checked_level,
        markup::{self, MARKS},
        names::{self, Label},
    },
    probability::Probability,
    text::{quoted, strip_prefix_ignoring_case},
    time::Moment,
};

/// A question's title as written, and the id that the layout gives it.
pub struct Naming<'a> {
    pub title: &'a str,
    pub label: Option<&'a str>,
    /// A heading whose whole text is the label.
    pub label_node: Option<usize>,
}

impl<'a> Naming<'a> {
    pub fn of(outline: &Outline<'a>, index: usize) -> Self {
        let node = &outline.nodes[index];
        let id = node.field(Key::Id).map(|field| head(&field.text)).filter(|id| !id.is_empty());
        let split = |title: &'a str| {
            let title = markup::unwrapped(title);
            let prefixes = ["question:", "q:"].into_iter().filter(|prefix| {
                id.is_none_or(|id| !prefix.trim_end_matches(':').eq_ignore_ascii_case(id))
            });
            let title = prefixes
                .into_iter()
                .find_map(|prefix| strip_prefix_ignoring_case(title, prefix))
                .map_or(title, str::trim_start);
            let names_it = |label: &Label<'_>| {
                id.map_or(label.is_id(), |id| id.eq_ignore_ascii_case(label.name))
            };
            match Label::opening(title).filter(names_it) {
                Some(Label { name, rest: "" }) => (title, Some(name)),
                Some(Label { name, rest }) => (markup::unwrapped(rest), Some(name)),
                None => (title, None),
            }
        };
        let (title, label) = split(node.title);
        let parent = &outline.nodes[node.parent];
        let under_bare_heading =
            node.shape == Shape::Paragraph && node.parent + 1 == index && parent.fields.is_empty();
        let (heading, heading_label) = split(if under_bare_heading { parent.title } else { "" });
        let heading_label =
            heading_label.filter(|name| label.is_none() && name.len() == heading.len());
        let (title, field_label) =
            match node.field(Key::Title).filter(|field| !field.text.is_empty()) {
                Some(field) if field.text == field.value => split(field.value),
                _ => (title, None),
            };
        Self {
            title,
            label: label.or(heading_label).or(field_label),
            label_node: heading_label.map(|_| node.parent),
        }
    }
}

pub fn question(
    node: &Node<'_>,
    naming: &Naming<'_>,
    zone: &TimeZone,
    problems: &mut Problems<'_, '_>,
) -> Question {
    report_repeats(node, problems);
    let mut reader = Reader { node, problems };
    let title_field = node.field(Key::Title).filter(|field| field.text != field.value);
    let title =
        markup::unescape(title_field.map_or(naming.title, |field| &field.text)).into_owned();
    let id = reader
        .read(Key::Id, |text| Ok(markup::unescape(head(text)).into_owned()))
        .filter(|id| !id.is_empty());
    let id = id.or(naming.label.map(String::from)).unwrap_or_else(|| names::slug(&title));
    let kind = reader.kind();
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
        Status::Resolved => {
            question.outcome = reader.read(Key::Outcome, |text| outcome(&question.kind, text));
            match (node.field(Key::Outcome), reader.outcome_in_status(&question.kind)) {
                (None, stated) => question.outcome = stated,
                (Some(field), Some(stated))
                    if question.outcome.is_some_and(|own| own != stated) =>
                {
                    let message = "`status` gives another outcome than this one, which is used";
                    reader.problems.add(
                        Diagnostic::warning(Code::DuplicateField, message, "Remove the wrong one."),
                        field.line,
                        field.value,
                    );
                }
                _ => {}
            }
        }
        Status::Open => reader.report_idle_outcome(&question.kind),
        Status::Void => {}
    }
    if question.status != Status::Open {
        question.resolved = reader.read(Key::Resolved, |text| Ok(moment(text)?.or_day_end(zone)));
    }
    reader.report_missing(&question);
    question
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
        match parse(&field.text) {
            _ if field.text.is_empty() => None,
            // An option may well be called "None".
            Ok(value) if key == Key::Outcome => Some(value),
            _ if is_blank(field) => None,
            parsed => parsed
                .map_err(|error| {
                    self.problems.add(error.into_diagnostic(), field.line, field.value)
                })
                .ok(),
        }
    }

    fn prose(&mut self, key: Key) -> Option<String> {
        self.read(key, |text| Ok(markup::unescape(text).into_owned()))
    }

    fn kind(&mut self) -> Kind {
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
