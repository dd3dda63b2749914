//! A set of files that appear together.

use std::collections::HashMap;
use std::fs::File;
use std::io::Write;
use std::path::{Path, PathBuf};

use indexmap::IndexMap;
use tempfile::TempPath;

use super::failure;
use super::lock::FolderLock;
use super::made::MadeFolders;
use super::replace::{beside, replace_all};
use super::writer::{Stream, Writer};
use crate::paths::{check_relative, folder_of};
use crate::{Error, Result};

/// Files for one folder. None has its name until [`Batch::commit`], and a batch that is dropped
/// before then leaves nothing, not even the folders that it made. What a killed one left is
/// removed by the next that writes there.
///
/// ```
/// # let folder = tempfile::tempdir()?;
/// let mut batch = sql_check::output::Batch::new(folder.path());
/// batch.write("sql/one.sql", "SELECT 1;\n")?;
/// assert!(!folder.path().join("sql/one.sql").exists());
/// batch.commit()?;
/// assert!(folder.path().join("sql/one.sql").exists());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct Batch {
    folder: PathBuf,
    staged: IndexMap<PathBuf, (Stream, TempPath)>,
    made_folders: MadeFolders,
    locks: HashMap<PathBuf, FolderLock>,
}

impl Batch {
    /// An empty batch. The folder is made when the first file needs it.
    pub fn new(folder: impl AsRef<Path>) -> Self {
        Self {
            folder: folder.as_ref().to_owned(),
            staged: IndexMap::new(),
            made_folders: MadeFolders::default(),
            locks: HashMap::new(),
        }
    }

    /// Starts a file. The name is relative to the folder, with `/` between subfolders.
    pub fn create(&mut self, name: &str) -> Result<Writer> {
        check_relative(name)?;
        let target = self.folder.join(name);
        if self.staged.contains_key(&target) {
            return Err(Error::input("two files would get this name").in_file(&target));
        }
        let folder = folder_of(&target);
        self.made_folders
            .make(folder)
            .map_err(|error| failure(folder, &error))?;
        (self.locks.entry(folder.to_owned())).or_insert_with(|| FolderLock::shared(folder));
        // Unlike a usual temporary file, this one gets ordinary permissions.
        let (file, temporary) = beside(&target, |path| File::create_new(path))
            .map_err(|error| failure(&target, &error))?
            .into_parts();
        let stream = Stream::new(file);
        self.staged.insert(target, (stream.clone(), temporary));
        Ok(Writer(stream))
    }

    /// Adds a file whose content is at hand.
    pub fn write(&mut self, name: &str, content: impl AsRef<[u8]>) -> Result<()> {
        let written = self.create(name)?.write_all(content.as_ref());
        written.map_err(|error| failure(self.folder.join(name), &error))
    }

    /// Gives every file its name, in place of any older one. On an error the folder is as it was.
    pub fn commit(mut self) -> Result<()> {
        for (target, (stream, _)) in &self.staged {
            stream.finish().map_err(|error| failure(target, &error))?;
        }
        let files = self
            .staged
            .drain(..)
            .map(|(target, (_, temporary))| (target, temporary));
        replace_all(files.collect())?;
        self.made_folders.keep();
        Ok(())
    }
}

impl Drop for Batch {
    fn drop(&mut self) {
        for (_, (stream, temporary)) in self.staged.drain(..) {
            // Windows cannot delete a file that is open.
            stream.abandon();
            drop(temporary);
        }
    }
}
