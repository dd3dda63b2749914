//! Writes plain SQL that loads a CSV without loss and proves the loaded table equal to the
//! publisher's. It never connects to a database.

// Lets a built-in plugin import the library as an outside one does.
extern crate self as sql_check;

mod canonical;
pub mod cli;
pub mod contract;
pub mod delivery;
#[path = "../dialects/mod.rs"]
mod dialects;
pub mod digest;
mod document;
pub mod draft;
pub mod error;
pub mod generate;
mod lower;
pub mod manifest;
mod model;
pub mod output;
pub mod paths;
pub mod plugin;
pub mod roundtrip;
mod scan;
mod script_marks;
pub mod sql;
pub mod syntax;
pub mod table;
pub mod validate;

pub use error::{Error, ErrorKind, Result};
