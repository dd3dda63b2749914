//! The stream into one file of a batch.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

/// A buffered stream into one file of a [`Batch`](super::Batch). It may move to another thread.
///
/// It needs no flush. If a write fails, even in a destructor, the batch refuses to commit.
#[derive(Debug)]
pub struct Writer(pub(super) Stream);

/// The state that a writer shares with its batch.
#[derive(Clone, Debug)]
pub(super) struct Stream(Arc<Mutex<State>>);

#[derive(Debug)]
struct State {
    file: Option<BufWriter<File>>,
    failure: Option<(io::ErrorKind, String)>,
}

impl Stream {
    pub(super) fn new(file: File) -> Self {
        let file = Some(BufWriter::with_capacity(1 << 16, file));
        Self(Arc::new(Mutex::new(State {
            file,
            failure: None,
        })))
    }

    /// Closes the file if it is still open, and reports the first failure that it ever had.
    pub(super) fn finish(&self) -> io::Result<()> {
        let mut state = self.lock();
        if let Some(mut file) = state.file.take() {
            // A full disk or a network share may report its error only on a sync.
            if let Err(error) = file.flush().and_then(|()| file.get_ref().sync_data()) {
                state
                    .failure
                    .get_or_insert((error.kind(), error.to_string()));
            }
        }
        state
            .failure
            .clone()
            .map_or(Ok(()), |(kind, message)| Err(io::Error::new(kind, message)))
    }

    /// Closes the file and drops what is buffered.
    pub(super) fn abandon(&self) {
        drop(self.lock().file.take().map(BufWriter::into_parts));
    }

    fn attempt<T>(
        &self,
        action: impl FnOnce(&mut BufWriter<File>) -> io::Result<T>,
    ) -> io::Result<T> {
        let mut state = self.lock();
        let file = state
            .file
            .as_mut()
            .ok_or_else(|| io::Error::other("the batch has ended"))?;
        action(file).inspect_err(|error| {
            if error.kind() != io::ErrorKind::Interrupted {
                state
                    .failure
                    .get_or_insert((error.kind(), error.to_string()));
            }
        })
    }

    fn lock(&self) -> MutexGuard<'_, State> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Write for Writer {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.attempt(|file| file.write(bytes))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.attempt(Write::flush)
    }
}

impl Drop for Writer {
    fn drop(&mut self) {
        // Closing now keeps a batch of many files within the limit on open ones.
        // The stream remembers a failure for the commit.
        let _ = self.0.finish();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_write_that_fails_in_the_destructor_is_remembered() {
        let file = tempfile::NamedTempFile::new().unwrap();
        let read_only = Stream::new(File::open(file.path()).unwrap());
        let mut writer = Writer(read_only.clone());
        writer.write_all(b"only buffered so far").unwrap();
        drop(writer);
        assert!(read_only.finish().is_err());
    }

    #[cfg(target_os = "linux")]
    #[test]
    fn a_full_disk_is_remembered_as_that_and_given_its_cure() {
        let full = Stream::new(File::options().write(true).open("/dev/full").unwrap());
        Writer(full.clone()).write_all(b"buffered").unwrap();
        let error = crate::output::failure("t.csv", &full.finish().unwrap_err());
        assert!(error.to_string().contains("free some space"), "{error}");
    }
}
