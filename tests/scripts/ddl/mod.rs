//! `init --dialect`, from `CREATE TABLE` statements.

mod heirs;
mod names;
mod renames;
mod statements;
mod types;

use std::fs;

use sql_check::contract::{Contract, EmptyCells, Table};

use crate::sql_check;

/// The drafted tables or the refusal, and all that was printed.
fn init(options: &str, script: impl AsRef<[u8]>) -> (Vec<Table>, String) {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("schema.sql"), script).unwrap();
    let (code, said) = sql_check(&folder, &format!("init schema.sql {options}"));
    if code != 0 {
        assert_eq!(
            (code, fs::read_dir(&folder).unwrap().count()),
            (2, 1),
            "{said}"
        );
        return (Vec::new(), said);
    }
    let dialect = options.split(' ').nth(1).unwrap();
    let (code, script) = sql_check(&folder, &format!("record --dialect {dialect}"));
    assert_eq!(code, 0, "{script}");
    let contract = Contract::read(folder.path().join("export_contract.yaml"));
    (contract.unwrap().tables, said)
}

/// Such as `t(id int32 key, name string(8)?)`, where `?` is for nullable.
fn outline(table: &Table) -> String {
    let columns = table.columns.iter().enumerate().map(|(position, column)| {
        let length = column.max_length.map(|length| format!("({length})"));
        let mark = match (table.key.contains(&position), column.nullable) {
            (true, _) => " key",
            (_, true) => "?",
            _ => "",
        };
        format!(
            "{} {}{}{mark}",
            column.name,
            column.data_type,
            length.unwrap_or_default()
        )
    });
    format!("{}({})", table.name, columns.collect::<Vec<_>>().join(", "))
}

#[track_caller]
fn assert_drafts(options: &str, script: impl AsRef<[u8]>, expected: &[&str]) -> String {
    let (tables, said) = init(options, script);
    assert_eq!(
        tables.iter().map(outline).collect::<Vec<_>>(),
        expected,
        "{said}"
    );
    said
}

#[track_caller]
fn assert_refused(options: &str, script: &str, words: &[&str]) {
    let said = assert_drafts(options, script, &[]);
    assert!(words.iter().all(|word| said.contains(word)), "{said}");
}

#[test]
fn a_script_from_ssms_is_read_in_utf16() {
    let script = "USE [Shop]
GO
/****** Object:  Table [sales].[Order]]s]    Script Date: 01/02/2024 ******/
SET ANSI_NULLS ON
GO
CREATE TYPE [dbo].[Phone] FROM [nvarchar](25) NULL
GO
CREATE TABLE [sales].[Order]]s](
\t[Id] [int] IDENTITY(1,1) NOT NULL,
\t[Größe] [decimal](9, 2) NULL,
\t[Phone] [dbo].[Phone] NULL,
\t[At] [datetime2](7) NOT NULL,
 CONSTRAINT [PK_Orders] PRIMARY KEY CLUSTERED
(
\t[ID] ASC
)WITH (PAD_INDEX = OFF, ALLOW_ROW_LOCKS = ON) ON [PRIMARY]
) ON [PRIMARY] TEXTIMAGE_ON [PRIMARY]
GO
ALTER TABLE [sales].[Order]]s] ADD  DEFAULT (sysdatetime()) FOR [At]
GO
CREATE TABLE #work (x xml)
IF OBJECT_ID('sales.Lines') IS NULL
BEGIN
    CREATE TABLE [sales].[Lines] ([No] [tinyint] NOT NULL, [Note] [varchar](5))
END
GO
ALTER TABLE [sales].[Lines] ALTER COLUMN [Note] [nvarchar](9) NOT NULL
GO
ALTER TABLE [sales].[Lines] WITH CHECK ADD CONSTRAINT [PK_Lines] PRIMARY KEY NONCLUSTERED ([No] DESC)
GO
";
    let script = format!("\u{feff}{}", script.replace('\n', "\r\n"));
    let bytes: Vec<u8> = script.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let expected = [
        "Order]s(Id int32 key, Größe decimal(9,2)?, Phone string(25)?, At timestamp)",
        "Lines(No int16 key, Note string(9))",
    ];
    let said = assert_drafts("--dialect mssql2022", bytes, &expected);
    assert!(said.contains("column `At`: `record` stops at"), "{said}");
    assert!(
        said.contains("record --dialect mssql2022 --db-schema sales"),
        "{said}"
    );
}

#[test]
fn an_exclusion_covers_every_spelling_of_the_name() {
    let script = "CREATE TABLE a (x int, SSN int); CREATE TABLE b (y int, ssn int);";
    let expected = ["a(x int32?)", "b(y int32?)"];
    assert_drafts("--dialect mysql --exclude ssn", script, &expected);
}

#[test]
fn only_nullable_text_needs_a_token() {
    let script = "CREATE TABLE a (x text); CREATE TABLE b (x text NOT NULL, y int);";
    let (tables, _) = init("--dialect postgres", script);
    assert_eq!(tables[0].empty_cells, EmptyCells::NullToken("\\N".into()));
    assert!(matches!(tables[1].empty_cells, EmptyCells::Rules { .. }));
}

#[test]
fn each_refusal_names_its_cure_and_the_cure_works() {
    let script = "CREATE TABLE a.t (id int, net inet, PRIMARY KEY (id, net));\n\
                  CREATE TABLE a.made AS SELECT 1;\nCREATE TABLE b.t (x int);";
    let refused = |options: &str, words: &[&str]| {
        assert_refused(
            format!("--dialect postgres {options}").trim(),
            script,
            words,
        );
    };
    refused("", &["several schemas: `a`, `b`", "--db-schema"]);
    refused("--db-schema c", &["choose one of `a`, `b`"]);
    refused(
        "--db-schema a",
        &["schema.sql, line 1, table `t`, column `net`", "--exclude"],
    );
    refused(
        "--db-schema a --exclude net",
        &["line 2, table `made`", "--table"],
    );
    refused("--db-schema a --table u", &["no table `u`", "`t`, `made`"]);
    refused("--db-schema b --exclude nte", &["`nte`"]);
    refused("--db-schema b --delimiter tab", &["cannot be used with"]);
    let options = "--dialect postgres --db-schema a --exclude net --table t";
    let said = assert_drafts(options, script, &["t(id int32)"]);
    assert!(said.contains("it has no `key`"), "{said}");

    assert_refused("--out .", script, &["--dialect"]);
    assert_refused("--dialect postgres", "SELECT 1;", &["no CREATE TABLE"]);
    assert_refused(
        "--dialect postgres",
        "CREATE TABLE t (a int,, b);",
        &["line 1"],
    );
    assert_refused("--dialect postgres", "CREATE TABLE t (LIKE u);", &["`u`"]);
    assert_refused(
        "--dialect duckdb",
        "CREATE TABLE t (a int, PRIMARY KEY (b));",
        &["`b`"],
    );
}
