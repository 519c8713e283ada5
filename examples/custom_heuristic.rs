//! Heuristics of your own, as a closure and as a type, that pack parcels into crates.

mod support;

use std::cmp::Reverse;
use std::collections::HashMap;
use std::error::Error;
use std::io::Write;
use std::process::ExitCode;

use csp_core::heuristics::{Failure, InputOrder, SearchState, VariableOrder, variable_by_key};
use csp_core::{IntVar, Model, Restarts, weighted_sum};

const WEIGHTS: [i64; 12] = [5, 6, 7, 9, 10, 11, 13, 15, 17, 19, 22, 26];
const CRATES: i64 = 4;
const CAPACITY: i64 = 40;

/// Learns which variables keep failing, and half forgets at each restart.
#[derive(Clone, Default)]
struct TroubleFirst {
    failures: HashMap<IntVar, u32>,
}

impl VariableOrder for TroubleFirst {
    /// The variable with the fewest values left. Of several, the one that has failed most.
    fn select(&mut self, state: &mut SearchState<'_>) -> Option<IntVar> {
        state.undecided().min_by_key(|&var| (state.size(var), Reverse(self.failures.get(&var))))
    }

    fn on_failure(&mut self, failure: &Failure<'_>) {
        if let Some(var) = failure.decided() {
            *self.failures.entry(var).or_default() += 1;
        }
    }

    fn on_restart(&mut self) {
        for count in self.failures.values_mut() {
            *count /= 2;
        }
    }
}

/// What one heuristic found, and how many decisions that took.
struct Packing {
    heuristic: &'static str,
    decisions: u64,
    /// The crate of each parcel.
    places: Vec<i64>,
}

fn packings() -> Result<Vec<Packing>, Box<dyn Error>> {
    let mut model = Model::new();

    // Each parcel goes into one crate.
    let place = model.ints("place", WEIGHTS.len(), 0..CRATES);

    // No crate holds more than its capacity.
    for number in 0..CRATES {
        let is_inside = place.iter().map(|place| place.equals(number));
        model.require(weighted_sum(WEIGHTS, is_inside).at_most(CAPACITY));
    }

    // A heuristic that needs no memory is just a closure: the variable with the least key is next.
    let weight: HashMap<IntVar, i64> = place.iter().copied().zip(WEIGHTS).collect();
    let heaviest_first = variable_by_key(move |_, var| Reverse(weight[&var]));

    let solver = model.solver()?;
    let restarting = solver.clone().restarts(Restarts::luby(10));
    let solvers = [
        ("as listed", solver.clone().variable_order(InputOrder)),
        ("trouble first", restarting.variable_order(TroubleFirst::default())),
        ("heaviest first", solver.variable_order(heaviest_first)),
    ];

    let mut packings = Vec::new();
    for (heuristic, solver) in solvers {
        let mut solutions = solver.solutions();
        let solution = solutions.next().ok_or("the parcels do not fit")?;
        let decisions = solutions.statistics().decisions;
        packings.push(Packing { heuristic, decisions, places: solution.values(&place) });
    }
    Ok(packings)
}

/// A crate, with each parcel as wide as it is heavy.
fn draw(places: &[i64], number: i64) -> String {
    let mut picture = String::new();
    for (&weight, &place) in WEIGHTS.iter().zip(places) {
        if place == number {
            let between_brackets = weight as usize - 2;
            picture += &format!("[{weight:^between_brackets$}]");
        }
    }
    picture
}

fn main() -> ExitCode {
    support::run(|out| {
        for Packing { heuristic, decisions, places } in packings()? {
            writeln!(out, "{heuristic}: {decisions} decisions")?;
            for number in 0..CRATES {
                writeln!(out, "  {}", draw(&places, number))?;
            }
        }
        Ok(())
    })
}

#[test]
fn each_packing_fits_and_our_own_orders_search_less() {
    let packings = packings().unwrap();
    for packing in &packings {
        for number in 0..CRATES {
            assert_eq!(draw(&packing.places, number).len() as i64, CAPACITY);
        }
    }
    let (as_listed, our_own) = packings.split_first().unwrap();
    assert!(our_own.iter().all(|packing| packing.decisions < as_listed.decisions));
}
