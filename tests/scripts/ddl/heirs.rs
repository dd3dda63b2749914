//! What a change to a table does to its partitions, and to the tables that inherit from it.

use super::{assert_drafts, assert_refused};

const CHILD: &str = "--dialect postgres --table c";

#[test]
fn a_change_to_a_parent_reaches_the_tables_that_inherit_from_it() {
    let tables = "CREATE TABLE p (a int NOT NULL, b int); CREATE TABLE l () INHERITS (p);
        CREATE TABLE r () INHERITS (p); CREATE TABLE c (b int) INHERITS (l, r);";
    let same = "c(a int32, b int32?)";
    for (changes, expected) in [
        ("p ADD z date PRIMARY KEY", "c(a int32, b int32?, z date)"),
        ("p ADD PRIMARY KEY (b)", "c(a int32, b int32)"),
        ("p RENAME a TO z", "c(z int32, b int32?)"),
        ("p ALTER a TYPE bigint", "c(a int64, b int32?)"),
        (
            "p ALTER a DROP NOT NULL, ALTER b SET NOT NULL",
            "c(a int32?, b int32)",
        ),
        ("p DROP a, DROP b", "c(b int32?)"),
        ("p ADD z date; p DROP z", same),
        ("ONLY p ALTER b SET NOT NULL", same),
        ("ONLY p DROP a; l DROP a", same),
        ("ONLY p DROP a; l DROP a; r DROP a", "c(b int32?)"),
        ("r NO INHERIT p; p DROP a", same),
        ("c NO INHERIT l; l ADD z date", same),
        (
            "c NO INHERIT l; c NO INHERIT r; c INHERIT p; p DROP a, ADD z date",
            "c(a int32, b int32?, z date?)",
        ),
        ("p RENAME TO q; q DROP a", "c(b int32?)"),
        ("p INHERIT c; p DROP a", "c(b int32?)"),
    ] {
        let changes = changes.replace(';', "; ALTER TABLE");
        assert_drafts(
            CHILD,
            format!("{tables} ALTER TABLE {changes};"),
            &[expected],
        );
    }
}

#[test]
fn a_partition_has_its_parents_columns_and_key_until_it_is_detached() {
    let parent = "CREATE TABLE p (a int, b int) PARTITION BY LIST (a);";
    let changes = "ALTER TABLE p DROP b, ADD z date, ADD PRIMARY KEY (a);";
    let attached = "CREATE TABLE c (LIKE p); ALTER TABLE p ATTACH PARTITION c DEFAULT;";
    let expected = "c(a int32 key, z date?)";
    for script in [
        format!("{parent} CREATE TABLE c PARTITION OF p DEFAULT; {changes}"),
        format!("{parent} {attached} {changes}"),
        format!("{parent} {changes} {attached}"),
    ] {
        assert_drafts(CHILD, &script, &[expected]);
        let unkeyed = format!("{script} ALTER TABLE p DROP CONSTRAINT p_pkey;");
        assert_drafts(CHILD, unkeyed, &["c(a int32, z date?)"]);
        let detached = format!("{script} ALTER TABLE p DETACH PARTITION c; ALTER TABLE p DROP z;");
        assert_drafts(
            "--dialect postgres",
            detached,
            &["p(a int32 key)", expected],
        );
    }
}

#[test]
fn a_partition_is_dropped_with_its_parent() {
    let tables = "CREATE TABLE p (a int) PARTITION BY LIST (a);
        CREATE TABLE IF NOT EXISTS c PARTITION OF p DEFAULT;";
    let script = format!("{tables} DROP TABLE p; {}", tables.replace("int", "date"));
    assert_drafts(CHILD, script, &["c(a date?)"]);
}

#[test]
fn a_change_that_cannot_be_followed_spoils_the_heirs_too() {
    let script = "CREATE TABLE p (a int); CREATE TABLE c () INHERITS (p);
        ALTER TABLE p ADD x text CHECK (x IS DOCUMENT);";
    assert_refused(CHILD, script, &["table `c`", "ALTER TABLE on line 2"]);
}
