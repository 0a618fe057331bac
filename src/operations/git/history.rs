//! Every version of a ledger that git has, with the order of their commits.

use std::{
    io::{self, BufRead, BufReader, Read, Write},
    path::{Path, PathBuf},
    process::{Command, Stdio},
};

use foldhash::{HashMap, HashSet};

use crate::{
    Code, Error, Result,
    diagnostic::Remedy,
    disk,
    ledger::LARGEST_FILE,
    text::{one_line, quoted},
};

pub struct History {
    /// The top of the work tree.
    top: PathBuf,
    /// Each path that the ledger has had, the latest first.
    paths: Vec<String>,
    /// The commits that bear on the ledger, parents first.
    pub commits: Vec<Commit>,
}

pub struct Commit {
    pub hash: String,
    pub author: String,
    pub email: String,
    /// The places of its nearest ancestors among the others.
    pub parents: Vec<usize>,
}

impl History {
    pub fn read(ledger: &Path) -> Result<Self> {
        let real = ledger.canonicalize().map_err(|cause| Error::io("read", ledger, &cause))?;
        let asked = ["rev-parse", "--is-shallow-repository", "--show-toplevel", "--show-prefix"];
        let answer = run(disk::folder_of(&real), &asked).map_err(|error| match error.code() {
            Code::NoHistory => error.with_hint("Keep the ledger in git, and commit it as you go."),
            _ => error,
        })?;
        let mut answers = answer.lines();
        if answers.next() == Some("true") {
            let message = "this is a shallow clone, which lacks the earlier commits";
            let hint = Remedy::from("Fetch the whole history.").with_aside(
                "Run `git fetch --unshallow`. In GitHub Actions, check out with `fetch-depth: 0`.",
            );
            return Err(Error::new(Code::NoHistory, message, hint));
        }
        let top = PathBuf::from(answers.next().unwrap_or_default());
        let name = real.file_name().unwrap_or_default().display();
        let path = format!("{}{name}", answers.next().unwrap_or_default());

        let mut history = Self { top, paths: vec![path], commits: Vec::new() };
        if history.git(&["rev-parse", "--verify", "HEAD"]).is_ok() {
            history.follow_renames()?;
            history.list_commits()?;
        }
        if history.commits.is_empty() {
            return Err(uncommitted());
        }
        Ok(history)
    }

    /// The hashes of the commits that came after `revision`, or beside it.
    pub fn since(&self, revision: &str) -> Result<HashSet<String>> {
        let wanted = format!("{revision}^{{commit}}");
        let Ok(hash) = self.git(&["rev-parse", "--verify", "--end-of-options", &wanted]) else {
            let message = format!("git knows no commit {}", quoted(revision));
            let hint = "Give a commit's hash, a tag or a branch, and not a date.";
            return Err(Error::new(Code::BadValue, message, hint).in_field("since"));
        };
        let later = self.git(&["rev-list", "HEAD", &format!("^{}", hash.trim()), "--"])?;
        Ok(later.lines().map(String::from).collect())
    }

    /// Hands over the ledger's bytes at each commit in turn, or `None` where it does not exist.
    pub fn each_version(&self, mut take: impl FnMut(Option<Vec<u8>>)) -> Result<()> {
        let failed = |cause: io::Error| Error::io("read the history from", "git".as_ref(), &cause);
        let mut command = command(&self.top, &["cat-file", "--batch"]);
        let mut git =
            command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().map_err(failed)?;
        let (Some(mut requests), Some(replies)) = (git.stdin.take(), git.stdout.take()) else {
            return Err(failed(io::ErrorKind::BrokenPipe.into()));
        };
        let mut replies = BufReader::with_capacity(1 << 16, replies);
        let mut version_at = |commit: &Commit| -> io::Result<Option<Vec<u8>>> {
            for path in &self.paths {
                requests.write_all(format!("{}:{path}\n", commit.hash).as_bytes())?;
                if let Some(bytes) = read_blob(&mut replies)? {
                    return Ok(Some(bytes));
                }
            }
            Ok(None)
        };
        let result = self.commits.iter().try_for_each(|commit| version_at(commit).map(&mut take));
        let _ = git.kill();
        let _ = git.wait();
        result.map_err(failed)
    }

    fn follow_renames(&mut self) -> Result<()> {
        let asked = ["log", "--follow", "--diff-filter=R", "--name-status", "--no-relative"];
        let rest = ["--no-show-signature", "-z", "--format=", "HEAD", "--", &self.paths[0]];
        let answer = self.git(&[&asked[..], &rest].concat())?;
        let fields: Vec<_> = answer.split('\0').collect();
        for rename in fields.chunks_exact(3) {
            if self.paths.iter().any(|known| known == rename[2]) {
                self.paths.push(rename[1].to_owned());
            }
        }
        Ok(())
    }

    fn list_commits(&mut self) -> Result<()> {
        // Without the full history, git would hide a branch whose lines a merge threw away.
        let mut asked = vec!["rev-list", "--full-history", "--simplify-merges", "--parents"];
        asked.extend(["--topo-order", "--reverse", "--format=by %ae %an", "HEAD", "--"]);
        asked.extend(self.paths.iter().map(String::as_str));
        let answer = self.git(&asked)?;

        let mut places = HashMap::default();
        let mut lines = answer.lines();
        while let (Some(hashes), Some(signature)) = (lines.next(), lines.next()) {
            let mut hashes = hashes.split(' ').skip(1);
            let hash = hashes.next().unwrap_or_default();
            let parents = hashes.filter_map(|parent| places.get(parent).copied()).collect();
            let (email, author) =
                signature.trim_start_matches("by ").split_once(' ').unwrap_or_default();
            places.insert(hash, self.commits.len());
            self.commits.push(Commit {
                hash: hash.to_owned(),
                author: one_line(author),
                email: one_line(email),
                parents,
            });
        }
        Ok(())
    }

    fn git(&self, arguments: &[&str]) -> Result<String> {
        run(&self.top, arguments)
    }
}

pub fn uncommitted() -> Error {
    Error::new(
        Code::NoHistory,
        "the ledger has not been committed",
        "Commit it, and audit it again.",
    )
}

fn command(folder: &Path, arguments: &[&str]) -> Command {
    let mut command = Command::new("git");
    // A replaced object could stand in for the real history, and a lazy fetch would call another host.
    command.args(["--no-replace-objects", "--literal-pathspecs"]).args(arguments);
    command.current_dir(folder).env("GIT_NO_LAZY_FETCH", "1").stdin(Stdio::null());
    command
}

fn run(folder: &Path, arguments: &[&str]) -> Result<String> {
    let output = command(folder, arguments).output();
    let output = output
        .map_err(|cause| Error::io("run", "git".as_ref(), &cause).with_hint("Install git."))?;
    if !output.status.success() {
        let complaint = String::from_utf8_lossy(&output.stderr);
        let complaint = complaint.lines().next().unwrap_or_default().trim_start_matches("fatal: ");
        let message = format!("git cannot give the ledger's history: {}", quoted(complaint));
        return Err(Error::new(Code::NoHistory, message, "Check the clone with `git fsck`."));
    }
    Ok(String::from_utf8_lossy(&output.stdout).into_owned())
}

/// Reads one reply of `git cat-file --batch`. Returns `None` if it is not a file.
fn read_blob(replies: &mut impl BufRead) -> io::Result<Option<Vec<u8>>> {
    let mut header = String::new();
    replies.read_line(&mut header)?;
    if header.ends_with(" missing\n") {
        return Ok(None);
    }
    let size = header.trim_end().rsplit(' ').next().and_then(|size| size.parse::<u64>().ok());
    let size = size.ok_or(io::ErrorKind::UnexpectedEof)?;
    if size > LARGEST_FILE {
        return Err(io::Error::other("a version of the ledger is over the limit on its size"));
    }
    let mut bytes = Vec::with_capacity(size as usize + 1);
    replies.take(size + 1).read_to_end(&mut bytes)?;
    if bytes.pop() != Some(b'\n') {
        return Err(io::ErrorKind::UnexpectedEof.into());
    }
    Ok(header.contains(" blob ").then_some(bytes))
}
