//! Several files as several forecasters.

use super::gather::{Gathered, QuestionFacts};
use crate::{
    Code, Diagnostic, Error, Result,
    diagnostic::{Change, Control, Remedy},
    scoring::Observation,
    tables::{
        cells::folded,
        limits::bad_table,
        needs::{Needs, names_for_files},
        scan::Names,
        truth::same_value,
    },
    text::{counted, quoted},
};

/// What a file says happened to one question, and in a model's log what the true label is.
#[derive(Clone, Copy)]
struct Answer<'a> {
    happened: bool,
    label: Option<&'a str>,
}

/// There are two or more `files`.
pub fn merged(mut files: Vec<Gathered>, needs: Needs<'_>) -> Result<Gathered> {
    name_after_files(&mut files)?;
    let mut warnings = Vec::new();
    let is_by_position = match pairing_problem(&files) {
        None => files.iter().all(|file| file.columns.question.is_none()),
        Some(problem) if needs.pairs => return Err(problem),
        Some(problem) => {
            let Diagnostic { code, message, remedy, .. } = problem.into_diagnostic();
            let remedy =
                Remedy::from("Each file is scored by itself, as if on questions of its own.")
                    .and(remedy);
            warnings.push(Diagnostic::warning(code, message, remedy));
            false
        }
    };
    if files.iter().any(|file| file.has_times != files[0].has_times) {
        let remedy =
            Remedy::new("Give them all one, or order by row with {}.", [Control::Time.set("none")]);
        return Err(bad_table("only some of the files have a column of times", remedy));
    }
    let mut questions = Names::default();
    let mut numbers: Vec<_> =
        files.iter().map(|file| renumbered(&file.questions, &mut questions)).collect();
    let mut count = questions.names.len() as u32;
    for (file, numbers) in files.iter().zip(&mut numbers) {
        let first = if is_by_position { 0 } else { count };
        let unnamed = (file.facts.len() - numbers.len()) as u32;
        numbers.extend(first..first + unnamed);
        count = count.max(first + unnamed);
    }
    check_named_outcomes(&files, &numbers, &questions)?;

    let names: Vec<_> = files.iter().map(|file| file.name.as_str()).collect();
    let mut all = Gathered {
        name: names.join(" and "),
        file: String::new(),
        columns: files[0].columns.clone(),
        skips: Default::default(),
        warnings,
        histories: Vec::new(),
        questions,
        facts: vec![QuestionFacts::default(); count as usize],
        groups: needs.group_by.map(|_| Names::default()),
        clusters: needs.cluster.map(|_| Names::default()),
        answers: None,
        has_times: files[0].has_times,
        has_base_rates: files.iter().any(|file| file.has_base_rates),
        has_outcome_per_row: files.iter().any(|file| file.has_outcome_per_row),
    };
    let mut forecasters = Names::default();
    for (file, numbers) in files.into_iter().zip(numbers) {
        take_in(&mut all, file, &numbers, &mut forecasters);
    }
    Ok(all)
}

/// Gives each file's nameless forecaster the file's name, or its path if two files share a name.
fn name_after_files(files: &mut [Gathered]) -> Result<()> {
    let paths: Vec<_> = files.iter().map(|file| file.file.clone()).collect();
    for (file, name) in files.iter_mut().zip(names_for_files(&paths)?) {
        for history in file.histories.iter_mut().filter(|history| history.track.name.is_empty()) {
            history.track.name.clone_from(&name);
        }
    }
    Ok(())
}

/// Why the files' rows cannot be paired, if they cannot.
fn pairing_problem(files: &[Gathered]) -> Option<Error> {
    let unnamed = files.iter().find(|file| file.columns.question.is_none())?;
    let refuse = |message: String| {
        let remedy = Remedy::new(
            "To pair the rows, give every file a column of questions, and name it with {}.",
            [Change::Use(Control::Question)],
        );
        Some(Error::new(Code::DoubtfulReading, message, remedy))
    };
    let mut names = foldhash::HashSet::default();
    for file in files {
        let is_long = file.columns.forecaster.is_some() && file.histories.len() > 1;
        let is_repeated =
            file.histories.iter().any(|history| !names.insert(folded(&history.track.name)));
        if file.columns.question.is_some() || is_long || is_repeated {
            return refuse(format!(
                "{} does not say which question each row is about",
                unnamed.name
            ));
        }
    }
    let first = &files[0];
    let mut known: Vec<_> =
        answers(first).into_iter().map(|answer| answer.zip(Some(first))).collect();
    for file in &files[1..] {
        if file.facts.len() != first.facts.len() {
            let rows = counted(first.facts.len(), "row");
            return refuse(format!(
                "{} has {rows} and {} has {}",
                first.name,
                file.name,
                file.facts.len()
            ));
        }
        for (row, answer) in answers(file).into_iter().enumerate() {
            let Some(answer) = answer else { continue };
            let (earlier, source) = *known[row].get_or_insert((answer, file));
            if !earlier.agrees_with(answer) {
                return refuse(format!(
                    "row {} has another outcome in {} than in {}",
                    row + 1,
                    file.name,
                    source.name
                ));
            }
        }
    }
    None
}

impl Answer<'_> {
    fn agrees_with(self, other: Self) -> bool {
        match (self.label, other.label) {
            (Some(ours), Some(theirs)) => same_value(ours, theirs),
            _ => self.happened == other.happened,
        }
    }
}

/// The answer to each of a file's questions.
fn answers(file: &Gathered) -> Vec<Option<Answer<'_>>> {
    let mut answers = vec![None; file.facts.len()];
    for observation in file.observations() {
        let question = observation.question as usize;
        let Some(facts) = file.facts.get(question) else { continue };
        let label = facts.answer.zip(file.answers.as_ref());
        answers[question] = Some(Answer {
            happened: observation.happened(),
            label: label.map(|(number, labels)| labels.names[number as usize].as_str()),
        });
    }
    answers
}

fn check_named_outcomes(files: &[Gathered], numbers: &[Vec<u32>], questions: &Names) -> Result<()> {
    let mut known = vec![None; questions.names.len()];
    for (file, numbers) in files.iter().zip(numbers) {
        for (answer, &question) in answers(file).into_iter().zip(numbers) {
            let (Some(answer), Some(known)) = (answer, known.get_mut(question as usize)) else {
                continue;
            };
            let (earlier, source) = *known.get_or_insert((answer, file));
            let is_its_own = file.has_outcome_per_row || source.has_outcome_per_row;
            if is_its_own || earlier.agrees_with(answer) {
                continue;
            }
            let name = quoted(&questions.names[question as usize]);
            let message =
                format!("the question {name} has another outcome here than in {}", source.name);
            let remedy = Remedy::new(
                "Correct one of them. If the files are about different questions, add {}.",
                [Control::Question.set("none")],
            );
            return Err(Error::new(Code::TwoOutcomes, message, remedy).in_file(&file.name));
        }
    }
    Ok(())
}

/// The number in `all` of each of `own`.
fn renumbered(own: &Names, all: &mut Names) -> Vec<u32> {
    own.names.iter().map(|name| all.number(name.clone(), 0)).collect()
}

fn take_in(all: &mut Gathered, file: Gathered, questions: &[u32], forecasters: &mut Names) {
    let groups = file.groups.zip(all.groups.as_mut()).map(|(own, all)| renumbered(&own, all));
    let clusters = file.clusters.zip(all.clusters.as_mut()).map(|(own, all)| renumbered(&own, all));
    for (facts, &question) in file.facts.iter().zip(questions) {
        let known = &mut all.facts[question as usize];
        known.resolved = known.resolved.or(facts.resolved);
        known.deadline = known.deadline.or(facts.deadline);
        known.base_rate = known.base_rate.or(facts.base_rate);
    }
    for mut history in file.histories {
        for row in &mut history.track.observations {
            row.question =
                questions.get(row.question as usize).copied().unwrap_or(Observation::ALONE);
            row.cluster =
                clusters.as_ref().map_or(row.question, |clusters| clusters[row.cluster as usize]);
        }
        if let Some(groups) = &groups {
            for group in &mut history.groups {
                *group = groups[*group as usize];
            }
        }
        let number = forecasters.number(history.track.name.clone(), 0) as usize;
        match all.histories.get_mut(number) {
            Some(known) => known.append(history),
            None => all.histories.push(history),
        }
    }
    all.skips.add(file.skips);
    all.warnings.extend(file.warnings);
    if file.columns != all.columns {
        let message = format!("read by other columns than the first file: {}", file.columns);
        all.warnings.push(
            Diagnostic::note(Code::DoubtfulReading, message, "Check that they mean the same.")
                .in_file(file.name),
        );
    }
}
