//! One small random case, and its solutions by brute force.

use std::ops::RangeInclusive;

use smallvec::SmallVec;

use crate::random::Rng;
use crate::{Consistency, Constraint, Domain, Domains, IntVar, Model};

/// With so few variables and values, brute force can try every assignment.
const MOST_VARIABLES: usize = 5;
const MOST_VALUES: usize = 4;
/// Beyond 32 bits, yet far enough from the ends of `i64` for sums.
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
pub(super) type ValueSets = Vec<ValueSet>;
/// The harness makes millions, and nearly all are this short.
pub(super) type ValueSet = SmallVec<[i64; MOST_VALUES + 1]>;

/// Which values the cases have.
#[derive(Clone, Debug)]
pub(super) enum Palette {
    Usual,
    WithExtremes,
    /// The views take just these values, whatever the values of their variables must then be.
    Only(Vec<i64>),
}

/// Variables, before any constraint.
#[derive(Clone, Debug, Default)]
struct Declarations {
    model: Model,
    variables: Vec<IntVar>,
    domains: ValueSets,
    is_aliased: bool,
}

impl Declarations {
    /// A view of a new variable or of an old one, or a constant. With `is_exact` a new view takes
    /// its values from `values`, and otherwise its variable does. `spread` bounds the offset.
    fn add_view(&mut self, values: &[i64], is_exact: bool, spread: i64, rng: &mut Rng) -> IntVar {
        let made = self.variables.len();
        let is_full = made == MOST_VARIABLES;
        let roll = rng.u8(..8);
        let offset = if spread > 2 || rng.bool() { rng.i64(-spread..=spread) } else { 0 };
        let is_negated = rng.u8(..4) == 0;
        let view_of = |var: IntVar| if is_negated { offset - var } else { var + offset };

        if roll == 0 || (is_exact && is_full) {
            return pick(values, rng).saturating_add(if is_exact { 0 } else { offset }).into();
        }

        let which = if is_full || (roll == 1 && made > 0) {
            self.is_aliased = true;
            rng.usize(..made)
        } else {
            let under = |value| if is_exact { view_of(0.into()).raw(value) as i64 } else { value };
            let draws = rng.usize(1..=MOST_VALUES + usize::from(is_exact));
            let domain = Domain::from_iter((0..draws).map(|_| under(pick(values, rng))));
            self.domains.push(domain.values().collect());
            self.variables.push(self.model.int(format!("x{}", made + 1), domain));
            made
        };

        let var = self.variables[which];
        let view = view_of(var);
        let fits = self.domains[which].iter().all(|&value| view.try_show(value).is_some());
        if fits { view } else { var }
    }
}

#[derive(Clone, Debug)]
pub(super) struct SmallInstance {
    declarations: Declarations,
    constraint: Constraint,
    /// The declared variables, with the constraint required.
    pub(super) model: Model,
    pub(super) variables: Vec<IntVar>,
    /// What the constraint is posted on: views of `variables`, and constants.
    pub(super) scope: Vec<IntVar>,
    pub(super) promises_consistency: bool,
    /// The assignments to `variables` that satisfy the constraint, ascending.
    pub(super) solutions: Vec<Vec<i64>>,
}

impl SmallInstance {
    pub(super) fn random(subject: &Subject<'_>, rng: &mut Rng) -> Self {
        let arity = rng.usize(subject.arity.clone());
        let (values, is_exact) = match &subject.palette {
            Palette::Only(values) => (values.as_slice(), true),
            Palette::WithExtremes if rng.u8(..4) == 0 => (EXTREMES, false),
            _ => (pick(&PALETTES, rng), false),
        };
        // A long scope needs its views spread out, or it would seldom have distinct values.
        let spread = if arity > 2 * MOST_VARIABLES { (arity * arity) as i64 } else { 2 };
        let mut declarations = Declarations::default();
        let mut scope = Vec::new();
        for _ in 0..arity {
            scope.push(declarations.add_view(values, is_exact, spread, rng));
        }

        let mut solutions = product(&declarations.domains);
        solutions.retain(|assignment| {
            let shown = Vec::from_iter(scope.iter().map(|&view| value_of(view, assignment)));
            (subject.holds)(&shown)
        });

        let promises_consistency = !declarations.is_aliased;
        let constraint = (subject.post)(&scope);
        Self { promises_consistency, ..Self::new(declarations, constraint, scope, solutions) }
    }

    fn new(
        declarations: Declarations,
        constraint: Constraint,
        scope: Vec<IntVar>,
        solutions: Vec<Vec<i64>>,
    ) -> Self {
        let variables = declarations.variables.clone();
        let mut model = declarations.model.clone();
        model.require(&constraint);
        Self {
            declarations,
            constraint,
            model,
            variables,
            scope,
            promises_consistency: false,
            solutions,
        }
    }

    pub(super) fn is_solution(&self, assignment: &Vec<i64>) -> bool {
        self.solutions.binary_search(assignment).is_ok()
    }

    pub(super) fn negated(&self) -> Self {
        let mut others = product(&self.declarations.domains);
        others.retain(|assignment| !self.is_solution(assignment));
        Self::new(self.declarations.clone(), !&self.constraint, self.scope.clone(), others)
    }

    /// The case with one more variable, a Boolean that is tied to the truth of the constraint.
    pub(super) fn reified(&self) -> Self {
        let mut declarations = self.declarations.clone();
        let truth = declarations.model.bool("truth");
        declarations.variables.push(truth.into());

        let mut solutions = product(&self.declarations.domains);
        for assignment in &mut solutions {
            let holds = self.is_solution(assignment);
            assignment.push(holds.into());
        }
        Self::new(declarations, truth.iff(&self.constraint), self.scope.clone(), solutions)
    }

    pub(super) fn solutions_within(&self, sets: &ValueSets) -> impl Iterator<Item = &Vec<i64>> {
        self.solutions.iter().filter(move |solution| is_within(solution, sets))
    }
}

pub(super) fn is_within(assignment: &[i64], sets: &ValueSets) -> bool {
    assignment.iter().zip(sets).all(|(value, set)| set.contains(value))
}

/// The value of a view, given the values of the case's variables.
fn value_of(view: IntVar, assignment: &[i64]) -> i64 {
    // A constant is a view of variable 0, whose value is 0.
    let raw = match view.index() {
        0 => 0,
        index => assignment[index - 1],
    };
    view.show(raw)
}

pub(super) fn pick<T: Copy>(items: &[T], rng: &mut Rng) -> T {
    items[rng.usize(..items.len())]
}

/// The values that are left to each of the variables.
pub(super) fn current(vars: &[IntVar], domains: &Domains) -> ValueSets {
    vars.iter().map(|&var| domains.values(var).collect()).collect()
}

/// Every way to take one value from each set, ascending.
pub(super) fn product(sets: &[ValueSet]) -> Vec<Vec<i64>> {
    let mut tuples = vec![Vec::new()];
    for set in sets {
        let mut longer = Vec::with_capacity(tuples.len() * set.len());
        for prefix in &tuples {
            for &value in set {
                longer.push([prefix, &[value][..]].concat());
            }
        }
        tuples = longer;
    }
    tuples
}
