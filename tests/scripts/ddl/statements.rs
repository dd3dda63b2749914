//! What each statement does to a table.

use super::{assert_drafts, assert_refused};

#[test]
fn tables_are_drafted_as_the_last_statement_leaves_them() {
    let script = r#"
        CREATE TABLE Base (Id int CONSTRAINT first PRIMARY KEY, "Old""" text, gone int);
        CREATE TABLE IF NOT EXISTS base (other int);
        ALTER TABLE base DROP COLUMN gone, ADD COLUMN day date, DROP CONSTRAINT first;
        ALTER TABLE base RENAME COLUMN "Old""" TO "New";
        ALTER TABLE ONLY base ALTER COLUMN id TYPE bigint, ALTER COLUMN id SET NOT NULL;
        ALTER TABLE base ADD PRIMARY KEY (day);
        CREATE TABLE heir (own bool, twice int GENERATED ALWAYS AS (id * 2) VIRTUAL) INHERITS (base);
        CREATE TEMPORARY TABLE scratch (x xml);
        CREATE TABLE draft (x int);
        DROP TABLE draft;
        CREATE TABLE draft (y int);
        CREATE TABLE final (z int);
        DROP TABLE final;
        ALTER TABLE draft RENAME TO final;"#;
    let expected = [
        "base(id int64, New string?, day date key)",
        "heir(id int64, New string?, day date, own bool?, twice int32?)",
        "final(y int32?)",
    ];
    assert_drafts("--dialect postgres", script, &expected);
}

#[test]
fn what_a_routine_would_do_is_not_done() {
    let table = "CREATE TABLE t (id int PRIMARY KEY, amount int);";
    let body = "ALTER TABLE t DROP COLUMN amount; CREATE TABLE scratch (x int);";
    for (dialect, routine) in [
        (
            "mysql",
            "DELIMITER //\nCREATE DEFINER=`root`@`localhost` PROCEDURE p() BEGIN BODY END//\nDELIMITER ;",
        ),
        (
            "mysql",
            "DELIMITER ;;\n/*!50106 CREATE*/ /*!50117 DEFINER=a@b*/ /*!50106 EVENT e ON SCHEDULE EVERY 1 DAY DO BEGIN BODY END */ ;;\nDELIMITER ;",
        ),
        (
            "mssql2022",
            "GO\nCREATE OR ALTER PROC dbo.p AS BEGIN BODY END\nGO",
        ),
        ("mssql2022", "GO\nCREATE PROCEDURE p unheard of; BODY\nGO"),
        (
            "mssql2022",
            "GO\nCREATE TRIGGER g ON t AFTER INSERT AS BODY\nGO",
        ),
        (
            "postgres",
            "CREATE FUNCTION f() RETURNS void LANGUAGE plpgsql AS $$ BEGIN BODY CREATE TABLE u OF v; END $$;",
        ),
    ] {
        let script = format!(
            "{table}\n{}\nCREATE TABLE event (x int);",
            routine.replace("BODY", body)
        );
        let expected = ["t(id int32 key, amount int32?)", "event(x int32?)"];
        assert_drafts(&format!("--dialect {dialect}"), script, &expected);
    }
    let script = format!("{table} DO $$ BEGIN {body} END $$;");
    assert_drafts(
        "--dialect postgres",
        script,
        &["t(id int32 key)", "scratch(x int32?)"],
    );
}

#[test]
fn a_statement_that_cannot_be_followed_spoils_only_its_own_table() {
    for (dialect, statements, why) in [
        (
            "postgres",
            "CREATE TABLE public.t OF public.ty",
            "this form of CREATE TABLE",
        ),
        (
            "postgres",
            "CREATE TABLE t (x text CHECK (x IS DOCUMENT))",
            "this form of CREATE TABLE",
        ),
        (
            "duckdb",
            "CREATE TABLE t (x int);\nALTER TABLE t ADD COLUMN s.y int",
            "ALTER TABLE on line 3",
        ),
    ] {
        let script = format!("CREATE TABLE plain (x int);\n{statements};");
        let options = format!("--dialect {dialect}");
        assert_refused(&options, &script, &["line 2, table `t`", why, "--table"]);
        assert_drafts(
            &format!("{options} --table plain"),
            script,
            &["plain(x int32?)"],
        );
    }
    let script = "CREATE TABLE t (x int) PARTITION BY LIST (x); CREATE TEMP TABLE u OF ty;
        CREATE TABLE part PARTITION OF t (x WITH OPTIONS NOT NULL) DEFAULT;";
    assert_drafts("--dialect postgres", script, &["t(x int32?)"]);
}

#[test]
fn a_guarded_step_that_is_already_made_changes_nothing() {
    for (dialect, step) in [
        ("postgres", "ALTER TABLE t ADD IF NOT EXISTS b int NOT NULL"),
        (
            "mssql2022",
            "IF COL_LENGTH('t', 'a') IS NOT NULL EXEC sp_rename 't.a', 'b', 'COLUMN'",
        ),
    ] {
        let script = format!("CREATE TABLE t (b int); {step};");
        assert_drafts(&format!("--dialect {dialect}"), script, &["t(b int32?)"]);
    }
}

#[test]
fn a_statement_drops_before_it_adds() {
    let script = "CREATE TABLE t (a int PRIMARY KEY, b int, c int);
        ALTER TABLE t ADD PRIMARY KEY (b), DROP CONSTRAINT t_pkey, ADD c date, DROP c;";
    assert_drafts(
        "--dialect postgres",
        script,
        &["t(a int32, b int32 key, c date?)"],
    );
}

#[test]
fn mysql_renames_tables_and_adds_columns_in_its_own_way() {
    let script =
        "CREATE TABLE a (x int); ALTER TABLE a ADD (y int, z date NOT NULL); RENAME TABLE a TO b;";
    assert_drafts(
        "--dialect mysql",
        script,
        &["b(x int32?, y int32?, z date)"],
    );
}

#[test]
fn a_key_that_is_made_from_an_index_is_asked_for() {
    let script =
        "CREATE TABLE t (x int); ALTER TABLE t ADD CONSTRAINT k PRIMARY KEY USING INDEX i;";
    let said = assert_drafts("--dialect postgres", script, &["t(x int32?)"]);
    assert!(said.contains("add `key` yourself"), "{said}");
}

#[test]
fn like_puts_another_tables_columns_where_it_stands() {
    let models = "CREATE TABLE t (a int PRIMARY KEY, b text); CREATE TABLE date (d date NOT NULL);";
    let options = "--dialect postgres --table n";
    for (body, expected) in [
        ("(LIKE t)", "n(a int32, b string?)"),
        ("(x int, LIKE t)", "n(x int32?, a int32, b string?)"),
        (
            "(x int, LIKE public.t, y int, like date, PRIMARY KEY (b))",
            "n(x int32?, a int32, b string key, y int32?, d date)",
        ),
        ("(LIKE t, x int)", "n(a int32, b string?, x int32?)"),
        ("(LIKE t INCLUDING ALL)", "n(a int32 key, b string?)"),
        ("(LIKE t INCLUDING DEFAULTS)", "n(a int32, b string?)"),
        (
            "(LIKE t INCLUDING ALL EXCLUDING COMMENTS EXCLUDING INDEXES)",
            "n(a int32, b string?)",
        ),
        (
            "(LIKE date INCLUDING ALL, LIKE t EXCLUDING ALL INCLUDING INDEXES EXCLUDING STORAGE)",
            "n(d date, a int32 key, b string?)",
        ),
        ("(LIKE t) INHERITS (date)", "n(d date, a int32, b string?)"),
        ("(x int, \"like\" date)", "n(x int32?, like date?)"),
    ] {
        assert_drafts(
            options,
            format!("{models} CREATE TABLE n {body};"),
            &[expected],
        );
    }
    let script = "CREATE TABLE n (x int, LIKE u);";
    assert_refused(options, script, &["takes columns from `u`"]);
    let script = "CREATE TABLE n (x int, like long);";
    assert_drafts("--dialect spark", script, &["n(x int32?, like int64?)"]);
}

#[test]
fn a_copy_has_the_key_only_if_the_engine_copies_it() {
    for (dialect, copy, expected) in [
        ("mysql", "; CREATE TABLE n LIKE t", "n(a int32 key)"),
        ("mysql", "; CREATE TABLE n (LIKE t)", "n(a int32 key)"),
        ("postgres", "; CREATE TABLE n () INHERITS (t)", "n(a int32)"),
        (
            "postgres",
            "PARTITION BY LIST (a); CREATE TABLE n PARTITION OF t DEFAULT",
            "n(a int32 key)",
        ),
    ] {
        let script = format!("CREATE TABLE t (a int, PRIMARY KEY (a)) {copy};");
        assert_drafts(
            &format!("--dialect {dialect} --table n"),
            script,
            &[expected],
        );
    }
}

#[test]
fn a_key_is_dropped_by_the_name_that_it_has_by_then() {
    for (between, name) in [
        ("", "t_pkey"),
        ("ALTER TABLE u RENAME CONSTRAINT t_pkey TO k;", "k"),
    ] {
        let script = format!(
            "CREATE TABLE t (a int PRIMARY KEY); ALTER TABLE t RENAME TO u; {between}
             ALTER TABLE u DROP CONSTRAINT {name};"
        );
        assert_drafts("--dialect postgres", script, &["u(a int32)"]);
    }
}

#[test]
fn select_into_makes_a_table_whose_columns_are_not_known() {
    for (dialect, query) in [
        ("mssql2022", "SELECT x INTO n FROM t"),
        (
            "mssql2022",
            "IF 1 = 1 SELECT (SELECT 1) AS y INTO [dbo].[n] FROM t UNION SELECT 2",
        ),
        (
            "mssql2022",
            "WITH c AS (SELECT x FROM t) SELECT * INTO n FROM c",
        ),
        (
            "mssql2022",
            "SELECT * INTO n FROM OPENROWSET(BULK 'f', FORMATFILE = 'g') AS r",
        ),
        ("mssql2022", "SELECT * INTO n FROM t unheard of"),
        (
            "mssql2022",
            "CREATE TABLE n (y int); DROP TABLE n; SELECT x INTO n FROM t",
        ),
        ("postgres", "SELECT x AS into INTO UNLOGGED TABLE n FROM t"),
        ("postgres", "(SELECT x INTO n FROM t) UNION SELECT 2"),
        (
            "postgres",
            "WITH c AS (INSERT INTO t VALUES (1) RETURNING x) SELECT x INTO n FROM c",
        ),
    ] {
        let script = format!("CREATE TABLE t (x int);\n{query};");
        let options = format!("--dialect {dialect}");
        assert_refused(
            &options,
            &script,
            &["line 2, table `n`", "a query makes it"],
        );
        assert_drafts(&format!("{options} --table t"), script, &["t(x int32?)"]);
    }
}

#[test]
fn any_other_into_makes_no_lasting_table() {
    for (dialect, query) in [
        ("mssql2022", "SELECT x INTO #n FROM t"),
        ("mssql2022", "SELECT x INTO tempdb..#n FROM t"),
        ("mssql2022", "SELECT x FROM t INSERT INTO n SELECT 1"),
        (
            "mssql2022",
            "WITH c AS (SELECT x FROM t) DELETE FROM c OUTPUT deleted.x INTO n",
        ),
        (
            "mssql2022",
            "GO\nCREATE PROCEDURE p AS SELECT x INTO n FROM t",
        ),
        ("mssql2022", "SELECT x INTO n FROM t DROP TABLE n"),
        ("mssql2022", "SELECT x INTO @n FROM t"),
        ("mysql", "SELECT x INTO OUTFILE S3 's3://n' FROM t"),
        ("postgres", "SELECT 1\nINSERT INTO t VALUES (1)"),
        ("postgres", "SELECT x INTO TEMP n FROM t"),
        (
            "postgres",
            "WITH c AS (SELECT 1) INSERT INTO n SELECT * FROM c",
        ),
        (
            "postgres",
            "DO $$ DECLARE n int; BEGIN SELECT x INTO n FROM t; END $$",
        ),
        (
            "mysql",
            "SELECT x INTO @n FROM t; SELECT x FROM t INTO OUTFILE 'n'",
        ),
    ] {
        let script = format!("CREATE TABLE t (x int);\n{query};");
        assert_drafts(&format!("--dialect {dialect}"), script, &["t(x int32?)"]);
    }
}
