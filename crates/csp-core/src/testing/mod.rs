//! Checks a constraint against brute force. Every built-in constraint passes it; use it on yours.
//!
//! ```
//! use csp_core::Consistency;
//! use csp_core::testing::Harness;
//!
//! Harness::new(2..=2, |values| values[0] != values[1], |vars| vars[0].not_equals(vars[1]))
//!     .consistency(Consistency::Domain)
//!     .run();
//! ```

mod auditor;
mod consistency;
mod instance;
mod reasons;
mod walk;

use std::fmt;
use std::ops::RangeInclusive;

use crate::random::Rng;
use crate::{Consistency, Constraint, IntVar, Learning, ModelError, Propagation, Solver};
use instance::{Checked, Palette, SmallInstance, Subject};

/// Tries a constraint on many small seeded cases, at each [strength](Propagation).
///
/// The cases have holes, negative values, spans on both sides of each change of representation,
/// views, constants, and one variable in several places. In each, the harness checks that:
///
/// - the search finds exactly the solutions that brute force finds, once each;
/// - [`Model::check`](crate::Model::check), and so local search, accepts just those;
/// - no value that is in a solution is ever pruned;
/// - a claimed fixpoint, entailment or [`Consistency`] holds;
/// - backtracking restores every domain and trailed cell;
/// - a search that [learns](Learning) finds those solutions too. Each reason that it could use has
///   premises that were true before its conclusion, and no solution meets those and breaks that;
/// - all that holds too for its negation, and for a Boolean variable that is tied to its truth.
///
/// A case that the model refuses for overflow is passed over, so long as most are not.
#[must_use = "a harness checks nothing until it is run"]
pub struct Harness<'a> {
    subject: Subject<'a>,
    seeds: std::ops::Range<u64>,
}

impl<'a> Harness<'a> {
    /// `holds` is the constraint as a plain predicate, and `post` states it on as many variables.
    /// Their number is drawn from `arity`.
    pub fn new<C: Into<Constraint>>(
        arity: RangeInclusive<usize>,
        holds: impl Fn(&[i64]) -> bool + 'a,
        post: impl Fn(&[IntVar]) -> C + 'a,
    ) -> Self {
        let post = Box::new(move |vars: &[IntVar]| post(vars).into());
        let subject = Subject {
            arity,
            holds: Box::new(holds),
            post,
            consistency: None,
            palette: Palette::Usual,
        };
        Self { subject, seeds: 0..1000 }
    }

    /// Also checks this level at full strength, in the cases where no variable occurs twice.
    pub fn consistency(mut self, level: Consistency) -> Self {
        self.subject.consistency = Some(level);
        self
    }

    /// Also tries values at both ends of `i64`. Otherwise they stay within ±2⁴¹.
    pub fn extreme_values(mut self) -> Self {
        self.subject.palette = Palette::WithExtremes;
        self
    }

    /// Tries only these values, for a constraint that others would hardly ever satisfy.
    pub fn values(mut self, values: impl IntoIterator<Item = i64>) -> Self {
        self.subject.palette = Palette::Only(values.into_iter().collect());
        self
    }

    /// Sets the cases to try, one for each seed. The default is `0..1000`.
    pub fn seeds(mut self, seeds: std::ops::Range<u64>) -> Self {
        self.seeds = seeds;
        self
    }

    /// Runs the cases.
    ///
    /// # Panics
    ///
    /// At the first fault, with the seed, the case, and the decisions that led to it.
    #[track_caller]
    pub fn run(self) {
        let mut refused = 0;
        for seed in self.seeds.clone() {
            let mut rng = Rng::with_seed(seed);
            let stated = SmallInstance::random(&self.subject, &mut rng);
            for case in [stated.clone(), stated.negated(), stated.reified()] {
                let solver = case.model.solver();
                if let Err(ModelError::Overflow { .. }) = solver {
                    refused += 1;
                    continue;
                }
                if let Err(FaultReport { fault, search }) =
                    check_case(&self.subject, &case, solver, &mut rng)
                {
                    panic!(
                        "{fault}\nseed {seed}, {search}, on {:?} in\n{}",
                        case.scope, case.model
                    );
                }
            }
        }
        assert!(2 * refused < 3 * self.seeds.count(), "most cases were refused for overflow");
    }
}

impl fmt::Debug for Harness<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Harness").field("arity", &self.subject.arity).finish_non_exhaustive()
    }
}

/// A fault, and the search that it showed in.
struct FaultReport {
    fault: String,
    search: String,
}

fn check_case(
    subject: &Subject<'_>,
    case: &SmallInstance,
    solver: Result<Solver, ModelError>,
    rng: &mut Rng,
) -> Result<(), FaultReport> {
    let solver = solver
        .map_err(|error| FaultReport { fault: error.to_string(), search: "compiling".into() })?;
    for strength in [Propagation::Full, Propagation::ForwardChecking, Propagation::Backtracking] {
        check_strength(subject, case, &solver, strength, rng)
            .map_err(|fault| FaultReport { fault, search: format!("strength {strength:?}") })?;
    }
    check_learning(case, &solver, rng)
        .map_err(|fault| FaultReport { fault, search: "learning".into() })
}

fn check_strength(
    subject: &Subject<'_>,
    case: &SmallInstance,
    solver: &Solver,
    strength: Propagation,
    rng: &mut Rng,
) -> Checked {
    walk::check(subject, case, &solver.problem, strength, rng)?;
    check_solutions(case, &solver.clone().propagation(strength))?;
    if strength == Propagation::Full {
        check_meaning(case, rng)?;
    }
    Ok(())
}

fn check_learning(case: &SmallInstance, solver: &Solver, rng: &mut Rng) -> Checked {
    reasons::check(case, &solver.problem, rng)?;
    check_solutions(case, &solver.clone().learning(Learning::Always))
}

fn check_solutions(instance: &SmallInstance, solver: &Solver) -> Checked {
    let solutions = solver.solutions();
    let mut found: Vec<_> =
        solutions.map(|solution| solution.values(&instance.variables)).collect();
    found.sort_unstable();
    if found == instance.solutions {
        return Ok(());
    }
    Err(format!("the search found {found:?}, but the solutions are {:?}", instance.solutions))
}

/// Evaluates the constraint on a solution, and on any assignment.
fn check_meaning(instance: &SmallInstance, rng: &mut Rng) -> Checked {
    let mut any = Vec::new();
    for &var in &instance.variables {
        let values = Vec::from_iter(instance.model.domain(var).values());
        any.extend(rng.one_of(&values));
    }
    let solution = rng.one_of(&Vec::from_iter(&instance.solutions));

    for values in solution.into_iter().chain([&any]) {
        let assignment =
            instance.variables.iter().zip(values).map(|(var, &value)| var.equals(value));
        let broken = instance.model.check(assignment).map_err(|error| error.to_string())?;
        let holds = broken.is_empty();
        if holds != instance.is_solution(values) {
            return Err(format!("the constraint evaluates to {holds} for {values:?}"));
        }
    }
    Ok(())
}
