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
    /// How many leading variables are fixed and checked, and the most that the next may be.
    settled: Trailed,
    limit: Trailed,
}

impl Propagator for OpensInOrder {
    fn setup(&mut self, setup: &mut Setup<'_>) {
        setup.watch_all(&self.vars, Event::Bounds);
        (self.settled, self.limit) = (setup.trailed(0), setup.trailed(0));
    }

    fn propagate(&mut self, context: &mut Context<'_>) -> Result<Status, Conflict> {
        let mut limit = context.get(self.limit);
        for position in context.get(self.settled)..self.vars.len() as i64 {
            let var = self.vars[position as usize];
            context.set_max(var, limit)?;
            limit = limit.max(context.max(var) + 1);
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

/// The ways to divide A to E into groups, with A and B apart and C and D together.
fn divisions() -> Result<Vec<String>, ModelError> {
    let mut model = Model::new();
    let group = model.ints("group", 5, 0..5);
    model.require(opens_in_order(&group));
    model.require(group[0].not_equals(group[1]) & group[2].equals(group[3]));

    let draw = |groups: Vec<i64>| {
        let members = |it| {
            String::from_iter(('A'..).zip(&groups).filter(|pair| *pair.1 == it).map(|pair| pair.0))
        };
        Vec::from_iter((0..5).map(members).filter(|it| !it.is_empty())).join(" | ")
    };
    Ok(model.solver()?.solutions().map(|solution| draw(solution.values(&group))).collect())
}

fn main() -> ExitCode {
    support::run(|out| Ok(writeln!(out, "{}", divisions()?.join("\n"))?))
}

#[test]
fn the_propagator_passes_the_harness() {
    let holds =
        |v: &[i64]| (0..v.len()).all(|at| v[at] <= 0 || v[..at].iter().any(|it| v[at] <= it + 1));
    csp_core::testing::Harness::new(0..=5, holds, opens_in_order).run();
}

#[test]
fn each_division_is_found_once() {
    // The 15 ways to divide four things, less the 5 with A and B together.
    assert_eq!(divisions().unwrap().len(), 10);
}
