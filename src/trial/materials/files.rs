//! Named texts, and the hash that commits to them.

use std::{collections::BTreeMap, fs, io::Read, path::Path};

use crate::{Code, Error, Result, disk, secrets::hashed};

/// The SHA-256 of each file, by name.
pub type Listing = BTreeMap<String, String>;

/// Line ends are LF and there is no byte-order mark, so another system's editor changes no hash.
#[derive(Clone, Default, PartialEq)]
pub struct Files(pub BTreeMap<String, String>);

impl Files {
    pub fn read(
        folder: &Path,
        names: impl IntoIterator<Item: AsRef<str>>,
        most_mebibytes: u64,
    ) -> Result<Self> {
        let read =
            |name: &str| Ok((name.to_owned(), read_text(&folder.join(name), most_mebibytes)?));
        names.into_iter().map(|name| read(name.as_ref())).collect::<Result<_>>().map(Self)
    }

    pub fn write(&self, folder: &Path) -> Result<()> {
        self.0.iter().try_for_each(|(name, text)| write_text(&folder.join(name), text))
    }

    pub fn get(&self, name: &str) -> &str {
        self.0.get(name).map_or("", String::as_str)
    }

    pub fn listing(&self) -> Listing {
        self.0.iter().map(|(name, text)| (name.clone(), hashed(text.as_bytes()))).collect()
    }
}

/// The hash of a first line, followed by the listing as `sha256sum` prints it.
pub fn digest(first_line: &str, listing: &Listing) -> String {
    let lines: String = listing.iter().map(|(name, hash)| format!("{hash}  {name}\n")).collect();
    hashed(format!("{first_line}\n{lines}").as_bytes())
}

/// The names that are not the same in both.
pub fn differences(old: &Listing, new: &Listing) -> Vec<String> {
    let names: std::collections::BTreeSet<_> = old.keys().chain(new.keys()).collect();
    names.into_iter().filter(|name| old.get(*name) != new.get(*name)).cloned().collect()
}

pub fn read_text(path: &Path, most_mebibytes: u64) -> Result<String> {
    let (mut bytes, limit) = (Vec::new(), most_mebibytes << 20);
    fs::File::open(path)
        .and_then(|file| file.take(limit + 1).read_to_end(&mut bytes))
        .map_err(|cause| Error::io("read", path, &cause))?;
    let refuse =
        |code, problem: &str, hint| Error::new(code, format!("{} {problem}", path.display()), hint);
    if bytes.len() as u64 > limit {
        return Err(refuse(
            Code::TooLarge,
            &format!("is over the limit of {most_mebibytes} MiB"),
            "Check that it is the right file.",
        ));
    }
    let text = String::from_utf8(bytes).ok().filter(|text| !text.contains('\0'));
    let text =
        text.ok_or_else(|| refuse(Code::Encoding, "is not UTF-8 text", "Save it again as UTF-8."))?;
    Ok(text.trim_start_matches('\u{feff}').replace("\r\n", "\n"))
}

pub fn write_text(path: &Path, text: &str) -> Result<()> {
    let written = path
        .parent()
        .map_or(Ok(()), fs::create_dir_all)
        .and_then(|()| disk::replace(path, text, None));
    written.map_err(|cause| Error::io("write", path, &cause))
}
