//! The first rows of an upload, with a menu for each role.

use askama::Template;

use super::{field::Field, form::Form};
use crate::{
    Result,
    diagnostic::{Change, Control, Suggestion},
    exchange,
    screen::Reply,
    server::controls::label,
    tables::{self, DateOrder, Format, Input, Preview, ReadingOptions, Scale},
    text,
};

const ROLES: [Control; 5] =
    [Control::Probability, Control::Outcome, Control::Forecaster, Control::Question, Control::Time];
const OTHERS: [Control; 12] = [
    Control::Predicted,
    Control::Resolved,
    Control::Yes,
    Control::Void,
    Control::YesAbove,
    Control::Where,
    Control::Scale,
    Control::DateOrder,
    Control::Join,
    Control::Sheet,
    Control::Format,
    Control::Me,
];
const SWITCHES: [Control; 2] = [Control::Wide, Control::SkipInvalid];
const REPEATED: [Control; 6] = [
    Control::Probability,
    Control::Question,
    Control::Yes,
    Control::Void,
    Control::Where,
    Control::Join,
];
const MOST_COLUMNS_SHOWN: usize = 200;
const LONGEST_CELL: usize = 60;

#[derive(Template)]
#[template(path = "web/reading_form.html")]
pub struct ReadingForm {
    /// It is `None` for a file that is not a plain table.
    preview: Option<Preview>,
    outcomes_preview: Option<Preview>,
    options: ReadingOptions,
    /// What was last sent, for the fields that are about scoring and not reading.
    sent: Form,
}

/// What a form says about reading, with any suggestion that was chosen on it.
pub fn options_of(form: &Form) -> Result<ReadingOptions> {
    let mut options = ReadingOptions::default();
    let suggested = Reply::decoded(form.text("suggestion").as_bytes());
    for control in ROLES
        .into_iter()
        .chain(OTHERS)
        .chain(Control::OF_OTHER_KINDS)
        .chain([Control::Weight])
        .chain(SWITCHES)
    {
        let name = field_name(control);
        for value in form.reply.all(&name).chain(suggested.all(&name)) {
            let change = if SWITCHES.contains(&control) {
                Change::TurnOn(control)
            } else {
                control.set(value)
            };
            options.apply(&change).map_err(|error| error.in_field(&name))?;
        }
    }
    Ok(options)
}

/// What a suggestion's button sends.
pub fn encoded(suggestion: &Suggestion) -> String {
    let pair = |change: &Change| match change {
        Change::Set(control, value) => (field_name(*control), value.clone()),
        Change::Use(control) | Change::TurnOn(control) => (field_name(*control), "on".to_owned()),
    };
    let pairs: Vec<_> = suggestion.changes.iter().map(pair).collect();
    serde_urlencoded::to_string(pairs).unwrap_or_default()
}

fn field_name(control: Control) -> String {
    control.name().replace('-', "_")
}

impl ReadingForm {
    pub fn new(file: &Input, options: ReadingOptions, sent: Form) -> Self {
        let outcomes = options.outcomes.as_ref();
        Self {
            preview: preview_of(file, &options),
            outcomes_preview: outcomes
                .and_then(|file| preview_of(file, &ReadingOptions::default())),
            options,
            sent,
        }
    }

    fn previews(&self) -> Vec<(&'static str, &Preview)> {
        let titled =
            [("The first rows", &self.preview), ("The first outcomes", &self.outcomes_preview)];
        titled.into_iter().filter_map(|(title, preview)| Some((title, preview.as_ref()?))).collect()
    }

    fn roles(&self) -> Vec<Field> {
        if self.preview.is_none() {
            return Vec::new();
        }
        ROLES.into_iter().flat_map(|control| self.fields(control, false)).collect()
    }

    fn others(&self) -> Vec<Field> {
        let mut fields = Vec::new();
        for control in OTHERS {
            if control != Control::Join || self.options.outcomes.is_some() {
                fields.extend(self.fields(control, true));
            }
        }
        if self.preview.is_some() {
            for (control, text) in [
                (Control::Probability, "Another forecaster"),
                (Control::Question, "More of the question"),
            ] {
                fields.push(self.field(control, text.to_owned()).numbered(usize::MAX, ""));
            }
        }
        fields
    }

    fn kinds(&self) -> Vec<Field> {
        let mut fields: Vec<_> = Control::OF_OTHER_KINDS
            .into_iter()
            .flat_map(|control| self.fields(control, false))
            .collect();
        // A choice has at least three options, and there is always room for one more.
        let given = self.options.other.options.len().max(1);
        let spare =
            |number| self.field(Control::Option, label(Control::Option)).numbered(number, "");
        fields.splice(given..given, (given..=given.max(2)).map(spare));
        fields
    }

    fn scoring(&self) -> Vec<Field> {
        let mut fields = self.fields(Control::Weight, false);
        for (name, text) in [("group_by", "Group by"), ("cluster", "Luck is shared by")] {
            fields.push(self.sent.field(name, text).choices(self.columns(Control::Cluster)));
        }
        fields
    }

    fn has_kinds_set(&self) -> bool {
        self.options.names_other_kind() || self.sent.reply.has("ordered")
    }

    fn has_scoring_set(&self) -> bool {
        self.options.weight.is_some()
            || self.sent.given("group_by").or(self.sent.given("cluster")).is_some()
    }

    fn has_others_set(&self) -> bool {
        OTHERS.into_iter().any(|control| !self.options.values_of(control).is_empty())
    }

    /// Each switch's name, its label and whether it is on.
    fn switches(&self) -> Vec<(String, String, bool)> {
        let describe = |control| {
            (field_name(control), label(control), !self.options.values_of(control).is_empty())
        };
        SWITCHES.into_iter().map(describe).collect()
    }

    /// A field for each value that the control has, and an empty one if it has none or `has_spare`.
    fn fields(&self, control: Control, has_spare: bool) -> Vec<Field> {
        let mut values = self.options.values_of(control);
        if values.is_empty() || (has_spare && REPEATED.contains(&control)) {
            values.push(String::new());
        }
        let field = |(number, value): (usize, &String)| {
            self.field(control, label(control)).numbered(number, value)
        };
        values.iter().enumerate().map(field).collect()
    }

    fn field(&self, control: Control, label: String) -> Field {
        let field = Form::default().field(&field_name(control), label);
        match control {
            Control::Scale => field.menu("detect", Scale::ALL),
            Control::DateOrder => field.menu("detect", DateOrder::ALL),
            Control::Format => field.menu("detect", Format::ALL),
            Control::Where => field.example("party=D"),
            Control::Option => field.example("H=OddsH"),
            Control::Level => field.example("90%"),
            Control::Yes
            | Control::Void
            | Control::YesAbove
            | Control::Join
            | Control::Sheet
            | Control::Me => field,
            _ => field.choices(self.columns(control)),
        }
    }

    /// The value and text of each column that could have the role.
    fn columns(&self, control: Control) -> Vec<(String, String)> {
        let is_never_detected = matches!(control, Control::Weight | Control::Cluster);
        let mut choices =
            vec![(String::new(), if is_never_detected { "none" } else { "detect" }.to_owned())];
        if control != Control::Probability && !is_never_detected {
            choices.push(("none".to_owned(), "none".to_owned()));
        }
        let preview = match control {
            Control::Outcome => self.outcomes_preview.as_ref().or(self.preview.as_ref()),
            _ => self.preview.as_ref(),
        };
        let header = preview.map_or(&[][..], |preview| &preview.header);
        for (number, name) in (1..).zip(header) {
            let is_clear = !name.is_empty()
                && name != "none"
                && header.iter().filter(|other| *other == name).count() == 1;
            choices.push(if is_clear {
                (name.clone(), name.clone())
            } else {
                (number.to_string(), format!("column {number}"))
            });
        }
        // A suggestion may have chosen a column beyond those shown.
        for value in self.options.values_of(control) {
            if choices.iter().all(|(choice, _)| *choice != value) {
                choices.push((value.clone(), value));
            }
        }
        choices
    }
}

fn preview_of(file: &Input, options: &ReadingOptions) -> Option<Preview> {
    let document = tables::open(file, options).ok()?;
    if exchange::is_export(&document, options) {
        return None;
    }
    tables::preview(document, options).ok().map(shortened)
}

fn shortened(mut preview: Preview) -> Preview {
    preview.header.truncate(MOST_COLUMNS_SHOWN);
    for row in &mut preview.rows {
        row.truncate(MOST_COLUMNS_SHOWN);
        for cell in row {
            *cell = text::shortened(cell, LONGEST_CELL);
        }
    }
    preview
}
