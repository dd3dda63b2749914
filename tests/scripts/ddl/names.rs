//! Which table a name stands for.

use super::{assert_drafts, assert_refused};

#[test]
fn a_table_is_in_the_schema_that_the_script_has_chosen() {
    for (dialect, choice) in [
        ("mysql", "USE `NAME`;"),
        ("mysql", "\\u NAME"),
        ("postgres", "SET search_path TO \"$user\", NAME, public;"),
        ("duckdb", "USE memory.NAME;"),
        ("duckdb", "SET schema = 'NAME';"),
        ("spark", "USE DATABASE NAME;"),
    ] {
        let [a, b] = ["a", "b"].map(|name| choice.replace("NAME", name));
        let script = format!(
            "{a}\nCREATE TABLE t (x int);\n{b}\nDROP TABLE IF EXISTS t; CREATE TABLE t (y int);\n\
             {a}\nALTER TABLE t ADD COLUMN z int;"
        );
        let options = format!("--dialect {dialect}");
        assert_refused(&options, &script, &["several schemas: `a`, `b`"]);
        assert_drafts(
            &format!("{options} --db-schema a"),
            &script,
            &["t(x int32?, z int32?)"],
        );
        assert_drafts(
            &format!("{options} --db-schema b"),
            &script,
            &["t(y int32?)"],
        );
    }
}

#[test]
fn beside_tables_that_name_a_schema_the_others_are_in_the_default_one() {
    let script =
        "CREATE TABLE t (x int); CREATE TABLE o.t (y int); ALTER TABLE t ADD COLUMN z int;";
    assert_refused(
        "--dialect duckdb",
        script,
        &["several schemas: `main`, `o`"],
    );
    assert_drafts("--dialect duckdb --db-schema o", script, &["t(y int32?)"]);
    assert_drafts(
        "--dialect duckdb --db-schema main",
        script,
        &["t(x int32?, z int32?)"],
    );
    assert_drafts(
        "--dialect duckdb --db-schema o",
        "CREATE TABLE t (x int);",
        &["t(x int32?)"],
    );
}

#[test]
fn a_second_table_of_one_name_never_takes_the_place_of_the_first() {
    let again = "DROP TABLE IF EXISTS t; CREATE TABLE t (y int);";
    for (dialect, script) in [
        (
            "postgres",
            "\nCREATE TABLE t (x int);\n\nCREATE TABLE t (y int);".to_owned(),
        ),
        (
            "postgres",
            format!("\\connect a\nCREATE TABLE t (x int);\n\\connect b\n{again}"),
        ),
        (
            "mssql2022",
            format!("\nCREATE TABLE t (x int);\nUSE b\n{again}"),
        ),
        ("mysql", format!("\nCREATE TABLE T (x int);\n\n{again}")),
    ] {
        let words = ["line 4, table `t`", "also created on line 2"];
        assert_refused(&format!("--dialect {dialect}"), &script, &words);
    }
    let script = format!("CREATE TABLE T (x int); {again}");
    assert_drafts("--dialect mysql --table T", script, &["T(x int32?)"]);
}

#[test]
fn a_choice_of_schema_lasts_as_long_as_in_the_engine() {
    for (choice, end) in [
        ("SET search_path = s", "RESET search_path"),
        ("SET search_path = s", "RESET ALL"),
        ("SET search_path = s", "DISCARD ALL"),
        ("BEGIN; SET LOCAL search_path = s", "COMMIT"),
        (
            "BEGIN; SET LOCAL search_path = s; SAVEPOINT p; ROLLBACK TO p",
            "END",
        ),
        (
            "BEGIN; SET search_path = s; SET LOCAL search_path = u; COMMIT",
            "SET search_path TO DEFAULT",
        ),
        (
            "BEGIN; SELECT set_config('search_path', 'S, public', true)",
            "COMMIT",
        ),
        (
            "SELECT pg_catalog.set_config('search_path', '\"s\"', false); COMMIT",
            "RESET ALL",
        ),
    ] {
        let script = format!("{choice}; CREATE TABLE a (x int); {end}; CREATE TABLE b (y int);");
        assert_drafts(
            "--dialect postgres --db-schema s",
            &script,
            &["a(x int32?)"],
        );
        assert_drafts(
            "--dialect postgres --db-schema public",
            &script,
            &["b(y int32?)"],
        );
    }
    let script = "CREATE TABLE a (x int); ALTER TABLE a SET SCHEMA s; CREATE TABLE a (y int);";
    assert_drafts("--dialect postgres --db-schema s", script, &["a(x int32?)"]);
    assert_drafts(
        "--dialect postgres --db-schema public",
        script,
        &["a(y int32?)"],
    );
}

#[test]
fn a_table_that_the_engine_has_dropped_gives_up_its_name() {
    for (dialect, before) in [
        ("duckdb", "CREATE TABLE A (x int); CREATE OR REPLACE"),
        (
            "mssql2022",
            "CREATE TABLE A (x int)\nGO\nDROP TABLE a; CREATE",
        ),
        (
            "postgres",
            "CREATE TABLE a (x int); DROP SCHEMA public CASCADE; CREATE",
        ),
        (
            "mysql",
            "USE d; CREATE TABLE a (x int); DROP DATABASE d; USE d; CREATE",
        ),
        (
            "postgres",
            "CREATE TABLE a (x int); SET search_path = s, public; DROP TABLE a; RESET ALL; CREATE",
        ),
    ] {
        let script = format!("{before} TABLE a (y int);");
        assert_drafts(&format!("--dialect {dialect}"), script, &["a(y int32?)"]);
    }
    let script = "CREATE TABLE A (x int); CREATE TABLE IF NOT EXISTS a (y int);";
    assert_drafts("--dialect duckdb", script, &["A(x int32?)"]);
}

#[test]
fn a_statement_about_a_namesake_leaves_a_table_alone() {
    for (dialect, between) in [
        ("mysql", "USE e; DROP TABLE IF EXISTS a; USE d"),
        ("mysql", "USE e; ALTER TABLE a ADD y int; USE d"),
        ("mysql", "DROP TABLE IF EXISTS A"),
        ("mysql", "DROP TEMPORARY TABLE IF EXISTS a"),
        ("duckdb", "DROP SCHEMA e CASCADE"),
        (
            "duckdb",
            "CREATE TEMP TABLE a (y int); ALTER TABLE a ADD w int; DROP TABLE a",
        ),
    ] {
        let script = format!(
            "USE d; CREATE TABLE a (x int); {between};
             CREATE TABLE IF NOT EXISTS a (y int); ALTER TABLE a ADD z int;"
        );
        assert_drafts(
            &format!("--dialect {dialect}"),
            script,
            &["a(x int32?, z int32?)"],
        );
    }
}
