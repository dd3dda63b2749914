//! Fits a table within the limits on the sizes of rows and keys.

use sql_check::contract::{Column, DataType, Table};
use sql_check::{Error, Result};

use super::types::MOST_SCALE;

/// The server's limit, in which a `LONGTEXT` counts for little.
const LONGEST_ROW: u64 = 65_535;
/// InnoDB's limit for what stays in a page of 16 KiB, less the row's own header.
const LONGEST_IN_PAGE: u64 = 8100;
/// The most that InnoDB leaves in the page of a value which can move out of it.
const OFF_PAGE: u64 = 41;
const LONGEST_DEFINITION: usize = 65_535;
const MOST_KEY_COLUMNS: usize = 16;

/// How a table is stored.
pub struct Storage<'a> {
    table: &'a Table,
    /// For each column, the length of its `VARCHAR`, if it is text and has one.
    pub lengths: Vec<Option<u32>>,
}

impl<'a> Storage<'a> {
    /// Text with a `max_length` is a `VARCHAR`, unless the row would then be too large.
    pub fn of(table: &'a Table) -> Self {
        let length = |column: &Column| {
            let is_text = column.data_type == DataType::String;
            column.max_length.filter(|&length| is_text && length > 0)
        };
        let lengths = table.columns.iter().map(length).collect();
        let mut storage = Self { table, lengths };
        storage.widen_until(Self::row_bytes, LONGEST_ROW);
        let for_any_engine = storage.lengths.clone();
        storage.widen_until(Self::page_bytes, LONGEST_IN_PAGE);
        if !storage.fits_innodb() {
            storage.lengths = for_any_engine;
        }
        storage
    }

    /// Whether InnoDB is sure to hold any row. MyISAM has no pages, and takes the other tables.
    pub fn fits_innodb(&self) -> bool {
        self.total(Self::page_bytes) <= LONGEST_IN_PAGE
    }

    /// Why the natural key cannot be a primary key, if it cannot.
    pub fn key_obstacle(&self) -> Option<&'static str> {
        let key = &self.table.key;
        let bytes: Option<u64> = key.iter().map(|&each| self.most_bytes(each)).sum();
        match bytes {
            None => Some("an index cannot hold a whole LONGTEXT or LONGBLOB."),
            _ if key.len() > MOST_KEY_COLUMNS => Some("an index takes 16 columns."),
            Some(3073..) => Some("an index takes 3,072 bytes, at four to a character."),
            Some(1001..) if !self.fits_innodb() => {
                Some("a MyISAM index takes 1,000 bytes, at four to a character.")
            }
            Some(_) => None,
        }
    }

    /// Makes the costliest `VARCHAR`s `LONGTEXT`, those of the key last.
    fn widen_until(&mut self, cost: fn(&Self, usize) -> u64, most: u64) {
        let mut order: Vec<usize> = (0..self.lengths.len()).collect();
        order.sort_by_key(|&each| (!self.table.key.contains(&each), cost(self, each)));
        let mut total = self.total(cost);
        while let Some(position) = order.pop().filter(|_| total > most) {
            let before = cost(self, position);
            let length = self.lengths[position].take();
            match before.checked_sub(cost(self, position)) {
                Some(saved @ 1..) => total -= saved,
                _ => self.lengths[position] = length,
            }
        }
    }

    fn total(&self, cost: fn(&Self, usize) -> u64) -> u64 {
        let count = self.lengths.len();
        let null_flags = count as u64 / 8 + 1;
        null_flags + (0..count).map(|each| cost(self, each)).sum::<u64>()
    }

    fn row_bytes(&self, position: usize) -> u64 {
        self.most_bytes(position).map_or(12, |bytes| bytes + 2)
    }

    fn page_bytes(&self, position: usize) -> u64 {
        let is_text = self.lengths[position].is_some();
        match self.most_bytes(position) {
            Some(bytes) if bytes <= 255 => bytes + u64::from(is_text),
            Some(bytes) if self.table.key.contains(&position) => bytes.min(3072) + 2,
            _ => OFF_PAGE,
        }
    }

    /// The most bytes that a value takes, unless its type is unbounded.
    fn most_bytes(&self, position: usize) -> Option<u64> {
        let packed = |digits: u8| (u64::from(digits) * 4).div_ceil(9);
        Some(match self.table.columns[position].data_type {
            DataType::String => 4 * u64::from(self.lengths[position]?),
            DataType::Binary => return None,
            DataType::Bool | DataType::Int8 => 1,
            DataType::Int16 => 2,
            DataType::Date => 3,
            DataType::Int32 | DataType::Float32 => 4,
            DataType::Time => 6,
            DataType::Int64 | DataType::Float64 | DataType::Timestamp | DataType::TimestampTz => 8,
            DataType::Decimal { precision, scale } if scale > MOST_SCALE => {
                u64::from(precision) + 4
            }
            DataType::Decimal { precision, scale } => packed(precision - scale) + packed(scale),
            DataType::Uuid => 36,
        })
    }
}

/// Whether a subquery's rows can go to disk, where they must fit an InnoDB page. The server picks
/// their types, so each value that is no float counts as [`OFF_PAGE`] with room to spare.
pub fn subquery_fits_page(floats: usize, others: usize) -> bool {
    floats * 9 + others * 50 < 8000
}

/// Refuses a table whose definition MariaDB cannot store.
pub fn admit(table: &Table) -> Result<()> {
    let columns = table.columns.iter().map(|column| column.name.len() + 18);
    let bytes = 290 + columns.sum::<usize>();
    if bytes <= LONGEST_DEFINITION {
        return Ok(());
    }
    let message =
        format!("its definition needs {bytes} bytes, and MariaDB takes {LONGEST_DEFINITION}");
    Err(Error::unsupported(message).help("shorten the columns' names, or split the table"))
}
