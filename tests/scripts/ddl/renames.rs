//! What is renamed, or moved to another schema.

use super::{assert_drafts, assert_refused};

const MSSQL: &str = "--dialect mssql2022";

#[test]
fn sp_rename_is_followed_however_it_is_called() {
    let (same, table, column) = (
        "t(a int32 key, b c date?)",
        "u(a int32 key, b c date?)",
        "t(z int32 key, b c date?)",
    );
    for (call, expected) in [
        ("EXEC sp_rename 't', 'u'", table),
        ("GO\nsp_rename t, u", table),
        (
            "EXECUTE @status = [sys].[sp_rename] N'[dbo].[T]', N'u', 'object'",
            table,
        ),
        ("EXEC shop..sp_rename 't', 'u', NULL", table),
        ("EXEC sp_rename 't.a', 'z'", column),
        ("EXEC sp_rename 'shop.dbo.t.\"a\"', 'z', 'COLUMN'", column),
        (
            "EXEC sp_rename @objtype = 'COLUMN', @newname = 'z', @objname = 'dbo.t.a'",
            column,
        ),
        (
            "EXEC sp_rename 't.b c', '[it''s]'",
            "t(a int32 key, [it's] date?)",
        ),
        (
            "EXEC sp_rename 't', 'x.]y' EXEC sp_rename '[x.]]y]', 'u'",
            table,
        ),
        ("EXEC sp_rename 't.a', 'z', 'INDEX'", same),
        ("EXEC sp_rename 'a_view', 'u'", same),
        ("EXEC other.sys.sp_rename 't', 'u'", same),
        (
            "GO\nCREATE PROCEDURE p AS EXEC sp_rename 't', 'u' EXEC sp_rename @a, @b",
            same,
        ),
    ] {
        let script = format!("USE shop CREATE TABLE t (a int PRIMARY KEY, [b c] date)\n{call}");
        assert_drafts(MSSQL, script, &[expected]);
    }
}

#[test]
fn a_column_is_not_taken_for_the_table_of_its_name() {
    let script = "CREATE TABLE orders (customer int) CREATE TABLE customer (id int)
        EXEC sp_rename 'orders.customer', 'buyer'";
    assert_drafts(
        MSSQL,
        script,
        &["orders(buyer int32?)", "customer(id int32?)"],
    );
}

#[test]
fn a_table_that_is_rebuilt_under_another_name_replaces_the_old_one() {
    let script = "CREATE TABLE dbo.t (a int) CREATE TABLE dbo.Tmp_t (a bigint NOT NULL)
        DROP TABLE dbo.t EXECUTE sp_rename N'dbo.Tmp_t', N't', 'OBJECT'
        ALTER TABLE dbo.t ADD CONSTRAINT k PRIMARY KEY (a)";
    assert_drafts(MSSQL, script, &["t(a int64 key)"]);
}

#[test]
fn keys_types_and_databases_are_found_under_their_new_names() {
    let (dropped, added) = ("t(a int32)", "t(a int32 key, b date?)");
    for (options, statements, expected) in [
        (
            MSSQL,
            "EXEC sp_rename 'dbo.k', 'j'; ALTER TABLE t DROP CONSTRAINT j",
            dropped,
        ),
        (
            MSSQL,
            "EXEC sp_rename 't.k', 'j', 'INDEX'; ALTER TABLE t DROP CONSTRAINT j",
            dropped,
        ),
        (
            "--dialect postgres",
            "ALTER INDEX IF EXISTS k RENAME TO j; ALTER TABLE t DROP CONSTRAINT j",
            dropped,
        ),
        (
            MSSQL,
            "CREATE TYPE e FROM date; CREATE TYPE d FROM int; DROP TYPE d; EXEC sp_rename 'e', 'd', 'USERDATATYPE'; ALTER TABLE t ADD b d",
            added,
        ),
        (
            MSSQL,
            "CREATE TYPE dbo.d FROM date; ALTER SCHEMA s TRANSFER TYPE::dbo.d; ALTER TABLE t ADD b s.d",
            added,
        ),
        (
            "--dialect postgres",
            "CREATE DOMAIN r.e AS date; ALTER DOMAIN r.e RENAME TO d; ALTER SCHEMA r RENAME TO s; ALTER TABLE t ADD b s.d",
            added,
        ),
    ] {
        let script = format!("CREATE TABLE t (a int CONSTRAINT k PRIMARY KEY); {statements};");
        assert_drafts(options, script, &[expected]);
    }
    for rename in [
        "ALTER DATABASE a MODIFY NAME = b",
        "EXEC sp_rename 'a', 'b', 'DATABASE'",
    ] {
        let script =
            format!("USE a; CREATE TABLE t (x int); {rename}; USE b; ALTER TABLE t ADD y int");
        assert_drafts(MSSQL, script, &["t(x int32?, y int32?)"]);
    }
}

#[test]
fn a_rename_that_cannot_be_followed_is_refused() {
    for (call, words) in [
        ("EXEC sp_rename @old, 'u'", ["line 2", "not written out"]),
        (
            "EXEC sp_rename 't', @newname = @new",
            ["line 2", "not written out"],
        ),
        (
            "EXEC sp_rename 't', '$(new)'",
            ["line 2", "not written out"],
        ),
        (
            "EXEC sp_rename 't' + 'x', 'u'",
            ["line 2", "write the statement plainly"],
        ),
        (
            "EXEC sp_rename 't.b', 'c', 'COLUMN'",
            ["table `t`", "`b`, which it lacks"],
        ),
    ] {
        assert_refused(MSSQL, &format!("CREATE TABLE t (a int);\n{call}"), &words);
    }
}

#[test]
fn a_table_goes_with_its_schema_or_to_another() {
    for (dialect, change) in [
        ("mssql2022", "ALTER SCHEMA s TRANSFER t"),
        ("mssql2022", "ALTER SCHEMA [s] TRANSFER OBJECT::[dbo].[t]"),
        ("postgres", "ALTER SCHEMA public RENAME TO S"),
        (
            "postgres",
            "CREATE TABLE s.t (old int); DROP SCHEMA s CASCADE; ALTER SCHEMA public RENAME TO s",
        ),
    ] {
        let script = format!(
            "CREATE TABLE t (x int); CREATE TABLE o.t (w int); {change};
             CREATE TABLE t (z int); ALTER TABLE s.t ADD y int;"
        );
        let options = |schema| format!("--dialect {dialect} --db-schema {schema}");
        assert_drafts(&options("s"), &script, &["t(x int32?, y int32?)"]);
        assert_drafts(&options("o"), &script, &["t(w int32?)"]);
    }
}

#[test]
fn a_key_whose_usual_name_was_taken_is_found_by_its_number() {
    assert_drafts(
        "--dialect postgres",
        "CREATE TABLE t (a int PRIMARY KEY); ALTER TABLE t RENAME TO old;
         CREATE TABLE t (a int PRIMARY KEY); ALTER TABLE t DROP CONSTRAINT t_pkey1;",
        &["old(a int32 key)", "t(a int32)"],
    );
}
