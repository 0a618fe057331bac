//! Merging two branches of a ledger question by question, since a merge by lines can leave a
//! forecast under the wrong one.

mod lines;

use foldhash::{HashMap, HashSet};

use super::{
    Ledger, Question,
    read::{Reading, outline::Shape, owners::Owner},
};
use crate::{Code, Result};

/// The result of [`merge`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Merged {
    /// The ledger, with git's markers around each conflict.
    pub text: String,
    /// How many conflicts there are.
    pub conflicts: usize,
}

/// Joins the changes that two branches made to `base`.
///
/// It conflicts only where both set one field or rule differently. What one branch deleted and the
/// other changed is kept. If the result would put any line under another question than its own,
/// the whole file is one conflict.
///
/// # Errors
///
/// Refuses a text of a newer format.
pub fn merge(base: &str, ours: &str, theirs: &str) -> Result<Merged> {
    let readings = [base, ours, theirs].map(Reading::parse);
    for reading in &readings {
        reading.ledger.refuse_any(&[Code::NewerFormat])?;
    }
    let mut merged = by_section(&readings);
    let branches = readings.map(|reading| reading.ledger);
    if merged.conflicts == 0 && !keeps_every_line(&branches, &Ledger::parse(&merged.text)) {
        let whole =
            [lines::OURS, ours.trim_end(), lines::BETWEEN, theirs.trim_end(), lines::THEIRS];
        merged = Merged { text: whole.join("\n") + "\n", conflicts: 1 };
    } else if ours.contains("\r\n") {
        merged.text = merged.text.replace('\n', "\r\n");
    }
    if ours.starts_with('\u{feff}') && !merged.text.contains('\u{feff}') {
        merged.text.insert(0, '\u{feff}');
    }
    Ok(merged)
}

/// `readings` are those of the base, our branch and theirs.
fn by_section(readings: &[Reading<'_>; 3]) -> Merged {
    let all_sections = readings.each_ref().map(sections);
    let by_key = all_sections.each_ref().map(|sections| {
        let pairs = sections.iter().map(|section| (section.key.as_str(), section.lines.as_slice()));
        pairs.collect::<HashMap<_, _>>()
    });
    let [_, own, other] = &all_sections;

    let mut merged = Vec::new();
    let mut conflicts = 0;
    for key in order(own, other, &by_key[0]) {
        let lines = match by_key.each_ref().map(|sections| sections.get(key).copied()) {
            [old, Some(own), Some(other)] => lines::merge(old, own, other, &mut conflicts),
            [old, Some(only), None] | [old, None, Some(only)] if old != Some(only) => only.to_vec(),
            _ => Vec::new(),
        };
        if !lines.is_empty() {
            merged.push(lines.join("\n") + "\n");
        }
    }
    Merged { text: merged.join("\n"), conflicts }
}

/// A question with its own lists, or any other section, without the blank lines at its end.
struct Section<'a> {
    key: String,
    lines: Vec<&'a str>,
}

fn sections<'a>(reading: &Reading<'a>) -> Vec<Section<'a>> {
    let starts = section_starts(reading);
    let mut sections = Vec::new();
    for (place, (start, key)) in starts.iter().enumerate() {
        let end = starts.get(place + 1).map_or(reading.lines.len(), |(next, _)| *next);
        let mut lines: Vec<_> = reading.lines[*start..end].iter().map(|line| line.text).collect();
        while lines.pop_if(|line| line.trim().is_empty()).is_some() {}
        sections.push(Section { key: key.clone(), lines });
    }
    sections
}

/// The first line of each section, and the key by which another branch's is matched to it.
fn section_starts(reading: &Reading<'_>) -> Vec<(usize, String)> {
    let Reading { outline, ledger, question_nodes, owners, .. } = reading;
    let ids = ledger.questions.iter().map(|question| &question.id);
    let ids: HashMap<_, _> = question_nodes.iter().copied().zip(ids).collect();
    let mut lists_of_the_question_above = HashSet::default();
    for (list, owner) in outline.lists.iter().zip(owners) {
        if matches!(owner, Owner::Above(_)) {
            lists_of_the_question_above.insert(list.node);
        }
    }

    let mut starts = vec![(0, String::new())];
    let mut uses = HashMap::<_, usize>::default();
    for (index, node) in outline.nodes.iter().enumerate() {
        if !matches!(node.shape, Shape::Heading(_)) {
            continue;
        }
        let is_part_of_question = || {
            lists_of_the_question_above.contains(&index)
                || outline.ancestry(index).any(|node| ids.contains_key(&node))
        };
        let key = match ids.get(&index) {
            Some(id) => format!("question {}", id.to_lowercase()),
            None if is_part_of_question() => continue,
            None => format!("section {}", node.title),
        };
        let count = uses.entry(key.clone()).or_default();
        *count += 1;
        // Front matter comes before the heading that titles it.
        let front_matter =
            (0..node.line).rev().take_while(|&line| outline.roles[line].1 == index).last();
        let start = front_matter.map_or(node.line, |line| line.saturating_sub(1));
        let (previous_start, _) = starts[starts.len() - 1];
        starts.push((start.max(previous_start), format!("{key} {count}")));
    }
    starts
}

/// Our sections in our order, with each of theirs alone after what it follows and after our new ones.
fn order<'s>(
    own: &'s [Section<'_>],
    other: &'s [Section<'_>],
    old: &HashMap<&str, &[&str]>,
) -> Vec<&'s str> {
    let [own_keys, other_keys] = [own, other]
        .map(|all| all.iter().map(|section| section.key.as_str()).collect::<HashSet<_>>());
    let mut followers = HashMap::<_, Vec<_>>::default();
    let mut anchor = "";
    for key in other.iter().map(|section| section.key.as_str()) {
        if own_keys.contains(key) {
            anchor = key
        } else {
            followers.entry(anchor).or_default().push(key)
        }
    }
    let mut keys = Vec::new();
    let mut waiting = Vec::new();
    for key in own.iter().map(|section| section.key.as_str()) {
        if other_keys.contains(key) || old.contains_key(key) {
            keys.append(&mut waiting);
        }
        keys.push(key);
        waiting.extend(followers.remove(key).unwrap_or_default());
    }
    keys.into_iter().chain(waiting).collect()
}

/// Whether each line that either branch added, or both kept, is under its own question.
fn keeps_every_line(branches: &[Ledger; 3], merged: &Ledger) -> bool {
    let lines = |ledger: &Ledger| -> HashSet<_> {
        let of = |question: &Question| {
            let entries =
                question.entries.iter().map(|entry| (entry.time(), entry.who().clone(), false));
            let triggers =
                question.triggers.iter().map(|trigger| (trigger.time, trigger.who.clone(), true));
            entries
                .chain(triggers)
                .map(|line| (question.id.to_lowercase(), line))
                .collect::<Vec<_>>()
        };
        ledger.questions.iter().flat_map(of).collect()
    };
    let [old, own, other] = branches.each_ref().map(lines);
    let result = lines(merged);
    let mut wanted = own
        .union(&other)
        .filter(|line| !old.contains(line) || (own.contains(line) && other.contains(line)));
    let errors =
        |ledger: &Ledger| ledger.errors().filter(|error| error.code != Code::ForeignFile).count();
    wanted.all(|line| result.contains(line))
        && errors(merged) <= errors(&branches[1]) + errors(&branches[2])
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ledger::{Editor, Fields, Kind, NewForecast, Outcome, Status, samples};

    fn edited(text: &str, change: impl FnOnce(&mut Editor<'_>) -> Result<()>) -> String {
        let mut editor = Editor::new(text, "2026-12-01T09:00:00Z".parse().unwrap()).unwrap();
        change(&mut editor).unwrap();
        editor.finish().unwrap().text
    }

    /// A branch on which `who` asks a question, and forecasts and writes a trigger on it and on `id`.
    fn branch(base: &str, id: &str, who: &str) -> String {
        edited(base, |editor| {
            let fields = Fields {
                title: Some(who.into()),
                resolves: Some("r".into()),
                resolve_by: "2027-01-01".parse().ok(),
                ..Fields::default()
            };
            for id in [&editor.ask(fields)?, id] {
                editor.forecast(id, who, NewForecast::new(Kind::YesNo.estimate("60%")?, "why"))?;
                editor.trigger(id, who, Kind::YesNo.estimate("20%")?, "if")?;
            }
            Ok(())
        })
    }

    #[test]
    fn additions_on_both_branches_end_under_their_own_questions_in_every_layout() {
        for (name, base) in samples::all() {
            let ledger = Ledger::parse(base);
            let Some(Question { id, .. }) =
                ledger.questions.iter().find(|question| question.status == Status::Open)
            else {
                continue;
            };
            let merged = merge(
                base,
                &branch(base, id, "ann"),
                &(branch(base, id, "bo") + "\nTheir prose.\n"),
            )
            .unwrap();
            let result = Ledger::parse(&merged.text);
            assert_eq!(
                (merged.conflicts, result.errors().count()),
                (0, 0),
                "{name}\n{}",
                merged.text
            );
            for (id, who, there) in [
                (id.as_str(), "ann", true),
                (id, "bo", true),
                ("ann", "ann", true),
                ("bo", "bo", true),
                ("ann", "bo", false),
            ] {
                assert_eq!(result.question(id).unwrap().latest_by(who).is_some(), there, "{name}");
            }
            assert!(merged.text.contains("Their prose."));
        }
    }

    #[test]
    fn a_forecast_stays_above_a_list_that_the_other_branch_starts() {
        let base = "# Rain?\n\n- id: q\n- resolves: r\n- resolve_by: 2027-01-01\n\n\
                    - 2026-11-01T09:00Z · ann · 30% · dry\n";
        let forecast = "- 2026-11-02T09:00Z · bo · 60% · wet\n";
        let triggers = "\n## Triggers\n\n- 2026-11-03T09:00Z · ann · 80% · a front\n";
        let [one, other] = [forecast, triggers].map(|added| format!("{base}{added}"));
        for (ours, theirs) in [(&one, &other), (&other, &one)] {
            assert_eq!(
                merge(base, ours, theirs).unwrap().text,
                format!("{base}{forecast}{triggers}")
            );
        }
    }

    #[test]
    fn only_a_field_set_two_ways_conflicts() {
        let base = branch("", "ann", "ann");
        let resolve = |happened| {
            edited(&base, |editor| {
                editor.resolve_early("ann", Outcome::Happened(happened), "log", None)
            })
        };
        let postponed = base.replace("2027-01-01", "2027-02-02");
        let merged = merge(&base, &resolve(true), &postponed).unwrap();
        assert_eq!(
            (merged.conflicts, merged.text),
            (0, resolve(true).replace("2027-01-01", "2027-02-02"))
        );
        let merged = merge(&base, &resolve(true), &resolve(false)).unwrap();
        let marked = "<<<<<<< ours\n- outcome: yes\n=======\n- outcome: no\n>>>>>>> theirs";
        assert_eq!(
            (merged.conflicts, merged.text),
            (1, resolve(true).replace("- outcome: yes", marked))
        );
    }

    #[test]
    fn a_change_on_one_branch_alone_is_taken_as_it_is() {
        let base = samples::STANDARD;
        let without_one = samples::STANDARD.rsplit_once("\n# ").unwrap().0;
        assert_eq!(merge(base, base, without_one).unwrap().text, without_one);
        assert_eq!(merge("", base, base).unwrap().text, base);
    }
}
