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
struct TroubleFirst(HashMap<IntVar, u32>);

impl VariableOrder for TroubleFirst {
    fn select(&mut self, state: &mut SearchState<'_>) -> Option<IntVar> {
        state.undecided().min_by_key(|&var| (state.size(var), Reverse(self.0.get(&var))))
    }

    fn on_failure(&mut self, failure: &Failure<'_>) {
        failure.decided().into_iter().for_each(|var| *self.0.entry(var).or_default() += 1);
    }

    fn on_restart(&mut self) {
        self.0.values_mut().for_each(|failures| *failures /= 2);
    }
}

/// A heuristic's name, the decisions that it took, and the crate that it gave each parcel.
type Packing = (&'static str, u64, Vec<i64>);

fn packings() -> Result<Vec<Packing>, Box<dyn Error>> {
    let mut model = Model::new();
    let place = model.ints("place", WEIGHTS.len(), 0..CRATES);
    for number in 0..CRATES {
        let load = weighted_sum(WEIGHTS, place.iter().map(|it| it.equals(number)));
        model.require(load.at_most(CAPACITY));
    }

    let weight: HashMap<IntVar, i64> = place.iter().copied().zip(WEIGHTS).collect();
    let heaviest_first = variable_by_key(move |_, var| Reverse(weight[&var]));
    let solver = model.solver()?;
    let mut packings = Vec::new();
    for (name, solver) in [
        ("as listed", solver.clone().variable_order(InputOrder)),
        (
            "trouble first",
            solver.clone().variable_order(TroubleFirst::default()).restarts(Restarts::luby(10)),
        ),
        ("heaviest first", solver.variable_order(heaviest_first)),
    ] {
        let mut solutions = solver.solutions();
        let solution = solutions.next().ok_or("the parcels do not fit")?;
        packings.push((name, solutions.statistics().decisions, solution.values(&place)));
    }
    Ok(packings)
}

/// A crate, with each parcel as wide as it is heavy.
fn draw(places: &[i64], number: i64) -> String {
    let inside = WEIGHTS.iter().zip(places).filter(|&(_, &place)| place == number);
    inside.map(|(&weight, _)| format!("[{weight:^0$}]", weight as usize - 2)).collect()
}

fn main() -> ExitCode {
    support::run(|out| {
        for (name, decisions, places) in packings()? {
            writeln!(out, "{name}: {decisions} decisions")?;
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
    for (_, _, places) in &packings {
        assert!((0..CRATES).all(|number| draw(places, number).len() as i64 == CAPACITY));
    }
    assert!(packings[1..].iter().all(|it| it.1 < packings[0].1));
}
