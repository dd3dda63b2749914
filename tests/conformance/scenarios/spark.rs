//! What only Spark can hold or do.

use std::fs;
use std::process::Command;

use super::Scenario;
use crate::database::{Database, Run};
use crate::engines::{Connection, succeed};
use crate::fixture::{Fixture, NULL};
use crate::{samples, scenarios};

pub const SCENARIOS: &[Scenario] = scenarios![
    what_parquet_cannot_declare_is_checked_on_the_values,
    files_of_any_name_are_read_gzipped_or_not,
    a_folder_in_the_way_leaves_no_table,
    a_kill_between_two_renames_blocks_no_rerun,
    a_default_collation_does_not_reach_the_tables,
    several_executors_import_and_check,
];

fn what_parquet_cannot_declare_is_checked_on_the_values(db: &Database<'_>) {
    let table = Fixture::new("", 1)
        .column("code", "string", &["ab"])
        .at_most(2)
        .column("clock", "time", &[NULL])
        .column("seen", "timestamp", &["2024-01-02 03:04:05.000000"]);
    let seen = "timestamp_ntz'2024-01-02 03:04:05' AS seen";
    let (code, clock) = ("'ab' AS code", "string(NULL) AS clock");
    let nested = "struct(1, array(2)) AS `a,col1:<b`";
    let before_christ = "make_timestamp_ntz(-2023, 1, 2, 3, 4, 5) AS seen";
    let loads: [(&str, &[&str], &[&str]); 6] = [
        ("untouched", &[code, clock, seen], &[]),
        (
            "required_null",
            &["string(NULL) AS code", clock, seen],
            &["structure", "digest"],
        ),
        (
            "too_long",
            &["'ab ' AS code", clock, seen],
            &["structure", "digest"],
        ),
        ("nul_time", &[code, r"'\u0000' AS clock", seen], &["digest"]),
        ("other_era", &[code, clock, before_christ], &["digest"]),
        ("declared", &[nested, code, clock, seen], &["structure"]),
    ];
    let create = |(name, columns, _): &(&str, &[&str], _)| {
        let columns = columns.join(", ");
        format!("CREATE TABLE {name} USING parquet AS SELECT {columns};\n")
    };
    db.execute(&loads.iter().map(create).collect::<String>());
    let delivery = db.deliver(&loads.map(|(name, ..)| table.clone().named(name)));
    let run = db.run(&delivery.scripts(&[]).check).failed();
    for (name, _, fails) in loads {
        assert_eq!(run.checks(name, "FAIL"), fails, "{}", run.stdout);
        assert!(run.checks(name, "skipped").is_empty(), "{}", run.stdout);
    }
    run.says("code holds NULL")
        .says("code holds more than 2 characters");
}

fn files_of_any_name_are_read_gzipped_or_not(db: &Database<'_>) {
    let files = ["_x.csv", "g[1]*{a,b}?.csv", "packed.csv"];
    let mut fixtures: Vec<Fixture> = files
        .iter()
        .enumerate()
        .map(|(number, &file)| {
            let mut fixture = Fixture::new(&format!("T{number}"), 2)
                .column("ratio", "float64", &["0.1", "NaN"])
                .keyed()
                .column("_corrupt_record", "string", &["#", "a\n\n\"b\""]);
            fixture.table.file = file.into();
            fixture
        })
        .collect();
    fixtures[2].table.file.push_str(".gz");
    let delivery = db.deliver(&fixtures);
    delivery.write("g1xa1.csv", "what the glob would match\n");
    delivery.write(files[2], &fixtures[2].csv());
    succeed(Command::new("gzip").arg("-f").arg(delivery.path(files[2])));

    let scripts = delivery.scripts(&[]);
    db.run(&scripts.import).succeeded();
    db.run(&scripts.check).passed(&fixtures);
    db.run(&delivery.scripts(&["--table", "T2"]).locate)
        .succeeded();
}

fn a_folder_in_the_way_leaves_no_table(db: &Database<'_>) {
    let fixtures = ["first", "second"].map(|name| Fixture::new(name, 2).numbered());
    let delivery = db.deliver(&fixtures);
    let scripts = delivery.scripts(&[]);
    let mut import = db.client(&scripts.import, Connection::Usual);
    let home = import.get_current_dir().unwrap();
    let orphan = home.join("spark-warehouse/own.db/second");
    fs::create_dir_all(&orphan).unwrap();
    fs::write(orphan.join("kept"), "").unwrap();
    Run::of(&mut import).failed().says("look for a folder");
    assert!(orphan.join("kept").exists());

    fs::remove_file(delivery.path("second.csv")).unwrap();
    db.run(&scripts.import).failed().says("--load inserts");
    assert_eq!(db.tables(), [""; 0]);
}

fn a_kill_between_two_renames_blocks_no_rerun(db: &Database<'_>) {
    let fixtures = ["first", "second"].map(|name| Fixture::new(name, 2).numbered());
    let delivery = db.deliver(&fixtures);
    let scripts = delivery.scripts(&[]);
    let (import, renamed) = (
        fs::read_to_string(&scripts.import).unwrap(),
        "SET sql_check_renamed = 1;",
    );
    let die = "SET sql_check_refusal = reflect('java.lang.System', 'exit', 9);";
    delivery.write("killed.sql", &import.replace(renamed, die));
    db.run(&delivery.path("killed.sql")).failed();

    let spoil = "INSERT INTO first SELECT * FROM first LIMIT 1;\n";
    let copy = "CREATE TABLE copy USING parquet AS SELECT * FROM first;\n";
    delivery.write("spoilt.sql", &format!("{copy}{spoil}{import}"));
    let run = db.run(&delivery.path("spoilt.sql")).failed();
    run.says("first exists already, and differs");

    let mend = "INSERT OVERWRITE first SELECT * FROM copy;\n";
    let check = fs::read_to_string(&scripts.check).unwrap();
    delivery.write("rerun.sql", &format!("{mend}{import}{check}"));
    db.run(&delivery.path("rerun.sql")).passed(&fixtures);
    db.run(&scripts.import).failed().says("replaces nothing");
}

fn a_default_collation_does_not_reach_the_tables(db: &Database<'_>) {
    let fixtures = [Fixture::new("words", 2)
        .column("word", "string", &["a", "A"])
        .keyed()];
    let delivery = db.deliver(&fixtures);
    let scripts = delivery.scripts(&["--db-schema", "folded"]);
    let all = [scripts.import, scripts.check, scripts.locate];
    let all = all.map(|path| fs::read_to_string(path).unwrap()).concat();
    let schema = "SET spark.sql.collation.schemaLevel.enabled = true;\n\
                  CREATE SCHEMA folded DEFAULT COLLATION UTF8_LCASE;\nUSE folded;\n";
    delivery.write("all.sql", &format!("{schema}{all}"));
    db.run(&delivery.path("all.sql")).succeeded();
}

fn several_executors_import_and_check(db: &Database<'_>) {
    let fixtures = [samples::every_type()];
    let delivery = db.deliver(&fixtures);
    let scripts = delivery.scripts(&[]);
    let both = [scripts.import, scripts.check].map(|path| fs::read_to_string(path).unwrap());
    delivery.write("both.sql", &both.concat());
    let mut client = db.client(&delivery.path("both.sql"), Connection::Usual);
    client.args(["--master", "local-cluster[2,1,1024]"]);
    // The run waits for both executors, and has work for each.
    for setting in [
        "spark.scheduler.minRegisteredResourcesRatio=1",
        "spark.cores.max=2",
        "spark.sql.shuffle.partitions=2",
        "spark.sql.files.maxPartitionBytes=4096",
    ] {
        client.args(["--conf", setting]);
    }
    // Only a packaged Spark tells its workers which Scala it has.
    client.env("SPARK_SCALA_VERSION", "2.13");
    Run::of(&mut client).passed(&fixtures);
}
