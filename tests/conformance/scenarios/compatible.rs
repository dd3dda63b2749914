//! `--structure compatible`, for tables that another tool made.

use crate::database::Database;
use crate::fixture::{Fixture, NULL};
use crate::samples::places;

/// The same values with wider types, an extra column, and another order and letter case.
fn widened(name: &str) -> Fixture {
    let same = |text: &str| text.to_owned();
    let mut wide = places()
        .named(name)
        .column("loaded_by", "string", &["tool"]);
    wide.retype("id", "int64", same);
    wide.retype("code", "string", same);
    wide.retype("band", "decimal(20,2)", |text| format!("{text}.00"));
    wide.retype("price", "decimal(30,6)", |text| format!("{text}000"));
    wide.retype("open", "int32", same);
    wide.retype("closed_on", "timestamp", |text| {
        format!("{text} 00:00:00.000000")
    });
    wide.retype("ref", "string", str::to_uppercase);
    wide.table.key.clear();
    wide.table
        .columns
        .iter_mut()
        .for_each(|column| column.nullable = true);
    wide
}

fn shuffled(mut fixture: Fixture) -> Fixture {
    fixture
        .table
        .columns
        .iter_mut()
        .for_each(|column| column.name.make_ascii_uppercase());
    fixture.table.columns.reverse();
    fixture.rows.iter_mut().for_each(|row| row.reverse());
    fixture
}

pub fn one_uuid_in_two_spellings_is_a_repeated_key(db: &Database<'_>) {
    let [lower, other] =
        ["a", "b"].map(|last| format!("00112233-4455-6677-8899-aabbccddeef{last}"));
    let table = |kind, second: &str| Fixture::new("refs", 2).column("ref", kind, &[&lower, second]);
    db.fill(&[table("string", &lower.to_uppercase())]);
    let delivery = db.deliver(&[table("uuid", &other).keyed()]);
    let scripts = delivery.scripts(&["--structure", "compatible"]);
    let run = db.run(&scripts.check).failed();
    assert_eq!(run.checks("refs", "FAIL"), ["key", "digest"]);
}

pub fn wider_tables_pass_and_lost_values_fail(db: &Database<'_>) {
    let losses: [(&str, usize, &str, &str, &[&str]); 8] = [
        ("finer_decimal", 1, "price", "7.125001", &["digest"]),
        ("fraction", 1, "band", "1.25", &["digest"]),
        ("too_large", 4, "band", "99999999999.00", &["digest"]),
        ("two_for_true", 1, "open", "2", &["digest"]),
        (
            "time_of_day",
            2,
            "closed_on",
            "2020-01-02 00:00:00.000001",
            &["digest"],
        ),
        (
            "no_uuid",
            1,
            "ref",
            "00112233-4455-6677-8899-aabbccddeeff0",
            &["digest"],
        ),
        ("lost_blank", 4, "code", NULL, &["structure", "digest"]),
        ("too_long", 1, "code", "0007", &["structure", "digest"]),
    ];
    let mut loaded = vec![widened("wider"), widened("other_family")];
    loaded[1].retype("code", "int32", |_| "7".into());
    loaded.push(Fixture::new("other_names", 1).column("c0", "string", &["a"]));
    for (name, row, column, value, _) in losses {
        loaded.push(widened(name));
        loaded.last_mut().unwrap().set(row, column, value);
    }
    let clean: Vec<Fixture> = loaded
        .iter()
        .map(|each| places().named(&each.table.name))
        .collect();
    db.fill(&loaded.into_iter().map(shuffled).collect::<Vec<_>>());

    let delivery = db.deliver(&clean);
    let run = db
        .run(&delivery.scripts(&["--structure", "compatible"]).check)
        .failed();
    assert_eq!(run.checks("wider", "pass").len(), 5, "{}", run.stdout);
    assert_eq!(run.checks("other_family", "FAIL"), ["structure"]);
    let structure = &run.rows("other_names", 5)[0];
    assert!(structure[2].starts_with("no such column"), "{structure:?}");
    for (name, .., fails) in losses {
        assert_eq!(run.checks(name, "FAIL"), fails, "{:?}", run.rows(name, 5));
    }

    let scripts = delivery.scripts(&[
        "--structure",
        "compatible",
        "--table",
        "wider",
        "--table",
        "finer_decimal",
    ]);
    let run = db.run(&scripts.locate).failed();
    assert!(run.rows("wider", 6).is_empty());
    assert_eq!(
        run.rows("finer_decimal", 6),
        [["changed", "1", "price", "7.125", "~7.125001"]],
        "{}",
        run.stderr
    );
}
