//! `init` on CSV and Parquet.

use arrow_array::StringArray;
use sql_check::contract::EmptyCells;
use sql_check::draft::{Draft, Options};
use sql_check::table::Unwatched;

use crate::fixture::{Folder, array, assert_says, batch, contract_of, fields, table};

/// The drafted columns, and the CSV that then comes of them.
fn drafted(csv: &str, options: &str) -> (String, String) {
    let folder = Folder::new();
    folder
        .write("t.csv", csv)
        .succeeds(&format!("init t.csv {options}"));
    (fields(&folder.contract().tables[0]), folder.delivers(csv))
}

/// The type of a column with these cells, and any remarks on it.
fn type_of(cells: &[&str], delimiter: char) -> (String, String) {
    let folder = Folder::new();
    let rows = cells.iter().map(|cell| format!("x{delimiter}\"{cell}\"\n"));
    folder.write(
        "t.csv",
        format!("a{delimiter}v\n{}", String::from_iter(rows)),
    );
    let draft =
        Draft::from_files(&[folder.path("t.csv")], &Options::default(), &Unwatched).unwrap();
    let remarks = draft
        .remarks
        .iter()
        .filter(|remark| remark.needs_attention)
        .map(|remark| &*remark.text);
    (
        draft.contract.tables[0].columns[1].data_type.to_string(),
        remarks.collect(),
    )
}

#[test]
fn text_that_a_type_would_change_stays_text() {
    for cells in [
        &["0042", "1300"][..],
        &["1.10", "1.1"],
        &["1", "1.0"],
        &["+44 20", "1"],
        &["+44", "1"],
        &["NA", "FR"],
        &["NA", "1"],
        &["12345678901234567890", "1"],
        &["-0", "0"],
        &["1E5", "2E3"],
        &["Nan", "Infinity"],
        &["1 ", "2"],
        &["yes", "no"],
        &["12:30", "10:05"],
        &["01/02/2024", "03/04/2024"],
        &["2024-01-01", "2024-01-01 10:00:00"],
        &["2024-01-01 10:00:00+02:00"],
        &["2024-01-01 10:00:00.0000001"],
        &["00112233-4455-6677-8899-AABBCCDDEEFF"],
        &["0.12345678901234567890123456789012345678901"],
        &["", ""],
    ] {
        assert_eq!(type_of(cells, ',').0, "string", "{cells:?}");
    }
}

#[test]
fn a_type_is_picked_where_every_value_survives() {
    for (cells, data_type) in [
        (&["0", "-2147483648", ""][..], "int32"),
        (&["0", "2147483648"], "int64"),
        (&["1.10", "22.00"], "decimal(18,2)"),
        (&["1", "1.125"], "decimal(18,3)"),
        (&["12345678901234567890.5"], "decimal(38,1)"),
        (&["0.1", "0.30000000000000004"], "float64"),
        (&["1.5e-7", "NaN"], "float64"),
        (&["true", "False"], "bool"),
        (&["2024-02-29"], "date"),
        (&["01/02/2024", "13/02/2024"], "date"),
        (&["23:59:59.5"], "time"),
        (&["2024-01-01T10:00:00"], "timestamp"),
        (&["2024-01-01T10:00:00Z"], "timestamptz"),
        (&["00112233-4455-6677-8899-aabbccddeeff"], "uuid"),
    ] {
        assert_eq!(
            type_of(cells, ','),
            (data_type.into(), String::new()),
            "{cells:?}"
        );
    }
}

#[test]
fn what_is_ambiguous_stays_text_and_names_its_option() {
    for (cells, option) in [
        (["01/02/2024", "03/04/2024"], "--date-format"),
        (["1,250", "2,500"], "--decimal-separator"),
        (["1.250", "2.500"], "--decimal-separator"),
        (["NA", "1"], "--missing"),
    ] {
        let (data_type, remarks) = type_of(&cells, ';');
        assert_eq!(data_type, "string");
        assert_says(&remarks, &[option]);
    }
    let csv = "day;n;m\n01/02/2024;1.250;NA\n01/02/2024;1.250;1\n";
    let options =
        "--date-format %d/%m/%Y --decimal-separator , --thousands-separator . --missing NA";
    let settled = (
        "day:date n:int32 m:int32?".into(),
        "day,n,m\n2024-02-01,1250,\n2024-02-01,1250,1\n".into(),
    );
    assert_eq!(drafted(csv, options), settled);
}

#[test]
fn a_blank_that_is_quoted_on_purpose_stays_a_blank() {
    for (csv, options, fields) in [
        ("k,n\n7,\"\"\n7,3\n", "", "k:int32 n:string"),
        ("k,n\n7,\"\"\n7,3\n", "--missing=", "k:int32 n:int32?"),
        ("k,n\n7,\n7,3\n", "", "k:int32 n:int32?"),
        ("k,n\n\"7\",\"\"\n\"7\",\"3\"\n", "", "k:int32 n:int32?"),
        ("\"k\",\"n\"\n7,\"\"\n7,3\n", "", "k:int32 n:int32?"),
        ("n\n\"\"\n3\n", "", "n:int32?"),
    ] {
        assert_eq!(drafted(csv, options).0, fields, "{csv:?}");
    }
}

#[test]
fn bare_empty_cells_beside_quoted_ones_are_said_to_load_as_blanks() {
    for (csv, is_noted) in [
        ("a,b\n1,\"\"\n2,\n3,4\n", true),
        ("a,b\n1,\"\"\n2,\n3,x\n", true),
        ("a,b\n1,\"\"\n3,4\n", false),
        ("a,b\n2,\n3,x\n", false),
    ] {
        let ran = Folder::new().write("t.csv", csv).succeeds("init t.csv");
        assert_eq!(
            ran.messages.contains("load as blanks"),
            is_noted,
            "{csv:?}: {ran:?}"
        );
    }
}

#[test]
fn every_row_is_read() {
    let (fields, _) = drafted(&format!("n\n{}0.25\n", "0\n".repeat(100_000)), "");
    assert_eq!(fields, "n:decimal(18,2)");
}

#[test]
fn a_spreadsheets_csv_needs_no_edit() {
    let csv = "\u{feff}Prices;;;\r\n;;;\r\nid;day;price;\r\n1;31/01/2024;1,50;\r\n;;;\r\n2;01/02/2024;20,00;\r\n";
    let clean = "id,day,price\n1,2024-01-31,1.50\n2,2024-02-01,20.00\n";
    assert_eq!(
        drafted(csv, ""),
        (
            "id:int32! day:date price:decimal(18,2)".into(),
            clean.into()
        )
    );
}

#[test]
fn a_row_is_never_taken_for_the_header() {
    let folder = Folder::new();
    for csv in [
        "name\nSmith, J\nDoe, J\n",
        "a,b\n1,2,3\n4,5,6\n",
        "1,2\n3,4\n",
    ] {
        folder
            .write("t.csv", csv)
            .refuses("init t.csv", &["t.csv", "--skip-lines"]);
    }
    assert_eq!(drafted(",a\n0,x\n1,x\n", "").0, "column_1:int32! a:string");
}

#[test]
fn a_key_is_suggested_only_if_the_whole_table_bears_it_out() {
    assert_eq!(
        drafted("name,year,n\na,1,1.5\na,2,2.5\nb,1,3.5\n", "").0,
        "name:string! year:int32! n:decimal(18,1)"
    );
    assert_eq!(
        drafted("name,row_id\na,1\nb,2\n", "").0,
        "name:string row_id:int32!"
    );
    let ids = String::from_iter((0..60_000).map(|id| format!("{id}\n")));
    assert_eq!(drafted(&format!("id\n{ids}0\n"), "").0, "id:int32");
}

#[test]
fn a_key_is_unique_as_values_and_not_only_as_text() {
    assert_eq!(drafted("day\n2024-01-02\n2 Jan 2024\n", "").0, "day:date");
}

/// `init` does not read a CSV's columns again in the types that it chose for them.
#[test]
fn export_takes_the_draft_of_any_two_awkward_cells() {
    let tiny = |zeros| format!("0.{}123456789012345", "0".repeat(zeros));
    let cells = format!(
        "|0|-0|-0.0|7| 7|007|+7|7.|.5|1.0|1.10|1.250|1,5|1,250|1 000|\u{2212}5|999999999|\
         2147483648|-2147483649|9223372036854775808|9007199254740993|0.30000000000000004|\
         0.1234567890123456789|1e5|1e400|5e-324|NaN|NA|\\N|true|2024-01-02|0000-01-02|13/01/2024|\
         23:59:60|10:00:00|2024-01-02 10:00:00Z|{}.5|{}|{}",
        "9".repeat(37),
        tiny(300),
        tiny(315),
    );
    let cells = Vec::from_iter(cells.split('|'));
    let pairs = || {
        cells
            .iter()
            .flat_map(|a| cells.iter().map(move |b| [*a, *b]))
    };
    let header = Vec::from_iter((0..pairs().count()).map(|number| format!("c{number}")));
    let row = |row: usize| Vec::from_iter(pairs().map(|pair| pair[row])).join(";");
    let csv = format!("{}\n{}\n{}\n", header.join(";"), row(0), row(1));
    for options in [
        "",
        "--missing NA",
        "--decimal-separator , --thousands-separator .",
    ] {
        let folder = Folder::new();
        folder
            .write("t.csv", &csv)
            .succeeds(&format!("init t.csv {options}"));
        folder.succeeds("manifest t.csv");
    }
}

#[test]
fn the_rule_for_empty_cells_restores_the_table() {
    let rule = |values: Vec<Option<&str>>| {
        let folder = Folder::new();
        folder.write_parquet(
            "t.parquet",
            &batch([("v", array(StringArray::from(values)))]),
        );
        folder.succeeds("init t.parquet");
        folder.succeeds("export t.parquet");
        folder.contract().tables.remove(0).empty_cells
    };
    let rules = |empty_is_null| EmptyCells::Rules {
        empty_is_null,
        role_column: None,
        structural_nulls: Vec::new(),
    };
    assert_eq!(rule(vec![Some("")]), rules(vec![]));
    assert_eq!(rule(vec![Some("a"), None]), rules(vec![0]));
    assert_eq!(
        rule(vec![Some(""), None]),
        EmptyCells::NullToken("\\N".into())
    );
    assert_eq!(
        rule(vec![Some(""), None, Some("\\N")]),
        EmptyCells::NullToken("<NULL>".into())
    );
}

#[test]
fn awkward_names_survive() {
    let csv = "null,a: #b,\"two\nlines\",'x',exclude\nq,q,q,q,q\n";
    assert_eq!(drafted(csv, "").1, csv);
}

#[test]
fn nothing_is_overwritten_and_no_exclusion_is_ignored() {
    let folder = Folder::new();
    folder
        .write("t.csv", "a,b\n1,2\n")
        .refuses("init t.csv --exclude c", &["`c`"]);
    for existing in ["t.schema.yaml", "export_contract.json"] {
        let before = folder.write(existing, "mine").files("");
        folder.refuses("init t.csv", &[existing, "overwrites nothing"]);
        assert!(folder.files("") == before);
    }
}

#[test]
fn an_exclusion_covers_every_spelling_of_the_name() {
    let folder = Folder::new();
    folder
        .write("a.csv", "id,E-Mail\n1,a@x\n")
        .write("b.csv", "id,email\n1,b@x\n")
        .run("init a.csv b.csv --exclude email")
        .exits(0, &["table `a`, column `E-Mail`: excluded"]);
    folder.succeeds("export a.csv b.csv");
    assert_eq!(folder.read("delivery/a.csv"), "id\n1\n");
    assert_eq!(folder.read("delivery/b.csv"), "id\n1\n");
}

#[test]
fn each_table_gets_a_file_that_every_system_takes() {
    let folder = Folder::new();
    folder
        .write("t.csv", "id\n1\n")
        .succeeds("init con=t.csv a?b=t.csv T=t.csv t=t.csv t_2=t.csv");
    let files = folder.contract().tables.into_iter().map(|table| table.file);
    assert_eq!(
        Vec::from_iter(files),
        ["con_.csv", "a_b.csv", "T.csv", "t_3.csv", "t_2.csv"]
    );
}

#[test]
fn finished_tables_are_written_as_they_are() {
    let (folder, contract) = (Folder::new(), contract_of(&table("id:int64! note:string?")));
    Draft {
        contract: contract.clone(),
        remarks: Vec::new(),
    }
    .write(&folder.path(""))
    .unwrap();
    assert_eq!(folder.contract(), contract);
}

#[test]
fn a_parquet_part_is_held_to_the_types_that_a_csv_part_suggests() {
    let folder = Folder::new();
    let texts = |cells: [&str; 2]| array(StringArray::from(cells.to_vec()));
    let part = batch([("id", texts(["3", "4"])), ("n", texts(["7", ""]))]);
    folder
        .write("a.csv", "id,n\n1,5\n2,6\n")
        .write_parquet("b.parquet", &part)
        .refuses("init t=a.csv t=b.parquet", &["b.parquet", "column `n`"]);
}
