//! Checks a constraint against brute force. Every built-in constraint passes it; use it on yours.
//!
//! ```
//! use csp_core::testing::{Consistency, Harness};
//!
//! Harness::new(2..=2, |values| values[0] != values[1], |vars| vars[0].not_equals(vars[1]))
//!     .consistency(Consistency::Domain)
//!     .run();
//! ```

mod auditor;
mod consistency;
mod instance;
mod walk;

use std::fmt;
use std::ops::RangeInclusive;

use fastrand::Rng;

use crate::{Constraint, IntVar, Propagation};
pub use consistency::Consistency;
use instance::Instance;

type Holds<'a> = dyn Fn(&[i64]) -> bool + 'a;
type Post<'a> = dyn Fn(&[IntVar]) -> Constraint + 'a;
/// What went wrong, in words.
type Checked = Result<(), String>;

/// Tries a constraint on many small seeded cases, at each [strength](Propagation).
///
/// The cases have holes, negative values, spans on both sides of each change of representation,
/// views, constants, and one variable in several places. In each, the harness checks that:
///
/// - the search finds exactly the solutions that brute force finds, once each;
/// - no value that is in a solution is ever pruned;
/// - a claimed fixpoint, entailment or [`Consistency`] holds;
/// - backtracking restores every domain and trailed cell.
#[must_use = "a harness checks nothing until it is run"]
pub struct Harness<'a> {
    arity: RangeInclusive<usize>,
    holds: Box<Holds<'a>>,
    post: Box<Post<'a>>,
    consistency: Option<Consistency>,
    extreme_values: bool,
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
        Self {
            arity,
            holds: Box::new(holds),
            post: Box::new(move |vars| post(vars).into()),
            consistency: None,
            extreme_values: false,
            seeds: 0..1000,
        }
    }

    /// Also checks this level at full strength, in the cases where no variable occurs twice.
    pub fn consistency(mut self, level: Consistency) -> Self {
        self.consistency = Some(level);
        self
    }

    /// Also tries values at both ends of `i64`. Otherwise they stay within ±2⁴¹.
    pub fn extreme_values(mut self) -> Self {
        self.extreme_values = true;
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
        for seed in self.seeds.clone() {
            let mut rng = Rng::with_seed(seed);
            let arity = rng.usize(self.arity.clone());
            let instance = Instance::random(arity, self.extreme_values, &self.holds, &mut rng);
            let constraint = (self.post)(&instance.scope);
            for strength in
                [Propagation::Full, Propagation::ForwardChecking, Propagation::Backtracking]
            {
                let checked = walk::check(&self, &instance, &constraint, strength, &mut rng)
                    .and_then(|()| check_solutions(&instance, &constraint, strength));
                if let Err(fault) = checked {
                    panic!("{fault}\n  seed {seed}, strength {strength:?}\n{instance}");
                }
            }
        }
    }
}

impl fmt::Debug for Harness<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Harness").field("arity", &self.arity).finish_non_exhaustive()
    }
}

fn check_solutions(instance: &Instance, constraint: &Constraint, strength: Propagation) -> Checked {
    let solver = instance.model_with(constraint.clone()).solver().map_err(|e| e.to_string())?;
    let solutions = solver.propagation(strength).solutions();
    let mut found: Vec<_> = solutions.map(|it| it.values(&instance.variables)).collect();
    found.sort_unstable();
    if found == instance.solutions {
        return Ok(());
    }
    Err(format!("the search found {found:?}, but the solutions are {:?}", instance.solutions))
}
