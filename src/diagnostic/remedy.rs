//! What to change, as data. Each front end words it with the names of its own controls.
//!
//! This is the only file below `cli/` that spells a flag.

use schemars::JsonSchema;
use serde::Serialize;

macro_rules! controls {
    ($($variant:ident $name:literal)*) => {
        /// Something that a user can set: a flag on the command line, or a field on a page.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub(crate) enum Control {
            $($variant,)*
        }

        impl Control {
            /// The name of its flag, without the dashes.
            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $name,)*
                }
            }
        }
    };
}

controls! {
    Append "append"
    At "at"
    Best "best"
    By "by"
    Close "close"
    Cluster "cluster"
    Correct "correct"
    DateOrder "date-order"
    Early "early"
    Effect "effect"
    Excluded "excluded"
    Expect "expect"
    FalseAlarm "false-alarm"
    Force "force"
    Forecaster "forecaster"
    Form "form"
    Format "format"
    From "from"
    GroupBy "group-by"
    High "high"
    HitRate "hit-rate"
    Join "join"
    Kind "kind"
    Level "level"
    Listen "listen"
    Low "low"
    Lr "lr"
    Me "me"
    Measure "measure"
    Method "method"
    Only "only"
    Option "option"
    OptionColumn "option-column"
    Order "order"
    Ordered "ordered"
    Outcome "outcome"
    Outcomes "outcomes"
    PerArm "per-arm"
    Pilot "pilot"
    Predicted "predicted"
    Probability "probability"
    PublicUrl "public-url"
    Quantile "quantile"
    Question "question"
    Randomised "randomised"
    Reason "reason"
    Resolved "resolved"
    Resolves "resolves"
    Reveal "reveal"
    Runs "runs"
    Scale "scale"
    Sd "sd"
    Seed "seed"
    Sheet "sheet"
    SkipInvalid "skip-invalid"
    Source "source"
    Strict "strict"
    Time "time"
    Title "title"
    Unit "unit"
    Use "use"
    Value "value"
    Void "void"
    Was "was"
    Weight "weight"
    Weights "weights"
    Where "where"
    Who "who"
    Why "why"
    Wide "wide"
    Word "word"
    Write "write"
    Yes "yes"
    YesAbove "yes-above"
}

/// One mention of a control in a remedy or a suggestion.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Change {
    /// The control itself, as in "Name it with --question".
    Use(Control),
    /// Turning a switch on, with its verb, as in "add --skip-invalid".
    TurnOn(Control),
    /// The control with a value, as in "--scale percent".
    Set(Control, String),
}

/// A sentence or two with gaps, and the change that goes in each gap.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Remedy {
    parts: Vec<Part>,
}

#[derive(Clone, Debug, PartialEq)]
enum Part {
    Words(String),
    /// Words that a page has no need of, as it shows the thing itself.
    Aside(String),
    Change(Change),
}

/// One way to go on after a refusal.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub(crate) struct Suggestion {
    /// The flags to add to the command.
    pub arguments: Vec<String>,
    /// What the result would then mean.
    pub meaning: String,
    #[serde(skip)]
    pub changes: Vec<Change>,
}

pub(crate) fn flag_named(name: &str) -> String {
    format!("--{name}")
}

impl Control {
    /// Those that lay out a table of choices, ranges or quantiles.
    pub const OF_OTHER_KINDS: [Self; 9] = [
        Self::Option,
        Self::OptionColumn,
        Self::Low,
        Self::High,
        Self::Best,
        Self::Level,
        Self::Unit,
        Self::Quantile,
        Self::Value,
    ];

    pub fn flag(self) -> String {
        flag_named(self.name())
    }

    /// A command to type, which reads the same in every front end: `calibrant tidy --write`.
    pub fn after(self, command: &str) -> String {
        format!("{command} {}", self.flag())
    }

    /// The flag and a value, as they are typed.
    pub fn with(self, value: &str) -> String {
        format!("{} {value}", self.flag())
    }

    pub fn set(self, value: impl ToString) -> Change {
        Change::Set(self, value.to_string())
    }
}

impl Change {
    /// The words that a program passes to make the change.
    fn arguments(&self) -> Vec<String> {
        match self {
            Self::Use(control) | Self::TurnOn(control) => vec![control.flag()],
            // On its own, such a value would be taken for a flag.
            Self::Set(control, value) if value.starts_with('-') => {
                vec![format!("{}={value}", control.flag())]
            }
            Self::Set(control, value) => vec![control.flag(), value.clone()],
        }
    }

    fn as_flag(&self) -> String {
        let typed = shell_line(&self.arguments());
        match self {
            Self::TurnOn(_) => format!("add {typed}"),
            Self::Use(_) | Self::Set(..) => typed,
        }
    }
}

impl Remedy {
    /// Each `{}` in `sentence` stands for the next of `changes`. The sentence is a literal so that
    /// no user's text can make a gap; add such text with [`and`](Self::and).
    pub fn new(sentence: &'static str, changes: impl IntoIterator<Item = Change>) -> Self {
        let mut changes = changes.into_iter();
        let mut parts = Vec::new();
        for words in sentence.split("{}") {
            parts.push(Part::Words(words.to_owned()));
            if let Some(change) = changes.next() {
                parts.push(Part::Change(change));
            }
        }
        Self { parts }
    }

    /// This remedy followed by another, or by plain text, with a space between them.
    pub fn and(mut self, next: impl Into<Self>) -> Self {
        self.parts.push(Part::Words(" ".to_owned()));
        self.parts.extend(next.into().parts);
        self
    }

    /// This remedy followed by words that a page leaves out.
    pub fn with_aside(mut self, words: &str) -> Self {
        self.parts.push(Part::Aside(format!(" {words}")));
        self
    }

    pub fn without_asides(&self) -> Self {
        let parts = self.parts.iter().filter(|part| !matches!(part, Part::Aside(_)));
        Self { parts: parts.cloned().collect() }
    }

    /// The text, with each change put as `word` puts it.
    pub fn worded(&self, word: impl Fn(&Change) -> String) -> String {
        let mut text = String::new();
        for part in &self.parts {
            match part {
                Part::Words(words) | Part::Aside(words) => text.push_str(words),
                Part::Change(change) => text.push_str(&word(change)),
            }
        }
        text
    }

    /// The text for the command line, the library and JSON.
    pub fn with_flags(&self) -> String {
        self.worded(Change::as_flag)
    }
}

impl From<String> for Remedy {
    fn from(words: String) -> Self {
        Self { parts: vec![Part::Words(words)] }
    }
}

impl From<Control> for Remedy {
    fn from(control: Control) -> Self {
        Self { parts: vec![Part::Change(Change::Use(control))] }
    }
}

impl From<&str> for Remedy {
    fn from(words: &str) -> Self {
        words.to_owned().into()
    }
}

impl Suggestion {
    pub fn new(meaning: impl Into<String>, changes: Vec<Change>) -> Self {
        let arguments = changes.iter().flat_map(Change::arguments).collect();
        Self { arguments, meaning: meaning.into(), changes }
    }

    /// The flags as they would be typed into a shell.
    pub fn typed(&self) -> String {
        shell_line(&self.arguments)
    }
}

fn shell_line(words: &[String]) -> String {
    let quoted: Vec<_> = words.iter().map(|word| shell_word(word)).collect();
    quoted.join(" ")
}

/// `word` in quotes, unless a shell would leave it as it is.
pub(crate) fn shell_word(word: &str) -> String {
    let is_safe = |c: char| c.is_alphanumeric() || "_-./=".contains(c);
    if !word.is_empty() && word.chars().all(is_safe) {
        return word.to_owned();
    }
    format!("'{}'", word.replace('\'', "'\\''"))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::diagnostic::Control;

    #[test]
    fn each_front_end_words_the_same_remedy() {
        let changes = [Control::Scale.set("percent"), Change::TurnOn(Control::SkipInvalid)];
        let remedy = Remedy::new("Give {}, or {}.", changes).and("A cell holds {}.");
        assert_eq!(
            remedy.with_flags(),
            "Give --scale percent, or add --skip-invalid. A cell holds {}."
        );
        assert_eq!(remedy.worded(|_| "it".to_owned()), "Give it, or it. A cell holds {}.");
    }

    #[test]
    fn a_suggestion_survives_the_shell_whatever_its_values() {
        let changes = vec![Control::Void.set("-1"), Control::Outcome.set("it's $(done) `now`")];
        let suggestion = Suggestion::new("", changes);
        assert_eq!(suggestion.arguments, ["--void=-1", "--outcome", "it's $(done) `now`"]);
        assert_eq!(shlex::split(&suggestion.typed()).unwrap(), suggestion.arguments);
    }
}
