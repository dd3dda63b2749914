//! Types, their digest text, and the catalog.

use sql_check::contract::{Column, DataType, Table};
use sql_check::plugin::{
    ColumnType, Drafted, Expressions, Narrowed, Quoting, Sql, SqlType, TableName, Types, sql,
};

use super::{BINARY, SqlServer};

/// The UTF-16 units that a bounded text column needs: a code point may take two.
pub fn units(column: &Column) -> Option<u32> {
    column
        .max_length
        .filter(|length| (1..=2000).contains(length))
        .map(|length| 2 * length)
}

pub fn type_name(data_type: DataType) -> Sql {
    match data_type {
        DataType::String => sql!("nvarchar(max)"),
        DataType::Bool => sql!("bit"),
        // tinyint has no sign.
        DataType::Int8 | DataType::Int16 => sql!("smallint"),
        DataType::Int32 => sql!("int"),
        DataType::Int64 => sql!("bigint"),
        DataType::Decimal { precision, scale } => {
            sql!("decimal({precision},{scale})", precision, scale)
        }
        DataType::Float32 => sql!("real"),
        DataType::Float64 => sql!("float"),
        DataType::Date => sql!("date"),
        DataType::Time => sql!("time(6)"),
        DataType::Timestamp => sql!("datetime2(6)"),
        DataType::TimestampTz => sql!("datetimeoffset(6)"),
        DataType::Uuid => sql!("uniqueidentifier"),
        DataType::Binary => sql!("varbinary(max)"),
    }
}

/// As a double, with -0 as 0.
fn double(value: &Sql) -> Sql {
    sql!(
        "CASE WHEN {value} = 0 THEN 0e0 ELSE CONVERT(float, {value}) END",
        value
    )
}

impl Types for SqlServer {
    fn column_types(&self, table: &Table) -> Vec<ColumnType> {
        let column_type = |(position, column): (usize, &Column)| {
            let is_text_key = column.data_type == DataType::String && table.key.contains(&position);
            let name = units(column).map(|units| sql!("nvarchar({units})", units));
            ColumnType {
                options: if is_text_key {
                    sql!("COLLATE {BINARY}", BINARY)
                } else {
                    Sql::default()
                },
                ..name.unwrap_or_else(|| type_name(column.data_type)).into()
            }
        };
        table.columns.iter().enumerate().map(column_type).collect()
    }

    fn parse(&self, text: &Sql, data_type: DataType) -> Sql {
        let name = type_name(data_type);
        match data_type {
            DataType::Float32 => sql!("CONVERT(real, CONVERT(float, {text}))", text),
            DataType::Date => sql!("CONVERT(date, {text}, 23)", text),
            DataType::Timestamp => sql!("CONVERT({name}, {text}, 121)", name, text),
            DataType::TimestampTz => {
                sql!(
                    "TODATETIMEOFFSET(CONVERT(datetime2(6), LEFT({text}, 26), 121), '+00:00')",
                    text
                )
            }
            DataType::Binary => sql!(
                "CONVERT({name}, CONVERT(varchar(max), {text}), 2)",
                name,
                text
            ),
            _ => sql!("CONVERT({name}, {text})", name, text),
        }
    }

    // CONVERT cuts silently, so each length has room for the widest type of the family.
    fn render(&self, value: &Sql, data_type: DataType) -> Sql {
        match data_type {
            DataType::String => self.as_text(value),
            DataType::Float32 | DataType::Float64 => {
                sql!(
                    "LOWER(CONVERT(varchar(16), CONVERT(binary(8), {value}), 2))",
                    value = double(value)
                )
            }
            DataType::Date | DataType::Time | DataType::Timestamp => {
                sql!("CONVERT(varchar(34), {value}, 121)", value)
            }
            DataType::TimestampTz => sql!(
                "REPLACE(CONVERT(varchar(34), SWITCHOFFSET({value}, '+00:00'), 121), ' +00:00', 'Z')",
                value,
            ),
            DataType::Uuid => sql!("LOWER(CONVERT(nvarchar(40), {value}))", value),
            DataType::Binary => sql!("LOWER(CONVERT(varchar(max), {value}, 2))", value),
            _ => sql!("CONVERT(varchar(41), {value})", value),
        }
    }

    fn show_float(&self, value: &Sql) -> Sql {
        sql!("CONVERT(varchar(30), {value}, 3)", value = double(value))
    }

    fn family(&self, data_type: DataType) -> &'static [&'static str] {
        match data_type {
            DataType::String => &["nvarchar", "varchar", "nchar", "char", "ntext", "text"],
            DataType::Bool => &["bit", "tinyint", "smallint", "int", "bigint"],
            // As text, money is rounded to two of its four decimals, which could pass for fewer.
            DataType::Decimal { scale: 4.., .. } => &[
                "tinyint",
                "smallint",
                "int",
                "bigint",
                "decimal",
                "numeric",
                "smallmoney",
                "money",
            ],
            DataType::Int8
            | DataType::Int16
            | DataType::Int32
            | DataType::Int64
            | DataType::Decimal { .. } => {
                &["tinyint", "smallint", "int", "bigint", "decimal", "numeric"]
            }
            DataType::Float32 | DataType::Float64 => &["real", "float"],
            DataType::Date => &["date", "datetime2", "datetime", "smalldatetime"],
            DataType::Time => &["time"],
            DataType::Timestamp => &["datetime2", "datetime", "smalldatetime"],
            DataType::TimestampTz => &["datetimeoffset"],
            DataType::Uuid => &["uniqueidentifier", "nvarchar", "varchar", "nchar", "char"],
            DataType::Binary => &["varbinary", "binary"],
        }
    }

    fn drafted(&self, declared: &SqlType) -> Option<Drafted> {
        // Seven digits of a second are the default.
        let clock = |data_type, base_types| match declared.arguments[..] {
            [0..=6] => Some(Drafted::new(data_type, base_types)),
            _ => Some(Drafted::new(data_type, base_types).finer()),
        };
        let money = |precision, base_types| {
            Some(Drafted::new(
                DataType::Decimal {
                    precision,
                    scale: 4,
                },
                base_types,
            ))
        };
        match declared.name.as_str() {
            "money" => money(19, &["money"]),
            "smallmoney" => money(10, &["smallmoney"]),
            // It has no sign.
            "tinyint" => Some(Drafted::new(DataType::Int16, &["tinyint"])),
            "sysname" => declared.same_as("nvarchar", &[128]),
            "time" => clock(DataType::Time, &["time"]),
            "datetime2" => clock(DataType::Timestamp, &["datetime2"]),
            "datetimeoffset" => clock(DataType::TimestampTz, &["datetimeoffset"]),
            // It counts in 300ths of a second.
            "datetime" => declared.standard().map(Drafted::finer),
            "smalldatetime" => declared.same_as("datetime", &[]),
            // The old name of rowversion.
            "timestamp" => None,
            _ if declared.is_bare_decimal() => declared.same_as("decimal", &[18]),
            _ => declared.standard(),
        }
    }

    fn narrow(&self, value: &Sql, data_type: DataType) -> Option<Narrowed> {
        // With its third argument ROUND truncates, so it cannot overflow the column's own type.
        let number = |scale: u8| Narrowed {
            value: sql!("CONVERT(decimal(38,{scale}), {value})", scale, value),
            is_lossless: Some(sql!("{value} = ROUND({value}, {scale}, 1)", value, scale)),
        };
        match data_type {
            DataType::Int8 | DataType::Int16 | DataType::Int32 | DataType::Int64 => Some(number(0)),
            DataType::Decimal { scale, .. } => Some(number(scale)),
            DataType::Date | DataType::Time | DataType::Timestamp | DataType::TimestampTz => {
                let narrow = sql!(
                    "CONVERT({name}, {value})",
                    name = type_name(data_type),
                    value
                );
                Some(Narrowed::if_equal(value, narrow))
            }
            _ => None,
        }
    }

    fn catalog(&self, table: TableName<'_>) -> Sql {
        sql!(
            "
            SELECT ROW_NUMBER() OVER (ORDER BY c.column_id) AS ordinal,
                c.name COLLATE DATABASE_DEFAULT AS column_name,
                CONCAT(t.name, CASE
                    WHEN c.max_length = -1 THEN N'(max)'
                    WHEN t.name IN (N'nvarchar', N'nchar') THEN CONCAT(N'(', c.max_length / 2, N')')
                    WHEN t.name IN (N'varchar', N'char', N'varbinary', N'binary') THEN CONCAT(N'(', c.max_length, N')')
                    WHEN t.name IN (N'decimal', N'numeric') THEN CONCAT(N'(', c.precision, N',', c.scale, N')')
                    WHEN t.name IN (N'time', N'datetime2', N'datetimeoffset') THEN CONCAT(N'(', c.scale, N')')
                    ELSE N''
                END) COLLATE DATABASE_DEFAULT AS column_type,
                t.name COLLATE DATABASE_DEFAULT AS base_type,
                CONVERT(int, c.is_nullable) AS is_nullable
            FROM sys.columns AS c
            CROSS APPLY (
                SELECT COALESCE(TYPE_NAME(c.system_type_id), TYPE_NAME(c.user_type_id), N'unknown') AS name
            ) AS t
            WHERE c.object_id = {id}",
            id = self.object_id(table),
        )
    }

    fn aliases(&self, loaded: &Sql, declared: &Sql) -> Option<Sql> {
        let alias = sql!(
            "QUOTENAME({loaded}) + N' AS ' + QUOTENAME({declared})",
            loaded,
            declared
        );
        Some(sql!(
            "STRING_AGG({alias}, N', ')",
            alias = self.as_text(&alias)
        ))
    }
}

impl SqlServer {
    /// The table's id, or NULL.
    pub(super) fn object_id(&self, table: TableName<'_>) -> Sql {
        sql!(
            "OBJECT_ID({name})",
            name = self.text(self.table(table).as_str())
        )
    }
}
