//! Whose the forecasts of a source are.

use std::sync::Arc;

use foldhash::{HashMap, HashSet};

use super::batch::{Batch, Defaults};
use crate::{
    Code, Error, Result,
    diagnostic::{Control, Remedy, Suggestion},
    ledger::{
        Forecast, Question,
        names::bare,
        origin::{Identity, LinesByMinute, minute},
    },
    tables::folded,
    text::{listed, quoted},
};

/// No more names than this are offered as the user's own.
const MOST_SUGGESTED: usize = 12;

/// The forecasters of some questions, in the order in which they first appear.
pub fn forecasters<'a>(questions: impl IntoIterator<Item = &'a Question>) -> Vec<Arc<str>> {
    let mut seen = HashSet::default();
    let mut names = Vec::new();
    for question in questions {
        let triggers = question.triggers.iter().map(|trigger| &trigger.who);
        for who in question.entries.iter().map(|entry| entry.who()).chain(triggers) {
            if seen.insert(who) {
                names.push(who.clone());
            }
        }
    }
    names
}

/// A suggestion for each name that it is the user's.
pub fn suggestions(names: &[impl AsRef<str>]) -> Vec<Suggestion> {
    let suggest = |name: &str| {
        Suggestion::new(format!("You are {}", quoted(name)), vec![Control::Me.set(name)])
    };
    names.iter().take(MOST_SUGGESTED).map(|name| suggest(bare(name.as_ref()))).collect()
}

/// Spells each forecaster's name as it first appears.
pub(super) fn join_spellings(batch: &mut Batch) {
    let mut first = HashMap::<_, Arc<str>>::default();
    let mut spellings = HashMap::default();
    for name in forecasters(&batch.questions) {
        spellings.insert(name.clone(), first.entry(folded(&name)).or_insert(name).clone());
    }
    rename(&mut batch.questions, &spellings);
}

pub fn rename(questions: &mut [Question], new_names: &HashMap<Arc<str>, Arc<str>>) {
    for question in questions {
        question.rename_forecasters(|old| new_names.get(old).cloned());
    }
}

/// Gives the owner the forecasts of the name that they said is theirs, or those of a download
/// that has only one name in it.
pub(super) fn find_owner(batches: &mut [Batch], defaults: &Defaults<'_>) -> Result<()> {
    let Some(owner) = defaults.owner.map(Arc::<str>::from) else { return Ok(()) };
    let Some(me) = &defaults.columns.me else {
        for batch in batches.iter_mut().filter(|batch| batch.is_personal) {
            if let [only] = &forecasters(&batch.questions)[..] {
                rename(&mut batch.questions, &HashMap::from_iter([(only.clone(), owner.clone())]));
            }
        }
        return Ok(());
    };
    let names = forecasters(batches.iter().flat_map(|batch| &batch.questions));
    let is_mine = |name: &&Arc<str>| folded(name) == folded(me) || folded(bare(name)) == folded(me);
    let mine: HashMap<_, _> =
        names.iter().filter(is_mine).map(|name| (name.clone(), owner.clone())).collect();
    if mine.is_empty() && names.iter().any(|name| *name != owner) {
        let shown = listed(names.iter().map(|name| bare(name)));
        let remedy = Remedy::new("Give one of its names with {}:", [Control::Me.set("NAME")])
            .and(format!("{shown}."));
        let message = format!("the file has no forecasts by {}", quoted(me));
        return Err(Error::new(Code::UnknownForecaster, message, remedy).in_field("me"));
    }
    for batch in batches {
        rename(&mut batch.questions, &mine);
    }
    Ok(())
}

/// The names under which an earlier import put the lines of `incoming`, where those differ.
pub fn earlier_names<'a>(
    known: impl Iterator<Item = &'a Question>,
    incoming: &[Question],
) -> HashMap<Arc<str>, Arc<str>> {
    let mut families = HashMap::<_, Vec<_>>::default();
    for question in incoming {
        families.entry(Identity::read(question).family()).or_default().push(question);
    }
    let mut unchanged = HashSet::default();
    let mut changed = Vec::new();
    for own in known {
        let identity = Identity::read(own);
        if !identity.is_origin() {
            continue;
        }
        let Some(family) = families.get(&identity.family()) else { continue };
        let lines = LinesByMinute::new(family.iter().flat_map(|question| question.forecasts()));
        for line in own.forecasts() {
            let twins: Vec<_> =
                lines.like(line).filter(|other| is_same_time(line, other)).collect();
            if twins.iter().any(|twin| twin.who == line.who) {
                unchanged.insert(&line.who);
            } else {
                changed.extend(twins.iter().map(|twin| (&twin.who, &line.who)));
            }
        }
    }
    let mut earlier = HashMap::<Arc<str>, Arc<str>>::default();
    for (new, old) in changed {
        if !unchanged.contains(new) && !earlier.contains_key(new) && unchanged.insert(old) {
            earlier.insert(new.clone(), old.clone());
        }
    }
    earlier
}

/// To the second, unless a spreadsheet has dropped the seconds of one of them.
fn is_same_time(a: &Forecast, b: &Forecast) -> bool {
    let has_seconds = |line: &Forecast| line.time.as_second() % 60 != 0;
    a.time == b.time || (minute(a.time) == minute(b.time) && !(has_seconds(a) && has_seconds(b)))
}
