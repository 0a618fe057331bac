//! Handing out chunks, and merging them in order.

use std::{
    io::Read,
    sync::{Condvar, Mutex, PoisonError},
};

use super::{
    found::Found,
    plan::Plan,
    reader::Reader,
    sink::{Renumbering, Sink},
};
use crate::{
    Error, Result,
    locking::locked,
    tables::{
        formats::{Body, records},
        frame::Frame,
        input::Stream,
        limits::{LONGEST_RECORD, unreadable},
    },
};

struct Source {
    body: Body,
    /// The start of a record that the last chunk cut off.
    carried: Vec<u8>,
    chunks: u64,
    finished: bool,
}

struct Merged<S> {
    sink: S,
    found: Found,
    /// The chunk whose turn it is.
    turn: u64,
    stopped: bool,
}

enum Chunk {
    /// The length of the whole records in the thread's buffer.
    Text(usize),
    /// The part of this frame that has the chunk's number.
    Part(Frame),
}

enum Failure {
    Unreadable(Error),
    LongRecord,
}

pub fn run<S: Sink>(plan: &Plan, body: Body, sink: S) -> (S, Found) {
    let found = Found::new(plan);
    let source = Mutex::new(Source { body, carried: Vec::new(), chunks: 0, finished: false });
    let merged = Mutex::new(Merged { sink, found, turn: 0, stopped: false });
    let turn_changed = Condvar::new();
    let work = || {
        let mut reader = Reader::new(plan);
        let mut part = locked(&merged).sink.part();
        let mut buffer = Vec::new();
        loop {
            let Some((chunk, filled)) = locked(&source).next(&mut buffer, plan) else { return };
            let filled = filled.and_then(|filled| match filled {
                Chunk::Text(length) => {
                    reader.read::<S>(&buffer[..length], &mut part);
                    Ok(())
                }
                Chunk::Part(frame) => reader
                    .read_part::<S>(&frame, chunk as usize, &mut part)
                    .map_err(Failure::Unreadable),
            });
            let waited = turn_changed
                .wait_while(locked(&merged), |merged| merged.turn != chunk && !merged.stopped);
            let mut merged = waited.unwrap_or_else(PoisonError::into_inner);
            if !merged.stopped {
                let read = filled.map(|()| (&mut reader, &mut part));
                merged.stopped = !merged.take_in(read, plan);
            }
            merged.turn += 1;
            turn_changed.notify_all();
            if merged.stopped {
                return;
            }
        }
    };
    std::thread::scope(|scope| {
        for _ in 1..plan.threads {
            // A thread that cannot be started only makes the scan slower.
            let _ = std::thread::Builder::new().spawn_scoped(scope, work);
        }
        work();
    });
    let Merged { sink, found, .. } = merged.into_inner().unwrap_or_else(PoisonError::into_inner);
    (sink, found)
}

impl Source {
    /// The next chunk, and its number. Text goes into `buffer`.
    fn next(&mut self, buffer: &mut Vec<u8>, plan: &Plan) -> Option<(u64, Result<Chunk, Failure>)> {
        let chunk = match &mut self.body {
            _ if self.finished => return None,
            Body::Typed(frame) if self.chunks == frame.parts() as u64 => return None,
            Body::Typed(frame) => Ok(Chunk::Part(frame.clone())),
            Body::Delimited(stream) => {
                let filled = fill(stream, &mut self.carried, buffer, plan);
                self.finished = !matches!(filled, Ok(Filled { is_last: false, .. }));
                filled.map(|filled| Chunk::Text(filled.length))
            }
        };
        self.chunks += 1;
        Some((self.chunks - 1, chunk))
    }
}

struct Filled {
    length: usize,
    is_last: bool,
}

fn fill(
    stream: &mut Stream,
    carried: &mut Vec<u8>,
    buffer: &mut Vec<u8>,
    plan: &Plan,
) -> Result<Filled, Failure> {
    let mut length = carried.len();
    buffer.resize(buffer.len().max(length), 0);
    buffer[..length].copy_from_slice(carried);
    loop {
        let wanted = length + plan.chunk_size;
        buffer.resize(buffer.len().max(wanted), 0);
        while length < wanted {
            match stream.read(&mut buffer[length..wanted]) {
                Ok(0) => return Ok(Filled { length, is_last: true }),
                Ok(count) => length += count,
                Err(cause) if cause.kind() == std::io::ErrorKind::Interrupted => {}
                Err(cause) => {
                    return Err(Failure::Unreadable(unreadable(&plan.layout.name, &cause)));
                }
            }
        }
        if let Some(whole) = records::whole_length(&buffer[..length], plan.layout.delimiter) {
            buffer[whole..length].clone_into(carried);
            return Ok(Filled { length: whole, is_last: false });
        }
        if length > LONGEST_RECORD {
            return Err(Failure::LongRecord);
        }
    }
}

impl<S: Sink> Merged<S> {
    /// Returns whether the scan should go on.
    fn take_in(
        &mut self,
        chunk: Result<(&mut Reader<'_>, &mut S::Part), Failure>,
        plan: &Plan,
    ) -> bool {
        let error = match chunk {
            Ok((reader, part)) => {
                let goes_on = self.found.absorb(reader, plan);
                let labels = reader.labels.iter().map(|label| label.numbers.as_slice()).collect();
                self.sink.merge(
                    part,
                    &Renumbering {
                        forecasters: &reader.forecasters.numbers,
                        questions: &reader.questions.numbers,
                        labels,
                    },
                );
                return goes_on;
            }
            Err(Failure::Unreadable(error)) => error,
            Err(Failure::LongRecord) => {
                plan.layout.long_record(plan.layout.first_line + self.found.lines)
            }
        };
        self.found.fail(error);
        false
    }
}
