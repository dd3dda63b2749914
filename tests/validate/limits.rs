//! Hostile and huge input gets an answer.

use sql_check::roundtrip::check;

use crate::{EMITTED, WRITTEN, cases, error_lines, intact, syntax, validate};

/// A dialect, and what stands before, round, in and after each level.
const NESTINGS: [(&str, [&str; 5]); 9] = [
    ("postgres", ["SELECT ", "(", "1", ")", ""]),
    ("postgres", ["SELECT ", "f(", "1", ")", ""]),
    (
        "postgres",
        ["SELECT * FROM ", "(SELECT * FROM ", "t", ") AS s", ""],
    ),
    (
        "postgres",
        ["SELECT ", "CASE WHEN a THEN ", "1", " END", ""],
    ),
    (
        "postgres",
        ["DO $$ BEGIN ", "IF a THEN ", "NULL;", " END IF;", " END $$"],
    ),
    ("duckdb", ["SELECT ", "[", "1", "]", ""]),
    ("mssql2022", ["", "BEGIN ", "PRINT 1", " END", ""]),
    (
        "mysql",
        [
            "DELIMITER //\nCREATE PROCEDURE p() ",
            "BEGIN ",
            "DO 1",
            "; END",
            "",
        ],
    ),
    ("spark", ["", "BEGIN ", "SELECT 1", "; END", ""]),
];

#[test]
fn nesting_works_up_to_the_limit_and_is_refused_by_name_past_it() {
    for (dialect, [before, open, inside, close, after]) in NESTINGS {
        let nested = |depth| {
            [
                before,
                &open.repeat(depth),
                inside,
                &close.repeat(depth),
                after,
            ]
            .concat()
        };
        assert_eq!(validate(dialect, nested(199)).findings, [], "{open}");
        check(syntax(dialect), &nested(199)).unwrap();
        for depth in [202, 3000] {
            let findings = validate(dialect, nested(depth)).findings;
            assert!(
                findings[0].message.contains("limit of 200 levels"),
                "{open}: {findings:?}"
            );
        }
    }
}

#[test]
fn nesting_without_brackets_is_refused_too() {
    for (before, level) in [("SELECT ", "NOT "), ("SELECT ", "- "), ("", "EXPLAIN ")] {
        let findings = validate(
            "postgres",
            [before, &level.repeat(5000), "SELECT 1"].concat(),
        )
        .findings;
        assert!(
            findings[0].message.contains("limit of 200 levels"),
            "{level}: {findings:?}"
        );
    }
}

/// Found by fuzzing: each unclosed bracket doubled the time, so that this never ended.
#[test]
fn many_unclosed_brackets_get_one_error() {
    for (dialect, _) in WRITTEN {
        for open in ["(", "f(", "(SELECT ", "[a IF "] {
            let script = format!("SELECT {}", open.repeat(60));
            assert_eq!(error_lines(dialect, script), [1], "{dialect}: {open}");
        }
    }
}

/// Found by fuzzing: the stock parser's own limit does not count joins, and the stack overflowed.
#[test]
fn joins_that_wait_for_their_conditions_are_nesting() {
    let joins = |count| format!("SELECT 1 FROM t{} ,", " JOIN u".repeat(count));
    assert_eq!(error_lines("postgres", joins(199)), [1]);
    assert!(
        validate("postgres", joins(5000)).findings[0]
            .message
            .contains("limit of 200 levels")
    );
}

#[test]
fn a_long_chain_of_else_if_is_not_nesting() {
    assert_eq!(
        validate(
            "mssql2022",
            format!("{}PRINT 0", "IF @a = 1 PRINT 1 ELSE ".repeat(500))
        )
        .findings,
        []
    );
}

#[test]
fn a_long_list_of_like_options_is_read_once() {
    let script = format!("CREATE TABLE n (LIKE t{})", " INCLUDING ALL".repeat(20_000));
    assert_eq!(validate("postgres", script).findings, []);
}

#[test]
fn a_statement_too_large_for_memory_is_refused_by_name() {
    for (script, limit) in [
        (
            format!("SELECT 1{}", ",1".repeat(1_000_001)),
            "2000000 tokens",
        ),
        (
            format!("SELECT 1{}", "+1".repeat(200_001)),
            "200000 operators",
        ),
        (
            format!("SELECT 1{}", " UNION SELECT 1".repeat(20_001)),
            "20000 unions",
        ),
    ] {
        assert!(
            validate("postgres", script).findings[0]
                .message
                .contains(limit),
            "{limit}"
        );
    }
}

#[test]
fn the_reading_stops_after_many_errors_and_says_so() {
    let findings = validate("duckdb", "x;\n".repeat(5000)).findings;
    assert_eq!(findings.len(), 1001);
    assert!(findings[1000].message.contains("the reading stopped here"));
}

#[test]
fn a_binary_file_gets_one_error() {
    let findings = validate("mysql", b"PAR1\x15\x00\xff\xfe'(((").findings;
    assert_eq!(findings.len(), 1);
    assert!(findings[0].message.contains("not a text file"));
}

#[test]
fn rows_quotes_and_line_numbers_carry_over_from_one_window_to_the_next() {
    let lines = format!("{};\n", "é".repeat(499)).repeat(4500);
    let script =
        format!("COPY t FROM stdin;\n{lines}\\.\nSELECT 1; SELECT '\n{lines}', 2 3;\nSELECT 4;");
    assert_eq!(error_lines("postgres", script), [9004]);
}

#[test]
fn mangled_scripts_get_findings_inside_the_script() {
    const PARTS: [&str; 24] = [
        "'", "\"", "`", "(", ")", "[", "]", ";", ",", "\n", "\\", ":", ".", "$$", "$(", "/*", "*/",
        "/*!", "é", "\nGO\n", " END ", " BEGIN ", "@", "",
    ];
    let mut random = fastrand::Rng::with_seed(6);
    for (dialect, file) in WRITTEN.into_iter().chain(EMITTED) {
        for case in cases(file).flat_map(|case| std::iter::repeat_n(intact(case), 20)) {
            let mut script = case;
            for _ in 0..random.usize(1..5) {
                let start = script.floor_char_boundary(random.usize(..=script.len()));
                let end = script.floor_char_boundary(start + random.usize(..8));
                script.replace_range(start..end, PARTS[random.usize(..PARTS.len())]);
            }
            let findings = validate(dialect, &script).findings;
            let lines = 1..=script.split('\n').count() as u64;
            assert!(
                findings.iter().all(|found| lines.contains(&found.line)),
                "{script}\n{findings:?}"
            );
            assert!(
                findings.is_empty() || check(syntax(dialect), &script).is_err(),
                "{script}"
            );
        }
    }
}
