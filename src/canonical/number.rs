//! Numbers as text.

use std::borrow::Cow;

use super::write::Exact;
use crate::contract::{DataType, Spelling};
use crate::{Error, Result};

/// A number in decimal notation, in its parts.
pub(crate) struct Number<'a> {
    text: &'a [u8],
    pub is_negative: bool,
    pub whole: &'a [u8],
    pub fraction: &'a [u8],
    pub exponent: Option<i32>,
}

/// The value of a few digits with no sign and no leading zero, which is what most cells are.
#[inline(always)]
pub(crate) fn plain_count(text: &[u8]) -> Option<u64> {
    if !matches!(
        (text.len(), text.first()),
        (1, _) | (2..=18, Some(b'1'..=b'9'))
    ) {
        return None;
    }
    text.iter().try_fold(0, |count, byte| {
        let digit = byte.wrapping_sub(b'0');
        (digit < 10).then(|| count * 10 + u64::from(digit))
    })
}

/// The text with a point for decimals, no groups and an ASCII minus. Empty if it is spelled in
/// another way than `spelling` says.
pub(crate) fn respelled<'a>(text: &'a [u8], spelling: &Spelling) -> Cow<'a, [u8]> {
    let point = spelling.decimal_separator.unwrap_or('.');
    if point == '.' && spelling.thousands_separator.is_none() && text.is_ascii() {
        return Cow::Borrowed(text);
    }
    let text = String::from_utf8_lossy(text).replace('\u{2212}', "-");
    let unsigned = text.trim_start_matches(['+', '-']);
    let (whole, fraction) = unsigned.split_at(unsigned.find(point).unwrap_or(unsigned.len()));
    // Spreadsheets group digits with a space of any kind.
    let is_separator = |found: char| {
        (spelling.thousands_separator)
            .is_some_and(|mark| found == mark || (found.is_whitespace() && mark.is_whitespace()))
    };
    let groups: Vec<&str> = whole.split(is_separator).collect();
    // The inner groups of a lakh or a crore have two digits.
    let is_well_grouped = match &groups[..] {
        [first, inner @ .., last] => {
            (1..=3).contains(&first.len())
                && inner.iter().all(|group| (2..=3).contains(&group.len()))
                && last.len() == 3
                && groups
                    .iter()
                    .all(|group| group.bytes().all(|byte| byte.is_ascii_digit()))
        }
        _ => true,
    };
    let whole = groups.concat();
    if !is_well_grouped || whole.contains('.') {
        return Cow::Borrowed(b"");
    }
    let sign = &text[..text.len() - unsigned.len()];
    Cow::Owned(format!("{sign}{whole}{}", fraction.replacen(point, ".", 1)).into_bytes())
}

/// NaN or an infinity, in the spellings that programs write.
pub(crate) fn non_finite(text: &[u8]) -> Option<f64> {
    text.last().filter(|last| last.is_ascii_alphabetic())?;
    nearest(text)
}

pub(super) fn nearest(text: &[u8]) -> Option<f64> {
    str::from_utf8(text).ok()?.parse().ok()
}

fn without_leading_zeros(digits: &[u8]) -> &[u8] {
    &digits[digits.iter().take_while(|&&digit| digit == b'0').count()..]
}

impl<'a> Number<'a> {
    pub fn parse(text: &'a [u8]) -> Option<Self> {
        let digits = |text: &'a [u8]| {
            text.split_at(
                text.iter()
                    .position(|b| !b.is_ascii_digit())
                    .unwrap_or(text.len()),
            )
        };
        let (is_negative, unsigned) = match text {
            [b'-', rest @ ..] => (true, rest),
            [b'+', rest @ ..] | rest => (false, rest),
        };
        let (whole, rest) = digits(unsigned);
        let (fraction, rest) = rest.strip_prefix(b".").map_or((&[][..], rest), digits);
        let exponent = match rest {
            [] => None,
            [b'e' | b'E', rest @ ..] => {
                Some(str::from_utf8(rest).ok()?.parse::<i16>().ok()?.into())
            }
            _ => return None,
        };
        (whole.len() + fraction.len() > 0).then_some(Self {
            text,
            is_negative,
            whole,
            fraction,
            exponent,
        })
    }

    pub fn has_leading_zero(&self) -> bool {
        matches!(self.whole, [b'0', _, ..])
    }

    /// Whether this is a thousand times more where points group digits, as `1.250` is.
    pub fn could_be_grouped(&self) -> bool {
        matches!((self.whole, self.fraction), ([b'1'..=b'9', ..], [_, _, _]))
            && self.whole.len() <= 3
            && self.exponent.is_none()
    }

    /// The digits from the first to the last that is not zero, and the power of ten of that last.
    fn significant(&self) -> (impl Iterator<Item = u8> + Clone, i32) {
        let trailing = |digits: &[u8]| digits.iter().rev().take_while(|&&d| d == b'0').count();
        let fraction = &self.fraction[..self.fraction.len() - trailing(self.fraction)];
        let dropped = if fraction.is_empty() {
            trailing(self.whole)
        } else {
            0
        };
        let power = self.exponent.unwrap_or(0) + dropped as i32 - fraction.len() as i32;
        let (whole, fraction) =
            match without_leading_zeros(&self.whole[..self.whole.len() - dropped]) {
                [] => (&[][..], without_leading_zeros(fraction)),
                whole => (whole, fraction),
            };
        (whole.iter().chain(fraction).copied(), power)
    }

    pub(super) fn write_exactly(
        &self,
        out: &mut Vec<u8>,
        exact: &Exact,
        spelling: &Spelling,
    ) -> Result<()> {
        if exact.scale == 0 && self.exponent.is_some() {
            return Err(
                Error::input("is in scientific notation, which may have lost digits")
                    .help("save the column with all its digits, or declare `float64`"),
            );
        }
        let (mut digits, power) = self.significant();
        let append =
            |units: i128, digit: u8| units.checked_mul(10)?.checked_add((digit - b'0').into());
        let append_few = |units: i64, digit: u8| units * 10 + i64::from(digit - b'0');
        let units = match self.whole.len() + self.fraction.len() {
            ..=18 => digits.fold(0, append_few).into(),
            _ => digits
                .try_fold(0, append)
                .ok_or_else(|| exact.too_large())?,
        };
        if exact.scale < 3 && self.could_be_grouped() && spelling.decimal_separator.is_none() {
            return Err(Error::input("has a point that could mark either decimals or thousands")
                .help("set `source.decimal_separator`, and `source.thousands_separator` if there is one"));
        }
        exact.write(out, if self.is_negative { -units } else { units }, -power)
    }

    /// The float that this text stands for. It must give the same digits back when it is printed.
    pub fn to_float(&self, data_type: DataType) -> Result<f64> {
        let text = str::from_utf8(self.text).unwrap_or_default();
        let mut buffer = zmij::Buffer::new();
        let count = self.significant().0.count();
        let (value, is_sure) = if data_type == DataType::Float32 {
            let narrow: f32 = text.parse().unwrap_or(f32::NAN);
            (narrow.into(), self.has_digits_of(buffer.format(narrow)))
        } else {
            let wide: f64 = text.parse().unwrap_or(f64::NAN);
            (wide, wide.is_normal() && count <= f64::DIGITS as usize)
        };
        // No float has more than 767 digits.
        let is_exact = is_sure
            || count == 0
            || self.has_digits_of(buffer.format(value))
            // Where two shortest spellings are equally near, printers differ in which they take.
            || self.has_digits_of(&format!("{value:e}"))
            || (count <= 767 && self.has_digits_of(&format!("{value:.*e}", count - 1)));
        if !is_exact {
            return Err(Error::input(format!("`{data_type}` would round the value"))
                .help("declare a wider type: `float64`, `decimal(p,s)` or `string`"));
        }
        Ok(value)
    }

    fn has_digits_of(&self, text: &str) -> bool {
        self.text == text.as_bytes()
            || Number::parse(text.as_bytes()).is_some_and(|other| {
                let ((digits, power), (others, other_power)) =
                    (self.significant(), other.significant());
                power == other_power && digits.eq(others)
            })
    }
}
