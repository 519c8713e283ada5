//! What users write: named variables and constraints, which compile to an engine.

mod compile;
mod constraint;
mod error;

pub use constraint::{Constraint, Required, all_different};
pub use error::ModelError;

use crate::domain::Domain;
use crate::store::{IntVar, Owner};

/// Variables and the constraints on them.
///
/// Building a model never fails: any mistake in it is reported by [`solver`](Self::solver).
/// Solving does not change it, so it can be extended and solved again.
///
/// ```
/// use csp_core::{Model, Outcome};
///
/// let mut model = Model::new();
/// let (x, y) = (model.int("x", 1..=2), model.int("y", [1]));
/// model.require(x.not_equals(y)).named("x and y differ");
///
/// let Outcome::Solved(solution) = model.solver()?.solve() else { unreachable!() };
/// assert_eq!(solution.value(x), 2);
/// # Ok::<(), csp_core::ModelError>(())
/// ```
#[derive(Debug)]
pub struct Model {
    owner: Owner,
    declarations: Vec<Declaration>,
    constraints: Vec<Constraint>,
}

/// One variable, or a list of them with one name and one domain.
#[derive(Clone, Debug)]
struct Declaration {
    name: String,
    is_list: bool,
    indices: std::ops::Range<usize>,
    domain: Domain,
    owner: Owner,
}

impl Model {
    /// A model with no variables and no constraints.
    pub fn new() -> Self {
        Self { owner: Owner::fresh(), declarations: Vec::new(), constraints: Vec::new() }
    }

    /// Adds a variable that takes one of the values in `domain`.
    ///
    /// # Panics
    ///
    /// If the model would have more than 2²⁸ variables.
    pub fn int(&mut self, name: impl Into<String>, domain: impl Into<Domain>) -> IntVar {
        let indices = self.declare(name.into(), None, domain.into());
        IntVar::new(indices.start, self.owner)
    }

    /// Adds `count` variables with the same domain, named `name[0]`, `name[1]` and so on.
    ///
    /// # Panics
    ///
    /// If the model would have more than 2²⁸ variables.
    pub fn ints(
        &mut self,
        name: impl Into<String>,
        count: usize,
        domain: impl Into<Domain>,
    ) -> Vec<IntVar> {
        let indices = self.declare(name.into(), Some(count), domain.into());
        indices.map(|index| IntVar::new(index, self.owner)).collect()
    }

    /// Adds a constraint that every solution must satisfy: a built-in one, or any
    /// [`Propagator`](crate::propagation::Propagator).
    pub fn require(&mut self, constraint: impl Into<Constraint>) -> Required<'_> {
        let position = self.constraints.len();
        self.constraints.push(constraint.into());
        Required(&mut self.constraints[position])
    }

    fn declare(
        &mut self,
        name: String,
        list_length: Option<usize>,
        domain: Domain,
    ) -> std::ops::Range<usize> {
        let first =
            self.declarations.last().map_or(IntVar::ZERO_INDEX + 1, |last| last.indices.end);
        let indices = first..first.saturating_add(list_length.unwrap_or(1));
        assert!(indices.end - 1 <= IntVar::MAX_INDEX, "a model has at most 2^28 variables");
        if !indices.is_empty() {
            let (is_list, indices, owner) = (list_length.is_some(), indices.clone(), self.owner);
            self.declarations.push(Declaration { name, is_list, indices, domain, owner });
        }
        indices
    }
}

impl Default for Model {
    fn default() -> Self {
        Self::new()
    }
}

/// The clone shares the variables made so far. Those made later belong to one model alone.
impl Clone for Model {
    fn clone(&self) -> Self {
        Self {
            owner: Owner::fresh(),
            declarations: self.declarations.clone(),
            constraints: self.constraints.clone(),
        }
    }
}
