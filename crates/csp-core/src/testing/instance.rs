//! One small random case, and its solutions by brute force.

use std::fmt;

use fastrand::Rng;

use super::Holds;
use crate::{Constraint, Domains, IntVar, Model};

const MOST_VARIABLES: usize = 5;
const MOST_VALUES: usize = 4;
const FAR: i64 = 1 << 40;
/// The variables of a case draw their values from one of these, so that their domains overlap.
const PALETTES: [&[i64]; 6] = [
    &[0, 1, 2, 3],
    &[-3, -2, -1, 0, 1, 2, 3],
    &[-1, 0, 1, 62, 63, 64, 65],
    &[-64, -63, -1, 0, 1, 63, 64, 128],
    &[0, 1, 2, 4094, 4095, 4096],
    &[-FAR, -1, 0, 1, 2, FAR],
];
const EXTREMES: &[i64] = &[i64::MIN, i64::MIN + 1, -1, 0, 1, i64::MAX - 1, i64::MAX];

/// A list of values for each of some variables.
pub(super) type ValueSets = Vec<Vec<i64>>;

#[derive(Clone, Debug)]
pub(super) struct Instance {
    model: Model,
    pub(super) variables: Vec<IntVar>,
    declared: ValueSets,
    /// What the constraint is posted on: views of `variables`, and constants.
    pub(super) scope: Vec<IntVar>,
    pub(super) is_aliased: bool,
    /// The assignments to `variables` that satisfy the constraint, ascending.
    pub(super) solutions: Vec<Vec<i64>>,
}

impl Instance {
    pub(super) fn random(arity: usize, extremes: bool, holds: &Holds<'_>, rng: &mut Rng) -> Self {
        let is_extreme = extremes && rng.u8(..4) == 0;
        let palette = if is_extreme { EXTREMES } else { PALETTES[rng.usize(..PALETTES.len())] };
        // A long scope needs its views spread out, or it would seldom have distinct values.
        let spread = if arity > MOST_VARIABLES { (arity * arity) as i64 } else { 2 };
        let mut case = Self {
            model: Model::new(),
            variables: Vec::new(),
            declared: Vec::new(),
            scope: Vec::new(),
            is_aliased: false,
            solutions: Vec::new(),
        };
        for _ in 0..arity {
            let view = match case.pick_variable(palette, rng) {
                Some(which) => case.random_view(which, spread, rng),
                None => IntVar::from(pick(palette, rng).saturating_add(rng.i64(-spread..=spread))),
            };
            case.scope.push(view);
        }
        let solutions = product(&case.declared).into_iter().filter(|it| holds(&case.shown(it)));
        case.solutions = solutions.collect();
        case
    }

    /// A new variable, an old one again, or none for a constant.
    fn pick_variable(&mut self, palette: &[i64], rng: &mut Rng) -> Option<usize> {
        let made = self.variables.len();
        let roll = rng.u8(..8);
        if roll == 0 {
            return None;
        }
        if made == MOST_VARIABLES || (roll == 1 && made > 0) {
            self.is_aliased = true;
            return Some(rng.usize(..made));
        }
        let draws = rng.usize(1..=MOST_VALUES);
        let mut values: Vec<i64> = (0..draws).map(|_| pick(palette, rng)).collect();
        values.sort_unstable();
        values.dedup();
        self.variables.push(self.model.int(format!("x{}", made + 1), values.as_slice()));
        self.declared.push(values);
        Some(made)
    }

    fn random_view(&self, which: usize, spread: i64, rng: &mut Rng) -> IntVar {
        let var = self.variables[which];
        let offset = if spread > 2 || rng.bool() { rng.i64(-spread..=spread) } else { 0 };
        let view = if rng.u8(..4) == 0 { offset - var } else { var + offset };
        let fits = self.declared[which].iter().all(|&value| view.try_show(value).is_some());
        if fits { view } else { var }
    }

    /// The scope's values under an assignment to the variables.
    fn shown(&self, assignment: &[i64]) -> Vec<i64> {
        let raw = |view: IntVar| view.index().checked_sub(1).map_or(0, |which| assignment[which]);
        self.scope.iter().map(|&view| view.show(raw(view))).collect()
    }

    pub(super) fn model_with(&self, constraint: impl Into<Constraint>) -> Model {
        let mut model = self.model.clone();
        model.require(constraint);
        model
    }

    pub(super) fn solutions_within(&self, sets: &ValueSets) -> impl Iterator<Item = &Vec<i64>> {
        let fits =
            move |solution: &&Vec<i64>| solution.iter().zip(sets).all(|(v, set)| set.contains(v));
        self.solutions.iter().filter(fits)
    }
}

impl fmt::Display for Instance {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (var, values) in self.variables.iter().zip(&self.declared) {
            writeln!(f, "  {var:?} in {values:?}")?;
        }
        write!(f, "  the constraint is on {:?}", self.scope)
    }
}

pub(super) fn pick<T: Copy>(items: &[T], rng: &mut Rng) -> T {
    items[rng.usize(..items.len())]
}

pub(super) fn current(vars: &[IntVar], domains: &Domains) -> ValueSets {
    vars.iter().map(|&var| domains.values(var).collect()).collect()
}

/// Every way to take one value from each set, ascending.
pub(super) fn product(sets: &[Vec<i64>]) -> Vec<Vec<i64>> {
    sets.iter().fold(vec![Vec::new()], |prefixes, set| {
        let extend = |prefix| set.iter().map(move |&value| [prefix, &[value][..]].concat());
        prefixes.iter().map(Vec::as_slice).flat_map(extend).collect()
    })
}
