//! The error for a file that could not be written.

use std::io::{self, ErrorKind};
use std::path::Path;

use crate::Error;

/// Only for a write that is taken back, since the cure says so.
pub(crate) fn failure(file: impl AsRef<Path>, error: &io::Error) -> Error {
    let in_file = Error::io(file, error);
    match error.kind() {
        ErrorKind::StorageFull | ErrorKind::QuotaExceeded => {
            in_file.help("free some space, or use a folder on another disk; nothing was changed")
        }
        _ => in_file,
    }
}
