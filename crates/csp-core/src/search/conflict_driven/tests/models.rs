//! Random models with every kind of constraint.

use crate::model::evaluate::Evaluator;
use crate::propagation::budget::Budget;
use crate::random::Rng;
use crate::*;

pub(crate) struct RandomModel {
    pub(crate) model: Model,
    pub(crate) vars: Vec<IntVar>,
    pub(super) rng: Rng,
}

impl RandomModel {
    /// Each variable has up to `most_values` values, most of them in `0..range`.
    pub(super) fn new(seed: u64, variables: usize, most_values: usize, range: i64) -> Self {
        let mut model = Model::new();
        let mut rng = Rng::with_seed(seed);
        let mut domain = || match rng.u8(..8) {
            0 | 1 => Domain::from(0..2),
            2..5 => Domain::from(0..most_values),
            _ => Domain::from_iter((0..most_values).map(|_| match rng.u8(..40) {
                0 => 1 << 40,
                1..6 => rng.i64(-range..0),
                _ => rng.i64(0..range),
            })),
        };
        let mut vars = Vec::new();
        for number in 0..variables {
            vars.push(model.int(format!("x{number}"), domain()));
        }
        Self { model, vars, rng }
    }

    fn var(&mut self) -> IntVar {
        let var = self.vars[self.rng.usize(..self.vars.len())];
        match self.rng.u8(..16) {
            0 => self.rng.i64(0..3).into(),
            1 => 2 - var,
            2 => var + self.rng.i64(-2..3),
            _ => var,
        }
    }

    fn list(&mut self, length: usize) -> Vec<IntVar> {
        (0..length).map(|_| self.var()).collect()
    }

    pub(super) fn expression(&mut self, depth: u32) -> Expr {
        let Some(depth) = depth.checked_sub(1) else { return self.var().into() };
        let x = self.expression(depth);
        let y = self.expression(0);
        let length = self.rng.usize(1..5);
        let list = self.list(length);
        match self.rng.u8(..16) {
            0 => x * y,
            1 => x / y,
            2 => x % y,
            3 => (x - y).abs(),
            4 => max(list),
            5 => min(list) + x,
            6 => element(list, y),
            7 => element((0..5).map(|_| self.rng.i64(-1..6)), x),
            8 => Grid::from_fn(2, 3, |_, _| self.var()).at(x, y),
            9 => count(list, self.rng.i64(0..3)),
            10 => sum([self.constraint(depth), self.constraint(0)]) * self.rng.i64(1..4) + x,
            11 | 12 => sum(list.into_iter().map(|var| self.rng.i64(-3..5) * var)),
            13 => x + y,
            _ => x,
        }
    }

    pub(super) fn constraint(&mut self, depth: u32) -> Constraint {
        let inner = depth.saturating_sub(1);
        let roll = self.rng.u8(if depth == 0 { 0..6 } else { 0..16 });
        match roll {
            0..5 => {
                let x = self.expression(depth);
                let y = self.expression(inner);
                match roll {
                    0 => x.equals(&y),
                    1 => x.not_equals(&y),
                    2 => x.at_most(&y),
                    3 => x.less_than(&y),
                    _ => x.at_least(&y),
                }
            }
            5 => self.var().is_in(Domain::from_iter((0..4).map(|_| self.rng.i64(-1..6)))),
            6 => any([(); 3].map(|()| self.constraint(inner))),
            7 => self.constraint(inner).implies(self.constraint(depth)),
            8 => self.constraint(inner) ^ self.constraint(inner) ^ self.constraint(0),
            9 => self.constraint(0).iff(self.global()),
            10 => !(self.constraint(inner) & self.constraint(inner)),
            _ => self.global(),
        }
    }

    /// A duration, a demand or a capacity: mostly a constant.
    fn amount(&mut self) -> IntVar {
        if self.rng.u8(..3) == 0 { self.var() } else { self.rng.i64(0..4).into() }
    }

    fn global(&mut self) -> Constraint {
        let length = self.rng.usize(2..5);
        let first = self.list(length);
        let second = self.list(length);
        let mut tasks = Vec::new();
        for start in &first {
            let task = Task::new(start, self.amount());
            tasks.push((task, self.amount()));
        }

        let rng = &mut self.rng;
        match rng.u8(..12) {
            0 => all_different(first),
            1 => all_different_with(first, Consistency::Bounds),
            2 => all_different_except(first, 0),
            3 => inverse(&first[..2], &second[..2]),
            4 => circuit(first),
            5 => lex_less_than(first, second),
            6 => global_cardinality(first, [(0, Occurrences::from(0..=1)), (1, second[0].into())]),
            7 => table(&first, (0..30).map(|_| Vec::from_iter((0..length).map(|_| rng.i64(0..4))))),
            8 => predicate([first[0], first[1], second[0]], |values| {
                values.iter().map(|value| value % 7).sum::<i64>() % 3 != 1
            }),
            9 => {
                let steps = (0..9).map(|_| (rng.u8(..3), rng.i64(0..4), rng.u8(..3)));
                regular(first, &Automaton::new(0, steps, [0, 1]))
            }
            10 => disjunctive(tasks.into_iter().map(|(task, _)| task)),
            _ => cumulative(tasks, self.amount() + 1),
        }
    }

    /// The assignments that satisfy a constraint. Each starts with a 0, for the variable under all
    /// constants.
    pub(super) fn satisfying(
        &self,
        constraint: &Constraint,
        mut assignments: Vec<Vec<i64>>,
    ) -> Vec<Vec<i64>> {
        let layouts = self.model.flat_variables().unwrap().layouts();
        let budget = &mut Budget::unlimited();
        assignments.retain(|values| {
            matches!(Evaluator::new(&layouts, values, budget).holds(constraint), Ok(true))
        });
        assignments
    }

    pub(super) fn every_assignment(&self) -> Vec<Vec<i64>> {
        let mut assignments = vec![vec![0]];
        for &var in &self.vars {
            let domain = self.model.domain(var);
            for head in std::mem::take(&mut assignments) {
                for value in domain.values() {
                    assignments.push([&head[..], &[value]].concat());
                }
            }
        }
        assignments
    }

    /// Requires a constraint, unless it can overflow. Returns whether it did.
    pub(super) fn require(&mut self, constraint: &Constraint) -> bool {
        let alone = vec![constraint.clone()].into();
        let is_sound = self.model.flatten(&alone, |_, flattener| flattener.flats.clear()).is_ok();
        if is_sound {
            self.model.require(constraint);
        }
        is_sound
    }
}
