//! Boolean variables.

use super::declaration::{Dimensions, VariableKind};
use super::{Grid, Model};
use crate::store::IntVar;

/// A variable that is true or false. It is a constraint by itself, and counts as 1 or 0 in a sum.
///
/// ```
/// use csp_core::{Model, sum};
///
/// let mut model = Model::new();
/// let ann_comes = model.bool("Ann comes");
/// let bob_comes = model.bool("Bob comes");
/// let cy_comes = model.bool("Cy comes");
///
/// // Two of them come, but Ann only without Bob.
/// model.require(sum([ann_comes, bob_comes, cy_comes]).equals(2));
/// model.require(ann_comes.implies(!bob_comes));
///
/// assert_eq!(model.solver()?.count().exact(), Some(2));
/// # Ok::<(), csp_core::ModelError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct BoolVar(IntVar);

/// The same variable, as 1 for true and 0 for false.
impl From<BoolVar> for IntVar {
    fn from(var: BoolVar) -> Self {
        var.0
    }
}

impl From<&BoolVar> for IntVar {
    fn from(var: &BoolVar) -> Self {
        var.0
    }
}

impl std::ops::Not for BoolVar {
    type Output = Self;

    fn not(self) -> Self {
        Self(1 - self.0)
    }
}

impl std::ops::Not for &BoolVar {
    type Output = BoolVar;

    fn not(self) -> BoolVar {
        !*self
    }
}

impl BoolVar {
    pub(super) fn constant(truth: bool) -> Self {
        Self(i64::from(truth).into())
    }
}

impl Model {
    /// Adds a Boolean variable.
    pub fn bool(&mut self, name: impl Into<String>) -> BoolVar {
        self.declare_bools(name.into(), Dimensions::Single)[0]
    }

    /// Adds a list of Boolean variables.
    pub fn bools(&mut self, name: impl Into<String>, count: usize) -> Vec<BoolVar> {
        self.declare_bools(name.into(), Dimensions::List(count))
    }

    /// Adds a grid of Boolean variables.
    pub fn bool_grid(
        &mut self,
        name: impl Into<String>,
        height: usize,
        width: usize,
    ) -> Grid<BoolVar> {
        let cells = self.declare_bools(name.into(), Dimensions::Grid { height, width });
        Grid::of_declared(height, width, cells)
    }

    fn declare_bools(&mut self, name: String, shape: Dimensions) -> Vec<BoolVar> {
        let vars = self.declare(name, shape, VariableKind::Bool, (0..=1).into());
        vars.into_iter().map(BoolVar).collect()
    }
}
