//! Merging two branches of a ledger question by question, since a merge by lines can leave a
//! forecast under the wrong one.

mod lines;

use foldhash::{HashMap, HashSet};

use super::{
    Ledger, Question,
    read::{Reading, outline::Shape},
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
/// the whole file is one conflict. Refuses a newer format.
pub fn merge(base: &str, ours: &str, theirs: &str) -> Result<Merged> {
    let readings = [base, ours, theirs].map(Reading::of);
    readings.iter().try_for_each(|reading| reading.ledger.refuse_any(&[Code::NewerFormat]))?;
    let [old, own, other] = readings.each_ref().map(sections);
    let [old_by_key, own_by_key, other_by_key] = [&old, &own, &other]
        .map(|all| all.iter().map(|s| (s.key.as_str(), &s.lines[..])).collect::<HashMap<_, _>>());
    let mut merged = Vec::new();
    let mut conflicts = 0;
    for key in order(&own, &other, &old_by_key) {
        let lines = match [&old_by_key, &own_by_key, &other_by_key]
            .map(|sections| sections.get(key).copied())
        {
            [old, Some(own), Some(other)] => lines::merge(old, own, other, &mut conflicts),
            [old, Some(only), None] | [old, None, Some(only)] if old != Some(only) => only.to_vec(),
            _ => Vec::new(),
        };
        merged.extend((!lines.is_empty()).then(|| lines.join("\n") + "\n"));
    }
    let text = merged.join("\n");
    let text = if conflicts > 0
        || keeps_every_line(&readings.map(|reading| reading.ledger), &Ledger::parse(&text))
    {
        if ours.contains("\r\n") { text.replace('\n', "\r\n") } else { text }
    } else {
        conflicts = 1;
        [lines::OURS, ours.trim_end(), lines::BETWEEN, theirs.trim_end(), lines::THEIRS, ""]
            .join("\n")
    };
    let mark =
        if ours.starts_with('\u{feff}') && !text.contains('\u{feff}') { "\u{feff}" } else { "" };
    Ok(Merged { text: format!("{mark}{text}"), conflicts })
}

/// A question with its own lists, or any other section, without the blank lines at its end.
struct Section<'a> {
    key: String,
    lines: Vec<&'a str>,
}

fn sections<'a>(reading: &Reading<'a>) -> Vec<Section<'a>> {
    let Reading { outline, ledger, question_nodes, owners, .. } = reading;
    let ids: HashMap<_, _> = question_nodes
        .iter()
        .zip(&ledger.questions)
        .map(|(&node, question)| (node, &question.id))
        .collect();
    let beside: HashSet<_> = outline
        .lists
        .iter()
        .zip(owners)
        .filter(|(_, owner)| matches!(owner, super::read::owners::Owner::Above(_)))
        .map(|(list, _)| list.node)
        .collect();
    let mut starts = vec![(0, String::new())];
    let mut uses = HashMap::<_, usize>::default();
    for (index, node) in
        outline.nodes.iter().enumerate().filter(|(_, node)| matches!(node.shape, Shape::Heading(_)))
    {
        let key = match ids.get(&index) {
            Some(id) => format!("question {}", id.to_lowercase()),
            None if beside.contains(&index)
                || outline.ancestry(index).any(|node| ids.contains_key(&node)) =>
            {
                continue;
            }
            None => format!("section {}", node.title),
        };
        // Front matter comes before the heading that titles it.
        let own_lines =
            (0..node.line).rev().take_while(|&line| outline.roles[line].1 == index).last();
        let start = own_lines
            .map_or(node.line, |line| line.saturating_sub(1))
            .max(starts[starts.len() - 1].0);
        starts.push((
            start,
            format!(
                "{key} {}",
                uses.entry(key.clone()).and_modify(|count| *count += 1).or_default()
            ),
        ));
    }
    let ends: Vec<_> =
        starts.iter().skip(1).map(|start| start.0).chain([reading.lines.len()]).collect();
    let section = |((start, key), end): ((usize, String), usize)| {
        let mut lines: Vec<_> = reading.lines[start..end].iter().map(|line| line.text).collect();
        while lines.pop_if(|line| line.trim().is_empty()).is_some() {}
        Section { key, lines }
    };
    starts.into_iter().zip(ends).map(section).collect()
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
