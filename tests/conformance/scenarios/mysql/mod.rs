//! What only MySQL and MariaDB can hold or do.

mod values;

use super::{Scenario, changed_copies};
use crate::database::{Database, Run};
use crate::engines::Connection;
use crate::engines::mysql::{MARIADB, MYSQL};
use crate::fixture::{Fixture, NULL};
use crate::scenarios;
use values::*;

pub const SCENARIOS: &[Scenario] = scenarios![
    values_outside_the_format_never_pass,
    another_tools_types_pass_only_if_they_keep_the_values,
    float_bits_are_exact,
    a_reserved_character_is_found_in_any_character_set,
    a_row_past_max_allowed_packet_is_no_pass,
    local_infile_off_names_the_cure,
    a_forced_client_creates_no_table_from_a_bad_csv,
    a_connection_that_outlives_a_failure_blocks_no_other,
    a_column_that_may_not_be_read_is_no_pass,
    a_low_max_sort_length_hides_no_repeated_key,
    a_rule_that_every_table_has_a_key_names_the_cure,
    the_word_null_is_text,
    tables_at_the_limits_of_rows_and_keys_load,
    an_open_transaction_is_not_committed,
    names_that_the_server_would_refuse_are_refused_first,
    a_dump_drafts_what_record_reads,
    a_year_is_a_number_and_a_set_is_text,
    a_year_with_no_century_is_no_pass,
    many_floats_beside_many_texts_are_located,
];

/// Under the mode and the zone in which the server takes the changes as they are written.
fn changed(db: &Database<'_>, table: &Fixture, changes: &[&str]) -> Vec<Fixture> {
    let lenient = |change| format!("SET sql_mode = '', time_zone = '+00:00'; {change};");
    let changes: Vec<String> = changes.iter().map(lenient).collect();
    changed_copies(
        db,
        table,
        &changes.iter().map(String::as_str).collect::<Vec<_>>(),
    )
}

/// The tests' servers take 4 MiB.
fn a_row_past_max_allowed_packet_is_no_pass(db: &Database<'_>) {
    let table = Fixture::new("", 2)
        .numbered()
        .column("first", "string", &[NULL])
        .column("second", "string", &[NULL])
        .column("bytes", "binary", &[NULL])
        .null_token("\\N");
    let mut long = table.clone().named("long");
    long.set(1, "first", &"x".repeat(5 << 20));
    let delivery = db.deliver(&[long]);
    db.run(&delivery.scripts(&[]).import)
        .failed()
        .says("too long to hash");
    assert_eq!(db.tables(), [""; 0]);

    delivery.write("cell.txt", &"x".repeat(5 << 20));
    let one_cell = format!(
        "DELETE FROM {{}} WHERE id = 1; LOAD DATA LOCAL INFILE '{}' INTO TABLE {{}} (first) SET id = 1",
        delivery.path("cell.txt").display(),
    );
    let changes = [
        "UPDATE {} SET first = REPEAT('x', 3 << 20), second = first WHERE id = 1",
        "UPDATE {} SET bytes = REPEAT('x', 3 << 20) WHERE id = 1",
        &one_cell,
    ];
    let fixtures = changed(db, &table, &changes);
    let delivery = db.deliver(&fixtures);
    for structure in ["exact", "compatible"] {
        let scripts = delivery.scripts(&["--structure", structure]);
        let run = db.run(&scripts.check).failed();
        for Fixture { table, .. } in &fixtures {
            assert_eq!(
                run.rows(&table.name, 5)[4][2..],
                ["a row is too long to hash", "FAIL"]
            );
        }
        db.run(&scripts.locate)
            .failed()
            .says("differ from the delivery");
    }
}

/// The setting is the whole server's, so this test has a server to itself.
fn local_infile_off_names_the_cure(db: &Database<'_>) {
    let is_mariadb = db.execute("SELECT VERSION();").stdout.contains("MariaDB");
    let engine = (if is_mariadb { MARIADB } else { MYSQL }.start)();
    let db = Database::create(engine.as_ref());
    db.execute("SET GLOBAL local_infile = 0;");
    let fixtures = [Fixture::new("plain", 2).numbered()];
    let delivery = db.deliver(&fixtures);
    let run = db.run(&delivery.scripts(&[]).import).failed();
    assert!(
        run.stderr
            .contains("off. Turn it on, or write the scripts with --load inserts")
    );
    assert_eq!(db.tables(), [""; 0]);
    let scripts = delivery.scripts(&["--load", "inserts"]);
    db.run(&scripts.import).succeeded();
    db.run(&scripts.check).passed(&fixtures);
}

fn a_column_that_may_not_be_read_is_no_pass(db: &Database<'_>) {
    let declared = Fixture::new("partial", 2).numbered();
    db.fill(&[declared.clone().column("added", "int32", &["5"])]);
    db.execute("CREATE USER limited@localhost; GRANT SELECT (id) ON partial TO limited@localhost;");
    let fixtures = [declared];
    let delivery = db.deliver(&fixtures);
    let check = |structure| {
        let script = delivery.scripts(&["--structure", structure]).check;
        Run::of(db.client(&script, Connection::Usual).arg("--user=limited"))
    };
    check("exact").failed().says("SELECT command denied");
    check("compatible").passed(&fixtures);
}

fn a_low_max_sort_length_hides_no_repeated_key(db: &Database<'_>) {
    let ids = Vec::from_iter((0..40).map(|n| format!("00000000-0000-7000-8000-{n:012}")));
    let ids = Vec::from_iter(ids.iter().map(String::as_str));
    let table = Fixture::new("", 40).column("ref", "uuid", &ids).keyed();
    let change = "ALTER TABLE {} DROP PRIMARY KEY, MODIFY ref varchar(36) CHARSET utf8mb4 \
                  COLLATE utf8mb4_unicode_ci NOT NULL; INSERT INTO {} SELECT * FROM {} LIMIT 7, 1";
    let delivery = db.deliver(&changed(db, &table, &[change]));
    let run = db.run_as(&delivery.scripts(&[]).check, Connection::Odd);
    assert!(run.failed().checks("t0", "FAIL").contains(&"key"));
}

fn a_rule_that_every_table_has_a_key_names_the_cure(db: &Database<'_>) {
    let is_mariadb = db.execute("SELECT VERSION();").stdout.contains("MariaDB");
    let delivery = db.deliver(&[Fixture::new("ruled", 2).numbered()]);
    let mut client = db.client(&delivery.scripts(&[]).import, Connection::Usual);
    // Only MySQL has the setting, and only MySQL reads the comment.
    let run =
        Run::of(client.arg("--init-command=SET @a = 1 /*!80013 , sql_require_primary_key = 1 */"));
    match is_mariadb {
        true => run.succeeded(),
        false => run.failed().says("sql_require_primary_key = 0"),
    };
}

fn a_forced_client_creates_no_table_from_a_bad_csv(db: &Database<'_>) {
    let bad = Fixture::new("bad", 2)
        .numbered()
        .column("code", "string", &["007", "é"])
        .at_most(3)
        .column("ratio", "float32", &["0.5"])
        .column("price", "decimal(4,2)", &["1.25"])
        .column("day", "date", &["2024-01-02"])
        .column("bytes", "binary", &["ab"]);
    let fixtures = [Fixture::new("good", 2).numbered(), bad.clone()];
    let delivery = db.deliver(&fixtures);
    let scripts = delivery.scripts(&[]);
    let forced = || Run::of(db.client(&scripts.import, Connection::Usual).arg("--force"));
    let spoilt = [
        ("007", "7", "digest does not hold"),
        ("code", "Code", "the header is not"),
        ("bytes", "bytes,more", "bad.csv: "),
        ("\n2,", "\n1,", "Duplicate entry"),
        ("\n2,", "\n2x,", "2x"),
        ("007", "0070", "code"),
        ("0.5", "1e999", "bad.csv: "),
        ("0.5", "1e39", "ratio"),
        ("1.25", "100", "bad.csv: "),
        ("01-02", "02-30", "2024-02-30"),
        ("ab", "xy", "bad"),
    ];
    for (from, to, words) in spoilt {
        delivery.write_csv(&bad, &bad.csv().replace(from, to));
        db.run(&scripts.import).failed().says(words);
        assert_eq!(db.tables(), [""; 0], "{to}");
        forced().says(words);
        assert_eq!(db.tables(), [""; 0], "{to}");
    }
    let latin1: Vec<u8> = bad.csv().chars().map(|each| each as u8).collect();
    std::fs::write(delivery.path("bad.csv"), latin1).unwrap();
    db.run(&scripts.import).failed();
    assert_eq!(db.tables(), [""; 0]);
    std::fs::remove_file(delivery.path("bad.csv")).unwrap();
    forced().says("bad.csv");
    assert_eq!(db.tables(), [""; 0]);

    delivery.write_csv(&bad, &bad.csv());
    assert_eq!(forced().stderr, "");
    forced().says("exists already");
    assert_eq!(db.tables(), ["bad", "good"]);
    db.run(&scripts.check).passed(&fixtures);
}

fn a_connection_that_outlives_a_failure_blocks_no_other(db: &Database<'_>) {
    let table = Fixture::new("codes", 1).column("code", "string", &["007"]);
    let delivery = db.deliver(std::slice::from_ref(&table));
    let import = delivery.scripts(&[]).import;
    let stop = "SET sql_warnings = ";
    let count = "SELECT 'locks', RELEASE_ALL_LOCKS() FROM DUAL WHERE @sql_check_error IS NOT NULL;";
    let script = std::fs::read_to_string(&import).unwrap();
    delivery.write(
        "count.sql",
        &script.replace(stop, &format!("{count}\n{stop}")),
    );
    let fails_unlocked = |words| {
        let run = db.run(&delivery.path("count.sql")).failed().says(words);
        assert_eq!(run.rows("locks", 2), [["0"]], "{words}");
    };
    for (csv, words) in [("Code\n007\n", "header"), ("code\n7\n", "digest")] {
        delivery.write_csv(&table, csv);
        fails_unlocked(words);
    }
    delivery.write_csv(&table, &table.csv());
    db.run(&import).succeeded();
    fails_unlocked("exists already");
}

fn tables_at_the_limits_of_rows_and_keys_load(db: &Database<'_>) {
    let texts = |name: &str, count: usize, length: u32| {
        let full = "🙂".repeat(length as usize);
        let column = |table: Fixture, n| {
            table
                .column(&format!("c{n}"), "string", &[&full])
                .at_most(length)
        };
        (0..count).fold(Fixture::new(name, 1), column)
    };
    let unbounded = |name: &str, count: usize| {
        let column =
            |table: Fixture, n| table.column(&format!("c{n}"), "string", &["x".repeat(40)]);
        (0..count).fold(Fixture::new(name, 1), column)
    };
    let long_keys = ["a", "b"].map(|last| "x".repeat(5000) + last);
    let fixtures = [
        texts("short", 100, 63),
        texts("long", 20, 1000),
        texts("longest", 1, 20_000),
        texts("key_fits", 1, 768).keyed(),
        texts("key_too_long", 1, 769).keyed(),
        texts("many", 400, 10).keyed(),
        unbounded("most_in_innodb", 196),
        unbounded("thousand", 1000),
        Fixture::new("long_keys", 2)
            .column("key", "string", &long_keys)
            .keyed(),
    ];
    let delivery = db.deliver(&fixtures);
    let scripts = delivery.scripts(&[]);
    db.run_as(&scripts.import, Connection::Odd).succeeded();
    db.run_as(&scripts.check, Connection::Odd).passed(&fixtures);
    let listed = |query: &str| {
        let query = format!(
            "SELECT TABLE_NAME FROM information_schema.{query} AND TABLE_SCHEMA = DATABASE() ORDER BY 1;"
        );
        db.execute(&query).stdout
    };
    assert_eq!(
        listed("TABLES WHERE ENGINE <> 'InnoDB'"),
        "many\nthousand\n"
    );
    assert_eq!(
        listed("STATISTICS WHERE INDEX_NAME = 'PRIMARY'"),
        "key_fits\nmany\n"
    );
}

fn an_open_transaction_is_not_committed(db: &Database<'_>) {
    let delivery = db.deliver(&[Fixture::new("kept", 1).numbered()]);
    let scripts = delivery.scripts(&["--plain"]);
    db.execute("CREATE TABLE work (n int) ENGINE = InnoDB;");
    for script in [&scripts.import, &scripts.check, &scripts.locate] {
        let script = std::fs::read_to_string(script).unwrap();
        delivery.write(
            "inside.sql",
            &format!("BEGIN; INSERT INTO work VALUES (1);\n{script}"),
        );
        db.run(&delivery.path("inside.sql"))
            .failed()
            .says("transaction is in progress");
        assert_eq!(db.execute("SELECT COUNT(*) FROM work;").stdout, "0\n");
    }
}

fn names_that_the_server_would_refuse_are_refused_first(db: &Database<'_>) {
    let one = |column: &str| Fixture::new("named", 1).column(column, "int8", &["1"]);
    let mut long_file = one("a");
    long_file.table.name = "日".repeat(51);
    let long_names = (0..900).fold(one("a"), |table, n| {
        table.column(&format!("{n:064}"), "int8", &["1"])
    });
    for (fixture, words) in [
        (one("a "), "ends with a space"),
        (one("🙂"), "past U+FFFF"),
        (one("db_row_id"), "InnoDB"),
        (long_file, "too long"),
        (long_names, "its definition needs"),
    ] {
        db.deliver(&[fixture])
            .try_scripts(&[])
            .0
            .failed()
            .says(words);
    }
    let mut longest = one(&"語".repeat(64));
    longest.table.name = "語".repeat(50);
    let fixtures = [longest];
    let delivery = db.deliver(&fixtures);
    let scripts = delivery.scripts(&[]);
    db.run_as(&scripts.import, Connection::Odd).succeeded();
    db.run_as(&scripts.check, Connection::Odd).passed(&fixtures);
}
