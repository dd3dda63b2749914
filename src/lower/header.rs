//! The lines with which a script introduces itself to the DBA who must run it.

use crate::model::Plan;
use crate::plugin::{Comment, Dialect, Load, Options, Script, ScriptKind, Sql, Structure};
use crate::script_marks;

const DIGEST: &str = "The digest is compact and probabilistic. It detects accidental corruption, but \
    collisions and cancelling changes are possible, so it is neither an exact comparison nor a \
    signature. It is blind to names, types and row order, hence the structure and key checks. It has \
    no tolerance for floats.";

pub(super) fn header(dialect: &dyn Dialect, plan: &Plan<'_>, script: Script<'_>) -> Sql {
    let names: Vec<&str> = plan.targets.iter().map(|target| target.name.name).collect();
    let left_out: Vec<&str> = plan
        .left_out
        .iter()
        .map(|table| table.name.as_str())
        .collect();
    let is_compatible = matches!(script.kind, ScriptKind::Check | ScriptKind::Locate)
        && script.options.structure == Structure::Compatible;
    let lines = [
        ("Engine:   ", Some(dialect.engine().to_owned())),
        ("Tables:   ", Some(names.join(", "))),
        (
            "Left out: ",
            (!left_out.is_empty()).then(|| left_out.join(", ")),
        ),
        ("Run:      ", Some(dialect.command(script))),
        (
            "Files:    ",
            script
                .reads_files()
                .then(|| files(dialect, script.options).to_owned()),
        ),
        ("Rights:   ", Some(dialect.rights(script).to_owned())),
        ("Data:     ", Some(data(script).to_owned())),
        (
            "Types:    ",
            is_compatible.then(|| "Wider types and extra columns are accepted.".into()),
        ),
        (
            "Limits:   ",
            (script.kind == ScriptKind::Check).then(|| DIGEST.to_owned()),
        ),
    ];
    let lines = lines
        .into_iter()
        .filter_map(|(label, text)| Some(Comment::hanging(label, &text?)));
    let opening = [script_marks::START, "", purpose(script.kind), ""].map(Comment::new);
    Sql::lines(opening.into_iter().chain(lines).map(Sql::from))
}

fn purpose(kind: ScriptKind) -> &'static str {
    match kind {
        ScriptKind::Import => {
            "Creates the tables from the delivery, and keeps them only if every one matches the \
             manifest. It replaces nothing: if a table exists, it stops."
        }
        ScriptKind::Check => {
            "Holds the loaded tables against the manifest. It prints a row for each table and check, \
             then raises an error unless all of them pass. It only reads."
        }
        ScriptKind::Locate => {
            "Compares the loaded tables with a temporary copy of the delivery, cell by cell, and \
             raises an error if they differ. It changes nothing that lasts."
        }
        ScriptKind::Record => {
            "Prints the manifest of the tables as JSON, against which a copy of them can be checked \
             on any engine. It only reads."
        }
    }
}

/// Where the script looks for the CSVs.
pub(super) fn files(dialect: &dyn Dialect, options: &Options) -> &'static str {
    match (dialect.is_read_by_server(options), &options.data_dir) {
        (true, _) => "The server reads the CSVs: see what is marked EDIT.",
        (false, Some(_)) => "The CSVs are read from the folder that --data-dir named.",
        (false, None) => {
            "The CSVs are read from the current folder, so run it in the delivery's, with the path \
             to this script."
        }
    }
}

fn data(script: Script<'_>) -> &'static str {
    match (script.kind, script.options.load) {
        (ScriptKind::Import, Load::File) => "It holds no rows. An error may quote one.",
        (ScriptKind::Import, Load::Inserts) => "It holds every row of the delivery.",
        (ScriptKind::Locate, Load::File) => "It holds no rows, and prints the cells that differ.",
        (ScriptKind::Locate, Load::Inserts) => {
            "It holds every row of the delivery, and prints the cells that differ."
        }
        (ScriptKind::Check | ScriptKind::Record, _) => "It holds no rows and prints none.",
    }
}
