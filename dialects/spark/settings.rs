//! The session's settings, which each script fixes before it does anything else.

use sql_check::plugin::{Script, ScriptKind, Sql, sql};

use super::flow::when;
use super::quoting::dynamic;

/// A bare `SET` prints its key and value. One inside a block does not.
fn quietly(settings: &[&'static str]) -> Sql {
    Sql::lines(settings.iter().map(|&setting| {
        let set = dynamic(sql!("SET spark.sql.{setting}", setting));
        sql!("EXECUTE IMMEDIATE {set};", set)
    }))
}

/// Whether the client prints the names of a result's columns.
pub fn headings(are_printed: bool) -> Sql {
    quietly(&[match are_printed {
        true => "cli.print.header = true",
        false => "cli.print.header = false",
    }])
}

pub fn settings(script: Script<'_>) -> Sql {
    let always = quietly(&[
        "ansi.enabled = true",
        "ansi.enforceReservedKeywords = false",
        "legacy.identifierClause = false",
        "session.timeZone = UTC",
        "timestampType = TIMESTAMP_LTZ",
        "legacy.timeParserPolicy = CORRECTED",
        "parquet.datetimeRebaseModeInRead = CORRECTED",
        "parquet.int96RebaseModeInRead = CORRECTED",
        "caseSensitive = false",
        "variable.substitute = false",
        "parser.quotedRegexColumnNames = false",
        "preserveCharVarcharTypeInfo = true",
        "files.ignoreCorruptFiles = false",
        "files.ignoreMissingFiles = false",
        "cli.print.header = false",
    ]);
    // Setting this deprecated option draws warnings, so it is left alone unless it is on.
    let escapes = when(
        &sql!(r"length('\n') > 1"),
        quietly(&["parser.escapedStringLiterals = false"]),
    );
    let writing = (script.kind == ScriptKind::Import).then(|| {
        quietly(&[
            "collation.objectLevel.enabled = true",
            "parquet.datetimeRebaseModeInWrite = CORRECTED",
            "parquet.outputTimestampType = TIMESTAMP_MICROS",
        ])
    });
    let staging = script.kind.stages_rows().then(|| {
        sql!(
            "
            -- A temporary view outlives those that it was made from, and is cached in few parts.
            {views}",
            views = quietly(&[
                "legacy.storeAnalyzedPlanForView = true",
                "optimizer.canChangeCachedPlanOutputPartitioning = true",
            ]),
        )
    });
    let planning = (script.kind == ScriptKind::Locate).then(|| {
        sql!(
            "
            -- With many columns, planning and describing the plans would exhaust the driver.
            {planner}",
            planner = quietly(&[
                "constraintPropagation.enabled = false",
                "ui.explainMode = simple",
                "maxPlanStringLength = 2000",
                "debug.maxToStringFields = 2",
            ]),
        )
    });
    let further = [writing, staging, planning].into_iter().flatten();
    sql!(
        "
        -- Settings of this session only. They stand in a block so that they print nothing.
        BEGIN
            {settings}
        END;",
        settings = Sql::lines([always, escapes].into_iter().chain(further)),
    )
}
