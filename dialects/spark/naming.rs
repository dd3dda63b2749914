//! Gives the proven tables their names. Spark renames one table at a time, so a kill can leave some
//! named. A view marks each of those until the last is, and a rerun takes a marked table for its own
//! if the two are equal.

use sql_check::plugin::{Candidate, Quoting, Sql, TableName, sql};

use super::Spark;
use super::flow::{handled, raise, unless_missing, when};

/// Leaves room for the prefix in a name. Two tables that share a mark are still compared.
const MARKED_CHARACTERS: usize = 100;

/// Declares what the candidates' names start with, and the list of the tables that are kept.
pub fn declarations() -> Sql {
    sql!(
        "
        -- Tables are built under names of this run's own, so that neither another run nor what a killed
        -- one left behind can get in the way. Such a table, sql_check_..., is safe to drop.
        DECLARE OR REPLACE VARIABLE sql_check_run STRING;
        SET VAR sql_check_run = concat('sql_check_', left(replace(uuid(), '-', ''), 12), '_');
        -- The tables that a killed run had named already. A view, sql_check_unfinished_..., marks
        -- each. They do not stop this run if they equal its own, and are never changed.
        DECLARE OR REPLACE VARIABLE sql_check_kept ARRAY<STRING> DEFAULT array();"
    )
}

fn mark(table: TableName<'_>) -> Sql {
    let name: String = table.name.chars().take(MARKED_CHARACTERS).collect();
    Spark.table(TableName {
        name: &format!("sql_check_unfinished_{name}"),
        ..table
    })
}

fn is_kept(table: TableName<'_>) -> Sql {
    let name = Spark.text(table.name);
    sql!("array_contains(sql_check_kept, {name})", name)
}

pub fn stop_unless_marked(table: TableName<'_>, message: &Sql) -> Sql {
    let keep = sql!(
        "SET sql_check_kept = (SELECT array_append(sql_check_kept, {name}) FROM {mark});",
        name = Spark.text(table.name),
        mark = mark(table),
    );
    let exists = sql!(
        "(SELECT COUNT(*) FROM {table} WHERE false) = 0",
        table = Spark.table(table)
    );
    let keep_or_stop = handled([("TABLE_OR_VIEW_NOT_FOUND", raise(message))], keep);
    handled([unless_missing()], when(&exists, keep_or_stop))
}

/// Notes a refusal if the table is kept, and is not what this run has proven.
fn compare(candidate: &Candidate<'_>) -> Sql {
    let table = candidate.target.name;
    let message = format!(
        "The table {} exists already, and differs from the delivery. Nothing was changed.",
        table.name
    );
    let comparison = sql!(
        "
        IF (SELECT typeof(first(struct(*))) FROM {table} WHERE false)
            <> (SELECT typeof(first(struct(*))) FROM {built} WHERE false) THEN
            {refuse}
        ELSEIF EXISTS (SELECT * FROM {table} EXCEPT ALL SELECT * FROM {built})
            OR EXISTS (SELECT * FROM {built} EXCEPT ALL SELECT * FROM {table}) THEN
            {refuse}
        END IF;",
        table = Spark.table(table),
        built = candidate.name,
        refuse = sql!(
            "SET sql_check_refusal = {message};",
            message = Spark.text(&message)
        ),
    );
    when(&is_kept(table), comparison)
}

pub fn publish(candidates: &[Candidate<'_>], proven: &Sql, message: &Sql) -> Sql {
    let (mut drops, mut renames, mut undos, mut unmarks) = (vec![], vec![], vec![], vec![]);
    for Candidate { target, name, .. } in candidates {
        let (table, mark, number) = (Spark.table(target.name), mark(target.name), target.number);
        let is_new = sql!("NOT {is_kept}", is_kept = is_kept(target.name));
        let unmark = sql!("DROP VIEW IF EXISTS {mark};", mark);
        let mut rename = sql!(
            "ALTER TABLE {name} RENAME TO {table};\nSET sql_check_renamed = {number};",
            name,
            table,
            number,
        );
        // Once the last has its name, the import is whole.
        if number < candidates.len() {
            let create = sql!(
                "CREATE VIEW IF NOT EXISTS {mark} AS SELECT 1 AS mark;",
                mark
            );
            rename = Sql::lines([create, rename]);
            // With the mark gone, another run has kept the table, and has finished.
            let is_own = sql!(
                "sql_check_renamed >= {number} AND EXISTS (SELECT * FROM {mark})",
                number,
                mark
            );
            let drop = when(&is_own, sql!("DROP TABLE {table} PURGE;", table));
            let drop = handled([unless_missing()], drop);
            undos.push(when(&is_new, Sql::lines([drop, unmark.clone()])));
        }
        renames.push(when(&is_new, rename));
        drops.push(sql!("DROP TABLE IF EXISTS {name} PURGE;", name));
        unmarks.push(unmark);
    }
    let drops = Sql::lines(drops);
    let unproven = when(
        &sql!("({proven}) IS NOT TRUE", proven),
        sql!("SET sql_check_refusal = {message};", message),
    );
    let refuse = when(
        &sql!("(sql_check_refusal = '') IS NOT TRUE"),
        Sql::lines([drops.clone(), raise(&sql!("sql_check_refusal"))]),
    );
    // If a rename fails, the tables that this run has named so far go too.
    let taken = Spark.text(
        "A table could not be given its name. If no table of that name exists, look for a \
         folder of that name in the warehouse. No table was created.",
    );
    let undo = Sql::lines(undos.into_iter().chain([drops.clone(), raise(&taken)]));
    let judge = candidates.iter().map(compare).chain([unproven, refuse]);
    sql!(
        "
        DECLARE OR REPLACE VARIABLE sql_check_refusal STRING DEFAULT '';
        {judge}

        DECLARE OR REPLACE VARIABLE sql_check_renamed INT DEFAULT 0;
        {rename}
        {drops}
        {unmarks}",
        judge = handled([], Sql::lines(judge)),
        rename = handled([("SQLEXCEPTION", handled([], undo))], Sql::lines(renames)),
        drops,
        unmarks = Sql::lines(unmarks),
    )
}
