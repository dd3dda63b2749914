//! Suggests keys from the first rows. A pass over the whole table must then bear one out.

use std::collections::HashSet;

use super::survey::Evidence;
use crate::contract::{Column, DataType};

pub(super) const SAMPLED_ROWS: usize = 50_000;
pub(super) const SAMPLED_COLUMNS: usize = 48;

/// Longer text is prose, and more than some engines index.
const LONGEST_KEY_CELL: usize = 200;

/// How many keys of each size are worth a pass over the table.
const TRIES: usize = 2;

pub(super) fn could_identify(column: &Column, found: &Evidence) -> bool {
    let is_quantity = matches!(
        column.data_type,
        DataType::Float32 | DataType::Float64 | DataType::Decimal { scale: 1.., .. }
    );
    !is_quantity && found.nulls + found.blanks == 0 && found.longest <= LONGEST_KEY_CELL
}

/// Keys of one, two and three columns that are unique in the sample, the likeliest first.
pub(super) fn suggestions(
    columns: &[Column],
    evidence: &[Evidence],
) -> impl Iterator<Item = Vec<usize>> {
    let is_candidate = |&position: &usize| {
        evidence[position].sample.len() > 1
            && could_identify(&columns[position], &evidence[position])
    };
    let mut ranked: Vec<usize> = (0..columns.len()).filter(is_candidate).collect();
    ranked.sort_by_key(|&position| !is_named_like_a_key(&columns[position].name));

    // Among many columns, some pair or triple is unique by chance.
    let first = |count: usize| 0..ranked.len().min(count);
    let singles = first(SAMPLED_COLUMNS).map(|a| vec![a]);
    let pairs = first(12).flat_map(|b| (0..b).map(move |a| vec![a, b]));
    let triples =
        first(6).flat_map(|c| (0..c).flat_map(move |b| (0..b).map(move |a| vec![a, b, c])));
    let unique = move |ranks: Vec<usize>| {
        let mut key: Vec<usize> = ranks.into_iter().map(|rank| ranked[rank]).collect();
        key.sort_unstable();
        is_unique(&key, evidence).then_some(key)
    };
    (singles.filter_map(unique.clone()).take(TRIES))
        .chain(pairs.filter_map(unique.clone()).take(TRIES))
        .chain(triples.filter_map(unique).take(TRIES))
}

fn is_named_like_a_key(name: &str) -> bool {
    let last_word = name
        .rsplit(|character: char| !character.is_alphanumeric())
        .next();
    let is_word = |word: &&str| last_word.is_some_and(|last| last.eq_ignore_ascii_case(word));
    ["id", "key", "code", "uuid"].iter().any(is_word) || name.ends_with("Id")
}

fn is_unique(key: &[usize], evidence: &[Evidence]) -> bool {
    let mut seen = HashSet::new();
    (0..evidence[key[0]].sample.len()).all(|row| {
        let cells = key.iter().map(|&position| evidence[position].sample[row]);
        seen.insert(cells.fold(0, |hash: u64, cell| hash.rotate_left(21) ^ cell))
    })
}
