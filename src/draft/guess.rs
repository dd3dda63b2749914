//! The types that a column of text might have, and the test that each cell must pass.

use super::number_shape::NumberShape;
use crate::Result;
use crate::canonical::{Reading, TextReader};
use crate::contract::{DataType, Spelling};

/// What a column is said to hold.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Expected {
    /// The type that it is read as.
    AsRead,
    /// Text of any meaning.
    Anything,
    Number {
        is_whole: bool,
    },
    OneOf(&'static [DataType]),
    /// Bytes from a writer that does not mark text.
    UnmarkedText,
}

/// One way to read a column.
pub(super) struct Guess {
    /// What this reading adds to the column's `source`.
    pub extra: Spelling,
    spelling: Spelling,
    /// `None` for a number, whose type follows from its shape.
    reader: Option<TextReader>,
    is_described: bool,
}

/// The guesses for one column, the preferred first. Fewer than 32.
pub(super) fn guesses(
    expected: Expected,
    given: &Spelling,
    delimiter: Option<u8>,
) -> Result<Vec<Guess>> {
    use DataType::{Bool, Date, Time, Timestamp, TimestampTz, Uuid};
    let (numbers, others): (bool, &[DataType]) = match expected {
        Expected::AsRead | Expected::UnmarkedText => (false, &[]),
        Expected::Anything => (true, &[Bool, Uuid, Time, Date, Timestamp, TimestampTz]),
        Expected::Number { .. } => (true, &[]),
        Expected::OneOf(types) => (false, types),
    };
    let mut readings = Vec::new();
    if numbers {
        readings.push((None, Spelling::default()));
        let is_open = given.decimal_separator.is_none() && given.thousands_separator.is_none();
        if is_open && delimiter.is_some_and(|delimiter| delimiter != b',') {
            let comma = Spelling {
                decimal_separator: Some(','),
                ..Spelling::default()
            };
            readings.push((None, comma));
        }
    }
    let formats: &[&str] = match given.date_format {
        None => &["%d/%m/%Y", "%m/%d/%Y", "%d-%m-%Y", "%m-%d-%Y"],
        Some(_) => &["%Y-%m-%d"],
    };
    for &data_type in others {
        readings.push((Some(data_type), Spelling::default()));
        if matches!(data_type, Date | Timestamp | TimestampTz) && given.timestamp_format.is_none() {
            let spelled = |format: &&str| Spelling {
                date_format: Some((*format).into()),
                ..Spelling::default()
            };
            readings.extend(
                formats
                    .iter()
                    .map(|format| (Some(data_type), spelled(format))),
            );
        }
    }
    let guess = |(data_type, extra): (Option<DataType>, Spelling)| {
        let spelling = extra.clone().or(given.clone());
        Ok(Guess {
            reader: data_type
                .map(|data_type| TextReader::new(data_type, spelling.clone()))
                .transpose()?,
            is_described: expected != Expected::Anything,
            extra,
            spelling,
        })
    };
    readings.into_iter().map(guess).collect()
}

impl Guess {
    pub fn data_type(&self) -> Option<DataType> {
        self.reader.as_ref().map(TextReader::data_type)
    }

    /// What the cells look like as numbers, or `None` if one cannot be read in this way with
    /// nothing lost.
    pub fn test(&self, cells: &[&[u8]]) -> Option<NumberShape> {
        let (mut shape, mut scratch) = (NumberShape::default(), Vec::new());
        let holds = match &self.reader {
            None => (cells.iter()).all(|text| shape.add(text, &self.spelling, self.is_described)),
            // Dates are slow to read, and often come in runs.
            Some(reader) => {
                (cells.chunk_by(PartialEq::eq)).all(|run| self.takes(reader, run[0], &mut scratch))
            }
        };
        holds.then_some(shape)
    }

    fn takes(&self, reader: &TextReader, text: &[u8], scratch: &mut Vec<u8>) -> bool {
        scratch.clear();
        let Ok(reading) = reader.read(text, scratch) else {
            return false;
        };
        if self.is_described {
            return true;
        }
        // With no description, the text alone must show what it is.
        let moment = || {
            reader
                .calendar()
                .moment(text, self.spelling.timestamp_format.as_deref())
        };
        text.trim_ascii() == text
            && match reader.data_type() {
                DataType::Bool => [&b"true"[..], b"false"]
                    .iter()
                    .any(|word| text.eq_ignore_ascii_case(word)),
                DataType::Uuid => matches!(reading, Reading::AsItIs),
                DataType::Time => text.get(2) == Some(&b':') && text.get(5) == Some(&b':'),
                DataType::Date => {
                    !text.iter().all(u8::is_ascii_digit)
                        && moment().is_ok_and(|at| at.time.is_none())
                }
                DataType::Timestamp => moment().is_ok_and(|at| at.time.is_some()),
                // Any other offset is a fact that UTC does not keep.
                DataType::TimestampTz => moment().is_ok_and(|at| at.offset == Some(0)),
                _ => true,
            }
    }
}
