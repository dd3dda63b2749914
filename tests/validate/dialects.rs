//! What one engine takes and another refuses, though the stock parser reads it in all.

use crate::{error_lines, validate};

/// The columns of `verdicts.txt`.
const DIALECTS: [&str; 5] = ["duckdb", "mssql2022", "mysql", "postgres", "spark"];

#[test]
fn each_statement_gets_the_verdict_of_each_engine() {
    let lines = include_str!("verdicts.txt").lines();
    let mut faults = Vec::new();
    for line in lines.filter(|line| !line.is_empty() && !line.starts_with('#')) {
        let (marks, statement) = line.split_once(' ').unwrap();
        for (dialect, mark) in DIALECTS.into_iter().zip(marks.chars()) {
            let summary = validate(dialect, format!("{statement};")).summary;
            let holds = match mark {
                '+' => summary.error + summary.unchecked == 0,
                'x' => summary.error > 0,
                _ => true,
            };
            if !holds {
                faults.push(format!("{dialect}: {line}"));
            }
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn a_refusal_points_at_the_word_and_says_why() {
    for (dialect, script, column, message) in [
        (
            "mysql",
            "SELECT a AS key FROM t",
            13,
            "keyword `key`; if it is a name, quote it",
        ),
        ("postgres", "SELECT a * FROM t", 12, "keyword `FROM`"),
        (
            "postgres",
            "SELECT 1 + nullif(a)",
            12,
            "`nullif` takes two arguments",
        ),
        ("postgres", "SELECT a = b = c", 16, "a chain of comparisons"),
        (
            "spark",
            "INSERT INTO t VALUES (1, N'a')",
            26,
            "N before a string",
        ),
        (
            "mysql",
            "SELECT a FROM t FETCH FIRST 1 ONLY",
            17,
            "is written `FETCH FIRST n ROWS ONLY`",
        ),
        (
            "spark",
            "SELECT a FROM t FETCH FIRST 1 ROWS ONLY",
            17,
            "does not allow FETCH",
        ),
        (
            "mssql2022",
            "SELECT a FROM t WHERE a = 1 AND b",
            33,
            "a value as a condition",
        ),
        (
            "mssql2022",
            "DECLARE @a int WITH c AS (SELECT 1 a) SELECT 1",
            16,
            "must end with `;`",
        ),
    ] {
        let found = &validate(dialect, script).findings[0];
        assert!(
            found.column == column && found.message.contains(message),
            "{found:?}"
        );
    }
}

#[test]
fn a_clients_variable_may_be_a_whole_condition() {
    assert_eq!(
        validate("mssql2022", "SELECT a FROM t WHERE $(filter)").findings,
        []
    );
}

#[test]
fn a_call_that_a_clients_variable_may_complete_is_unchecked() {
    let summary = validate("mssql2022", "SELECT NULLIF($(both))").summary;
    assert_eq!((summary.error, summary.unchecked), (0, 1));
}

#[test]
fn a_lone_carriage_return_ends_a_comment_where_the_engine_says_so() {
    for dialect in ["duckdb", "mssql2022", "postgres", "spark"] {
        assert_eq!(error_lines(dialect, "-- a\rSELEC 1;\r"), [1], "{dialect}");
        assert_eq!(
            error_lines(dialect, "SELECT 1 -- a\r) ;\r"),
            [1],
            "{dialect}"
        );
        let summary = validate(dialect, "SELECT (1 -- it's\r); -- b\rSELECT 2;\r").summary;
        assert_eq!((summary.ok, summary.error), (2, 0), "{dialect}");
    }
    let summary = validate("mysql", "SELECT 1; -- a\rSELEC 2;\r").summary;
    assert_eq!((summary.ok, summary.error, summary.unchecked), (1, 0, 1));
    assert_eq!(validate("mysql", "SELECT 1; -- a\r\r\n# b\r").findings, []);
}

#[test]
fn a_variable_after_a_string_is_not_joined_to_it() {
    let summary = validate("spark", "SELECT a FROM t WHERE a = 'x' ${more} b = 1;").summary;
    assert_eq!((summary.error, summary.unchecked), (0, 1));
}
