//! Chooses one column's type from its survey.

use super::guess::Expected;
use super::outline::Sketch;
use super::survey::Surveyed;
use crate::contract::{DataType, Spelling};
use crate::error::shown;

/// A type, and what the column's `source` needs for it.
pub(super) type Choice = (DataType, Spelling);

/// The error is why the column stays `string`, which its publisher may not expect.
pub(super) fn choose(
    sketch: &Sketch,
    surveyed: &Surveyed,
    is_point_sure: bool,
) -> Result<Choice, String> {
    let plain = |data_type| Ok((data_type, Spelling::default()));
    let evidence = &surveyed.evidence;
    match sketch.expected {
        Expected::UnmarkedText if evidence.values > 0 && !evidence.is_binary => {
            return plain(DataType::String);
        }
        Expected::AsRead | Expected::UnmarkedText => return plain(sketch.read_as),
        Expected::Anything if evidence.values == evidence.missing_marks => {
            return plain(DataType::String);
        }
        Expected::Number { is_whole: true } if evidence.values == 0 => {
            return plain(DataType::Int64);
        }
        Expected::Number { is_whole: false } if evidence.values == 0 => {
            return plain(DataType::Float64);
        }
        Expected::OneOf([first, ..]) if evidence.values == 0 => return plain(*first),
        _ => {}
    }
    let is_described = sketch.expected != Expected::Anything;
    let found = match as_number(surveyed, is_described, is_point_sure)? {
        Some(number) => Some(number),
        None => as_other(surveyed)?,
    };
    match (found, evidence.missing_mark) {
        (Some((data_type, _)), None)
            if !is_described && evidence.has_quoted_blank && evidence.has_bare_value =>
        {
            Err(format!(
                "it would be `{data_type}` but for a blank in quotes; if that means NULL, pass --missing ''"
            ))
        }
        (Some(choice), None) => Ok(choice),
        (Some((data_type, _)), Some(mark)) => Err(format!(
            "it would be `{data_type}` but for {}; if that means NULL, pass it to --missing",
            shown(mark)
        )),
        (None, _) if is_described => {
            Err("as its own type, a value would change or could not be read".into())
        }
        (None, _) => plain(DataType::String),
    }
}

fn as_number(
    surveyed: &Surveyed,
    is_described: bool,
    is_point_sure: bool,
) -> Result<Option<Choice>, String> {
    let Some((guess, shape)) = surveyed
        .survivors()
        .find(|(guess, _)| guess.data_type().is_none())
    else {
        return Ok(None);
    };
    if shape.could_be_grouped()
        && (guess.extra.decimal_separator.is_some() || !(is_point_sure || is_described))
    {
        return Err(
            "its separator may mark decimals or thousands; say which with --decimal-separator \
                    and --thousands-separator"
                .into(),
        );
    }
    if !is_described && !shape.has_one_spelling() {
        return Err("as numbers, spellings such as `1.10` and `1.1` would become the same".into());
    }
    let data_type = match shape.wants_float(is_described) {
        true => Some(DataType::Float64),
        false => shape.exact_type(is_described),
    };
    Ok(data_type.map(|data_type| (data_type, guess.extra.clone())))
}

fn as_other(surveyed: &Surveyed) -> Result<Option<Choice>, String> {
    let mut others = surveyed
        .survivors()
        .filter_map(|(guess, _)| Some((guess.data_type()?, guess.extra.clone())));
    match (others.next(), others.next()) {
        (
            Some((
                _,
                Spelling {
                    date_format: Some(one),
                    ..
                },
            )),
            Some((
                _,
                Spelling {
                    date_format: Some(other),
                    ..
                },
            )),
        ) if one != other => Err(format!(
            "its dates read both as \"{one}\" and as \"{other}\"; say which with --date-format"
        )),
        (first, _) => Ok(first),
    }
}
