//! What a column's numbers look like, and so which type keeps them apart.

use crate::canonical::number::{Number, non_finite, plain_count, respelled};
use crate::contract::{DataType, Spelling};

/// How many digits the largest `int32` has.
const INT32_DIGITS: usize = 10;

/// The sum of what some cells look like. Each field only grows, so shapes add in any order.
#[derive(Clone, Copy, Default)]
pub(super) struct NumberShape {
    whole_digits: usize,
    /// Bit n is set if a cell has n decimals.
    scales: u64,
    /// Whether some cell has more digits than a float is sure to keep.
    has_many_digits: bool,
    /// As in `1.10`.
    has_padded_fraction: bool,
    /// As in `1.0`.
    has_point_zero: bool,
    has_minus_zero: bool,
    /// An exponent, NaN or an infinity.
    has_float_only: bool,
    /// Whether `float64` would round some cell.
    passes_float64: bool,
    passes_int32: bool,
    passes_int64: bool,
    /// Whether some cell's separator cannot be one of thousands.
    has_sure_decimals: bool,
}

impl NumberShape {
    /// Returns false if the cell is not a number, or would lose a zero or a sign as one.
    #[inline]
    pub fn add(&mut self, text: &[u8], spelling: &Spelling, is_described: bool) -> bool {
        // Most numbers are small counts, which every type holds and every locale spells alike.
        if text.len() < INT32_DIGITS && plain_count(text).is_some() {
            self.whole_digits = self.whole_digits.max(text.len());
            self.scales |= 1;
            return true;
        }
        self.add_respelled(&respelled(text, spelling), is_described)
    }

    fn add_respelled(&mut self, text: &[u8], is_described: bool) -> bool {
        let Some(number) = Number::parse(text) else {
            self.has_float_only = true;
            return non_finite(text).is_some();
        };
        let is_unusual = text.starts_with(b"+") || text.ends_with(b".") || number.whole.is_empty();
        if number.has_leading_zero() || (is_unusual && !is_described) {
            return false;
        }
        let (whole, fraction) = (number.whole, number.fraction);
        let leading_zeros = whole
            .iter()
            .chain(fraction)
            .take_while(|&&digit| digit == b'0')
            .count();
        let digits = whole.len() + fraction.len() - leading_zeros;
        self.whole_digits = self.whole_digits.max(whole.len());
        self.scales |= 1 << fraction.len().min(63);
        let has_many_digits = digits > f64::DIGITS as usize;
        self.has_many_digits |= has_many_digits;
        self.has_point_zero |= fraction == b"0";
        self.has_padded_fraction |= fraction.len() > 1 && fraction.ends_with(b"0");
        self.has_minus_zero |= number.is_negative && digits == 0 && !is_described;
        self.has_float_only |= number.exponent.is_some();
        self.has_sure_decimals |= !fraction.is_empty() && !number.could_be_grouped();
        let is_extreme = number.exponent.is_some() || leading_zeros > -f64::MIN_10_EXP as usize;
        if (has_many_digits || is_extreme) && !self.passes_float64 {
            self.passes_float64 = number.to_float(DataType::Float64).is_err();
        }
        if whole.len() >= INT32_DIGITS {
            let value = str::from_utf8(text)
                .ok()
                .and_then(|text| text.parse::<i64>().ok());
            self.passes_int32 |= value.is_none_or(|value| i32::try_from(value).is_err());
            self.passes_int64 |= value.is_none();
        }
        true
    }

    pub fn merge(&mut self, other: Self) {
        self.whole_digits = self.whole_digits.max(other.whole_digits);
        self.scales |= other.scales;
        self.has_many_digits |= other.has_many_digits;
        self.has_padded_fraction |= other.has_padded_fraction;
        self.has_point_zero |= other.has_point_zero;
        self.has_minus_zero |= other.has_minus_zero;
        self.has_float_only |= other.has_float_only;
        self.passes_float64 |= other.passes_float64;
        self.passes_int32 |= other.passes_int32;
        self.passes_int64 |= other.passes_int64;
        self.has_sure_decimals |= other.has_sure_decimals;
    }

    fn scale(&self) -> usize {
        self.scales.checked_ilog2().unwrap_or(0) as usize
    }

    /// Whether every separator could as well be one of thousands.
    pub fn could_be_grouped(&self) -> bool {
        self.scale() > 0 && !self.has_sure_decimals
    }

    /// Whether a float keeps them all, and suits them better than an exact type does.
    pub fn wants_float(&self, is_described: bool) -> bool {
        let look_computed = self.scales.count_ones() > 1 && self.has_many_digits;
        !self.passes_float64
            && (self.scale() > 0 || is_described)
            && (self.has_float_only
                || self.has_minus_zero
                || look_computed
                || self.exact_digits() > 38)
    }

    /// Whether two cells that differ always differ in value, unlike `1.10` and `1.1`.
    pub fn has_one_spelling(&self) -> bool {
        let has_bare = self.scales & 1 == 1;
        self.scales.count_ones() == 1
            || !(self.has_padded_fraction || (self.has_point_zero && has_bare))
    }

    fn exact_digits(&self) -> usize {
        self.whole_digits + self.scale()
    }

    /// It leaves room for larger values in later exports.
    pub fn exact_type(&self, is_described: bool) -> Option<DataType> {
        let scale = self.scale() as u8;
        match self.exact_digits() {
            _ if self.has_float_only || self.has_minus_zero => None,
            _ if scale == 0 && !self.passes_int32 => Some(DataType::Int32),
            _ if scale == 0 && !self.passes_int64 => Some(DataType::Int64),
            // So many digits make an id, not a quantity.
            _ if scale == 0 && !is_described => None,
            ..=18 => Some(DataType::Decimal {
                precision: 18,
                scale,
            }),
            19..=38 => Some(DataType::Decimal {
                precision: 38,
                scale,
            }),
            _ => None,
        }
    }
}
