//! The general engine on N-Queens: counting at each strength, a first solution, and building.

use criterion::{BenchmarkId, Criterion};
use csp_core::Propagation;
use csp_core::heuristics::MiddleOut;
use queens::{Board, BoardError, QueensModel};

fn main() -> Result<(), BoardError> {
    let mut criterion = Criterion::default().sample_size(20).configure_from_args();
    let mut group = criterion.benchmark_group("csp");

    for (strength, size) in [
        (Propagation::Backtracking, 10),
        (Propagation::ForwardChecking, 10),
        (Propagation::Full, 10),
        (Propagation::Full, 13),
    ] {
        let solver = QueensModel::new(&Board::new(size)?).solver().propagation(strength);
        let id = BenchmarkId::new(format!("count {strength:?}"), size);
        group.bench_function(id, |bencher| bencher.iter(|| solver.count()));
    }

    for size in [20, 200] {
        let board = Board::new(size)?;
        let solver = QueensModel::new(&board).solver().value_order(MiddleOut);
        group.bench_function(BenchmarkId::new("solve", size), |bencher| {
            bencher.iter(|| solver.solve());
        });
        group.bench_function(BenchmarkId::new("build", size), |bencher| {
            bencher.iter(|| QueensModel::new(&board));
        });
    }

    group.finish();
    criterion.final_summary();
    Ok(())
}
