//! Finds the rows that have no equal on the other side, and pairs them by key.

use super::{COUNT, DIFFERENCE, Findings, SHOWN, Sides, display, joined_on_key, named, scratch};
use crate::lower::relation::{Relation, total};
use crate::lower::writer::{Writer, all};
use crate::plugin::ScratchType::{Hash, Integer, Text};
use crate::plugin::ScratchUsage::{Reported, Scanned};
use crate::plugin::{Capture, Query, Sql, sql};

impl Sides<'_> {
    /// With no key declared, the whole row is the key.
    pub(super) fn key(&self) -> Vec<usize> {
        match &self.target.table.key {
            key if key.is_empty() => self.expected.positions().collect(),
            key => key.clone(),
        }
    }

    pub(super) fn is_keyed(&self) -> bool {
        !self.target.table.key.is_empty()
    }

    fn key_hash(&self, side: &Relation<'_>) -> Sql {
        if !self.is_keyed() {
            return side.dialect.hash_prefix(&side.hash());
        }
        let cells = self.key().into_iter().map(|position| side.cell(position));
        side.dialect.pairing_hash(cells.collect())
    }

    /// The rows of one side whose keys are in those `pairs` that are `wanted`.
    pub(super) fn suspects(
        &self,
        side: &Relation<'_>,
        pairs: &Sql,
        wanted: &Sql,
        columns: Vec<Sql>,
    ) -> Sql {
        sql!(
            "
            SELECT
                {key_hash} AS key_hash,
                {columns}
            FROM {table}
            WHERE {key_hash} IN (SELECT key_hash FROM {pairs} WHERE {wanted})",
            columns = Sql::list(columns),
            table = side.from,
            key_hash = self.key_hash(side),
            pairs,
            wanted,
        )
    }
}

/// Creates the table of the keys under which the two sides differ, and gives its name. It counts the
/// copies of the unmatched rows on each side, and says whether both sides have one.
pub(super) fn pair(writer: &mut Writer<'_>, sides: &Sides<'_>) -> Sql {
    let hashes = hashes(writer, sides);
    prove(writer, sides, &hashes);
    let (key_hash, row, key) = match sides.is_keyed() {
        true => (sql!("key_hash"), "key_hash, row_hash", "key_hash"),
        // With no key there are no changed rows, so two that only hash alike must stay apart.
        false => {
            let prefix = writer.dialect.hash_prefix(&sql!("row_hash"));
            let key_hash = sql!("{prefix} AS key_hash", prefix);
            (key_hash, "row_hash", "key_hash, is_reserved")
        }
    };
    let query = sql!(
        "
        {select} ROW_NUMBER() OVER (ORDER BY key_hash) AS row_place, key_hash,
            SUM(copies) AS expected_copies, SUM(copies - surplus) AS loaded_copies,
            CASE WHEN MIN(surplus) < 0 AND MAX(surplus) > 0 THEN 1 ELSE 0 END AS is_changed
        FROM (
            {select} {key_hash}, is_reserved, SUM(side) AS surplus,
                SUM(CASE WHEN side = 1 THEN 1 ELSE 0 END) AS copies
            FROM {hashes}
            GROUP BY {row}, is_reserved
            HAVING SUM(side) <> 0
        ) AS unmatched
        GROUP BY {key}",
        select = writer.dialect.select_many_groups(),
        key_hash,
        hashes,
        row,
        key,
    );
    let columns = named([
        ("row_place", Integer),
        ("key_hash", Integer),
        ("expected_copies", Integer),
        ("loaded_copies", Integer),
        ("is_changed", Integer),
    ]);
    let comment = "Equal rows cancel. Those that are left are paired by key.";
    let pairs = scratch(
        writer,
        comment,
        (&sides.target, sql!("pairs"), joined_on_key()),
        columns,
        query,
    );
    writer.push(writer.dialect.drop_scratch(&hashes));
    pairs
}

fn hashes(writer: &mut Writer<'_>, sides: &Sides<'_>) -> Sql {
    let hashed = |side: &Relation<'_>, sign: i32| {
        // With a reserved character, a loaded row can hash as another does, so it is kept apart.
        let reserved = side.first_reserved().filter(|_| sign < 0);
        sql!(
            "
            SELECT {sign} AS side,
                {key_hash} AS key_hash,
                {row_hash} AS row_hash,
                {is_reserved} AS is_reserved
            FROM {table}",
            sign,
            // With no key, it follows from the row's hash.
            key_hash = if sides.is_keyed() {
                sides.key_hash(side)
            } else {
                sql!("0")
            },
            row_hash = side.hash(),
            is_reserved = reserved.map_or(sql!("0"), |column| {
                sql!("CASE WHEN {column} IS NULL THEN 0 ELSE 1 END", column)
            }),
            table = side.from,
        )
    };
    let loaded = writer.dialect.planned_alone(hashed(&sides.loaded, -1));
    let query = Sql::union_all([hashed(&sides.expected, 1), loaded]);
    let columns = named([
        ("side", Integer),
        ("key_hash", Integer),
        ("row_hash", Hash),
        ("is_reserved", Integer),
    ]);
    let comment = "Hashes each row of the delivery (side 1) and of the loaded table (side -1).";
    scratch(
        writer,
        comment,
        (&sides.target, sql!("hashes"), Scanned),
        columns,
        query,
    )
}

/// Stops unless the temporary copy is what the manifest describes.
fn prove(writer: &mut Writer<'_>, sides: &Sides<'_>, hashes: &Sql) {
    let (dialect, target) = (writer.dialect, &sides.target);
    let prefix = dialect.hash_prefix(&sql!("row_hash"));
    let copy = writer.capture(
        "Proves the temporary copy against the manifest.",
        Capture::new(
            sql!("t{number}_copy", number = target.number),
            Query {
                select: vec![
                    ("row_total", dialect.count_rows()),
                    ("total", total(dialect, prefix)),
                ],
                from: sql!("{hashes}\nWHERE side = 1", hashes),
                ..Query::default()
            },
        ),
    );
    let holds = all([
        copy.is("row_total", &target.expected.rows.to_string()),
        copy.is("total", &target.expected.total.to_string()),
    ]);
    let message = format!(
        "{}: the rows that arrived do not match the manifest, so there is nothing to compare with. \
         Run sql-check verify on the delivery.",
        target.table.unpacked_file(),
    );
    writer.require(&holds, &writer.text(&message));
}

/// Reports the rows of which one side has more than the other.
pub(super) fn report_unpaired(
    writer: &mut Writer<'_>,
    sides: &Sides<'_>,
    pairs: &Sql,
    findings: &mut Findings,
) {
    let (dialect, target) = (writer.dialect, &sides.target);
    let table = writer.text(target.name.name);
    let kinds = [
        (
            1,
            "missing",
            &sides.expected,
            "expected_copies",
            "loaded_copies",
        ),
        (
            2,
            "unexpected",
            &sides.loaded,
            "loaded_copies",
            "expected_copies",
        ),
    ];
    for (order, kind, side, more, fewer) in kinds {
        let query = sql!(
            "
            SELECT {number} AS table_place, {column_place} AS column_place, {table} AS table_name,
                {label} AS column_name, COALESCE(SUM({more} - {fewer}), 0) AS differences
            FROM {pairs}
            WHERE {more} > {fewer}",
            number = target.number,
            column_place = target.table.columns.len() + order,
            table,
            label = writer.text(&format!("({kind} rows)")),
            more,
            fewer,
            pairs,
        );
        let (comment, name) = (
            format!("Counts the {kind} rows."),
            sql!("{kind}_count", kind),
        );
        findings.counts.push(scratch(
            writer,
            &comment,
            (target, name, Reported),
            named(COUNT),
            query,
        ));

        let row_key = sql!(
            "{key} AS row_key",
            key = display::row_key(side, &sides.key())
        );
        let query = sides.suspects(
            side,
            pairs,
            &sql!("{more} > {fewer}", more, fewer),
            vec![row_key],
        );
        let (comment, name) = (
            "Reads the keys of the unmatched rows.",
            sql!("{kind}_keys", kind),
        );
        let columns = named([("key_hash", Integer), ("row_key", Text)]);
        let keys = scratch(writer, comment, (target, name, Scanned), columns, query);

        let copies = |copies| writer.concat([writer.text("rows: "), dialect.as_text(&copies)]);
        let query = sql!(
            "
            SELECT {number} AS table_place, p.row_place, 0 AS column_place, {table} AS table_name,
                {kind} AS difference, {row_key} AS row_key, {blank} AS column_name,
                {expected} AS expected, {actual} AS actual
            FROM (
                SELECT unpaired.*, ROW_NUMBER() OVER (ORDER BY row_place) AS place
                FROM {pairs} AS unpaired
                WHERE {more} > {fewer}
            ) AS p
            LEFT JOIN (
                SELECT key_hash, MIN(row_key) AS row_key FROM {keys} GROUP BY key_hash
            ) AS k ON k.key_hash = p.key_hash
            WHERE p.place <= {SHOWN}",
            number = target.number,
            table,
            kind = writer.text(kind),
            row_key = display::shortened(dialect, &sql!("k.row_key")),
            blank = writer.text(""),
            expected = copies(sql!("p.expected_copies")),
            actual = copies(sql!("p.loaded_copies")),
            pairs,
            more,
            fewer,
            keys,
            SHOWN,
        );
        let (comment, name) = (
            format!("Keeps the first {kind} rows."),
            sql!("{kind}", kind),
        );
        findings.differences.push(scratch(
            writer,
            &comment,
            (target, name, Reported),
            named(DIFFERENCE),
            query,
        ));
        writer.push(dialect.drop_scratch(&keys));
    }
}
