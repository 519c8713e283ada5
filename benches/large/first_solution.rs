//! The time and the memory that a large optimisation takes to its first solution, building the model included, and how
//! they grow from a tenth of the size. It prints a table, and an argument keeps the rows that contain it.

mod models;

use std::time::{Duration, Instant};

use csp_core::Model;
use fastrand::Rng;
use models::Case;

const LIMIT: Duration = Duration::from_secs(20);

struct Run {
    seconds: f64,
    /// The peak of the heap.
    megabytes: f64,
}

/// `None` if there is no solution within the limit.
fn run(case: Case, size: usize) -> Option<Run> {
    let mut seconds = None;
    let heap = allocation_counter::measure(|| {
        let start = Instant::now();
        let mut model = Model::new();
        let cost = (case.build)(&mut model, size, &mut Rng::with_seed(1));
        let mut search = model.solver().unwrap().time_limit(LIMIT).minimize(cost).unwrap();
        seconds = search.next().map(|_| start.elapsed().as_secs_f64());
    });
    Some(Run { seconds: seconds?, megabytes: heap.bytes_max as f64 / 1e6 })
}

fn main() {
    println!(
        "| Model | Size | Seconds | MB | Times the seconds of a tenth of the size | Times its MB |"
    );
    println!("|---|---|---|---|---|---|");
    for case in models::chosen_cases() {
        let Case { name, size, .. } = case;
        match [size / 10, size].map(|size| run(case, size)) {
            [Some(small), Some(Run { seconds, megabytes })] => println!(
                "| {name} | {size} | {seconds:.2} | {megabytes:.0} | {:.1} | {:.1} |",
                seconds / small.seconds,
                megabytes / small.megabytes
            ),
            _ => println!("| {name} | {size} | No solution within {LIMIT:?} | | | |"),
        }
    }
}
