//! `record`, for a publisher whose tables live in a database.

use sql_check::contract::Contract;
use sql_check::manifest::Manifest;

use crate::database::{Database, Run};
use crate::delivery::Delivery;
use crate::fixture::Fixture;
use crate::samples;

pub fn record(db: &Database<'_>, delivery: &Delivery) -> Run {
    let script = delivery
        .sql_check(&["record", "--dialect", db.engine.dialect()])
        .succeeded();
    delivery.write("record.sql", &script.stdout);
    Run::of(&mut db.engine.recorder(&db.name, &delivery.path("record.sql")))
}

/// Dumps the database's schema, runs `init` with `options` and then `record`, and asserts that this
/// gives exactly the tables in `expected`, with their digests.
pub fn assert_dump_records_as(db: &Database<'_>, options: &[&str], expected: &[Fixture]) {
    let folder = Delivery::empty(db.engine.dialect());
    let dump = Run::of(&mut db.engine.schema_dumper(&db.name).unwrap()).succeeded();
    folder.write("schema.sql", &dump.stdout);
    let init = ["init", "--dialect", db.engine.dialect(), "schema.sql"];
    folder.sql_check(&[&init, options].concat()).succeeded();
    folder.write("manifest.json", &record(db, &folder).succeeded().stdout);

    let contract = Contract::read(folder.path("export_contract.yaml")).unwrap();
    let manifest = Manifest::read(folder.path("manifest.json")).unwrap();
    assert_eq!(contract.tables.len(), expected.len());
    for (drafted, fixture) in contract.tables.iter().zip(expected) {
        let table = &fixture.table;
        assert_eq!((&drafted.name, &drafted.key), (&table.name, &table.key));
        assert_eq!(drafted.columns, table.columns);
        assert_eq!(manifest.tables[&drafted.id].total, fixture.total());
    }
    db.run(&folder.scripts(&["--structure", "compatible"]).check)
        .passed(expected);
}

pub fn a_recorded_manifest_checks_a_copy(db: &Database<'_>) {
    let mut fixtures = vec![samples::every_type(), samples::rules()];
    fixtures[0].table.id = "a \"rows\": 0 \\ é 🙂".into();
    // The publisher's own table still holds the column that is excluded.
    db.fill(&[
        fixtures[0].clone(),
        fixtures[1].clone().column("Latitude", "float64", &["55.9"]),
    ]);
    let delivery = db.deliver(&fixtures);
    delivery.write("manifest.json", &record(db, &delivery).succeeded().stdout);

    let manifest = Manifest::read(delivery.path("manifest.json")).unwrap();
    for fixture in &fixtures {
        let entry = &manifest.tables[&fixture.table.id];
        assert_eq!(
            (entry.rows, entry.total),
            (fixture.rows.len() as u64, fixture.total())
        );
    }
    let scripts = delivery.scripts(&["--structure", "compatible"]);
    assert!(!scripts.import.exists() && !scripts.locate.exists());
    db.run(&scripts.check).passed(&fixtures);

    let repeated = Fixture::new("repeated", 2)
        .column("id", "int32", &["1"])
        .keyed();
    let reserved = Fixture::new("reserved", 1).column("text", "string", &["a\x1fb"]);
    let mut finer = Fixture::new("finer", 1).column("price", "decimal(9,3)", &["1.125"]);
    let mut larger =
        [("int8", "128"), ("decimal(4,2)", "-100"), ("bool", "2")].map(|(kind, value)| {
            let name = format!("over_{}", &kind[..3]);
            (
                kind,
                Fixture::new(&name, 1).column("size", "int32", &[value]),
            )
        });
    let mut double = Fixture::new("tenth", 1).column("ratio", "float64", &["0.1"]);
    let older = Fixture::new("grown", 1).numbered();
    db.fill(&[older.clone().column("added", "int32", &["5"])]);
    db.fill(&[
        repeated.clone(),
        reserved.clone(),
        finer.clone(),
        double.clone(),
    ]);
    db.fill(&larger.clone().map(|(_, fixture)| fixture));
    for (kind, fixture) in &mut larger {
        fixture.retype("size", kind, str::to_owned);
    }
    finer.retype("price", "decimal(9,2)", |_| "1.13".into());
    double.retype("ratio", "float32", |_| "0.5".into());
    let mut faults = vec![
        (double, "ratio holds a value"),
        (finer, "price holds a value"),
        (older, "or the contract excludes. Actual: added"),
        (repeated, "key does not hold"),
        (reserved, "U+001F"),
    ];
    faults.extend(larger.map(|(_, fixture)| (fixture, "size holds a value")));
    for (fixture, words) in &faults[..if db.engine.is_slow() { 3 } else { faults.len() }] {
        let run = record(db, &db.deliver(std::slice::from_ref(fixture)))
            .failed()
            .says(words);
        assert!(!run.stdout.contains("\"total\""));
    }
}
