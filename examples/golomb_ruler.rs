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
    let (length, pairs) = (mark[marks - 1], (0..marks).flat_map(|j| (0..j).map(move |i| (i, j))));
    model.require(mark[0].equals(0));
    for pair in mark.windows(2) {
        model.require(pair[0].less_than(pair[1]));
    }
    model.require(all_different_with(pairs.map(|(i, j)| mark[j] - mark[i]), Consistency::Bounds));
    model.require(mark[1].less_than(length - mark[marks - 2])).named("not the mirror image");

    let solver = model.solver()?.phase(&mark, InputOrder, MinValue);
    Ok((mark, solver.time_limit(Duration::from_secs(60)).minimize(length)?))
}

fn draw(marks: &[i64]) -> String {
    let gaps = marks.windows(2).map(|it| "-".repeat((it[1] - it[0] - 1) as usize) + "|");
    format!("|{}  {marks:?}", String::from_iter(gaps))
}

fn main() -> ExitCode {
    support::run_with_argument(|marks, out| {
        let marks = marks.map_or(Some(8), |it| it.to_str()?.parse().ok());
        let marks =
            marks.filter(|it| MARKS.contains(it)).ok_or(format!("MARKS must be in {MARKS:?}"))?;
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
