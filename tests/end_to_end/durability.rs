//! Nothing is lost to other writers, a kill or a failed write.

use std::{fs, process::Stdio};

use crate::folder::*;

#[test]
fn fifty_processes_appending_at_once_lose_no_line() {
    let folder = Folder::with_question();
    let spawn = |n| {
        folder
            .command(&format!("forecast ship {n}% --why w --as agent:{n}"))
            .stdout(Stdio::null())
            .spawn()
            .unwrap()
    };
    for mut writer in (1..=50).map(spawn).collect::<Vec<_>>() {
        assert!(writer.wait().unwrap().success());
    }
    let text = folder.read(LEDGER);
    assert!(
        (1..=50).all(|n| text.matches(&format!("· agent:{n} · {n}% · w\n")).count() == 1),
        "{text}"
    );
}

fn large_ledger() -> Folder {
    let folder = Folder::with_question();
    folder.write(
        LEDGER,
        format!("{}\n{}", format!("{}\n", "prose ".repeat(200)).repeat(1000), folder.read(LEDGER)),
    );
    folder
}

#[test]
fn a_kill_in_mid_save_leaves_the_old_file_or_the_new() {
    let folder = large_ledger();
    let temporary = folder.path(".PREDICTIONS.md.tmp");
    let line = "- 2026-12-01 09:00 · human:sam · 60% · w\n";
    folder.ok("forecast ship 60% --why w");
    for _ in 0..5 {
        let old = folder.read(LEDGER);
        let mut writer =
            folder.command("forecast ship 60% --why w").stdout(Stdio::null()).spawn().unwrap();
        while !temporary.exists() && writer.try_wait().unwrap().is_none() {}
        writer.kill().unwrap();
        writer.wait().unwrap();
        assert!([old.clone(), old + line].contains(&folder.read(LEDGER)));
        folder.ok("forecast ship 60% --why w");
        assert!(!temporary.exists());
    }
}

#[cfg(unix)]
#[test]
fn a_write_cut_short_leaves_the_old_file() {
    // At the size limit the kernel kills the writer, or fails its write if the signal is ignored.
    for (setup, status) in [("", None), ("trap '' XFSZ;", Some(1))] {
        let folder = large_ledger();
        let old = folder.read(LEDGER);
        let script =
            format!("{setup} ulimit -c 0; ulimit -f 64; exec \"$0\" forecast ship 60% --why w");
        let ran = Ran::to_the_end(folder.program("sh").args([
            "-c",
            &script,
            env!("CARGO_BIN_EXE_calibrant"),
        ]));
        assert_eq!(ran.status, status, "{}", ran.err);
        assert!(folder.read(LEDGER) == old);
        assert_eq!(folder.path(".PREDICTIONS.md.tmp").exists(), status.is_none());
    }
}

#[cfg(unix)]
#[test]
fn a_study_or_its_backup_that_is_cut_short_is_not_left_in_the_way() {
    let folder = Folder::on_the_real_clock();
    fs::create_dir(folder.path("study")).unwrap();
    let stored = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/stored/study-2.sqlite");
    fs::copy(stored, folder.path("study/study.sqlite")).unwrap();
    folder.ok("trial restore study");

    for (line, made, blocks) in
        [("trial init new", "new", 4), ("trial backup study --to copy", "copy", 80)]
    {
        let script = format!("trap '' XFSZ; ulimit -f {blocks}; exec \"$0\" {line}");
        let program = env!("CARGO_BIN_EXE_calibrant");
        let ran = Ran::to_the_end(folder.program("sh").args(["-c", &script, program]));
        assert_eq!(ran.status, Some(1), "{}", ran.err);
        assert!(!folder.path(made).exists());
        folder.ok(line);
    }
}

#[cfg(unix)]
#[test]
fn an_edit_keeps_the_link_and_the_permissions() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let folder = Folder::with("real.md", "");
    symlink("real.md", folder.path(LEDGER)).unwrap();
    fs::set_permissions(folder.path("real.md"), fs::Permissions::from_mode(0o640)).unwrap();
    folder.ok(ASK);
    assert!(folder.path(LEDGER).is_symlink());
    assert_says(folder.read("real.md"), "id: ship");
    assert_eq!(fs::metadata(folder.path("real.md")).unwrap().permissions().mode() & 0o777, 0o640);
    fs::set_permissions(folder.path("real.md"), fs::Permissions::from_mode(0o440)).unwrap();
    assert_says(folder.refused("forecast ship 60% --why w", 1), "read-only");
}
