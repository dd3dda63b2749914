//! Folders that were made for some files, and go again if those are never written.

use std::path::{Path, PathBuf};
use std::{fs, io};

/// Outermost first.
#[derive(Debug, Default)]
pub(super) struct MadeFolders(Vec<PathBuf>);

impl MadeFolders {
    /// Makes the folder and those above it, where they are missing.
    pub fn make(&mut self, folder: &Path) -> io::Result<()> {
        let is_missing = |path: &&Path| !path.as_os_str().is_empty() && !path.is_dir();
        let missing: Vec<&Path> = folder.ancestors().take_while(is_missing).collect();
        for path in missing.into_iter().rev() {
            match fs::create_dir(path) {
                Ok(()) => self.0.push(path.to_owned()),
                Err(_) if path.is_dir() => {}
                Err(_) if path.exists() => {
                    return Err(io::Error::other("a file stands where a folder is needed"));
                }
                Err(error) => return Err(error),
            }
        }
        Ok(())
    }

    pub fn keep(&mut self) {
        self.0.clear();
    }
}

impl Drop for MadeFolders {
    fn drop(&mut self) {
        for folder in self.0.iter().rev() {
            // This spares a folder in which someone else has put a file.
            let _ = fs::remove_dir(folder);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_path_that_cannot_be_made_whole_leaves_no_part() {
        let top = tempfile::tempdir().unwrap();
        let too_long = top.path().join("one/two").join("x".repeat(300));
        MadeFolders::default().make(&too_long).unwrap_err();
        assert!(!top.path().join("one").exists());
    }
}
