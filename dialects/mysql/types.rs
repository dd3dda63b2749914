//! Types, their digest text, and the catalog.

use sql_check::contract::{DataType, Table};
use sql_check::plugin::{
    ColumnType, Drafted, Expressions, Narrowed, Quoting, Sql, SqlType, TableName, Types, sql,
};

use super::MySql;
use super::storage::Storage;

/// MySQL's limit. A decimal with more places is kept as its digest text.
pub const MOST_SCALE: u8 = 30;

/// Whether a type for which the engine has none is kept as ASCII text.
pub fn is_held_as_text(data_type: DataType) -> bool {
    match data_type {
        DataType::Decimal { scale, .. } => scale > MOST_SCALE,
        other => other == DataType::Uuid,
    }
}

/// Spelt as the catalog spells it, less an integer's display width.
fn type_name(data_type: DataType) -> Sql {
    match data_type {
        DataType::String => sql!("longtext"),
        DataType::Bool => sql!("tinyint(1)"),
        DataType::Int8 => sql!("tinyint"),
        DataType::Int16 => sql!("smallint"),
        DataType::Int32 => sql!("int"),
        DataType::Int64 => sql!("bigint"),
        DataType::Decimal { precision, .. } if is_held_as_text(data_type) => {
            sql!("varchar({length})", length = precision + 3)
        }
        DataType::Decimal { precision, scale } => {
            sql!("decimal({precision},{scale})", precision, scale)
        }
        DataType::Float32 => sql!("float"),
        DataType::Float64 => sql!("double"),
        DataType::Date => sql!("date"),
        DataType::Time => sql!("time(6)"),
        // TIMESTAMP ends in 2038, and shifts with the connection's time zone.
        DataType::Timestamp | DataType::TimestampTz => sql!("datetime(6)"),
        DataType::Uuid => sql!("char(36)"),
        DataType::Binary => sql!("longblob"),
    }
}

/// No function gives a float's bits, so they are worked out, with every step exact. LOG2 is not,
/// so it only picks the nearest power of two. The bits are those of that power, plus or minus the
/// floats in between, which lie twice as close below it. From 2^-1021, which is nearest to 5E-308,
/// they are evenly spaced down to zero.
fn float_bits(value: &Sql) -> Sql {
    let power = sql!(
        "CAST(LOG2(GREATEST(ABS({value}), 5E-308)) AS SIGNED)",
        value
    );
    let ratio = sql!("ABS({value}) * POW(2, -{power})", value, power);
    sql!(
        "
        LOWER(LPAD(HEX(((({value} < 0E0) * 2048 + 1023 + {power}) << 52)
            + CAST(({ratio} - 1)
                * IF({ratio} < 1, 1 << 53, 1 << 52) AS SIGNED)
        ), 16, '0'))",
        value,
        power,
        ratio,
    )
}

fn as_utf8(value: &Sql) -> Sql {
    sql!("CONVERT({value} USING utf8mb4)", value)
}

impl Types for MySql {
    fn column_types(&self, table: &Table) -> Vec<ColumnType> {
        let columns = table.columns.iter().zip(Storage::of(table).lengths);
        let types = columns.map(|(column, length)| match length {
            Some(length) => ColumnType {
                enforces_length: true,
                ..sql!("varchar({length})", length).into()
            },
            None if is_held_as_text(column.data_type) => ColumnType {
                options: sql!("CHARACTER SET ascii"),
                ..type_name(column.data_type).into()
            },
            None => type_name(column.data_type).into(),
        });
        types.collect()
    }

    // None of these raises an error on bad text, which would leave a candidate behind.
    fn parse(&self, text: &Sql, data_type: DataType) -> Sql {
        let cast = |name: &'static str| sql!("CAST({text} AS {name})", text, name);
        // MySQL 9.6 reads only the leading number of bytes that come straight from NULLIF.
        let temporal =
            |name: &'static str| sql!("CAST({text} AS {name})", text = as_utf8(text), name);
        match data_type {
            DataType::String | DataType::Uuid => as_utf8(text),
            DataType::Decimal { .. } if is_held_as_text(data_type) => as_utf8(text),
            DataType::Decimal { precision, scale } => {
                sql!(
                    "CAST({text} AS DECIMAL({precision},{scale}))",
                    text,
                    precision,
                    scale
                )
            }
            DataType::Bool
            | DataType::Int8
            | DataType::Int16
            | DataType::Int32
            | DataType::Int64 => cast("SIGNED"),
            DataType::Float32 | DataType::Float64 => cast("DOUBLE"),
            DataType::Date => temporal("DATE"),
            DataType::Time => temporal("TIME(6)"),
            DataType::Timestamp => temporal("DATETIME(6)"),
            DataType::TimestampTz => sql!("CAST(REPLACE({text}, 'Z', '') AS DATETIME(6))", text),
            DataType::Binary => sql!("UNHEX({text})", text),
        }
    }

    fn render(&self, value: &Sql, data_type: DataType) -> Sql {
        // A cast keeps a zero date, a negative time and a 25th hour, which DATE_FORMAT may not.
        let in_full =
            |name: &'static str| self.as_text(&sql!("CAST({value} AS {name})", value, name));
        match data_type {
            DataType::String => as_utf8(value),
            DataType::Decimal { .. } if is_held_as_text(data_type) => as_utf8(value),
            DataType::Uuid => sql!("LOWER({text})", text = as_utf8(value)),
            // Adding zero makes a number of a BIT.
            DataType::Bool => self.as_text(&sql!("{value} + 0", value)),
            DataType::Float32 | DataType::Float64 => float_bits(value),
            DataType::Time => in_full("TIME(6)"),
            DataType::Timestamp => in_full("DATETIME(6)"),
            DataType::TimestampTz => sql!("CONCAT({text}, 'Z')", text = in_full("DATETIME(6)")),
            DataType::Binary => sql!("LOWER(HEX({value}))", value),
            _ => self.as_text(value),
        }
    }

    fn show_float(&self, value: &Sql) -> Sql {
        self.as_text(&sql!("CAST({value} AS DOUBLE)", value))
    }

    fn family(&self, data_type: DataType) -> &'static [&'static str] {
        match data_type {
            DataType::String => &[
                "char",
                "varchar",
                "tinytext",
                "text",
                "mediumtext",
                "longtext",
                "enum",
                "set",
            ],
            DataType::Bool => &["bit", "tinyint", "smallint", "mediumint", "int", "bigint"],
            DataType::Decimal { .. } if is_held_as_text(data_type) => &["varchar", "decimal"],
            DataType::Int8
            | DataType::Int16
            | DataType::Int32
            | DataType::Int64
            | DataType::Decimal { .. } => &[
                "tinyint",
                "smallint",
                "mediumint",
                "int",
                "bigint",
                "decimal",
                "year",
            ],
            DataType::Float32 | DataType::Float64 => &["float", "double"],
            DataType::Date => &["date", "datetime", "timestamp"],
            DataType::Time => &["time"],
            DataType::Timestamp | DataType::TimestampTz => &["datetime", "timestamp"],
            DataType::Uuid => &[
                "uuid",
                "char",
                "varchar",
                "tinytext",
                "text",
                "mediumtext",
                "longtext",
            ],
            DataType::Binary => &[
                "binary",
                "varbinary",
                "tinyblob",
                "blob",
                "mediumblob",
                "longblob",
            ],
        }
    }

    fn drafted(&self, declared: &SqlType) -> Option<Drafted> {
        match (declared.name.as_str(), &declared.arguments[..]) {
            // A dump writes BOOLEAN as tinyint(1).
            ("bool" | "boolean", _) | ("tinyint", [1]) => {
                Some(Drafted::new(DataType::Bool, &["tinyint"]))
            }
            ("serial", _) => SqlType {
                is_unsigned: true,
                ..declared.clone()
            }
            .same_as("bigint", &[]),
            ("float", [] | [_, _]) => Some(Drafted::float(true)),
            // MariaDB's year(2) shows no century.
            ("year", [] | [4]) => Some(Drafted::new(DataType::Int16, &["year"])),
            ("real", _) => Some(Drafted::float(false)),
            ("nvarchar" | "nchar", length) => declared.same_as(&declared.name[1..], length),
            // It is stored in UTC, and shown in the connection's zone.
            ("timestamp", _) => Some(Drafted::new(DataType::TimestampTz, &["timestamp"])),
            // Alone, it is a text type.
            ("long", _) => declared.same_as("mediumtext", &[]),
            _ if declared.is_bare_decimal() => declared.same_as("decimal", &[10]),
            _ => declared.standard(),
        }
    }

    fn narrow(&self, value: &Sql, data_type: DataType) -> Option<Narrowed> {
        let only_if = |holds: Sql| Narrowed::only_if(value, holds);
        // No other engine has a year, month or day zero.
        let is_a_day = sql!("YEAR({value}) * MONTH({value}) * DAY({value}) > 0", value);
        match data_type {
            _ if is_held_as_text(data_type) => None,
            DataType::Int8 | DataType::Int16 | DataType::Int32 | DataType::Int64 => {
                Some(Narrowed::if_equal(value, sql!("FLOOR({value})", value)))
            }
            DataType::Decimal { scale, .. } => Some(Narrowed::if_equal(
                value,
                sql!("CAST({value} AS DECIMAL(65,{scale}))", value, scale),
            )),
            DataType::Bool => Some(only_if(sql!("{value} IN (0, 1)", value))),
            DataType::Date => {
                let day = sql!("CAST({value} AS DATE)", value);
                Some(Narrowed {
                    is_lossless: Some(sql!("{is_a_day} AND {value} = {day}", is_a_day, value, day)),
                    value: day,
                })
            }
            DataType::Time => Some(only_if(sql!(
                "{value} >= TIME '00:00:00' AND {value} < TIME '24:00:00'",
                value
            ))),
            DataType::Timestamp | DataType::TimestampTz => Some(only_if(is_a_day)),
            _ => None,
        }
    }

    fn catalog(&self, table: TableName<'_>) -> Sql {
        sql!(
            "
            SELECT ROW_NUMBER() OVER (ORDER BY ORDINAL_POSITION) AS ordinal,
                CAST(COLUMN_NAME AS CHAR) AS column_name,
                -- MariaDB gives an integer a display width, which limits nothing.
                CAST(CASE WHEN DATA_TYPE LIKE '%int' AND COLUMN_TYPE LIKE '%)' AND COLUMN_TYPE <> 'tinyint(1)'
                    THEN DATA_TYPE ELSE COLUMN_TYPE END AS CHAR) AS column_type,
                -- MariaDB's year(2) shows no century, so it is no kind of year.
                CAST(IF(COLUMN_TYPE = 'year(2)', COLUMN_TYPE, DATA_TYPE) AS CHAR) AS base_type,
                CASE WHEN IS_NULLABLE = 'YES' THEN 1 ELSE 0 END AS is_nullable
            FROM information_schema.COLUMNS
            WHERE TABLE_SCHEMA = {schema} AND TABLE_NAME = {name}
                -- MySQL can be set to add this to each table that has no primary key.
                AND NOT (COLUMN_NAME = 'my_row_id' AND EXTRA LIKE '%INVISIBLE%')",
            schema = self.schema(table.schema),
            name = self.text(table.name),
        )
    }
}

impl MySql {
    /// The name of the database that holds the tables.
    pub(super) fn schema(&self, schema: Option<&str>) -> Sql {
        schema.map_or(sql!("DATABASE()"), |name| self.text(name))
    }
}
