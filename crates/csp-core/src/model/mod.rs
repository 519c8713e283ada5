//! What users write: named variables, expressions and constraints.

pub(crate) mod assignment;
mod boolean;
mod breaches;
mod choice;
mod chosen;
mod comparisons;
pub(crate) mod constraints;
mod declaration;
mod direction;
mod display;
pub(crate) mod error;
pub(crate) mod evaluate;
mod expr;
mod functions;
mod geometry;
pub(crate) mod globals;
mod grid;
mod inspect;
mod logic;
pub(crate) mod matching;
mod memory;
pub(crate) mod names;
mod operators;
mod pencil;
mod preferences;
mod sight;
#[cfg(feature = "serde")]
pub(crate) mod stored;
pub(crate) mod syntax;
mod term;
pub(crate) mod terms;
mod truth;

use std::ops::Range;
use std::sync::Arc;

pub use boolean::BoolVar;
pub use choice::Choice;
pub use chosen::Chosen;
use constraints::Constraints;
use declaration::{Declaration, Dimensions, VariableKind};
pub use direction::Direction;
pub use error::ModelError;
pub use functions::{count, max, min, sum, weighted_sum};
pub use geometry::Edge;
pub use grid::Grid;
pub use logic::{all, any};
use memory::Memory;
pub(crate) use memory::PossibleValues;
pub use pencil::{Borders, Links, Shape};
pub use sight::{sight, visible};
use syntax::Preference;
pub use syntax::{Constraint, Expr};
pub use term::{Term, Tuple, element};
pub use truth::Truth;

use crate::domain::Domain;
use crate::flat::Variables;
use crate::store::{IntVar, Misuse, Owner};

/// Variables and the constraints on them.
///
/// Building a model never fails: any mistake in it is reported by [`solver`](Self::solver).
/// Solving does not change it, so it can be extended and solved again. It prints as a listing.
///
/// ```
/// use csp_core::Model;
///
/// let mut model = Model::new();
/// let x = model.int("x", 1..=9);
/// let y = model.int("y", 1..=9);
/// model.require((x * y).equals(12) & x.less_than(y)).named("factors");
/// model.require((x + y).at_most(7));
///
/// let solution = model.solver()?.solve().into_result()?;
/// assert_eq!(solution.values([x, y]), [3, 4]);
/// assert!(model.to_string().contains("factors: x * y == 12 and x < y"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// A model has at most 2²⁸ variables. A list or a grid that would exceed that comes back empty, and
/// `solver` reports [`ModelError::TooManyVariables`].
#[derive(Debug)]
pub struct Model {
    owner: Owner,
    // Shared, so that a solver can keep the model without copying it.
    declarations: Arc<Vec<Declaration>>,
    pub(crate) constraints: Arc<Constraints>,
    preferences: Option<Arc<Vec<Preference>>>,
    /// The error for the first variables or constraints that were left out for being past a limit.
    excess: Option<Arc<ModelError>>,
    memory: Memory,
    #[cfg(test)]
    pub(crate) watch: Option<Arc<crate::watch::SolutionWatch>>,
}

/// Whatever converts into a [`Constraint`]. It is a trait of its own for the sake of the compiler's
/// message.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a constraint",
    note = "write `x.equals(y)` or `x.not_equals(y)`: `x == y` compares two handles, and is a plain `bool`",
    note = "for an order, write `less_than`, `at_most`, `greater_than` or `at_least`",
    note = "for a truth that is known already, write `Constraint::constant(truth)`"
)]
pub trait Requirement: Into<Constraint> {}

#[diagnostic::do_not_recommend]
impl<T: Into<Constraint>> Requirement for T {}

/// A constraint or a preference that has just been added to a model, for [naming](Self::named).
#[derive(Debug)]
pub struct Required<'a>(&'a mut Constraint);

impl Required<'_> {
    /// Gives the constraint the name that errors and explanations call it by.
    pub fn named(self, name: impl Into<String>) {
        self.0.name = Some(name.into().into());
    }
}

impl Model {
    /// A model with no variables and no constraints.
    pub fn new() -> Self {
        Self {
            owner: Owner::fresh(),
            declarations: Arc::default(),
            constraints: Arc::default(),
            preferences: None,
            excess: None,
            memory: Memory::default(),
            #[cfg(test)]
            watch: None,
        }
    }

    /// Adds a variable that takes one of the values in `domain`.
    pub fn int(&mut self, name: impl Into<String>, domain: impl Into<Domain>) -> IntVar {
        self.declare(name.into(), Dimensions::Single, VariableKind::Int, domain.into())[0]
    }

    /// Adds `count` variables with the same domain, named `name[0]`, `name[1]` and so on.
    pub fn ints(
        &mut self,
        name: impl Into<String>,
        count: usize,
        domain: impl Into<Domain>,
    ) -> Vec<IntVar> {
        self.declare(name.into(), Dimensions::List(count), VariableKind::Int, domain.into())
    }

    /// Adds a grid of variables with the same domain, named `name[row, column]`.
    pub fn int_grid(
        &mut self,
        name: impl Into<String>,
        height: usize,
        width: usize,
        domain: impl Into<Domain>,
    ) -> Grid<IntVar> {
        let shape = Dimensions::Grid { height, width };
        let cells = self.declare(name.into(), shape, VariableKind::Int, domain.into());
        Grid::of_declared(height, width, cells)
    }

    /// Adds a constraint that every solution must satisfy: a comparison, a Boolean variable, a
    /// global constraint, a [`Propagator`](crate::propagation::Propagator), or any mix of them.
    pub fn require(&mut self, constraint: impl Requirement) -> Required<'_> {
        let constraints = Arc::make_mut(&mut self.constraints);
        Required(constraints.push(constraint.into()))
    }

    /// Requires `make(0)`, `make(1)` and so on, `count` in all, and stores only the closure.
    ///
    /// A solver makes each constraint whenever it needs it, and drops it again. That saves much of
    /// the memory of a very large model, though the [learner](crate::Learning) holds them all in
    /// a flat form while it is built. A constraint is made several times, so `make` must always give
    /// the same one for a number.
    ///
    /// ```
    /// use csp_core::Model;
    ///
    /// let mut model = Model::new();
    /// let rank = model.ints("rank", 1000, 0..1000);
    /// model.require_lazily(999, move |i| rank[i].less_than(rank[i + 1]));
    ///
    /// assert_eq!(model.solver()?.count().exact(), Some(1));
    /// # Ok::<(), csp_core::ModelError>(())
    /// ```
    ///
    /// A model has fewer than 2³² constraints, or `solver` reports [`ModelError::TooManyConstraints`].
    pub fn require_lazily<C: Into<Constraint>>(
        &mut self,
        count: usize,
        make: impl Fn(usize) -> C + Send + Sync + 'static,
    ) {
        let total = self.constraints.len().saturating_add(count);
        if u32::try_from(total).is_err() {
            self.note_excess(ModelError::TooManyConstraints { count });
            return;
        }

        let make = Arc::new(move |number| make(number).into());
        Arc::make_mut(&mut self.constraints).push_series(count, make);
    }

    fn declare(
        &mut self,
        name: String,
        shape: Dimensions,
        kind: VariableKind,
        domain: Domain,
    ) -> Vec<IntVar> {
        let first = self.next_index();
        let indices = first..first.saturating_add(shape.len());
        if indices.end - 1 > IntVar::MAX_INDEX {
            self.note_excess(ModelError::TooManyVariables { variable: name });
            // A list may be too long to make at all. For a single variable, a constant stands in.
            return if matches!(shape, Dimensions::Single) { vec![0.into()] } else { Vec::new() };
        }

        let owner = self.owner;
        if !indices.is_empty() {
            let declaration =
                Declaration { name, shape, kind, indices: indices.clone(), domain, owner };
            Arc::make_mut(&mut self.declarations).push(declaration);
        }
        indices.map(|index| IntVar::new(index, owner)).collect()
    }

    fn note_excess(&mut self, error: ModelError) {
        if self.excess.is_none() {
            self.excess = Some(Arc::new(error));
        }
    }

    /// The variables for flattening to start from, unless one has a mistake or the model is too large.
    pub(crate) fn flat_variables(&self) -> Result<Variables, ModelError> {
        if let Some(excess) = &self.excess {
            return Err(ModelError::clone(excess));
        }
        for declaration in self.declarations.iter() {
            declaration.check()?;
        }

        let groups = self.declarations.iter().map(|declaration| {
            (declaration.owner, declaration.domain.clone(), declaration.indices.len())
        });
        Ok(Variables::new(groups))
    }

    /// The indices of the variables, a group at a time, with the domain that they share.
    pub(crate) fn declared(&self) -> impl Iterator<Item = (Range<usize>, &Domain)> {
        self.declarations
            .iter()
            .map(|declaration| (declaration.indices.clone(), &declaration.domain))
    }

    pub(crate) fn remember(&self, constraints: &Constraints, found: PossibleValues) {
        self.memory.keep(&self.declarations, constraints, found);
    }

    /// What was last remembered, and those of the constraints that its solutions have still to be checked on.
    pub(crate) fn recall(
        &self,
        constraints: &Constraints,
    ) -> Option<(PossibleValues, Constraints)> {
        self.memory.recall(&self.declarations, constraints)
    }

    /// One more than the last index of a variable.
    pub(crate) fn next_index(&self) -> usize {
        self.declarations.last().map_or(IntVar::ZERO_INDEX + 1, |last| last.indices.end)
    }

    /// Panics on a variable of another model, or a view that overflows.
    pub(crate) fn assert_owns(&self, var: IntVar) {
        let Some(declaration) = self.own_declaration(var) else { return };
        let (min, max) = declaration.domain.bounds();
        if var.try_show(min).is_none() || var.try_show(max).is_none() {
            Misuse::Overflow.panic();
        }
    }

    /// The variable's declaration, or `None` for a constant. Panics on a variable of another model.
    fn own_declaration(&self, var: IntVar) -> Option<&Declaration> {
        if var.is_constant() {
            return None;
        }
        let Some(declaration) = self.declaration_of(var) else { var.misuse().panic() };
        Some(declaration)
    }

    /// The variable's declaration, or `None` for a constant or a variable of another model.
    fn declaration_of(&self, var: IntVar) -> Option<&Declaration> {
        self.declaration_at(var.index()).filter(|declaration| var.belongs_to(declaration.owner))
    }

    /// The first declaration that ends after this index.
    fn declaration_at(&self, index: usize) -> Option<&Declaration> {
        let position =
            self.declarations.partition_point(|declaration| declaration.indices.end <= index);
        self.declarations.get(position)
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
            declarations: Arc::clone(&self.declarations),
            constraints: Arc::clone(&self.constraints),
            preferences: self.preferences.clone(),
            excess: self.excess.clone(),
            memory: self.memory.clone(),
            #[cfg(test)]
            watch: self.watch.clone(),
        }
    }
}
