//! What the pencil puzzles share: their arguments, the reading of their clues, and their answers.

#![allow(dead_code, reason = "no one puzzle needs all of it")]

pub(crate) mod clues;
#[path = "../input.rs"]
mod input;
pub(crate) mod lines;
pub(crate) mod puzzle;
mod rows;
