//! The calculators, in a folder with no ledger.

use crate::folder::*;

#[test]
fn each_calculator_shows_its_working() {
    let folder = Folder::new();
    let commands = [
        "bayes --prior 1% --hit-rate 90% --false-alarm 9% --times 2",
        "bayes --prior 30% --lr 4 --lr 1/2",
        "odds -200",
        "implied +150 -180 --method power",
        "combine 100% 70% 40% --weights 2,1,1",
    ];
    insta::assert_snapshot!(
        commands.map(|line| format!("$ calibrant {line}\n{}", folder.ok(line))).join("\n")
    );
}

#[test]
fn doubt_is_settled_by_the_user() {
    let folder = Folder::new();
    assert_says(folder.refused("odds 150", 1), "--from");
    assert_near(&folder.json("odds 150 --from american")["probability"], 0.4);
    assert_near(&folder.json("odds -1.5 --from log-odds")["probability"], 0.18242552);
}
