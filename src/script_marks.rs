//! The comments that open and close every script. One that is cut at a statement's end still runs,
//! and may succeed, so only the lack of its last line shows it.

pub const START: &str = "Start of a script by sql-check. It is whole if a last line marks its end.";
pub const END: &str = "End of the script by sql-check.";
