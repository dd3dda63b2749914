//! The types and values that only MySQL and MariaDB have.

use fastrand::Rng;

use super::changed;
use crate::database::Database;
use crate::engines::Connection;
use crate::fixture::{Fixture, NULL};
use crate::scenarios::record::{assert_dump_records_as, record};

pub fn values_outside_the_format_never_pass(db: &Database<'_>) {
    let changes = [
        "UPDATE {} SET day = '0000-00-00' WHERE day IS NULL",
        "UPDATE {} SET day = '2024-01-00' WHERE id = 1",
        "UPDATE {} SET seen = '0000-00-00' WHERE seen IS NULL",
        "UPDATE {} SET sent = '0000-00-00' WHERE sent IS NULL",
        "UPDATE {} SET clock = '-22:00:00' WHERE id = 1",
        "UPDATE {} SET clock = '46:00:00' WHERE id = 1",
        "UPDATE {} SET clock = '838:00:00' WHERE id = 1",
        "UPDATE {} SET flag = 2 WHERE id = 1",
    ];
    let table = Fixture::new("", 2)
        .numbered()
        .column("flag", "bool", &["1", NULL])
        .column("day", "date", &["2024-01-01", NULL])
        .column("clock", "time", &["22:00:00.000000", NULL])
        .column("seen", "timestamp", &["2024-01-02 03:04:05.000000", NULL])
        .column(
            "sent",
            "timestamptz",
            &["2024-01-02 03:04:05.000000Z", NULL],
        );
    let fixtures = changed(db, &table, &changes);
    let delivery = db.deliver(&fixtures);
    for structure in ["exact", "compatible"] {
        let run = db
            .run(&delivery.scripts(&["--structure", structure]).check)
            .failed();
        for (change, fixture) in changes.iter().zip(&fixtures) {
            let failed = run.checks(&fixture.table.name, "FAIL");
            assert_eq!(failed, ["digest"], "{structure}: {change}");
        }
    }
    for fixture in fixtures {
        record(db, &db.deliver(&[fixture]))
            .failed()
            .says("holds a value that");
    }
}

pub fn another_tools_types_pass_only_if_they_keep_the_values(db: &Database<'_>) {
    let changes = [
        ("ALTER TABLE {} MODIFY sent timestamp(6) NULL", true),
        ("ALTER TABLE {} MODIFY sent timestamp NULL", false),
        ("ALTER TABLE {} MODIFY half float(7,4)", true),
        ("ALTER TABLE {} MODIFY tenth float(7,4)", false),
        ("ALTER TABLE {} MODIFY tenth double(7,4)", true),
        (
            "ALTER TABLE {} MODIFY word char(9) CHARACTER SET latin1",
            true,
        ),
        ("ALTER TABLE {} MODIFY word text CHARACTER SET utf16", true),
        ("ALTER TABLE {} MODIFY word enum('Größe')", true),
        ("ALTER TABLE {} MODIFY word text CHARACTER SET ascii", false),
        ("ALTER TABLE {} MODIFY padded char(2)", false),
        ("ALTER TABLE {} MODIFY flag bit(1)", true),
        ("ALTER TABLE {} MODIFY id int(5) unsigned zerofill", true),
        ("ALTER TABLE {} MODIFY bytes binary(2)", false),
    ];
    let table = Fixture::new("", 1)
        .numbered()
        .column("sent", "timestamptz", &["2024-03-31 02:30:00.400000Z"])
        .column("half", "float64", &["-0.5"])
        .column("tenth", "float64", &["0.1"])
        .column("word", "string", &["Größe"])
        .column("padded", "string", &["Q "])
        .at_most(2)
        .column("flag", "bool", &["1"])
        .column("bytes", "binary", &["ab"]);
    let fixtures = changed(db, &table, &changes.map(|(change, _)| change));
    let delivery = db.deliver(&fixtures);
    let scripts = delivery.scripts(&["--structure", "compatible"]);
    let run = db.run_as(&scripts.check, Connection::Odd).failed();
    let exact = db.run(&delivery.scripts(&[]).check).failed();
    for ((change, is_kept), Fixture { table, .. }) in changes.iter().zip(&fixtures) {
        let fails: &[&str] = if *is_kept { &[] } else { &["digest"] };
        assert_eq!(run.checks(&table.name, "FAIL"), fails, "{change}");
        assert_eq!(
            run.checks(&table.name, "pass").len(),
            5 - fails.len(),
            "{change}"
        );
        assert!(
            exact.checks(&table.name, "FAIL").contains(&"structure"),
            "{change}"
        );
    }
    let located = db.run(&scripts.locate).failed();
    assert_eq!(
        located.rows("t9", 6),
        [["changed", "1", "padded", "'Q '", "'Q'"]]
    );
}

pub fn float_bits_are_exact(db: &Database<'_>) {
    let mut random = Rng::with_seed(5);
    // Each power of two, its neighbours, and the point at which the nearest power changes.
    let fractions = [0, 1, (1 << 52) - 1, 0x6_a09e_667f_3bcc, 0x6_a09e_667f_3bcd];
    let edges = (0..2047u64).flat_map(|exponent| fractions.map(|each| exponent << 52 | each));
    let bits = edges.chain(std::iter::repeat_with(|| random.u64(..)).take(50_000));
    let doubles = bits.map(f64::from_bits).filter(|each| each.is_finite());
    let doubles: Vec<String> = doubles.map(|each| format!("{each:?}")).collect();
    let singles = std::iter::repeat_with(|| f32::from_bits(random.u32(..))).take(50_000);
    let singles = singles
        .chain([f32::MAX, f32::MIN])
        .filter(|each| each.is_finite());
    let singles: Vec<String> = singles
        .map(|each| format!("{:?}", f64::from(each)))
        .collect();
    let fixtures = [Fixture::new("floats", doubles.len())
        .column("double", "float64", &doubles)
        .column("single", "float32", &singles)];
    let delivery = db.deliver(&fixtures);
    let scripts = delivery.scripts(&[]);
    db.run(&scripts.import).succeeded();
    db.run(&scripts.check).passed(&fixtures);
}

pub fn a_reserved_character_is_found_in_any_character_set(db: &Database<'_>) {
    let names = ["old", "wide", "narrow", "plain"];
    let mut words = Fixture::new("words", 1);
    for name in names {
        words = words.column(name, "string", &["é"]);
    }
    db.execute(
        "SET NAMES utf8mb4;
         CREATE TABLE words (old text CHARSET latin1, wide text CHARSET utf16,
             narrow text COLLATE utf8mb4_unicode_ci, plain text COLLATE utf8mb4_general_ci);
         INSERT INTO words VALUES ('é', 'é', 'é', 'é');",
    );
    let fixtures = [words];
    let delivery = db.deliver(&fixtures);
    let scripts = delivery.scripts(&["--structure", "compatible"]);
    db.run(&scripts.check).passed(&fixtures);
    db.execute(
        "CREATE VIEW shown AS
         SELECT old, wide, narrow COLLATE utf8mb4_bin AS narrow, plain COLLATE utf8mb4_general_ci AS plain FROM words;",
    );
    let view = [fixtures[0].clone().named("shown")];
    let of_view = db.deliver(&view);
    db.run(&of_view.scripts(&["--structure", "compatible"]).check)
        .passed(&view);
    for (name, code) in names.into_iter().zip([0, 31, 0, 31]) {
        db.execute(&format!(
            "UPDATE words SET old = 'a', wide = NULL, narrow = 'a', plain = 'a';
             UPDATE words SET {name} = CHAR(97, {code} USING ascii);"
        ));
        let run = db.run(&scripts.check).failed();
        assert!(run.checks("words", "FAIL").contains(&"reserved_characters"));
    }
    db.execute("UPDATE words SET plain = 'a';");
    let run = db.run(&scripts.check).failed();
    assert!(run.checks("words", "pass").contains(&"reserved_characters"));
}

pub fn the_word_null_is_text(db: &Database<'_>) {
    let fixtures = [
        Fixture::new("named", 2)
            .column("NULL", "int8", &["1", NULL])
            .column("word", "string", &["NULL", "\\N"]),
        Fixture::new("token", 2)
            .column("number", "int8", &["1", NULL])
            .column("word", "string", &["", NULL])
            .null_token("NULL"),
    ];
    let delivery = db.deliver(&fixtures);
    let scripts = delivery.scripts(&[]);
    db.run(&scripts.import).succeeded();
    db.run(&scripts.check).passed(&fixtures);
}

pub fn a_dump_drafts_what_record_reads(db: &Database<'_>) {
    db.execute(
        "SET time_zone = '+01:00';
         CREATE TABLE `Own``s` (
             id serial, code varchar(20) NOT NULL COMMENT 'it''s', paid boolean NOT NULL, flag bit NOT NULL,
             band tinyint unsigned zerofill NOT NULL, ratio float NOT NULL, mood enum('calm', 'a)b'),
             sent timestamp(3) NULL, seen datetime, body mediumblob, born year,
             PRIMARY KEY (code(5), id), KEY (seen)
         ) PARTITION BY KEY (id) PARTITIONS 2;
         INSERT INTO `Own``s` VALUES (18446744073709551614, 'abc', true, 0, 7, 0.5, 'a)b',
             '2024-01-02 03:04:05.678', '2024-01-02 03:04:05', 'a', NULL);
         CREATE VIEW recent AS SELECT id FROM `Own``s`;",
    );
    let mut own = Fixture::new("Own`s", 1)
        .column("id", "decimal(20,0)", &["18446744073709551614"])
        .column("code", "string", &["abc"])
        .at_most(20)
        .column("paid", "bool", &["1"])
        .column("flag", "bool", &["0"])
        .column("band", "int16", &["7"])
        .column("ratio", "float32", &["0.5"])
        .column("mood", "string", &["a)b", NULL])
        .column(
            "sent",
            "timestamptz",
            &["2024-01-02 02:04:05.678000Z", NULL],
        )
        .column("seen", "timestamp", &["2024-01-02 03:04:05.000000", NULL])
        .column("body", "binary", &["61", NULL]);
    own.table.key = vec![1, 0];
    assert_dump_records_as(db, &["--exclude", "born"], &[own]);
}

pub fn a_year_with_no_century_is_no_pass(db: &Database<'_>) {
    // MySQL has no such type.
    db.execute("CREATE TABLE years (v year /*M! (2) */); INSERT INTO years VALUES (2070);");
    let delivery = db.deliver(&[Fixture::new("years", 1).column("v", "int16", &["70"])]);
    db.run(&delivery.scripts(&["--structure", "compatible"]).check)
        .failed();
}

pub fn many_floats_beside_many_texts_are_located(db: &Database<'_>) {
    // Enough rows for a subquery's to go to disk.
    let mut table = Fixture::new("mixed", 3000).numbered();
    for place in 0..300 {
        table = match place {
            ..110 => table.column(&format!("c{place}"), "float64", &["0.1"]),
            _ => table.column(&format!("c{place}"), "string", &["x".repeat(37)]),
        };
    }
    let delivery = db.deliver(&[table]);
    let scripts = delivery.scripts(&[]);
    db.run(&scripts.import).succeeded();
    db.run(&scripts.locate).succeeded();
}

pub fn a_year_is_a_number_and_a_set_is_text(db: &Database<'_>) {
    db.execute(
        "CREATE TABLE t (born year PRIMARY KEY, died year, tags set('b', 'é', '1') CHARSET latin1);
         INSERT INTO t VALUES (0, 2155, '1,b'), (1901, 0, ''), (2000, NULL, NULL), (2155, 1970, 'é');",
    );
    let table = Fixture::new("t", 4)
        .column("born", "int16", &["0", "1901", "2000", "2155"])
        .keyed()
        .column("died", "int16", &["2155", "0", NULL, "1970"])
        .column("tags", "string", &["b,1", "", NULL, "é"])
        .null_token("\\N");
    let fixtures = [table];
    assert_dump_records_as(db, &[], &fixtures);
    let delivery = db.deliver(&fixtures);
    let scripts = delivery.scripts(&["--structure", "compatible"]);
    db.run_as(&scripts.check, Connection::Odd).passed(&fixtures);

    // What the server makes of a value that is loaded into such a column.
    let [mut meant] = fixtures;
    meant.set(1, "tags", "1,b");
    meant.set(2, "died", "2000");
    meant.set(4, "died", "70");
    let delivery = db.deliver(&[meant]);
    let scripts = delivery.scripts(&["--structure", "compatible"]);
    let run = db.run(&scripts.check).failed();
    assert_eq!(run.checks("t", "FAIL"), ["digest"]);
    let run = db.run(&scripts.locate).failed();
    let mut differences = run.rows("t", 6);
    differences.sort();
    assert_eq!(
        differences,
        [
            ["changed", "0", "tags", "'1,b'", "'b,1'"],
            ["changed", "1901", "died", "2000", "0"],
            ["changed", "2155", "died", "70", "1970"],
        ]
    );
}
