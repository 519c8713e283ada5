//! The shortest ruler on which no two pairs of marks are the same distance apart.
//!
//! `cargo run --release --example golomb_ruler [MARKS]` draws each better ruler as it is found.

mod support;

use std::io::Write;
use std::process::ExitCode;
use std::time::Duration;

use csp_core::heuristics::{InputOrder, MinValue};
use csp_core::{Consistency, Improvements, IntVar, Model, ModelError, all_different_with};

const MARKS: std::ops::RangeInclusive<usize> = 3..=20;

fn shorter_and_shorter(marks: usize) -> Result<(Vec<IntVar>, Improvements), ModelError> {
    let mut model = Model::new();
    let mark = model.ints("mark", marks, 0..=2 * marks * marks);
    let length = mark[marks - 1];

    // The marks start at 0, and rise.
    model.require(mark[0].equals(0));
    for pair in mark.windows(2) {
        model.require(pair[0].less_than(pair[1]));
    }

    // No two pairs of marks are the same distance apart.
    let mut distances = Vec::new();
    for right in 0..marks {
        for left in 0..right {
            distances.push(mark[right] - mark[left]);
        }
    }
    model.require(all_different_with(distances, Consistency::Bounds));

    // Of a ruler and its mirror image, keep the one that starts with the smaller gap.
    let last_gap = length - mark[marks - 2];
    model.require(mark[1].less_than(last_gap)).named("not the mirror image");

    let solver = model.solver()?.phase(&mark, InputOrder, MinValue);
    let rulers = solver.time_limit(Duration::from_secs(60)).minimize(length)?;
    Ok((mark, rulers))
}

fn draw(marks: &[i64]) -> String {
    let mut ruler = String::from("|");
    for pair in marks.windows(2) {
        let gap = (pair[1] - pair[0]) as usize;
        ruler += &"-".repeat(gap - 1);
        ruler.push('|');
    }
    format!("{ruler}  {marks:?}")
}

fn parse_marks(text: &str) -> Result<usize, String> {
    match text.parse() {
        Ok(marks) if MARKS.contains(&marks) => Ok(marks),
        _ => Err(format!("MARKS must be in {MARKS:?}")),
    }
}

fn main() -> ExitCode {
    support::run_with_argument(|argument, out| {
        let marks = match argument {
            Some(text) => parse_marks(&text.to_string_lossy())?,
            None => 8,
        };

        let (mark, mut rulers) = shorter_and_shorter(marks)?;
        for ruler in &mut rulers {
            writeln!(out, "{}", draw(&ruler.values(&mark)))?;
        }
        match rulers.stopped() {
            None => writeln!(out, "No ruler with {marks} marks is shorter.")?,
            Some(reason) => writeln!(out, "There may be a shorter one: {reason}.")?,
        }
        Ok(())
    })
}

#[test]
fn the_shortest_rulers_have_the_known_lengths() {
    let best = |marks| {
        let (mark, rulers) = shorter_and_shorter(marks).unwrap();
        rulers.last().unwrap().values(mark)
    };
    assert!((3..=8).map(|marks| best(marks)[marks - 1]).eq([3, 6, 11, 17, 25, 34]));
    assert_eq!(draw(&best(4)), "||--|-|  [0, 1, 4, 6]");
}
