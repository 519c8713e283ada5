//! `queens tree`.
