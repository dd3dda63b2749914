//! `locate_differences.sql`. Both sides are hashed once into a narrow table, and only the rows whose
//! hashes find no partner are read again, cell by cell.

mod cells;
mod display;
mod rows;

use super::relation::Relation;
use super::writer::{Writer, all};
use super::{known_answer::known_answer, staging, structure::structure, verdict};
use crate::Result;
use crate::model::Plan;
use crate::plugin::{
    Capture, Query, Scratch, ScratchType, ScratchUsage, Sql, Staging, Target, sql,
};

/// The most differences that are printed.
const SHOWN: usize = 100;

/// The two copies of one table.
struct Sides<'a> {
    target: Target<'a>,
    expected: Relation<'a>,
    loaded: Relation<'a>,
}

/// The scratch tables that the report reads.
#[derive(Default)]
struct Findings {
    /// Each has [`COUNT`].
    counts: Vec<Sql>,
    /// Each has [`DIFFERENCE`].
    differences: Vec<Sql>,
}

const COUNT: [(&str, ScratchType); 5] = [
    ("table_place", ScratchType::Integer),
    ("column_place", ScratchType::Integer),
    ("table_name", ScratchType::Text),
    ("column_name", ScratchType::Text),
    ("differences", ScratchType::Integer),
];

const DIFFERENCE: [(&str, ScratchType); 9] = [
    ("table_place", ScratchType::Integer),
    ("row_place", ScratchType::Integer),
    ("column_place", ScratchType::Integer),
    ("table_name", ScratchType::Text),
    ("difference", ScratchType::Text),
    ("row_key", ScratchType::Text),
    ("column_name", ScratchType::Text),
    ("expected", ScratchType::Text),
    ("actual", ScratchType::Text),
];

pub(super) fn write<'a>(writer: &mut Writer<'a>, plan: &Plan<'a>) -> Result<()> {
    let stagings = staging::prepare(writer, plan);
    known_answer(writer, plan, plan.options.structure);
    let mut findings = Findings::default();
    let mut verdicts = Vec::new();
    for staging in &stagings {
        let target = staging.target;
        let sides = sides(writer, staging)?;
        writer.title(&format!("Compare {}", target.name.name));
        let pairs = rows::pair(writer, &sides);
        rows::report_unpaired(writer, &sides, &pairs, &mut findings);
        cells::report_changed(writer, &sides, &pairs, &mut findings);
        let unmatched = writer.capture(
            "Counts the rows that have no equal on the other side.",
            Capture::new(
                sql!("t{number}_unmatched", number = target.number),
                Query {
                    select: vec![("row_total", writer.dialect.count_rows())],
                    from: pairs.clone(),
                    ..Query::default()
                },
            ),
        );
        verdicts.push(unmatched.is("row_total", "0"));
        writer.push(writer.dialect.drop_scratch(&pairs));
        writer.push(writer.dialect.drop_staging(staging));
    }

    writer.title("Results");
    report(writer, plan, &findings);
    let used = findings.counts.iter().chain(&findings.differences);
    writer.push(Sql::lines(
        used.map(|name| writer.dialect.drop_scratch(name)),
    ));
    let rows = match plan.options.plain {
        true => "If no rows are shown, run the script one statement at a time.",
        false => "See the rows above.",
    };
    let message = format!("The loaded tables differ from the delivery. {rows}");
    writer.require(&all(verdicts), &writer.text(&message));
    Ok(())
}

fn sides<'a>(writer: &mut Writer<'a>, staging: &Staging<'a>) -> Result<Sides<'a>> {
    let (dialect, target) = (writer.dialect, staging.target);
    writer.title(&format!("Table {}", target.name.name));
    let loaded = structure(writer, &target, staging.options.structure);
    let verdict = [(target, verdict::catalog(writer, &target, &loaded))];
    let (_, message) = verdict::proof(writer, &verdict, "Its cells cannot be compared.");
    writer.require(&loaded.is_readable, &message);

    staging::stage(writer, staging)?;
    let rows = dialect.to_be_rendered(target.table, staging::restored(dialect, staging));
    let from = sql!("(\n    {rows}\n) AS restored", rows);
    let expected = Relation {
        dialect,
        from,
        columns: &target.table.columns,
        is_wider: false,
    };
    Ok(Sides {
        target,
        expected,
        loaded: loaded.relation,
    })
}

/// Creates a scratch table for `target`, and gives its name.
fn scratch(
    writer: &mut Writer<'_>,
    comment: &str,
    (target, name, usage): (&Target<'_>, Sql, ScratchUsage),
    columns: impl IntoIterator<Item = (Sql, ScratchType)>,
    query: Sql,
) -> Sql {
    let name = sql!("sql_check_t{number}_{name}", number = target.number, name);
    let name = writer.dialect.temporary(name);
    let scratch = Scratch {
        name: name.clone(),
        columns: columns.into_iter().collect(),
        query,
        usage,
    };
    writer.step(comment, writer.dialect.create_scratch(scratch));
    name
}

fn joined_on_key() -> ScratchUsage {
    ScratchUsage::JoinedOn(sql!("key_hash"))
}

fn named<const N: usize>(columns: [(&'static str, ScratchType); N]) -> [(Sql, ScratchType); N] {
    columns.map(|(name, kind)| (sql!("{name}", name), kind))
}

fn report(writer: &mut Writer<'_>, plan: &Plan<'_>, findings: &Findings) {
    let dialect = writer.dialect;
    let rows_of = |tables: &[Sql]| {
        Sql::union_all(
            tables
                .iter()
                .map(|table| sql!("SELECT * FROM {table}", table)),
        )
    };
    let (table_width, column_width) = plan.longest_names();
    let columns = [
        ("table_name", table_width),
        ("column_name", column_width.max(20)),
        ("differences", 20),
    ];
    let order = sql!("ORDER BY table_place, column_place");
    writer.push(dialect.show(writer.report(&columns, rows_of(&findings.counts), order)));

    let numbered = sql!(
        "
        SELECT found.*, ROW_NUMBER() OVER (ORDER BY table_place, row_place, column_place) AS place
        FROM (
            {rows}
        ) AS found",
        rows = rows_of(&findings.differences),
    );
    let columns = [
        ("table_name", table_width),
        ("difference", 10),
        ("row_key", display::WIDEST),
        ("column_name", column_width),
        ("expected", display::WIDEST),
        ("actual", display::WIDEST),
    ];
    let order = sql!("WHERE place <= {SHOWN}\nORDER BY place", SHOWN);
    writer.push(dialect.show(writer.report(&columns, numbered, order)));
}
