//! What the pencil puzzles share: their arguments, the reading of their clues, and their answers.

#![allow(dead_code, reason = "no one puzzle needs all of it")]

pub(crate) mod address;
pub(crate) mod clues;
pub(crate) mod codes;
pub(crate) mod draw;
#[path = "../input.rs"]
mod input;
pub(crate) mod lines;
pub(crate) mod puzzle;
pub(crate) mod read;
pub(crate) mod rooms;
mod rows;
#[cfg(test)]
mod tests;
