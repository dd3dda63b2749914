//! Each kind of statement that we emit survives the round trip, and no broken form of it does.

use sql_check::ErrorKind;
use sql_check::roundtrip::check;

use crate::{EMITTED, breakages, cases, intact, syntax};

#[test]
fn each_kind_that_we_emit_passes() {
    let mut faults = Vec::new();
    for (dialect, file) in EMITTED {
        let errors = cases(file).filter_map(|case| check(syntax(dialect), &intact(case)).err());
        faults.extend(errors.map(|error| format!("{dialect}: {error}")));
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn each_broken_form_is_refused() {
    let mut passed = Vec::new();
    for (dialect, file) in EMITTED {
        assert!(
            cases(file).all(|case| case.contains('«')),
            "a {dialect} case marks no fault"
        );
        passed.extend(
            cases(file)
                .flat_map(breakages)
                .filter(|script| check(syntax(dialect), script).is_ok()),
        );
    }
    assert!(passed.is_empty(), "{}", passed.join("\n\n"));
}

#[test]
fn the_error_shows_the_line() {
    let error = check(syntax("postgres"), "SELECT 1;\nSELEC 2;\n").unwrap_err();
    assert_eq!(error.kind(), ErrorKind::InvalidSql);
    let expected =
        "line 2, column 1: unexpected `SELEC`; did you mean `SELECT`?\n2 | SELEC 2;\n  | ^\n";
    assert!(error.to_string().starts_with(expected), "{error}");
}

#[test]
fn what_the_stock_parser_drops_is_refused_also_inside_our_grammars() {
    let query = "SELECT 1 FROM a FULL OUTER JOIN b ON 1 = 1";
    for (dialect, script) in [
        ("postgres", query.to_owned()),
        (
            "postgres",
            format!("DO $$ BEGIN IF EXISTS ({query}) THEN NULL; END IF; END $$"),
        ),
        (
            "mssql2022",
            format!("BEGIN TRY {query} END TRY BEGIN CATCH END CATCH"),
        ),
        ("spark", format!("BEGIN {query}; END")),
    ] {
        let error = check(syntax(dialect), &script).unwrap_err().to_string();
        assert!(
            error.contains("sqlparser prints `JOIN` where `OUTER` was written"),
            "{error}"
        );
    }
}

#[test]
fn an_unchecked_statement_is_refused() {
    let error = check(syntax("postgres"), "CREATE PUBLICATION p FOR ALL TABLES").unwrap_err();
    assert!(error.to_string().contains("does not cover"), "{error}");
}

#[test]
fn a_long_chain_needs_no_large_stack_from_the_caller() {
    let chain = format!("SELECT 1{}", " || 'a'".repeat(20_000));
    let unions = format!("SELECT 1{}", " UNION ALL SELECT 1".repeat(5_000));
    let small_stack = std::thread::Builder::new().stack_size(256 << 10);
    let checking = small_stack
        .spawn(move || [chain, unions].map(|script| check(syntax("postgres"), &script).is_ok()));
    assert_eq!(checking.unwrap().join().unwrap(), [true; 2]);
}

#[test]
fn awkward_text_stays_inside_its_quotes() {
    const PARTS: [&str; 16] = [
        "'", "\"", "`", "]", "\\", ";", "\n", "\nGO\n", "--", "/*", "*/", ":a", "$$", "#", "é",
        "\\.",
    ];
    let mut random = fastrand::Rng::with_seed(6);
    for _ in 0..200 {
        let text: String = (0..random.usize(1..6))
            .map(|_| PARTS[random.usize(..PARTS.len())])
            .collect();
        let doubled = |mark: &str| text.replace(mark, &mark.repeat(2));
        let escaped = text.replace('\\', r"\\").replace('\'', r"\'");
        for (dialect, script) in [
            (
                "postgres",
                format!(
                    "SELECT '{}', E'{escaped}' AS \"{}\";",
                    doubled("'"),
                    doubled("\"")
                ),
            ),
            (
                "duckdb",
                format!("SELECT '{}' AS \"{}\";", doubled("'"), doubled("\"")),
            ),
            (
                "mssql2022",
                format!("SELECT N'{}' AS [{}];", doubled("'"), doubled("]")),
            ),
            (
                "mysql",
                format!("SELECT '{escaped}' AS `{}`;", doubled("`")),
            ),
            (
                "spark",
                format!("SELECT '{escaped}' AS `{}`;", doubled("`")),
            ),
        ] {
            check(syntax(dialect), &script).unwrap_or_else(|error| panic!("{dialect}: {error}"));
        }
    }
}

#[test]
fn a_fault_in_one_item_of_a_long_list_is_found() {
    let list = |last: &str| format!("SELECT {}{last}, 1 FROM t;", "abs(abs(a)), ".repeat(5000));
    check(syntax("postgres"), &list("abs(abs(a))")).unwrap();
    for last in [
        "abs(abs(a b))",
        "abs(abs(order))",
        "abs(abs(a)) AS",
        "CASE WHEN a THEN END",
        "abs((SELECT 1 FROM a FULL OUTER JOIN b ON 1 = 1))",
    ] {
        assert!(check(syntax("postgres"), &list(last)).is_err(), "{last}");
    }
}

#[test]
fn a_statement_has_the_same_verdict_however_long_its_list() {
    for (dialect, script, item, is_valid) in [
        (
            "postgres",
            "INSERT INTO t (@f(g(1)), b) SELECT 1;",
            "a, ",
            false,
        ),
        ("postgres", "VALUES @f(g(1)), (2);", "(1), ", false),
        ("mssql2022", "EXEC p @f(g(1)), 2;", "1, ", false),
        (
            "mysql",
            "CREATE TABLE t (@UNIQUE (a(10)));",
            "a text, ",
            true,
        ),
    ] {
        for count in [1, 20_000] {
            let verdict = check(syntax(dialect), &script.replace('@', &item.repeat(count)));
            assert_eq!(verdict.is_ok(), is_valid, "{script} {count}");
        }
    }
}

#[test]
fn a_statement_of_ours_may_pass_the_limit_on_operators() {
    let script = format!("SELECT {}1;", "(((1))), ".repeat(40_000));
    check(syntax("duckdb"), &script).unwrap();
}
