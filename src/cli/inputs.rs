//! Files named on the command line, with a progress bar for those that take a while.

use std::{
    fs::File,
    io::{self, Read, Seek},
    path::Path,
    sync::{Arc, Mutex},
    time::{Duration, Instant},
};

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressFinish, ProgressStyle};

use crate::{Code, Error, locking::locked, tables::Input};

/// A pipe cannot be read again, so this much of it is kept in case the scale needs a second pass.
const REPLAY: usize = 16 << 20;

pub fn input(path: &Path) -> Input {
    let path = path.to_owned();
    let is_stdin = path == Path::new("-");
    let name = if is_stdin { "standard input".to_owned() } else { path.display().to_string() };
    let file = (!is_stdin && path.is_file()).then(|| path.clone());
    let kept = Arc::new(Mutex::new(Kept::default()));
    let open = move || -> io::Result<Box<dyn Read + Send>> {
        if let Some(bytes) = locked(&kept).replay()? {
            return Ok(Box::new(io::Cursor::new(bytes)));
        }
        if is_stdin {
            return Ok(Box::new(Progress::new(
                Keeping { reader: io::stdin(), kept: kept.clone() },
                None,
            )));
        }
        let mut file = File::open(&path)?;
        Ok(match file.rewind() {
            Ok(()) => Box::new(Progress::new(file, Some(path.metadata()?.len()))),
            Err(_) => Box::new(Progress::new(Keeping { reader: file, kept: kept.clone() }, None)),
        })
    };
    Input::new(&name, open).with_path(file)
}

#[derive(Default)]
struct Kept {
    bytes: Vec<u8>,
    overflowed: bool,
}

impl Kept {
    fn replay(&mut self) -> io::Result<Option<Vec<u8>>> {
        if self.overflowed {
            let message = "the first rows are on another scale than the rest, and a long pipe cannot be read twice";
            return Err(io::Error::other(Error::new(
                Code::AmbiguousProbability,
                message,
                "Give --scale percent or --scale fraction.",
            )));
        }
        Ok((!self.bytes.is_empty()).then(|| self.bytes.clone()))
    }
}

/// Keeps a copy of what it reads.
struct Keeping<R> {
    reader: R,
    kept: Arc<Mutex<Kept>>,
}

impl<R: Read> Read for Keeping<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.reader.read(buffer)?;
        let mut kept = locked(&self.kept);
        if kept.overflowed || kept.bytes.len() + count > REPLAY {
            *kept = Kept { bytes: Vec::new(), overflowed: true };
        } else {
            kept.bytes.extend(&buffer[..count]);
        }
        Ok(count)
    }
}

/// Shows a bar on a terminal once reading has gone on long enough to wonder about.
struct Progress<R> {
    reader: R,
    bar: ProgressBar,
    shown_from: Option<Instant>,
}

impl<R> Progress<R> {
    fn new(reader: R, length: Option<u64>) -> Self {
        let template = if length.is_some() {
            "Reading {wide_bar} {bytes} of {total_bytes}, {eta} left"
        } else {
            "Reading {spinner} {bytes}"
        };
        let style =
            ProgressStyle::with_template(template).unwrap_or_else(|_| ProgressStyle::default_bar());
        let bar = ProgressBar::with_draw_target(length, ProgressDrawTarget::hidden())
            .with_style(style)
            .with_finish(ProgressFinish::AndClear);
        Self { reader, bar, shown_from: Some(Instant::now() + Duration::from_millis(300)) }
    }
}

impl<R: Read> Read for Progress<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.shown_from.take_if(|from| Instant::now() > *from).is_some() {
            self.bar.set_draw_target(ProgressDrawTarget::stderr());
        }
        self.reader.read(buffer).inspect(|&count| self.bar.inc(count as u64))
    }
}
