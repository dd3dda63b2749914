//! `sql-check verify`

use std::path::PathBuf;

use serde_json::json;

use super::chosen::ContractArgs;
use super::progress::Progress;
use super::{Format, Outcome, print};
use crate::delivery::{self, AlteredFile, Copies, FileState, Finding, Report, Verdict};
use crate::error::shown;
use crate::manifest::{self, Manifest};
use crate::paths::folder_of;
use crate::{Error, Result};

#[derive(clap::Args)]
pub(super) struct Args {
    /// Parquet or CSV tables to check in place of the delivered CSVs; or one delivery's folder
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
    /// If all holds, also write each CSV unzipped, and in UTF-16 for SQL Server on Linux
    #[arg(long)]
    unpack: bool,
    #[command(flatten)]
    contract: ContractArgs,
    /// The manifest [default: manifest.json beside the contract or in delivery/]
    #[arg(long, value_name = "FILE")]
    manifest: Option<PathBuf>,
    /// How to report
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

pub(super) fn run(mut args: Args) -> Result<Outcome> {
    if matches!(&args.files[..], [only] if only.join(manifest::FILE_NAME).exists()) {
        let folder = args.files.remove(0);
        args.contract.contract.get_or_insert_with(|| folder.clone());
        args.manifest.get_or_insert(folder);
    }
    if args.unpack && !args.files.is_empty() {
        return Err(
            Error::input("--unpack works on a delivery's own CSVs").help("leave out the FILEs")
        );
    }
    let mut chosen = args.contract.read()?;
    let manifest_path = manifest::locate(args.manifest.as_deref(), &chosen.path)?;
    let manifest = Manifest::read_for(&manifest_path, &chosen.whole)?;
    let folder = folder_of(&manifest_path);
    let progress = if args.unpack {
        Progress::catching_interrupts()
    } else {
        Progress::new()
    };

    let copies = match args.files.is_empty() {
        true => Copies::Delivered(folder),
        false => Copies::Accepted(chosen.accepted(&args.files)?),
    };
    let found = delivery::verify(&chosen.contract, &manifest, copies, &progress)?;
    (chosen.contract.tables).retain(|table| {
        found
            .findings
            .iter()
            .any(|finding| finding.table == table.id)
    });

    let holds = found.holds();
    let mut unpacked = Vec::new();
    if holds && args.unpack {
        unpacked = delivery::unpack(&Vec::from_iter(&chosen.contract.tables), folder, &progress)?;
    }
    drop(progress);

    let unpacked: Vec<String> = unpacked
        .iter()
        .map(|path| path.display().to_string())
        .collect();
    let report = match args.format {
        Format::Text => text(&found, &unpacked),
        Format::Json => {
            let left_out = chosen.left_out();
            let report = json!({
                "ok": holds,
                "checks": found.findings,
                "altered": found.altered,
                "left_out": left_out,
                "unpacked": unpacked,
            });
            format!("{report:#}\n")
        }
    };
    print(format_args!("{report}"))?;
    chosen.name_those_left_out();
    if holds {
        return Ok(Outcome::Holds);
    }
    if args.files.is_empty() {
        let nor_unpacked = if args.unpack {
            ", so nothing was unpacked"
        } else {
            ""
        };
        if found.tables_hold() {
            eprintln!("the tables hold, but another file looks cut short{nor_unpacked}");
            eprintln!(
                "help: if you edited it, keep its last line and end it with a line break; if not, get it again, or write a script again with `sql-check --dialect D`"
            );
        } else {
            eprintln!("the files are not those that were exported{nor_unpacked}");
            eprintln!("help: get the delivery again, and do not load this copy");
        }
    }
    Ok(Outcome::Differs)
}

fn text(Report { findings, altered }: &Report, unpacked: &[String]) -> String {
    let widest = findings
        .iter()
        .map(|finding| finding.table.chars().count())
        .max();
    let width = widest.unwrap_or(0);
    let checks = findings.iter().map(|finding| {
        let Finding {
            table,
            check,
            expected,
            actual,
            outcome,
        } = finding;
        let detail = match outcome {
            Verdict::Fail => format!("expected {expected}; found: {actual}"),
            Verdict::Pass | Verdict::Skipped => actual.clone(),
        };
        let table = table.replace(char::is_control, "?");
        format!("{table:width$}  {check:9}  {outcome:4}  {detail}")
            .trim_end()
            .to_owned()
            + "\n"
    });
    checks
        .chain(altered.iter().map(altered_line))
        .chain(unpacked.iter().map(|path| format!("wrote {path}\n")))
        .collect()
}

fn altered_line(AlteredFile { file, state }: &AlteredFile) -> String {
    let file = shown(file);
    match state {
        FileState::Missing => format!("note: {file} is in SHA256SUMS, but is missing\n"),
        FileState::Changed => format!(
            "note: {file} differs from SHA256SUMS; unless you changed it, get it again before you use it\n"
        ),
        FileState::CutShort => format!("FAIL: {file} is cut short: it lacks its end\n"),
        FileState::Outside => format!(
            "note: {file} is not read: it is a link or a name that leads out of the delivery, a pipe or a device\n"
        ),
        FileState::Malformed => format!(
            "note: {file} has lines that are not a hash and a name, so their files are not checked\n"
        ),
    }
}
