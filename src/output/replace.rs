//! Gives finished files their names, and takes that back if one cannot have its name.

use std::ffi::OsStr;
use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use tempfile::{Builder, NamedTempFile, TempPath};

use super::failure;
use crate::Result;
use crate::paths::folder_of;

/// Makes something under an unused hidden name beside the target, where a rename is atomic.
pub(super) fn beside<T>(
    target: &Path,
    make: impl FnMut(&Path) -> io::Result<T>,
) -> io::Result<NamedTempFile<T>> {
    Builder::new()
        .prefix(".sql-check-")
        .suffix(".tmp")
        .make_in(folder_of(target), make)
}

/// Whether [`beside`] made this name. One that outlives its process is what a kill left behind.
pub(super) fn is_temporary(name: &OsStr) -> bool {
    let name = name.to_string_lossy();
    name.starts_with(".sql-check-") && name.ends_with(".tmp")
}

pub(super) fn replace_all(files: Vec<(PathBuf, TempPath)>) -> Result<()> {
    let mut replaced = Vec::new();
    for (target, new) in files {
        match replace(&target, new) {
            Ok(old) => replaced.push((target, old)),
            Err(error) => {
                for (target, old) in replaced {
                    restore(&target, old);
                }
                return Err(failure(&target, &error));
            }
        }
    }
    Ok(())
}

/// Returns the old file, which is deleted when it is dropped.
fn replace(target: &Path, new: TempPath) -> io::Result<Option<TempPath>> {
    let old = match fs::symlink_metadata(target) {
        Ok(found) if found.is_dir() => return Err(io::Error::other("a folder has this name")),
        Ok(_) => Some(set_aside(target)?),
        Err(_) => None,
    };
    match new.persist(target) {
        Ok(()) => Ok(old),
        Err(refused) => {
            if old.is_some() {
                restore(target, old);
            }
            Err(refused.error)
        }
    }
}

/// A hard link keeps the old file under its name meanwhile, but not every file system has them.
fn set_aside(target: &Path) -> io::Result<TempPath> {
    let keep = |spare: &Path| match fs::hard_link(target, spare) {
        Err(error) if error.kind() != io::ErrorKind::AlreadyExists => fs::rename(target, spare),
        linked => linked,
    };
    Ok(beside(target, keep)?.into_temp_path())
}

fn restore(target: &Path, old: Option<TempPath>) {
    match old {
        // If even this fails, the old file survives under its hidden name.
        Some(mut old) => {
            let failed = fs::rename(&old, target).is_err();
            old.disable_cleanup(failed);
        }
        None => drop(fs::remove_file(target)),
    }
}
