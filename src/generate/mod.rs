//! From a plan to validated scripts.
//!
//! ```
//! use sql_check::contract::Contract;
//! use sql_check::generate::{Options, Plan, ScriptKind, Scripts};
//! use sql_check::manifest::Manifest;
//!
//! let contract = Contract::read("schemas/export_contract.yaml")?;
//! let manifest = Manifest::read("schemas/manifest.json")?;
//! let options = Options::default();
//! let plan = Plan::new(&contract, &manifest, &[], &options)?;
//!
//! for plugin in sql_check::plugin::all()? {
//!     let texts = Scripts::new(plugin.dialect, &plan)?.texts("schemas".as_ref())?;
//!     let (kind, check) = &texts[1];
//!     assert_eq!(*kind, ScriptKind::Check);
//!     assert!(check.contains(&manifest.tables[0].total.to_string()));
//! }
//! # Ok::<(), sql_check::Error>(())
//! ```

mod bundle;
mod inserts;
mod scripts;

pub use crate::model::{Load, Options, Plan, ScriptKind, Structure};
pub use bundle::Bundle;
pub use scripts::{HOLDS_ROWS, Scripts};

use crate::Result;
use crate::contract::Contract;
use crate::manifest::{Entry, Manifest, fingerprint};
use crate::plugin::Dialect;

/// The result of [`record`].
#[derive(Clone, Debug)]
pub struct RecordScript {
    /// The script.
    pub text: String,
    /// The SQL that is quoted inside it.
    pub dynamic_statements: Vec<String>,
}

/// The script that prints the manifest of the contract's tables, where they live in a database.
pub fn record(
    dialect: &dyn Dialect,
    contract: &Contract,
    options: &Options,
) -> Result<RecordScript> {
    let manifest = unfilled(contract)?;
    let plan = Plan::new(contract, &manifest, &[], options)?;
    let scripts = Scripts::of_kinds(dialect, &plan, &[ScriptKind::Record])?;
    Ok(RecordScript {
        dynamic_statements: scripts.dynamic_statements().map(str::to_owned).collect(),
        text: scripts
            .texts("".as_ref())?
            .into_iter()
            .map(|(_, text)| text)
            .collect(),
    })
}

/// A manifest that agrees with the contract, for before any rows are counted.
fn unfilled(contract: &Contract) -> Result<Manifest> {
    // A fingerprint relies on the key's positions.
    contract.check()?;
    let entries = contract.tables.iter().map(|table| {
        let entry = Entry {
            file: None,
            sha256: None,
            bytes: None,
            rows: 0,
            columns: table.columns.len(),
            excluded: table.excluded.clone(),
            total: 0,
            fingerprint: Some(fingerprint(table)),
            facts: None,
        };
        (table.id.clone(), entry)
    });
    Ok(Manifest {
        tables: entries.collect(),
    })
}
