//! The Rust in the README and the manual, as doctests.

#[cfg(doctest)]
include!(concat!(env!("OUT_DIR"), "/doctests.rs"));
