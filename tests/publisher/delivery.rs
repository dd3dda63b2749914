//! A delivery's folder: what it holds, and that it appears whole or not at all.

use std::sync::atomic::{AtomicBool, Ordering};

use sha2::{Digest, Sha256};
use sql_check::delivery::{self, Accepted, Instructions};
use sql_check::generate::{Bundle, Options};
use sql_check::table::{Input, Unwatched, Watcher};

use crate::fixture::{Folder, Ran, assert_says, contract_of, table};

fn many_rows() -> String {
    let rows = (0..60_000_u64)
        .map(|id| format!("{id},\"{:x},\"\n", id.wrapping_mul(0x9e37_79b9_7f4a_7c15)));
    format!("id,note\n{}", String::from_iter(rows))
}

fn exported(entry: &str) -> Folder {
    let folder = Folder::with_contract("id:int32! note:string", entry);
    folder
        .write("t.csv", "id,note\n1,Größe 🙂\n")
        .succeeds("export t.csv");
    folder
}

fn accepted(folder: &Folder) -> Accepted {
    Accepted::default().with("t", Input::Path(folder.path("t.csv")))
}

#[test]
fn the_checksums_cover_every_other_file_that_is_not_hidden() {
    let mut files = exported("file: data/t.csv.gz").files("delivery");
    let listed = String::from_utf8(files.remove("SHA256SUMS").unwrap()).unwrap();
    assert_says(
        str::from_utf8(&files.remove(".gitattributes").unwrap()).unwrap(),
        &["\n* -text\n"],
    );
    let lines = files
        .iter()
        .map(|(name, bytes)| format!("{}  {name}\n", hex::encode(Sha256::digest(bytes))));
    let mut found = Vec::from_iter(listed.split_inclusive('\n'));
    found.sort_by_key(|line| &line[64..]);
    assert_eq!(found, Vec::from_iter(lines));
    assert_says(
        &listed,
        &[
            "README.txt",
            "manifest.json",
            "export_contract.yaml",
            "data/t.csv.gz",
        ],
    );
}

#[test]
fn of_an_excluded_column_only_the_name_travels() {
    let folder = Folder::with_contract("id:int32 salary:string", "exclude: [salary]");
    assert_eq!(folder.delivers("salary,id\nsecret,1\n"), "id\n1\n");
    for (name, bytes) in folder.files("delivery") {
        let text = String::from_utf8(bytes).unwrap();
        assert!(!text.contains("secret"), "{name}");
        assert!(
            !text.contains("salary") || name.ends_with(".yaml") || name == "manifest.json",
            "{name}"
        );
    }
}

#[test]
fn the_bytes_are_the_same_on_one_thread_and_on_many() {
    let folder = Folder::with_contract("id:int32! note:string", "file: t.csv.gz");
    folder.write("t.csv", many_rows());
    for threads in ["1", "7"] {
        let mut export = folder.command(&format!("export t.csv --out {threads}"));
        Ran::of(export.env("RAYON_NUM_THREADS", threads)).exits(0, &[]);
    }
    assert!(folder.files("1") == folder.files("7"));
    // This decoder stops after one gzip member.
    let zipped = std::fs::File::open(folder.path("7/t.csv.gz")).unwrap();
    assert!(std::io::read_to_string(flate2::read::GzDecoder::new(zipped)).unwrap() == many_rows());
}

#[test]
fn a_hook_adds_scripts_to_the_checksums_and_the_readme() {
    let folder = Folder::with_contract("id:int32", "");
    let mut contract = folder.write("t.csv", "id\n1\n").contract();
    contract.attribution.push("Counted by the county.".into());
    delivery::export_with(
        &contract,
        accepted(&folder),
        &folder.path("delivery"),
        &Unwatched,
        |_, manifest, work| {
            assert_eq!(manifest.tables["t"].rows, 1);
            let mut csv = std::fs::File::open(work.path().join("t.csv")).unwrap();
            std::io::copy(&mut csv, &mut work.create("sql/toy/load.sql")?).unwrap();
            Ok(vec![Instructions {
                dialect: "toy".into(),
                commands: vec!["toy < load.sql".into()],
                notes: Vec::new(),
            }])
        },
    )
    .unwrap();
    assert_eq!(folder.read("delivery/sql/toy/load.sql"), "id\n1\n");
    assert_says(&folder.read("delivery/SHA256SUMS"), &["sql/toy/load.sql"]);
    assert_says(
        &folder.read("delivery/README.txt"),
        &[
            "    toy < load.sql",
            "cmd /c \"toy < load.sql\"",
            "sha256sum -c",
            "Counted by the county.",
        ],
    );
    folder.refuses("export t.csv", &["would not write", "load.sql"]);
}

#[test]
fn a_failed_export_leaves_the_earlier_delivery_as_it_was() {
    let folder = exported("");
    let (before, out) = (folder.files("delivery"), folder.path("delivery"));
    folder
        .write("t.csv", many_rows() + "0,again\n")
        .refuses("export t.csv", &["key"]);
    assert!(folder.files("delivery") == before);

    folder.write("t.csv", many_rows());
    let failing = |_: &_, _: &_, _: &mut _| Err(sql_check::Error::input("no scripts"));
    delivery::export_with(
        &folder.contract(),
        accepted(&folder),
        &out,
        &Unwatched,
        failing,
    )
    .unwrap_err();
    assert!(folder.files("delivery") == before);

    struct StopsOnceReading(AtomicBool);
    impl Watcher for StopsOnceReading {
        fn advance(&self, _: u64) {
            self.0.store(true, Ordering::Relaxed);
        }
        fn is_interrupted(&self) -> bool {
            self.0.load(Ordering::Relaxed)
        }
    }
    let stopped = delivery::export(
        &folder.contract(),
        accepted(&folder),
        &out,
        &StopsOnceReading(false.into()),
    );
    assert_says(&stopped.unwrap_err().to_string(), &["interrupted"]);
    assert!(folder.files("delivery") == before);
}

#[cfg(unix)]
#[test]
fn a_write_that_the_system_refuses_leaves_nothing() {
    let folder = exported("");
    let before = folder.write("t.csv", many_rows()).files("");
    for out in ["delivery", "new/delivery"] {
        let script = format!("trap '' XFSZ; ulimit -f 64; exec \"$0\" export t.csv --out {out}");
        let mut limited = std::process::Command::new("sh");
        limited
            .args(["-c", &script, env!("CARGO_BIN_EXE_sql-check")])
            .current_dir(folder.path(""));
        Ran::of(&mut limited).exits(2, &["delivery/t.csv"]);
    }
    assert!(folder.files("") == before && !folder.path("new").exists());
}

#[test]
fn what_a_kill_left_behind_is_cleared() {
    let folder = exported("");
    let before = folder.files("delivery");
    folder
        .write("delivery/.sql-check-abc123.tmp/t.csv", "id,no")
        .succeeds("export t.csv");
    assert!(folder.files("delivery") == before);
}

#[test]
fn a_folder_with_other_files_is_refused() {
    let folder = exported("");
    folder
        .write("delivery/old.csv", "salary\n")
        .refuses("export t.csv", &["`old.csv`", "excluded"]);
    assert_eq!(folder.read("delivery/old.csv"), "salary\n");
}

#[test]
fn what_git_and_file_managers_keep_in_the_folder_does_not_stop_an_export() {
    let folder = exported("");
    for name in [
        ".gitattributes",
        ".DS_Store",
        "sql/Thumbs.db",
        "Desktop.ini",
    ] {
        folder.write(&format!("delivery/{name}"), "mine");
    }
    folder.write("delivery/._t.csv", b"\0\x05\x16\x07attributes");
    folder.succeeds("export t.csv");
    assert_eq!(folder.read("delivery/.gitattributes"), "mine");
    folder
        .write("delivery/._t.csv", "salary\n")
        .refuses("export t.csv", &["would not write", "`._t.csv`"]);
}

#[test]
fn a_key_like_exclude_stops_only_a_publisher_who_meant_to_exclude() {
    for (line, is_meant) in [
        ("excluded: [gone, secret]", true),
        ("exlude: Secret", true),
        ("mine: [{excludes: true}]", true),
        ("notes: {excluded: rows before 1990}", false),
        ("excluded: [drafts, hidden]", false),
        ("excluded: false", false),
    ] {
        for file in ["t.yaml", "export_contract.yaml"] {
            let folder =
                Folder::with_contract("id:int32 secret:string hidden:string", "exclude: [hidden]");
            folder.delivers("id,secret,hidden\n1,a,b\n");
            folder.write(file, format!("{line}\n{}", folder.read(file)));
            folder.succeeds("verify");
            folder.succeeds("--dialect postgres");
            for command in [
                "export t.csv",
                "manifest t.csv",
                "record --dialect postgres",
            ] {
                match is_meant {
                    true => folder.refuses(command, &[file, "line 1", "no effect here"]),
                    false => drop(folder.succeeds(command)),
                }
            }
        }
    }
}

#[test]
fn the_readme_names_a_client_only_beside_its_scripts() {
    for (dialect, is_named) in [("postgres", true), ("duckdb", false)] {
        let folder = Folder::with_contract("id:int32", "");
        folder
            .write("t.csv", "id\n1\n")
            .succeeds(&format!("export t.csv --dialect {dialect}"));
        assert_eq!(
            folder.read("delivery/README.txt").contains("PGOPTIONS"),
            is_named
        );
    }
}

#[test]
fn a_name_that_windows_forbids_is_read_but_never_exported() {
    for file in [
        "a?b.csv",
        "a|b.csv",
        "NUL.csv",
        "com1.x.csv.gz",
        "x./y.csv",
        "aux/y.csv",
    ] {
        let folder = Folder::with_contract("id:int32", &format!("file: '{file}'"));
        folder.write("t.csv", "id\n1\n").succeeds("manifest t.csv");
        folder.refuses("export t.csv", &["table `t`", "Windows forbids"]);
    }
    assert!(
        exported("file: ./console/com10.csv")
            .path("delivery/console/com10.csv")
            .exists()
    );
}

#[test]
fn an_export_never_replaces_its_own_input() {
    let folder = exported("");
    folder.refuses("export delivery/t.csv", &["is an input"]);
    folder.refuses("export t.csv --out .", &["is an input"]);
    folder.refuses(
        "export t.csv --contract delivery",
        &["export_contract.yaml", "is an input"],
    );
}

#[test]
fn unpacking_writes_both_forms_and_a_new_export_removes_them() {
    let folder = exported("file: t.csv.gz");
    let before = folder.files("delivery");
    folder.succeeds("verify --unpack");
    let text = "id,note\n1,Größe 🙂\n";
    assert_eq!(folder.read("delivery/t.csv"), text);
    let utf16: Vec<u8> = format!("\u{feff}{text}")
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    assert_eq!(folder.files("delivery")["t.utf16.csv"], utf16);
    folder.succeeds("export t.csv");
    assert!(folder.files("delivery") == before);
}

#[test]
fn every_table_needs_its_data_unless_it_is_left_out_by_name() {
    let folder = Folder::new();
    folder
        .write("a.csv", "x\n1\n")
        .write("b.csv", "y\n2\n")
        .succeeds("init a.csv b.csv");
    folder.refuses("export a.csv", &["table `b`", "--table"]);
    folder
        .run("export a.csv b.csv --table a")
        .exits(0, &["left out: `b`"]);
    assert_eq!(Vec::from_iter(folder.manifest().tables.keys()), ["a"]);
    folder.succeeds("verify delivery");
}

#[test]
fn a_contract_built_in_code_is_checked_before_its_scripts_are_planned() {
    let mut table = table("id:int32");
    table.key = vec![1];
    let refusal = Bundle::new(&[], &contract_of(&table), &Options::default()).err();
    assert_says(&refusal.unwrap().to_string(), &["past the last column"]);
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_standard_output_is_an_error() {
    let folder = exported("");
    for arguments in ["completions bash", "manifest t.csv"] {
        let full = std::fs::File::create("/dev/full").unwrap();
        Ran::of(folder.command(arguments).stdout(full)).exits(2, &["standard output"]);
    }
}
