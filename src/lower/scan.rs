//! The one pass over a table that counts its rows, sums their hashes and looks at their values.

use super::relation::{Relation, total};
use super::writer::{Captured, Writer};
use crate::contract::DataType;
use crate::plugin::{Capture, Narrowed, Query, ScriptKind, Sql, Target, sql};

/// Has the fields `row_total` and `total`, and `reserved` and `broken_rule` where they apply.
pub(super) struct Scan<'a> {
    pub values: Captured<'a>,
    pub has_text: bool,
    pub has_rules: bool,
}

/// Counts and sums the rows of `relation`. Each of `marks` is a further value of a row, which the
/// caller may aggregate.
pub(super) fn query(relation: &Relation<'_>, marks: &[(&'static str, Sql)]) -> Query {
    let dialect = relation.dialect;
    let prefix = ("prefix", dialect.hash_prefix(&relation.hash()));
    let rows = Query {
        select: [prefix].into_iter().chain(marks.iter().cloned()).collect(),
        from: relation.from.clone(),
        ..Query::default()
    };
    Query {
        select: vec![
            ("row_total", dialect.count_rows()),
            ("total", total(dialect, sql!("prefix"))),
        ],
        from: sql!("(\n    {rows}\n) AS hashed", rows = rows.to_sql()),
        ..Query::default()
    }
}

pub(super) fn reserved(relation: &Relation<'_>) -> Option<(&'static str, Sql)> {
    Some(("reserved", relation.first_reserved()?))
}

pub(super) fn scan<'a>(
    writer: &mut Writer<'a>,
    target: &Target<'_>,
    relation: &Relation<'_>,
    only_if: Option<Sql>,
) -> Scan<'a> {
    let (reserved, rules) = (reserved(relation), rules(writer, target, relation));
    let (has_text, has_rules) = (reserved.is_some(), rules.is_some());
    let marks: Vec<_> = reserved.into_iter().chain(rules).collect();
    let mut query = query(relation, &marks);
    query.select.extend(
        marks
            .iter()
            .map(|&(mark, _)| (mark, sql!("MIN({mark})", mark))),
    );
    let values = writer.capture(
        "One scan counts the rows and sums their hashes. A row is its cells as canonical text, \
         joined by U+001F, with U+0000 for NULL.",
        Capture::new(sql!("t{number}_scan", number = target.number), query).guarded(only_if),
    );
    Scan {
        values,
        has_text,
        has_rules,
    }
}

/// What the catalog does not vouch for, checked on the values: says which rule a row breaks.
fn rules(
    writer: &Writer<'_>,
    target: &Target<'_>,
    relation: &Relation<'_>,
) -> Option<(&'static str, Sql)> {
    let dialect = writer.dialect;
    let types = dialect.column_types(target.table);
    let mut rules = Vec::new();
    for (position, column) in relation.columns.iter().enumerate() {
        let value = relation.column(position);
        let mut rule = |is_broken: Sql, what: &str| {
            rules.push((
                is_broken,
                writer.text(&format!("{} holds {what}", column.name)),
            ));
        };
        if !column.nullable && (relation.is_wider || !dialect.abilities().keeps_not_null) {
            rule(
                sql!("{value} IS NULL", value),
                "NULL, but is declared NOT NULL",
            );
        }
        let is_enforced = types[position].enforces_length && !relation.is_wider;
        if let Some(most) = column.max_length.filter(|_| !is_enforced) {
            let length = dialect.length(&relation.text(position));
            rule(
                sql!("{length} > {most}", length, most),
                &format!("more than {most} characters"),
            );
        }
        // A check leaves this to the digest. A record would be of values that no copy can hold.
        if writer.script.kind == ScriptKind::Record {
            let what = format!("a value that {} cannot", column.data_type);
            let misfits = misfits(relation, position, &types[position].name);
            misfits.for_each(|is_misfit| rule(is_misfit, &what));
        }
    }
    (!rules.is_empty()).then(|| ("broken_rule", Sql::case(rules, None)))
}

/// The ways in which a value of a wider column may not fit the declared type.
fn misfits(
    relation: &Relation<'_>,
    position: usize,
    type_name: &Sql,
) -> impl Iterator<Item = Sql> + use<> {
    let (dialect, data_type) = (relation.dialect, relation.columns[position].data_type);
    let column = relation.column(position);
    let narrowed = dialect.narrow(&column, data_type);
    let Narrowed { value, is_lossless } = narrowed.unwrap_or(Narrowed::always(column));
    let is_outside = match data_type {
        DataType::Bool => {
            let (text, no, yes) = (
                relation.text(position),
                dialect.text("0"),
                dialect.text("1"),
            );
            Some(sql!("{text} NOT IN ({no}, {yes})", text, no, yes))
        }
        DataType::Float32 => Some(sql!(
            "{value} <> CAST({value} AS {type_name})",
            value,
            type_name
        )),
        _ => data_type.exact_range().map(|(scale, range)| {
            // A decimal's bounds are all nines, so its fraction needs no leading zeros.
            let one = 10_i128.pow(scale.into());
            let number = |units: i128| {
                let (sign, units) = (if units < 0 { "-" } else { "" }, units.abs());
                let fraction = (scale > 0).then(|| sql!("{digits}", digits = units % one));
                let whole = sql!("{sign}{digits}", sign, digits = units / one);
                Sql::join([whole].into_iter().chain(fraction), ".")
            };
            let (least, most) = (number(*range.start()), number(*range.end()));
            sql!("{value} NOT BETWEEN {least} AND {most}", value, least, most)
        }),
    };
    let is_rounded = is_lossless.map(|is_lossless| sql!("NOT ({is_lossless})", is_lossless));
    is_rounded.into_iter().chain(is_outside)
}
