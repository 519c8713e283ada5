//! A model's search, cut into numbered units.

use super::Shard;
use crate::domain::Domain;
use crate::model::Model;
use crate::questions::Solver;
use crate::store::IntVar;

/// Cuts a search into units: one for each assignment to some variables, over their declared
/// domains.
///
/// The units are numbered from 0 in the order of a dictionary: values ascend, and the last
/// variable changes fastest. This rule will never change.
///
/// ```
/// use csp_core::Model;
/// use csp_core::shards::Division;
///
/// let mut model = Model::new();
/// let x = model.int("x", 1..=3);
/// let y = model.int("y", [10, 20]);
///
/// let division = Division::new(&model, [x, y])?;
/// assert_eq!(division.units(), 6);
/// assert!(division.assignment(3).eq([(x, 2), (y, 20)]));
/// # Ok::<(), csp_core::shards::DivisionError>(())
/// ```
#[derive(Clone, Debug)]
pub struct Division {
    pub(super) digits: Vec<Digit>,
    units: u64,
}

/// A variable with several values, as a digit of a unit's number.
#[derive(Clone, Debug)]
pub(super) struct Digit {
    pub(super) var: IntVar,
    domain: Domain,
    /// How many consecutive units share a value of it.
    pub(super) place_value: u64,
}

/// The variables of a [`Division`] have more assignments than 64 bits can number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the variables have more assignments than 64 bits can number")]
#[non_exhaustive]
pub struct DivisionError;

impl Division {
    /// Divides by these variables. Hundreds of units for each shard keep the shards even.
    ///
    /// # Errors
    ///
    /// If there would be 2⁶⁴ − 1 units or more.
    ///
    /// # Panics
    ///
    /// If a variable is of another model.
    pub fn new(
        model: &Model,
        vars: impl IntoIterator<Item = impl Into<IntVar>>,
    ) -> Result<Self, DivisionError> {
        let mut digits = Vec::new();
        for var in vars {
            let var = var.into();
            let domain = model.domain(var);
            if domain.size() != 1 {
                digits.push(Digit { var, domain, place_value: 0 });
            }
        }

        let mut units = 1_u64;
        for digit in digits.iter_mut().rev() {
            digit.place_value = units;
            units = units.saturating_mul(digit.domain.size());
        }
        if units == u64::MAX { Err(DivisionError) } else { Ok(Self { digits, units }) }
    }

    /// Divides by the model's first variables: the fewest that make at least `units`, or all.
    ///
    /// # Errors
    ///
    /// If there would be 2⁶⁴ − 1 units or more.
    pub fn with_at_least(model: &Model, units: u64) -> Result<Self, DivisionError> {
        let mut vars = Vec::new();
        let mut reached = 1_u64;
        for var in model.variables() {
            if reached >= units {
                break;
            }
            vars.push(var);
            reached = reached.saturating_mul(model.domain(var).size());
        }
        Self::new(model, vars)
    }

    /// The number of units.
    pub fn units(&self) -> u64 {
        self.units
    }

    /// A unit's values, less those of variables that have just one.
    ///
    /// # Panics
    ///
    /// If there is no such unit.
    pub fn assignment(&self, unit: u64) -> impl Iterator<Item = (IntVar, i64)> {
        assert!(unit < self.units, "there is no unit {unit} among {}", self.units);
        self.digits.iter().map(move |digit| (digit.var, digit.value_in(unit)))
    }

    /// A solver for each unit of a shard, to ask anything of. Each has the limits to itself.
    ///
    /// # Panics
    ///
    /// If the solver is of another model, or is [projected](Solver::projected_on) on variables
    /// that leave out one of the division's. A solution would then be in several units.
    pub fn solvers(&self, solver: &Solver, shard: Shard) -> impl Iterator<Item = Solver> {
        self.assert_fits(solver);
        shard.units(self.units).map(|unit| self.narrowed(solver, unit, self.digits.len()))
    }

    /// The solver, with the first `depth` variables as they are in `unit`.
    pub(super) fn narrowed(&self, solver: &Solver, unit: u64, depth: usize) -> Solver {
        let assumptions = self.assignment(unit).take(depth).map(|(var, value)| var.equals(value));
        solver.assuming(assumptions).expect("the solver is of the division's model")
    }

    pub(super) fn assert_fits(&self, solver: &Solver) {
        for Digit { var, domain, .. } in &self.digits {
            assert!(solver.model().domain(*var) == *domain, "the solver is of another model");
            let projection = solver.plan.projection.as_ref();
            let is_shown = projection.is_none_or(|is_shown| is_shown[var.index()]);
            assert!(is_shown, "a division's variables must be among those projected on");
        }
    }
}

impl Digit {
    /// How many consecutive units share the values of all the variables before it.
    pub(super) fn cycle(&self) -> u64 {
        self.place_value * self.domain.size()
    }

    pub(super) fn value_in(&self, unit: u64) -> i64 {
        let mut position = unit % self.cycle() / self.place_value;
        for run in self.domain.ranges() {
            let length = run.end().abs_diff(*run.start()) + 1;
            if position < length {
                return run.start().wrapping_add_unsigned(position);
            }
            position -= length;
        }
        unreachable!("a position is less than the domain's size")
    }

    /// How many of its values are less than `value`.
    pub(super) fn position_of(&self, value: i64) -> u64 {
        let mut position = 0;
        for run in self.domain.ranges().take_while(|run| *run.start() < value) {
            let last_below = (*run.end()).min(value - 1);
            position += last_below.abs_diff(*run.start()) + 1;
        }
        position
    }
}
