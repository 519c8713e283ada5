//! One small random case, and its solutions by brute force.

use std::ops::RangeInclusive;

use fastrand::Rng;

use crate::{Consistency, Constraint, Domain, Domains, IntVar, Model};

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

pub(super) type Holds<'a> = dyn Fn(&[i64]) -> bool + 'a;
pub(super) type Post<'a> = dyn Fn(&[IntVar]) -> Constraint + 'a;
/// What went wrong, in words.
pub(super) type Checked = Result<(), String>;

/// The constraint under test.
pub(super) struct Subject<'a> {
    pub(super) arity: RangeInclusive<usize>,
    pub(super) holds: Box<Holds<'a>>,
    pub(super) post: Box<Post<'a>>,
    pub(super) consistency: Option<Consistency>,
    pub(super) palette: Palette,
}

/// A list of values for each of some variables.
pub(super) type ValueSets = Vec<Vec<i64>>;

/// Which values the cases have.
#[derive(Clone, Debug)]
pub(super) enum Palette {
    Usual,
    WithExtremes,
    /// These are the views' values, whatever those of their variables then are.
    Only(Vec<i64>),
}

/// Variables, before any constraint.
#[derive(Clone, Debug, Default)]
struct Draft {
    model: Model,
    variables: Vec<IntVar>,
    declared: ValueSets,
    is_aliased: bool,
}

impl Draft {
    /// A new variable, an old one again, or a constant.
    fn add_view(&mut self, values: &[i64], is_exact: bool, spread: i64, rng: &mut Rng) -> IntVar {
        let (made, roll) = (self.variables.len(), rng.u8(..8));
        let offset = if spread > 2 || rng.bool() { rng.i64(-spread..=spread) } else { 0 };
        let is_negated = rng.u8(..4) == 0;
        let view_of = |var: IntVar| if is_negated { offset - var } else { var + offset };
        if roll == 0 || (is_exact && made == MOST_VARIABLES) {
            return pick(values, rng).saturating_add(if is_exact { 0 } else { offset }).into();
        }
        let which = if made == MOST_VARIABLES || (roll == 1 && made > 0) {
            self.is_aliased = true;
            rng.usize(..made)
        } else {
            let under = |value| if is_exact { view_of(0.into()).raw(value) as i64 } else { value };
            let draws = rng.usize(1..=MOST_VALUES + usize::from(is_exact));
            let domain = Domain::from_iter((0..draws).map(|_| under(pick(values, rng))));
            self.declared.push(domain.values().collect());
            self.variables.push(self.model.int(format!("x{}", made + 1), domain));
            made
        };
        let (var, view) = (self.variables[which], view_of(self.variables[which]));
        let fits = self.declared[which].iter().all(|&value| view.try_show(value).is_some());
        if fits { view } else { var }
    }
}

#[derive(Clone, Debug)]
pub(super) struct Instance {
    draft: Draft,
    constraint: Constraint,
    /// The draft with the constraint required.
    pub(super) model: Model,
    pub(super) variables: Vec<IntVar>,
    /// What the constraint is posted on: views of `variables`, and constants.
    pub(super) scope: Vec<IntVar>,
    pub(super) promises_consistency: bool,
    /// The assignments to `variables` that satisfy the constraint, ascending.
    pub(super) solutions: Vec<Vec<i64>>,
}

impl Instance {
    pub(super) fn random(subject: &Subject<'_>, rng: &mut Rng) -> Self {
        let arity = rng.usize(subject.arity.clone());
        let (values, is_exact) = match &subject.palette {
            Palette::Only(values) => (values.as_slice(), true),
            Palette::WithExtremes if rng.u8(..4) == 0 => (EXTREMES, false),
            _ => (pick(&PALETTES, rng), false),
        };
        // A long scope needs its views spread out, or it would seldom have distinct values.
        let spread = if arity > 2 * MOST_VARIABLES { (arity * arity) as i64 } else { 2 };
        let mut draft = Draft::default();
        let scope: Vec<_> =
            (0..arity).map(|_| draft.add_view(values, is_exact, spread, rng)).collect();

        let holds = |assignment: &Vec<i64>| {
            let raw =
                |view: IntVar| view.index().checked_sub(1).map_or(0, |which| assignment[which]);
            (subject.holds)(&Vec::from_iter(scope.iter().map(|&view| view.show(raw(view)))))
        };
        let solutions = product(&draft.declared).into_iter().filter(holds).collect();
        let promises_consistency = !draft.is_aliased;
        Self { promises_consistency, ..Self::new(draft, (subject.post)(&scope), scope, solutions) }
    }

    fn new(
        draft: Draft,
        constraint: Constraint,
        scope: Vec<IntVar>,
        solutions: Vec<Vec<i64>>,
    ) -> Self {
        let (mut model, variables) = (draft.model.clone(), draft.variables.clone());
        model.require(&constraint);
        Self { draft, constraint, model, variables, scope, promises_consistency: false, solutions }
    }

    /// Every assignment, with whether it is a solution.
    fn verdicts(&self) -> impl Iterator<Item = (bool, Vec<i64>)> {
        let assignments = product(&self.draft.declared).into_iter();
        assignments.map(|it| (self.solutions.binary_search(&it).is_ok(), it))
    }

    pub(super) fn negated(&self) -> Self {
        let others = self.verdicts().filter(|(holds, _)| !holds).map(|(_, it)| it).collect();
        Self::new(self.draft.clone(), !&self.constraint, self.scope.clone(), others)
    }

    pub(super) fn reified(&self) -> Self {
        let mut draft = self.draft.clone();
        let truth = draft.model.bool("truth");
        draft.variables.push(truth.into());
        let solutions =
            self.verdicts().map(|(holds, it)| [it, vec![holds.into()]].concat()).collect();
        Self::new(draft, truth.iff(&self.constraint), self.scope.clone(), solutions)
    }

    pub(super) fn solutions_within(&self, sets: &ValueSets) -> impl Iterator<Item = &Vec<i64>> {
        let fits =
            move |solution: &&Vec<i64>| solution.iter().zip(sets).all(|(v, set)| set.contains(v));
        self.solutions.iter().filter(fits)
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
