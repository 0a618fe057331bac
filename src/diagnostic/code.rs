//! The catalogue of problems. A name, once released, keeps its meaning.

use std::fmt;

macro_rules! catalogue {
    ($($variant:ident $name:literal $meaning:literal)*) => {
        /// The stable name of a kind of problem, as `docs/diagnostics.md` lists them.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum Code {
            $(#[doc = $meaning] $variant,)*
        }

        impl Code {
            /// The name as the command line and JSON give it.
            pub fn as_str(self) -> &'static str {
                match self {
                    $(Self::$variant => $name,)*
                }
            }
        }

        #[cfg(test)]
        const CATALOGUE: &[(&str, &str)] = &[$(($name, $meaning),)*];
    };
}

catalogue! {
    AfterDeadline "after-deadline" "A forecast is dated after `resolve_by`. It is still scored."
    AfterReopening "after-reopening" "A forecast was made after its question had been resolved and reopened."
    AfterResolution "after-resolution" "A line is dated after `resolved`, and is not scored."
    AfterReveal "after-reveal" "A forecaster could see the others before making this forecast."
    AmbiguousProbability "ambiguous-probability" "A value could be read two ways, as a bare `1` can."
    BadContent "bad-content" "A study's protocol, items, module or text cannot be used as it is."
    BadDate "bad-date" "A date or time cannot be read, or does not exist."
    BadEstimate "bad-estimate" "A forecast does not fit its choice or number question."
    BadField "bad-field" "A question's field has a value that cannot be used."
    BadName "bad-name" "An id, tag, option or forecaster's name cannot be used."
    BadOdds "bad-odds" "Odds cannot be read."
    BadOutcome "bad-outcome" "An outcome does not fit its question."
    BadProbability "bad-probability" "A probability cannot be read, or is outside 0% to 100%."
    BadRule "bad-rule" "A rule cannot be read, so its default applies."
    BadTable "bad-table" "A table, workbook or export is malformed."
    BadValue "bad-value" "An argument has a value that cannot be used."
    Certainty "certainty" "A forecast is 0% or 100%."
    Changed "changed" "The question or file changed since it was read, or a study since it was registered."
    ClosedQuestion "closed-question" "The question is resolved or void."
    ConflictMarker "conflict-marker" "Git conflict markers are in the file. Writes are blocked."
    DoubtfulLines "doubtful-lines" "Scores rest on lines that may have had the benefit of hindsight."
    DoubtfulReading "doubtful-reading" "A file was read, but the result suggests that it means something else."
    DuplicateField "duplicate-field" "A question gives one field two values. The first is used."
    DuplicateId "duplicate-id" "Two questions have one id. Writes are blocked."
    Encoding "encoding" "The file is not text in an encoding that can be read."
    Forbidden "forbidden" "A request comes from another site, or does what its member may not."
    ForeignFile "foreign-file" "The file or folder is not of the kind expected. A ledger needs a question or a `format` rule."
    HiddenLine "hidden-line" "A forecast is in a code fence or a comment, and is not counted."
    ImportedLate "imported-late" "A forecast was imported after the ledger had its outcome."
    InUse "in-use" "A question cannot be deleted, as that would change someone's record."
    Io "io" "A file could not be read, locked or written."
    LeftOut "left-out" "A report leaves something out."
    MissingArgument "missing-argument" "A command needs an argument that was not given."
    MissingField "missing-field" "A question lacks a field that it should have."
    NeedsTidy "needs-tidy" "The edit cannot be made in this layout until `tidy` has rewritten the file."
    NewerFormat "newer-format" "The file was written by a later release."
    NoForecast "no-forecast" "There is no forecast to update, retract, pool or review."
    NoHistory "no-history" "The ledger's whole history cannot be read from git."
    NoLedger "no-ledger" "No ledger was found."
    NoProbability "no-probability" "A dated line has no probability, and is not counted."
    NoQuestion "no-question" "A forecast or trigger belongs to no one question, and is not counted."
    NoSolution "no-solution" "The method has no valid answer for these numbers."
    NoStudy "no-study" "The folder holds no study or export."
    NotFound "not-found" "The server has nothing at that address, or the study has no such participant."
    NotNoted "not-noted" "A change was made, but the ledger has no place for its note."
    NotVerified "not-verified" "An export does not match its hashes, its allocation or its verdict."
    OpenWithOutcome "open-with-outcome" "A question has an outcome but is not marked resolved."
    OutsideLimits "outside-limits" "A new forecast is below the `floor` rule or above the `ceiling` rule."
    Promise "promise" "A reason promises an outcome."
    ProseRule "prose-rule" "A rule in prose is kept and shown, but not enforced."
    RaisedFormat "raised-format" "The ledger now has a newer `format`, which earlier releases refuse."
    Relabelled "relabelled" "A line under one question counts for another, whose id opens its reason."
    RetractedLate "retracted-late" "A forecast was retracted more than an hour after it was made, or after an outcome."
    Rounded "rounded" "A forecast was rounded by the `decimals` rule."
    SignInNeeded "sign-in-needed" "The ledger has members, and the request is from none of them."
    StaleData "stale-data" "The evidence was older than the `stale_after` rule allows."
    StrandedMembers "stranded-members" "A list of members names a ledger that is gone."
    TimedOut "timed-out" "A request took longer than the stated limit."
    TooEarly "too-early" "A question is being resolved before `resolve_by`."
    TooLarge "too-large" "The input is past a stated limit."
    TwoOutcomes "two-outcomes" "A table gives one question two outcomes."
    UnclosedBlock "unclosed-block" "A code fence or comment never ends, and hides the rest of the file."
    UnknownColumn "unknown-column" "A column is missing, or it is not clear which one is meant."
    UnknownForecaster "unknown-forecaster" "No forecaster, or more than one, has that name."
    UnknownQuestion "unknown-question" "No question, or more than one, has that id."
    UnknownTrigger "unknown-trigger" "There is no such trigger waiting to fire."
    UnknownZone "unknown-zone" "The `timezone` rule names no zone. Times are read as UTC, and writes are blocked."
    UnreadableLine "unreadable-line" "A line looks like a forecast but is not in the form, and is not counted."
    Usage "usage" "A command or flag is unknown, or a request's body is not a JSON object."
    WordWithoutNumber "word-without-number" "A vague word was given in place of a probability."
    WrongMethod "wrong-method" "The address does not take that HTTP method."
    WrongStage "wrong-stage" "A study has not reached the stage for that command, or is past it."
}

impl fmt::Display for Code {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.as_str())
    }
}

impl serde::Serialize for Code {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.as_str())
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_manual_lists_every_code() {
        let rows: String = super::CATALOGUE
            .iter()
            .map(|(name, meaning)| format!("| `{name}` | {meaning} |\n"))
            .collect();
        let manual = include_str!("../../docs/diagnostics.md").replace("\r\n", "\n");
        if std::env::var_os("UPDATE_DOCS").is_some() {
            let (opening, _) = manual.rsplit_once("|---|---|\n").unwrap();
            let path = concat!(env!("CARGO_MANIFEST_DIR"), "/docs/diagnostics.md");
            return std::fs::write(path, format!("{opening}|---|---|\n{rows}")).unwrap();
        }
        assert!(
            manual.ends_with(&rows),
            "docs/diagnostics.md is stale: run `UPDATE_DOCS=1 cargo test`"
        );
    }
}
