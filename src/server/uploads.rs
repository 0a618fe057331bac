//! Uploaded files, kept in memory while their owner says what they mean.

use std::{
    collections::VecDeque,
    sync::{Mutex, MutexGuard},
    time::{Duration, Instant},
};

use crate::{Code, Error, Result, locking::locked, secrets, tables::Input};

const KEPT_FOR: Duration = Duration::from_mins(30);
/// Beyond this many bytes or uploads in all, the oldest go first.
const MOST_BYTES: usize = 64 << 20;
const MOST_UPLOADS: usize = 200;

#[derive(Default)]
pub struct Uploads(Mutex<VecDeque<Kept>>);

#[derive(Clone, Default)]
pub struct Upload {
    pub files: Vec<Input>,
    pub outcomes: Option<Input>,
    pub bytes: usize,
}

struct Kept {
    token: String,
    who: String,
    since: Instant,
    upload: Upload,
}

impl Uploads {
    /// Returns the token by which `who` can have the upload again.
    pub fn keep(&self, who: &str, upload: Upload) -> Result<String> {
        let token = secrets::hashed(&secrets::random::<32>()?);
        let mut kept = self.fresh();
        kept.push_back(Kept {
            token: token.clone(),
            who: who.to_owned(),
            since: Instant::now(),
            upload,
        });
        while kept.len() > MOST_UPLOADS
            || kept.iter().map(|kept| kept.upload.bytes).sum::<usize>() > MOST_BYTES
        {
            kept.pop_front();
        }
        Ok(token)
    }

    pub fn get(&self, who: &str, token: &str) -> Result<Upload> {
        let kept = self.fresh();
        let found = kept.iter().find(|kept| kept.token == token && kept.who == who);
        found.map(|kept| kept.upload.clone()).ok_or_else(|| {
            Error::new(Code::BadValue, "the uploaded file is no longer kept", "Choose it again.")
        })
    }

    fn fresh(&self) -> MutexGuard<'_, VecDeque<Kept>> {
        let mut kept = locked(&self.0);
        kept.retain(|kept| kept.since.elapsed() < KEPT_FOR);
        kept
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_upload_is_only_its_owners_and_the_oldest_makes_room() {
        let uploads = Uploads::default();
        let keep = || {
            uploads
                .keep("human:kit", Upload { bytes: MOST_BYTES / 2, ..Upload::default() })
                .unwrap()
        };
        let tokens = [keep(), keep(), keep()];
        assert_eq!(
            tokens.each_ref().map(|token| uploads.get("human:kit", token).is_ok()),
            [false, true, true]
        );
        assert!(uploads.get("human:sam", &tokens[2]).is_err());
    }
}
