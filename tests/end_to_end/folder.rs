//! An empty folder with a fixed clock and user, in which to run the program.

use std::{
    fs,
    path::PathBuf,
    process::{Command, Stdio},
};

use serde_json::Value;

pub const LEDGER: &str = "PREDICTIONS.md";
pub const QUARTER: &str = include_str!("../../assets/demo.md");
pub const ASK: &str =
    r#"add "Will it ship?" --id ship --resolves "Yes if tagged." --by 2026-12-20 --base-rate 35%"#;

pub struct Folder(tempfile::TempDir, Option<&'static str>);

pub struct Ran {
    pub status: Option<i32>,
    pub out: String,
    pub err: String,
}

impl Folder {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap(), Some("2026-12-01T09:00:00Z"))
    }

    /// A registered study refuses a fixed clock.
    pub fn on_the_real_clock() -> Self {
        Self(tempfile::tempdir().unwrap(), None)
    }

    pub fn with(name: &str, contents: impl AsRef<[u8]>) -> Self {
        let folder = Self::new();
        folder.write(name, contents);
        folder
    }

    /// A ledger with one open question, `ship`.
    pub fn with_question() -> Self {
        let folder = Self::new();
        folder.ok("init");
        folder.ok(ASK);
        folder
    }

    /// The same, with a forecast of 90% by `human:sam` on 1 May at 10:00.
    pub fn with_forecast() -> Self {
        let folder = Self::with_question();
        folder.ok("@2026-05-01T10:00 forecast ship 90% --why first");
        folder
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::write(self.path(name), contents).unwrap();
    }

    #[track_caller]
    pub fn edit(&self, name: &str, old: &str, new: &str) {
        assert_says(self.read(name), old);
        self.write(name, self.read(name).replacen(old, new, 1));
    }

    /// Any program, in this folder and its environment.
    pub fn program(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command
            .current_dir(self.0.path())
            .stdin(Stdio::null())
            .env("CALIBRANT_HOME", self.path("home"));
        command.envs([
            ("CALIBRANT_NOW", self.1.unwrap_or_default()),
            ("CALIBRANT_AS", "human:sam"),
            ("NO_COLOR", "1"),
            ("TZ", "UTC"),
        ]);
        command
    }

    pub fn git(&self, line: &str) -> Ran {
        let mut command = self.program("git");
        command.env("GIT_CONFIG_GLOBAL", self.path("no-config"));
        command.args(["-c", "user.name=Test", "-c", "user.email=test@example.org"]);
        Ran::to_the_end(command.args(shlex::split(line).unwrap()))
    }

    /// Commits every file but the data folder, on the branch `ours` of a new repository if there is
    /// none. Returns the commit's hash.
    #[track_caller]
    pub fn commit(&self) -> String {
        for line in ["init -b ours", "add --all -- . :!home", "commit -m work"] {
            let ran = self.git(line);
            assert_eq!(ran.status, Some(0), "{line}: {}{}", ran.out, ran.err);
        }
        self.git("rev-parse HEAD").out.trim().to_owned()
    }

    /// A line may start with a time for the clock, as in `@2026-05-01T10:00 resolve ship no`.
    pub fn command(&self, line: &str) -> Command {
        let mut command = self.program(env!("CARGO_BIN_EXE_calibrant"));
        let mut words = shlex::split(line).unwrap();
        if let Some(time) = words.first().and_then(|first| first.strip_prefix('@')) {
            command.env("CALIBRANT_NOW", format!("{time}:00Z"));
            words.remove(0);
        }
        command.args(words);
        command
    }

    pub fn run(&self, line: &str) -> Ran {
        Ran::to_the_end(&mut self.command(line))
    }

    #[track_caller]
    pub fn ok(&self, line: &str) -> String {
        let ran = self.run(line);
        assert_eq!(ran.status, Some(0), "{line}: {}", ran.err);
        ran.out
    }

    #[track_caller]
    pub fn all(&self, lines: &[&str]) {
        for line in lines {
            self.ok(line);
        }
    }

    #[track_caller]
    pub fn json(&self, line: &str) -> Value {
        serde_json::from_str(&self.ok(&format!("{line} --json"))).unwrap()
    }

    /// The error of a command that must fail with `status` and leave the ledger alone.
    #[track_caller]
    pub fn refused(&self, line: &str, status: i32) -> Value {
        let before = fs::read(self.path(LEDGER)).ok();
        let ran = self.run(&format!("{line} --json"));
        assert_eq!(ran.status, Some(status), "{line}: {}{}", ran.out, ran.err);
        assert_eq!(fs::read(self.path(LEDGER)).ok(), before, "{line}");
        serde_json::from_str::<Value>(&ran.out).unwrap()["error"].take()
    }
}

impl Ran {
    pub fn to_the_end(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        let [out, err] =
            [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Self { status: output.status.code(), out, err }
    }
}

#[track_caller]
pub fn assert_near(got: &Value, want: f64) {
    assert!(got.as_f64().is_some_and(|got| (got - want).abs() < 1e-7), "{got} is not {want}");
}

#[track_caller]
pub fn assert_says(text: impl ToString, wanted: &str) {
    assert!(text.to_string().contains(wanted), "{wanted:?} is not in {}", text.to_string());
}
