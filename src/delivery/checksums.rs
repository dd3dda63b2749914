//! `SHA256SUMS`, as `sha256sum -c` reads it: written on export, and held against the files later.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::Path;

use memchr::memmem;
use rayon::prelude::*;
use serde::Serialize;

use super::file_hash::FileHash;
use crate::manifest::{self, Entry, Manifest};
use crate::paths::path_inside;
use crate::table::Watcher;
use crate::{Error, Result, contract, script_marks};

pub(super) const CHECKSUMS: &str = "SHA256SUMS";

/// Every export lists these two first and last, so a list that is cut at a line's end can be told.
const FIRST: &str = contract::FILE_NAME;
const LAST: &str = manifest::FILE_NAME;

/// How much of it, or of each end of a script, is read, which is as much as a manifest may hold.
const SIZE_LIMIT: u64 = 16 << 20;

/// A file that is not as `SHA256SUMS` lists it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct AlteredFile {
    /// Its name in the delivery.
    pub file: String,
    /// What became of it.
    pub state: FileState,
}

/// How a file differs from the one that was exported.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum FileState {
    /// It is not in the folder.
    Missing,
    /// It has other content, as when a receiver has edited it or written the scripts again.
    Changed,
    /// It is a script, or `SHA256SUMS` itself, and lacks its end. What is left of it may still
    /// run, and succeed.
    CutShort,
    /// It was not read: its name or a link leads out of the folder, or it is a pipe or a device.
    Outside,
    /// It is `SHA256SUMS`, and has a line that is not a hash and a name.
    Malformed,
}

pub(super) fn text(
    names: &[String],
    manifest: &Manifest,
    folder: &Path,
    watcher: &dyn Watcher,
) -> Result<String> {
    let mut sorted: Vec<&String> = names.iter().collect();
    sorted.sort_unstable_by_key(|&name| (name != FIRST, name == LAST, name));
    let line = |name: &String| {
        let sha256 = match hash_in_manifest(manifest, name) {
            Some(known) => known.to_owned(),
            None => FileHash::of(&folder.join(name), watcher)?.sha256(),
        };
        Ok(format!("{sha256}  {name}\n"))
    };
    sorted.into_iter().map(line).collect()
}

/// The listed files that differ, but for the CSVs whose hash the manifest holds, and then the list
/// itself if it cannot be read whole.
pub(super) fn altered_files(
    manifest: &Manifest,
    folder: &Path,
    watcher: &dyn Watcher,
) -> Result<Vec<AlteredFile>> {
    let list_is = |state| AlteredFile {
        file: CHECKSUMS.into(),
        state,
    };
    let path = match path_inside(folder, CHECKSUMS) {
        Ok(path) if path.is_file() => path,
        Ok(_) => return Ok(Vec::new()),
        Err(_) => return Ok(vec![list_is(FileState::Outside)]),
    };
    let mut bytes = Vec::new();
    (File::open(&path).and_then(|file| file.take(SIZE_LIMIT).read_to_end(&mut bytes)))
        .map_err(|error| Error::io(&path, &error))?;
    // Windows shells write a BOM, and some write UTF-16.
    let (text, ..) = encoding_rs::UTF_8.decode(&bytes);
    let (whole_lines, _) = text.rsplit_once('\n').unwrap_or_default();
    let lines = whole_lines
        .split('\n')
        .map(|line| line.trim_end_matches('\r'));
    let listed: Vec<_> = lines
        .filter(|line| !line.is_empty() && !line.starts_with('#'))
        .map(hash_and_name)
        .collect();
    let is_cut = listed.is_empty() || !text.ends_with('\n') || lacks_last_line(&listed, manifest);
    let own_state = if is_cut {
        Some(FileState::CutShort)
    } else {
        listed.contains(&None).then_some(FileState::Malformed)
    };
    let altered = (listed.into_par_iter().flatten())
        .filter(|(_, name)| hash_in_manifest(manifest, name).is_none())
        .filter_map(|(sha256, name)| {
            let state = state_of(folder, name, sha256, watcher).transpose()?;
            let file = name.to_owned();
            Some(state.map(|state| AlteredFile { file, state }))
        });
    altered.chain(own_state.map(list_is).map(Ok)).collect()
}

/// A list that another tool wrote may name any files in any order.
fn lacks_last_line(listed: &[Option<(&str, &str)>], manifest: &Manifest) -> bool {
    let is_exported = |entry: &Entry| entry.fingerprint.is_some() && entry.sha256.is_some();
    let mut names = listed.iter().flatten().map(|&(_, name)| name);
    manifest.tables.values().all(is_exported)
        && names.next() == Some(FIRST)
        && names.all(|name| name != LAST)
}

fn hash_and_name(line: &str) -> Option<(&str, &str)> {
    let (sha256, name) = line.split_once(' ').filter(|(hex, _)| hex.len() == 64)?;
    Some((sha256, name.strip_prefix([' ', '*']).unwrap_or(name)))
}

fn hash_in_manifest<'a>(manifest: &'a Manifest, name: &str) -> Option<&'a str> {
    let mut entries = manifest.tables.values();
    let entry = entries.find(|entry| entry.file.as_deref() == Some(name))?;
    entry.sha256.as_deref()
}

fn state_of(
    folder: &Path,
    name: &str,
    sha256: &str,
    watcher: &dyn Watcher,
) -> Result<Option<FileState>> {
    let path = match path_inside(folder, name) {
        Ok(path) if path.is_file() => path,
        Ok(_) => return Ok(Some(FileState::Missing)),
        Err(_) => return Ok(Some(FileState::Outside)),
    };
    if FileHash::of(&path, watcher)?
        .sha256()
        .eq_ignore_ascii_case(sha256)
    {
        return Ok(None);
    }
    let is_cut =
        name.ends_with(".sql") && is_cut_script(&path).map_err(|error| Error::io(&path, &error))?;
    Ok(Some(if is_cut {
        FileState::CutShort
    } else {
        FileState::Changed
    }))
}

fn is_cut_script(path: &Path) -> io::Result<bool> {
    let mut file = File::open(path)?;
    let tail = file.metadata()?.len().saturating_sub(SIZE_LIMIT);
    // A receiver may have added lines at either end, or saved it as UTF-16.
    let mut ascii_from = |place: u64| {
        let mut bytes = Vec::new();
        file.seek(SeekFrom::Start(place))?;
        file.by_ref().take(SIZE_LIMIT).read_to_end(&mut bytes)?;
        bytes.retain(|&byte| byte != 0);
        io::Result::Ok(bytes)
    };
    let has = |bytes: &[u8], mark: &str| memmem::find(bytes, mark.as_bytes()).is_some();
    let is_marked = has(&ascii_from(0)?, script_marks::START);
    let end = ascii_from(tail)?;
    Ok(match is_marked {
        true => !has(&end, script_marks::END),
        false => !end.ends_with(b"\n"),
    })
}
