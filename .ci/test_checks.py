"""Each check of the layout fails on a small tree that breaks it."""

import conventions
import layers
import pytest


def tree(folder, files):
    for name, code in {"lib.rs": "", **files}.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(code)
    return folder


@pytest.mark.parametrize(
    ("files", "complaint"),
    [
        ({"text.rs": "use crate::cli::Run;", "cli.rs": "pub struct Run;"}, "text.rs imports cli.rs"),
        ({"text.rs": "fn f() { crate::cli::run() }", "cli.rs": ""}, "text.rs imports cli.rs"),
        ({"view.rs": "use crate::tables::A;", "tables.rs": ""}, "view.rs imports tables.rs"),
        ({"stray.rs": ""}, "stray.rs is in no layer"),
        (
            {
                "text/mod.rs": "pub use a::A;\npub use b::B;",
                "text/a.rs": "use super::B;",
                "text/b.rs": "use super::{A as Other};",
            },
            "a circle: text/",
        ),
        (
            {
                "trial/mod.rs": "",
                "trial/analysis.rs": "use super::flow::Step;",
                "trial/flow.rs": "use crate::training::Drill;",
                "training.rs": "",
            },
            "trial/analysis.rs → trial/flow.rs → training.rs",
        ),
    ],
)
def test_a_wrong_import_is_named(tmp_path, files, complaint):
    [problem] = layers.problems(tree(tmp_path, files))
    assert complaint in problem


def test_comments_strings_and_tests_import_nothing(tmp_path):
    code = '// crate::cli::A\nconst B: &str = "crate::cli::B";\n#[cfg(test)]\nmod tests {\n    use crate::cli::C;\n}\n'
    assert layers.problems(tree(tmp_path, {"text.rs": code, "cli.rs": "use crate::text::B;"})) == []


def test_only_the_command_line_may_spell_a_flag(tmp_path):
    code = '// Also --quiet.\nconst HINT: &str = "Add --wide.";'
    [problem] = conventions.problems(tree(tmp_path, {"tables/scan.rs": code, "cli/score.rs": code}))
    assert problem.startswith("tables/scan.rs spells --wide")


@pytest.mark.parametrize(("last_arm", "is_open"), [("_", True), ("other", True), ("Kind::Number { .. }", False)])
def test_a_match_on_a_kind_lists_the_kinds(last_arm, is_open):
    code = f"match kind {{\n    Kind::YesNo => match n {{\n        _ => 0,\n    }},\n    {last_arm} => 1,\n}}"
    assert conventions.has_open_match_on_kind(code) == is_open
