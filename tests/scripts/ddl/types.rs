//! What each declared type is drafted as.

use super::{assert_drafts, assert_refused};

/// Each of `cases` is `SQL TYPE = ours`, or `SQL TYPE = -` for a refusal.
#[track_caller]
fn assert_types(dialect: &str, cases: &str) {
    let cases = cases
        .split(';')
        .map(|case| case.trim().split_once(" = ").unwrap());
    let (refused, held): (Vec<_>, Vec<_>) = cases.partition(|(_, ours)| *ours == "-");
    let columns = |types: Vec<&str>| {
        let columns = types
            .iter()
            .enumerate()
            .map(|(place, kind)| format!("c{place} {kind}"));
        columns.collect::<Vec<_>>()
    };
    let script = |cases: &[(&str, &str)]| {
        let columns = columns(cases.iter().map(|case| case.0).collect());
        format!("CREATE TABLE t ({});", columns.join(", "))
    };
    let options = format!("--dialect {dialect}");
    let expected = columns(held.iter().map(|case| case.1).collect()).join("?, ");
    assert_drafts(&options, script(&held), &[&format!("t({expected}?)")]);
    let names: Vec<_> = (0..refused.len())
        .map(|place| format!("`c{place}`"))
        .collect();
    let names: Vec<_> = names.iter().map(String::as_str).collect();
    assert_refused(&options, &script(&refused), &names);
}

#[test]
fn each_dialect_reads_types_in_its_own_way() {
    assert_types(
        "postgres",
        "int8 = int64; float = float64; float(24) = float32; real = float32;
         numeric(7) = decimal(7,0); character varying(8) = string(8); public.citext = string;
         timestamp(3) with time zone = timestamptz; time(0) without time zone = time; bytea = binary;
         numeric(39,2) = -; numeric(2,-3) = -; time with time zone = -; varchar(3)[] = -; bit(1) = -;
         interval = -; \"char\" = -; money = -; unheard_of = -",
    );
    assert_types(
        "mssql2022",
        "tinyint = int16; bit = bool; float = float64; [float](24) = float32; decimal = decimal(18,0);
         [nvarchar](max) = string; nchar(2) = string(2); sysname = string(128); ntext = string;
         datetime2(7) = timestamp; smalldatetime = timestamp; datetimeoffset = timestamptz;
         uniqueidentifier = uuid; varbinary(max) = binary; money = decimal(19,4); [smallmoney] = decimal(10,4);
         timestamp = -; rowversion = -; sql_variant = -; geography = -",
    );
    assert_types(
        "mysql",
        "tinyint(1) = bool; tinyint(4) = int8; int(10) unsigned = int64; bigint unsigned = decimal(20,0);
         float = float32; float(25) = float64; float(30,2) = float32; real = float64;
         decimal = decimal(10,0); nvarchar(3) = string(3); text(10) = string; enum('a') = string;
         timestamp = timestamptz; datetime(6) = timestamp; longblob = binary;
         year = int16; year(4) = int16; set('a', 'b') = string;
         decimal(65,0) = -; bit(8) = -; year(2) = -; geometry = -",
    );
    assert_types(
        "duckdb",
        "float = float32; decimal = decimal(18,3); varchar(3) = string; text = string; int1 = int8;
         uinteger = int64; datetime = timestamp; timestamp_s = timestamp; bytea = binary;
         bit = -; interval = -; integer[] = -; struct(a int) = -; timetz = -",
    );
}

#[test]
fn spark_has_its_own_timestamps_and_partition_columns() {
    assert_types(
        "spark",
        "timestamp = timestamptz; timestamp_ntz = timestamp; float = float32; decimal = decimal(10,0);
         long = int64; byte = int8; string = string; varchar(3) = string(3); binary = binary;
         array<int> = -; map<string, int> = -; struct<a: int> = -; variant = -",
    );
    let script = "CREATE TABLE spark_catalog.default.a (id BIGINT NOT NULL COMMENT 'x', day DATE)
        USING parquet PARTITIONED BY (day) TBLPROPERTIES ('k' = 'v');
        CREATE TABLE b (id INT) COMMENT 'y' PARTITIONED BY (day DATE) STORED AS PARQUET;
        CREATE TABLE c (id INT) USING parquet PARTITIONED BY (day DATE);";
    let expected = [
        "a(id int64, day date?)",
        "b(id int32?, day date?)",
        "c(id int32?, day date?)",
    ];
    assert_drafts("--dialect spark", script, &expected);
}

#[test]
fn a_column_keeps_its_type_when_another_takes_the_name() {
    let script = "CREATE DOMAIN d AS int; CREATE TABLE t (x d); ALTER TABLE t ADD y d;
        ALTER DOMAIN d RENAME TO old; CREATE DOMAIN d AS date; ALTER TABLE t ADD z d;";
    assert_drafts(
        "--dialect postgres",
        script,
        &["t(x int32?, y int32?, z date?)"],
    );
}

#[test]
fn a_counter_is_not_nullable() {
    assert_drafts(
        "--dialect postgres",
        "CREATE TABLE t (a bigserial, b int GENERATED ALWAYS AS IDENTITY, c int GENERATED ALWAYS AS (b) STORED);",
        &["t(a int64, b int32, c int32?)"],
    );
    assert_drafts(
        "--dialect mysql",
        "CREATE TABLE t (a serial);",
        &["t(a decimal(20,0))"],
    );
    assert_drafts(
        "--dialect mssql2022",
        "CREATE TABLE t (a int IDENTITY(1, 1));",
        &["t(a int32)"],
    );
}
