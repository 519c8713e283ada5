//! Builds, solves and proves unique each of some hard Sudokus, with the example's own model.
//!
//! The puzzles are those in `benches/sudokus.txt`, or in the file that `SUDOKUS` names.

#[path = "../examples/sudoku/model.rs"]
mod model;
#[path = "../examples/sudoku/read.rs"]
mod read;
#[path = "../examples/sudoku/spreadsheet.rs"]
mod spreadsheet;

use std::path::Path;

use criterion::{Criterion, Throughput};
use model::Verdict;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
    let path = root.join(std::env::var("SUDOKUS").unwrap_or("benches/sudokus.txt".into()));
    let puzzles = read::puzzles(&std::fs::read_to_string(path)?)?;
    let is_unique = |clues| matches!(model::solve(clues), Ok(Verdict::Unique(_)));

    let mut criterion = Criterion::default().sample_size(20).configure_from_args();
    let mut group = criterion.benchmark_group("sudoku");
    group.throughput(Throughput::Elements(puzzles.len() as u64));
    group.bench_function("prove unique", |bencher| {
        bencher.iter(|| assert!(puzzles.iter().all(is_unique)));
    });
    group.finish();
    criterion.final_summary();
    Ok(())
}
