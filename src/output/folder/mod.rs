//! The hidden folder in which all of a folder's files are made, before they replace the old ones.
//!
//! It lies inside the folder, which may be a mount point or a link.

mod handover;

use std::collections::{BTreeSet, HashSet};
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::failure;
use super::lock::FolderLock;
use super::made::MadeFolders;
use super::replace::{beside, is_temporary};
use crate::paths::{check_relative, folder_of};
use crate::{Error, Result};
use handover::{NEW, entries, hand_over, settle};

/// Files that will replace those of a folder together. Unlike a [`Batch`](super::Batch), they can be
/// read meanwhile, and not even a kill leaves old and new ones side by side.
#[derive(Debug)]
pub struct WorkFolder {
    out: PathBuf,
    /// The hidden folder.
    work: PathBuf,
    /// The new files, inside `work`.
    folder: PathBuf,
    names: Vec<String>,
    /// The file that is there only when all the others are.
    seal: &'static str,
    made: MadeFolders,
    _lock: FolderLock,
}

impl WorkFolder {
    pub(crate) fn inside(out: &Path, seal: &'static str) -> Result<Self> {
        let failed = |error| failure(out, &error);
        if out.exists() && !out.is_dir() {
            return Err(Error::input("is not a folder")
                .in_file(out)
                .help("name a folder with --out"));
        }
        let mut made = MadeFolders::default();
        made.make(out).map_err(failed)?;
        let Some(lock) = FolderLock::alone(out) else {
            // They are the other's now.
            made.keep();
            return Err(Error::input("another sql-check is writing to this folder")
                .in_file(out)
                .help("wait for it to end"));
        };
        settle_killed_runs(out, seal).map_err(failed)?;
        let mut work = beside(&out.join(NEW), |path| fs::create_dir(path)).map_err(failed)?;
        work.disable_cleanup(true);
        let work_folder = Self {
            out: out.to_owned(),
            work: work.path().to_owned(),
            folder: work.path().join(NEW),
            names: Vec::new(),
            seal,
            made,
            _lock: lock,
        };
        fs::create_dir(&work_folder.folder).map_err(failed)?;
        Ok(work_folder)
    }

    /// Where the files can be read meanwhile.
    pub fn path(&self) -> &Path {
        &self.folder
    }

    /// The files so far.
    pub(crate) fn names(&self) -> &[String] {
        &self.names
    }

    /// A failure to write `name`, under the name that the user knows.
    pub fn failure(&self, name: &str, error: &io::Error) -> Error {
        failure(self.out.join(name), error)
    }

    /// Starts a file. The name is relative to the folder, with `/` between subfolders.
    pub fn create(&mut self, name: &str) -> Result<File> {
        check_relative(name)?;
        self.names.push(name.to_owned());
        let path = self.folder.join(name);
        (fs::create_dir_all(folder_of(&path)).and_then(|()| File::create_new(&path)))
            .map_err(|error| self.failure(name, &error))
    }

    pub(crate) fn write(&mut self, name: &str, text: &str) -> Result<()> {
        (self.create(name)?.write_all(text.as_bytes())).map_err(|error| self.failure(name, &error))
    }

    /// The files now in the folder that `is_own` denies. Removes what a kill left in it.
    pub(crate) fn other_files(&self, is_own: impl Fn(&Path) -> bool) -> Result<BTreeSet<String>> {
        let mut others = BTreeSet::new();
        let mut folders = vec![PathBuf::new()];
        while let Some(folder) = folders.pop() {
            let failed = |error| Error::io(self.out.join(&folder), &error);
            for entry in fs::read_dir(self.out.join(&folder)).map_err(failed)? {
                let entry = entry.map_err(failed)?;
                let (name, is_folder) = (
                    entry.file_name(),
                    entry.file_type().map_err(failed)?.is_dir(),
                );
                let relative = folder.join(&name);
                match (is_temporary(&name), is_folder) {
                    _ if self.work.file_name() == Some(&name) => {}
                    (true, false) => fs::remove_file(entry.path()).map_err(failed)?,
                    (_, true) => folders.push(relative),
                    (false, false) if is_own(&relative) => {}
                    (false, false) => drop(others.insert(relative.to_string_lossy().into_owned())),
                }
            }
        }
        Ok(others)
    }

    /// Makes sure that the files are on the disk. A full one may report its error only now.
    pub(crate) fn sync(&self) -> Result<()> {
        self.names.iter().try_for_each(|name| {
            let file = File::options().write(true).open(self.folder.join(name));
            (file.and_then(|file| file.sync_data())).map_err(|error| self.failure(name, &error))
        })
    }

    /// Puts the new files in place of the files that are `own`.
    pub(crate) fn commit(mut self, own: &HashSet<PathBuf>) -> Result<()> {
        let failed = |error| failure(&self.out, &error);
        let mut old = entries(&self.out).map_err(failed)?;
        old.retain(|name| own.iter().any(|path| path.starts_with(name)));
        hand_over(&self.work, &self.out, old, self.seal).map_err(failed)?;
        self.made.keep();
        Ok(())
    }
}

fn settle_killed_runs(out: &Path, seal: &str) -> io::Result<()> {
    for name in entries(out)?.iter().filter(|name| is_temporary(name)) {
        let work = out.join(name);
        if work.symlink_metadata()?.is_dir() {
            settle(&work, out, seal)?;
        }
    }
    Ok(())
}

impl Drop for WorkFolder {
    fn drop(&mut self) {
        // What cannot be settled now is left to the next run.
        let _ = settle(&self.work, &self.out, self.seal);
    }
}
