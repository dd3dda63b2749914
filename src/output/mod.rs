//! Writes a set of files all or not at all, and compares a file with what would be written.

mod batch;
mod compare;
mod failure;
mod folder;
mod lock;
mod made;
mod replace;
mod writer;

pub use batch::Batch;
pub use compare::{Difference, compare};
pub(crate) use failure::failure;
pub use folder::WorkFolder;
pub use writer::Writer;
