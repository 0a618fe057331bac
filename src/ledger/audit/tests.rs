//! The audit's error rates: no random honest history has a finding, and every tampering with one does.

use proptest::prelude::*;

use super::*;
use crate::ledger::{
    merge,
    play::{self, Command, Player, Step},
};

/// Each commit's text and parents.
#[derive(Default)]
struct History(Vec<(String, Vec<usize>)>);

impl History {
    fn commit(&mut self, text: &str, parents: &[usize]) -> usize {
        self.0.push((text.to_owned(), parents.to_vec()));
        self.0.len() - 1
    }

    /// Plays `steps`, with a commit after each, and returns the last commit.
    fn work(&mut self, player: &mut Player, mut tip: usize, steps: &[Step]) -> usize {
        for &step in steps {
            player.play(step);
            tip = self.commit(&player.text, &[tip]);
        }
        tip
    }

    /// A stretch of work, two branches that are merged if they can be, and more work.
    fn honest(steps: &[Vec<Step>; 4]) -> (Self, Player) {
        let mut history = Self::default();
        let mut player = Player::new(2);
        let root = history.commit(&player.text, &[]);
        let fork = history.work(&mut player, root, &steps[0]);
        let mut theirs = player.branch("theirs");
        let mut ours = player.branch("ours");
        let their_tip = history.work(&mut theirs, fork, &steps[1]);
        let our_tip = history.work(&mut ours, fork, &steps[2]);
        let merged = merge(&player.text, &ours.text, &theirs.text).unwrap();
        let tip = if merged.conflicts == 0 {
            ours.text = merged.text;
            ours.now = ours.now.max(theirs.now);
            history.commit(&ours.text, &[our_tip, their_tip])
        } else {
            history.commit(&ours.text, &[our_tip])
        };
        history.work(&mut ours, tip, &steps[3]);
        (history, ours)
    }

    fn audit(&self) -> Verdict {
        let mut auditor = Auditor::new(self.0.iter().map(|own| own.1.clone()).collect(), true);
        for (text, _) in &self.0 {
            auditor.take(Some(Arc::new(Ledger::parse(text))));
        }
        auditor.finish(|_| true)
    }

    fn story(&self) -> String {
        let commits = self.0.iter().enumerate();
        commits
            .map(|(commit, (text, parents))| format!("~~~~ {commit} {parents:?}\n{text}"))
            .collect()
    }
}

fn four_stretches() -> impl Strategy<Value = [Vec<Step>; 4]> {
    [6, 6, 6, 8].map(|most| play::steps(play::any_command(), most))
}

/// Ways to improve the ledger's first question, which is resolved, each with its finding.
fn tamperings(text: &str) -> Vec<(String, FindingCode)> {
    let line = text.lines().find(|line| line.ends_with("as base-2")).unwrap();
    let [time, _, chance, _] = line.split(" · ").collect::<Vec<_>>()[..] else { panic!("{line}") };
    let with = |new: String| text.replacen(line, &new, 1);
    vec![
        (
            with(format!("{line}\n- 2026-04-01 09:00 · human:eve · 99% · foresight")),
            FindingCode::AddedAfterOutcome,
        ),
        (with(line.replace(chance, "1%")), FindingCode::LineChanged),
        (with(line.replace(time, "- 2026-04-01 09:00")), FindingCode::LineChanged),
        (with(String::new()), FindingCode::LineRemoved),
        (text.replacen("- resolves: Yes", "- resolves: No", 1), FindingCode::TermsChanged),
        (text.replacen("- outcome: yes", "- outcome: no", 1), FindingCode::TermsChanged),
    ]
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 300, ..crate::seeded() })]

    #[test]
    fn an_honest_history_has_no_finding(steps in four_stretches()) {
        let (history, player) = History::honest(&steps);
        let verdict = history.audit();
        prop_assert_eq!(verdict.findings, [], "{}", history.story());
        let ledger = player.ledger();
        let resolved = ledger.questions().iter().filter(|question| question.outcome.is_some());
        let scored: usize = resolved.map(|question| question.timely().count()).sum();
        prop_assert_eq!(verdict.witnessed + verdict.unwitnessed.len(), scored);
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 40, ..crate::seeded() })]

    #[test]
    fn each_tampering_is_found_in_its_commit(steps in four_stretches()) {
        let (mut history, mut player) = History::honest(&steps);
        prop_assume!(player.text.contains("as base-2"));
        for command in [Command::Reopen, Command::Resolve(true)] {
            player.run(command);
            history.commit(&player.text, &[history.0.len() - 1]);
        }
        for (text, code) in tamperings(&player.text) {
            let commit = history.commit(&text, &[history.0.len() - 1]);
            let findings = history.audit().findings;
            let found: Vec<_> = findings.iter().map(|own| (own.code, own.commit)).collect();
            prop_assert!(found.contains(&(code, commit)), "{}\n{}", code, history.story());
            history.0.pop();
        }
    }
}
