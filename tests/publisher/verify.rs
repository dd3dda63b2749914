//! `verify` on deliveries that were changed on the way.

use serde_json::{Value, json};

use crate::fixture::Folder;

const CSV: &str = "id,n,note\n1,2500,a\n2,,\n";

fn exported() -> Folder {
    let folder = Folder::with_contract("id:int32! n:int32? note:string?", "empty_is_null: [note]");
    assert_eq!(folder.delivers(CSV), CSV);
    folder
}

/// The checks that did not pass, and their outcomes.
fn faults(folder: &Folder, files: &str) -> String {
    let ran = folder.run(&format!("verify --format json {files}"));
    let report: Value = serde_json::from_str(&ran.output).expect(&ran.messages);
    let checks = report["checks"]
        .as_array()
        .unwrap()
        .iter()
        .filter(|check| check["outcome"] != "pass");
    let faults: Vec<_> = checks
        .map(|check| format!("{}:{}", check["check"], check["outcome"]))
        .collect();
    assert_eq!(
        (ran.status, &report["ok"]),
        (Some((!faults.is_empty()).into()), &faults.is_empty().into())
    );
    faults.join(" ").replace('"', "")
}

const CHANGES: [(&str, &str); 11] = [
    ("id,n,note\n2,,\n1,2500,a\n", ""),
    ("id,n,note\n1,2500,b\n2,,\n", "digest:FAIL"),
    ("id,n,note\n1,2500,a\n", "row_count:FAIL digest:FAIL"),
    (
        "id,n,note\n1,\"2,500\",a\n2,,\n",
        "row_count:FAIL digest:skipped",
    ),
    (
        "id,n,note\n1,2500.0,a\n2,,\n",
        "row_count:FAIL digest:skipped",
    ),
    (
        "id,n,note\n1,2500,a\n2,,\0\n",
        "row_count:FAIL digest:skipped",
    ),
    (
        "id,n,note\n1,2500,a\n\n2,,\n",
        "row_count:FAIL digest:skipped",
    ),
    (
        "id,n,note\n1,2500,a\r\n2,,\n",
        "row_count:FAIL digest:skipped",
    ),
    (
        "id,n,note\r\n1,2500,a\r\n2,,\r\n",
        "header:FAIL row_count:skipped digest:skipped",
    ),
    (
        "\u{feff}id,n,note\n1,2500,a\n2,,\n",
        "header:FAIL row_count:skipped digest:skipped",
    ),
    (
        "id,N,note\n1,2500,a\n2,,\n",
        "header:FAIL row_count:skipped digest:skipped",
    ),
];

#[test]
fn each_change_fails_the_hash_and_the_checks_that_can_see_it() {
    let folder = exported();
    assert_eq!(faults(&folder, ""), "");
    for (csv, expected) in CHANGES {
        folder.write("delivery/t.csv", csv);
        assert_eq!(
            faults(&folder, ""),
            format!("file_hash:FAIL {expected}").trim_end(),
            "{csv:?}"
        );
    }
}

#[test]
fn a_csv_that_was_written_another_way_is_held_to_the_digest_alone() {
    let folder = exported();
    folder.write(
        "delivery/manifest.json",
        folder.succeeds("manifest t.csv").output,
    );
    folder.run("verify").exits(0, &["no hash of t.csv"]);
    for (csv, expected) in CHANGES {
        assert_eq!(
            faults(folder.write("delivery/t.csv", csv), ""),
            expected,
            "{csv:?}"
        );
    }
}

#[test]
fn a_failure_says_where_and_unpacks_nothing() {
    let folder = exported();
    folder.edit("delivery/t.csv", "2500", "\"2,500\"");
    folder
        .run("verify --unpack")
        .exits(1, &["row 1 (line 2), column `n`", "nothing was unpacked"]);
    assert!(!folder.path("delivery/t.utf16.csv").exists());
}

#[test]
fn a_missing_file_is_a_difference() {
    let folder = exported();
    std::fs::remove_file(folder.path("delivery/t.csv")).unwrap();
    assert_eq!(
        faults(&folder, ""),
        "file_hash:FAIL header:skipped row_count:skipped digest:skipped"
    );
}

#[test]
fn a_script_that_is_cut_short_fails() {
    let (folder, name) = (exported(), "delivery/sql/postgres/check_loaded_digest.sql");
    let script = folder.read(name);
    let line_ends = script.trim_end().match_indices('\n').map(|(at, _)| at + 1);
    for length in [0, 9].into_iter().chain(line_ends.step_by(20)) {
        let ran = folder.write(name, &script[..length]).run("verify");
        ran.exits(1, &["FAIL: `sql/postgres/check_loaded_digest.sql`"]);
    }
    let (all_but_the_end, _) = script.trim_end().rsplit_once('\n').unwrap();
    let cut = format!("\u{feff}SET search_path = inbox;\n{all_but_the_end}");
    let utf16 = Vec::from_iter(cut.encode_utf16().flat_map(u16::to_le_bytes));
    for saved in [cut.as_bytes(), &utf16] {
        folder
            .write(name, saved)
            .run("verify")
            .exits(1, &["cut short"]);
    }
    for edited in [script.replace('\n', "\r\n"), format!("{script}SELECT 1;")] {
        assert_eq!(
            altered(folder.write(name, edited), 0)[0]["state"],
            "changed"
        );
    }
}

/// What `verify` says of the files that are not tables, with this exit status.
fn altered(folder: &Folder, status: i32) -> Value {
    let ran = folder.run("verify --format json").exits(status, &[]);
    serde_json::from_str::<Value>(&ran.output).unwrap()["altered"].take()
}

#[test]
fn checksums_that_cannot_be_read_whole_are_never_passed_over() {
    let (folder, name) = (exported(), "delivery/SHA256SUMS");
    let sums = folder.read(name);
    let own = |state| json!([{"file": "SHA256SUMS", "state": state}]);
    for length in [0, 10, 70, sums.len() - 3] {
        assert_eq!(
            altered(folder.write(name, &sums[..length]), 1),
            own("cut_short")
        );
    }
    assert_eq!(
        altered(folder.write(name, format!("what\n{sums}")), 0),
        own("malformed")
    );
    let resaved = format!("\u{feff}# mine\n\n{sums}").replace('\n', "\r\n");
    assert_eq!(altered(folder.write(name, resaved), 0), json!([]));
}

#[test]
fn checksums_that_are_cut_at_any_line_end_fail() {
    let (folder, name) = (exported(), "delivery/SHA256SUMS");
    let sums = folder.read(name);
    for (end, _) in sums.trim_end().match_indices('\n') {
        let ran = folder.write(name, &sums[..=end]).run("verify");
        ran.exits(1, &["FAIL: `SHA256SUMS`", "is cut short"]);
    }
}

#[test]
fn checksums_that_were_written_another_way_are_not_taken_as_cut() {
    let (folder, name) = (exported(), "delivery/SHA256SUMS");
    let sums = folder.read(name);
    let lines = || sums.split_inclusive('\n');
    let only = |part: &str| String::from_iter(lines().filter(|line| line.contains(part)));
    let mut by_name = Vec::from_iter(lines());
    by_name.sort_by_key(|line| line[64..].to_lowercase());
    let without_scripts = lines().filter(|line| !line.contains("sql/")).collect();
    for list in [by_name.concat(), without_scripts, only(".csv")] {
        assert_eq!(altered(folder.write(name, list), 0), json!([]));
    }
    let mut of_a_pipeline = folder.manifest();
    of_a_pipeline.tables["t"].fingerprint = None;
    folder.write("delivery/manifest.json", of_a_pipeline.to_json());
    assert_eq!(altered(folder.write(name, only(".yaml")), 0), json!([]));
}

#[cfg(unix)]
#[test]
fn a_link_out_of_the_delivery_is_noted_if_no_table_needs_it() {
    for file in ["SHA256SUMS", "README.txt"] {
        let folder = exported();
        let (inside, outside) = (folder.path("delivery").join(file), folder.path(file));
        std::fs::rename(&inside, &outside).unwrap();
        std::os::unix::fs::symlink(outside, inside).unwrap();
        assert_eq!(
            altered(&folder, 0),
            json!([{"file": file, "state": "outside"}])
        );
    }
}

#[test]
fn a_script_with_no_marks_is_cut_only_if_it_ends_inside_a_line() {
    let (folder, name) = (exported(), "delivery/sql/postgres/import_csv.sql");
    let ran = folder.write(name, "SELECT 1").run("verify --unpack");
    let ran = ran.exits(1, &["the tables hold", "end it with a line break"]);
    assert!(!ran.messages.contains("do not load"), "{ran:?}");
    folder.write(name, "SELECT 1\n").succeeds("verify --unpack");
}

#[test]
fn files_that_the_receiver_may_have_changed_are_named_and_pass() {
    let folder = exported();
    folder.succeeds("--dialect duckdb --db-schema inbox --out delivery/sql/duckdb");
    folder.edit("delivery/t.schema.yaml", "table: t", "table: u");
    std::fs::remove_file(folder.path("delivery/README.txt")).unwrap();
    let report = folder.succeeds("verify delivery --format json").output;
    let changed = |file: &str| json!({"file": file, "state": "changed"});
    assert_eq!(
        serde_json::from_str::<Value>(&report).unwrap()["altered"],
        json!([
            {"file": "README.txt", "state": "missing"},
            changed("sql/duckdb/check_loaded_digest.sql"),
            changed("sql/duckdb/import_csv.sql"),
            changed("sql/duckdb/locate_differences.sql"),
            changed("t.schema.yaml"),
        ])
    );
}

#[test]
fn a_manifest_recorded_from_a_database_has_no_csv_to_miss() {
    let folder = exported();
    let mut manifest = folder.manifest();
    let entry = &mut manifest.tables["t"];
    (entry.file, entry.sha256, entry.bytes) = (None, None, None);
    folder.write("delivery/manifest.json", manifest.to_json());
    std::fs::remove_file(folder.path("delivery/t.csv")).unwrap();
    folder.refuses("verify", &["names no CSV", "FILE"]);
    assert_eq!(faults(&folder, "t.csv"), "");
}

#[test]
fn another_copy_is_held_to_the_rows_and_the_digest() {
    let folder = exported();
    assert_eq!(
        faults(
            folder.write("copy.csv", "NOTE;N;ID\r\n;;2\r\na;2500.0;1\r\n"),
            "t=copy.csv"
        ),
        ""
    );
    assert_eq!(
        faults(
            folder.write("copy.csv", "id,n,note\n1,2500,a\n1,,\n"),
            "t=copy.csv"
        ),
        "digest:FAIL"
    );
}

#[test]
fn a_stale_manifest_is_refused() {
    let folder = exported();
    folder.edit("t.yaml", "int32", "int64");
    folder.refuses("verify", &["stale"]);
}

#[cfg(unix)]
#[test]
fn a_link_out_of_the_folder_is_not_followed() {
    let folder = exported();
    std::fs::remove_file(folder.path("delivery/t.csv")).unwrap();
    std::os::unix::fs::symlink(folder.path("t.csv"), folder.path("delivery/t.csv")).unwrap();
    folder.refuses("verify", &["leads out of its folder"]);
}

#[cfg(unix)]
#[test]
fn no_file_that_is_looked_for_may_be_a_link_out_or_a_pipe() {
    for name in ["export_contract.yaml", "manifest.json", "t.csv"] {
        let folder = exported();
        let (inside, outside) = (folder.path("delivery").join(name), folder.path("moved"));
        let inserts = "--dialect postgres --load inserts --contract delivery";
        std::fs::rename(&inside, &outside).unwrap();
        std::os::unix::fs::symlink(&outside, &inside).unwrap();
        for command in ["verify delivery", inserts] {
            folder.refuses(command, &[name, "leads out of its folder"]);
        }
        std::fs::remove_file(&inside).unwrap();
        let made = std::process::Command::new("mkfifo").arg(&inside).status();
        assert!(made.unwrap().success());
        for command in ["verify delivery", inserts] {
            folder.refuses(command, &[name, "is a pipe"]);
        }
    }
}

#[cfg(unix)]
#[test]
fn unpacking_writes_through_no_link() {
    use std::os::unix::fs::symlink;
    let folder = Folder::with_contract("id:int32", "file: data/t.csv");
    folder.write("t.csv", "id\n1\n").succeeds("export t.csv");
    symlink(
        folder.path("t.csv"),
        folder.path("delivery/data/t.utf16.csv"),
    )
    .unwrap();
    folder.succeeds("verify delivery --unpack");
    assert_eq!(folder.read("t.csv"), "id\n1\n");

    // The CSV's folder is a link out, and the CSV in that a link back in.
    std::fs::rename(folder.path("delivery/data"), folder.path("delivery/kept")).unwrap();
    std::fs::create_dir(folder.path("outside")).unwrap();
    symlink(folder.path("outside"), folder.path("delivery/data")).unwrap();
    symlink(
        folder.path("delivery/kept/t.csv"),
        folder.path("outside/t.csv"),
    )
    .unwrap();
    folder.refuses("verify delivery --unpack", &["leads out of its folder"]);
    assert!(!folder.path("outside/t.utf16.csv").exists());
}

#[test]
fn inserts_stop_at_the_first_rows_that_the_manifest_does_not_count() {
    let folder = exported();
    folder.write("delivery/t.csv", format!("{CSV}3,,\n"));
    folder.refuses(
        "--dialect postgres --load inserts",
        &["more rows than the manifest's 2"],
    );
}
