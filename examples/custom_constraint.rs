//! A constraint of your own, with state that backtracking restores, and a test that proves it.
//!
//! It breaks the symmetry between the names of groups: a group may only be used once all those
//! before it have been. Then each way to divide five friends is found once.

mod support;

use std::io::Write;
use std::process::ExitCode;

use csp_core::propagation::{Conflict, Context, Event, Propagator, Setup, Status, Trailed};
use csp_core::{IntVar, Model, ModelError};

/// Each variable is at most 0, or at most one more than some variable before it.
#[derive(Clone)]
struct OpensInOrder {
    vars: Vec<IntVar>,
    /// How many leading variables are fixed and checked.
    settled: Trailed,
    /// The most that the first variable after the settled ones may be.
    limit: Trailed,
}

impl Propagator for OpensInOrder {
    fn setup(&mut self, setup: &mut Setup<'_>) {
        setup.watch_all(&self.vars, Event::Bounds);
        self.settled = setup.trailed(0);
        self.limit = setup.trailed(0);
    }

    fn propagate(&mut self, context: &mut Context<'_>) -> Result<Status, Conflict> {
        let mut limit = context.get(self.limit);
        for position in context.get(self.settled)..self.vars.len() as i64 {
            let var = self.vars[position as usize];
            context.set_max(var, limit)?;
            limit = limit.max(context.max(var) + 1);

            // Later runs skip the settled variables, until the search backtracks.
            if position == context.get(self.settled) && context.is_fixed(var) {
                context.set(self.settled, position + 1);
                context.set(self.limit, limit);
            }
        }
        Ok(Status::AtFixpoint)
    }
}

fn opens_in_order(vars: &[IntVar]) -> OpensInOrder {
    OpensInOrder { vars: vars.to_vec(), settled: Trailed::default(), limit: Trailed::default() }
}

const FRIENDS: [char; 5] = ['A', 'B', 'C', 'D', 'E'];

/// The ways to divide the friends into groups.
fn divisions() -> Result<Vec<String>, ModelError> {
    let mut model = Model::new();
    let group = model.ints("group", FRIENDS.len(), 0..FRIENDS.len());

    // The groups come into use in order.
    model.require(opens_in_order(&group));

    // A and B are apart, and C and D are together.
    model.require(group[0].not_equals(group[1]) & group[2].equals(group[3]));

    let solutions = model.solver()?.solutions();
    Ok(solutions.map(|solution| draw(&solution.values(&group))).collect())
}

/// The members of each group, as in `ACD | B | E`.
fn draw(group_of_each_friend: &[i64]) -> String {
    let mut members = vec![String::new(); FRIENDS.len()];
    for (&friend, &group) in FRIENDS.iter().zip(group_of_each_friend) {
        members[group as usize].push(friend);
    }
    members.retain(|names| !names.is_empty());
    members.join(" | ")
}

fn main() -> ExitCode {
    support::run(|out| Ok(writeln!(out, "{}", divisions()?.join("\n"))?))
}

#[test]
fn the_propagator_passes_the_harness() {
    fn holds(values: &[i64]) -> bool {
        values.iter().enumerate().all(|(position, &value)| {
            value <= 0 || values[..position].iter().any(|&earlier| value <= earlier + 1)
        })
    }
    csp_core::testing::Harness::new(0..=5, holds, opens_in_order).run();
}

#[test]
fn each_division_is_found_once() {
    // The 15 ways to divide four things, less the 5 with A and B together.
    assert_eq!(divisions().unwrap().len(), 10);
}
