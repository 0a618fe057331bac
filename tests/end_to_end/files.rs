//! Files that a command writes besides the ledger.

use crate::folder::*;

fn with_table() -> Folder {
    Folder::with("t.csv", format!("p,y\n{}", "0.8,1\n0.3,0\n".repeat(20)))
}

#[test]
fn only_a_file_of_the_same_kind_is_replaced() {
    let folder = with_table();
    folder.write("comment.md", format!("<!-- ours -->\n{QUARTER}"));
    folder.write("logo.md", format!("<svg></svg>\n{QUARTER}"));
    folder.write("notes.txt", "We recalibrated the scales.\n");
    let writers = [
        ("score t.csv --html", "a.html"),
        ("score t.csv --svg", "a.svg"),
        ("recalibrate t.csv --apply t.csv --force --out", "a.csv"),
    ];
    for (command, own) in writers {
        folder.all(&[&format!("{command} {own}"), &format!("{command} {own}")]);
    }
    for (command, own) in writers {
        for other in ["comment.md", "logo.md", "notes.txt", "t.csv", "a.html", "a.svg", "a.csv"] {
            if other != own {
                let before = folder.read(other);
                folder.refused(&format!("{command} {other}"), 1);
                assert_eq!(folder.read(other), before);
            }
        }
    }
}

#[cfg(unix)]
#[test]
fn a_failed_write_leaves_the_old_report_whole_and_a_link_or_a_pipe_stays_one() {
    let folder = with_table();
    folder.ok("score t.csv --html a.html");
    let before = folder.read("a.html");
    let limited = format!(
        "trap '' XFSZ; ulimit -f 4; '{}' score t.csv --bins 3 --html a.html",
        env!("CARGO_BIN_EXE_calibrant")
    );
    assert_says(
        Ran::to_the_end(folder.program("sh").args(["-c", &limited])).err,
        "cannot write a.html",
    );
    assert_eq!(folder.read("a.html"), before);
    assert!(!folder.path(".a.html.tmp").exists());

    std::os::unix::fs::symlink("a.html", folder.path("link.html")).unwrap();
    folder.ok("score t.csv --bins 3 --html link.html");
    assert!(folder.path("link.html").is_symlink() && folder.read("a.html") != before);
    assert!(folder.ok("score t.csv --svg /dev/stdout").starts_with("<svg"));
}
