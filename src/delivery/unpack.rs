//! Writes the forms of a delivered CSV that database servers read.

use std::fs::File;
use std::io::{Read, Write};
use std::path::{Path, PathBuf};

use encoding_rs::{DecoderResult, UTF_8};

use crate::contract::Table;
use crate::output::{self, Batch, Writer};
use crate::paths::path_inside;
use crate::table::Watcher;
use crate::table::csv::unzipped;
use crate::table::watcher::{Watched, stop_if_interrupted};
use crate::{Error, Result};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Form {
    Utf8,
    /// Little-endian, with a byte-order mark.
    Utf16,
}

/// The files that are made of a table's CSV.
pub(super) fn forms(table: &Table) -> Vec<(String, Form)> {
    let mut forms = vec![
        (table.unpacked_file().to_owned(), Form::Utf8),
        (table.utf16_file(), Form::Utf16),
    ];
    forms.retain(|(name, _)| *name != table.file);
    forms
}

/// Writes each CSV in `folder` unzipped and in UTF-16, beside itself, and returns the new files.
/// Verify the tables first: this copies whatever the files hold.
pub fn unpack(tables: &[&Table], folder: &Path, watcher: &dyn Watcher) -> Result<Vec<PathBuf>> {
    let mut batch = Batch::new(folder);
    let mut written = Vec::new();
    for table in tables {
        let mut targets = Vec::new();
        for (name, form) in forms(table) {
            let path = folder.join(&name);
            targets.push(Target {
                writer: batch.create(&name)?,
                path: path.clone(),
                form,
            });
            written.push(path);
        }
        let source = path_inside(folder, &table.file)?;
        copy(&source, &table.id, &mut targets, watcher).map_err(|error| error.in_file(&source))?;
    }
    stop_if_interrupted(watcher)?;
    batch.commit()?;
    Ok(written)
}

struct Target {
    writer: Writer,
    path: PathBuf,
    form: Form,
}

fn copy(source: &Path, id: &str, targets: &mut [Target], watcher: &dyn Watcher) -> Result<()> {
    const STEP: usize = 256 << 10;
    let failed = |error| Error::io(source, &error);
    let file = File::open(source).map_err(failed)?;
    watcher.start(
        &format!("unpacking {id}"),
        file.metadata().map_err(failed)?.len(),
    );
    let mut text = unzipped(source, Watched(file, watcher));
    let mut decoder = UTF_8.new_decoder_without_bom_handling();
    let (mut utf8, mut utf16) = (vec![0; STEP], vec![0xff, 0xfe]);
    // No byte makes more than one unit, and a character that was cut may add a pair.
    let mut units = vec![0; STEP + 4];
    loop {
        let length = text.read(&mut utf8).map_err(failed)?;
        let (result, _, count) =
            decoder.decode_to_utf16_without_replacement(&utf8[..length], &mut units, length == 0);
        if result != DecoderResult::InputEmpty {
            return Err(Error::input("is not UTF-8"));
        }
        utf16.extend(units[..count].iter().flat_map(|unit| unit.to_le_bytes()));
        for target in &mut *targets {
            let bytes = if target.form == Form::Utf8 {
                &utf8[..length]
            } else {
                &utf16
            };
            (target.writer.write_all(bytes))
                .map_err(|error| output::failure(&target.path, &error))?;
        }
        if length == 0 {
            return Ok(());
        }
        utf16.clear();
    }
}
