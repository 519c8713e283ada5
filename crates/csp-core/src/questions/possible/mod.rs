//! Which values are in some solution.

mod hunt;
mod unseen;

use super::deduce::Deduction;
use super::solver::Solver;
use crate::store::IntVar;
use hunt::ValueHunt;

impl Solver {
    /// Leaves these variables just the values that they have in some solution. The others keep
    /// what propagation then leaves them.
    ///
    /// Each search looks for a solution with new values for as many of them as it can. Hard ones go
    /// to one [learner](crate::Learning), which keeps what it learns from each.
    ///
    /// The model remembers the last answer's solutions, up to 32 MB, and the values that it ruled out. So the
    /// question is quicker after one more [constraint](crate::Model::require) or [assumption](Self::assuming).
    ///
    /// ```
    /// use csp_core::{Deduction, Model};
    ///
    /// let mut model = Model::new();
    /// let x = model.int("x", 0..1000);
    /// let y = model.int("y", 0..1000);
    /// model.require((30 * x + 70 * y).equals(1000));
    ///
    /// let Deduction::Remaining(left) = model.solver()?.possible_values([x]) else { panic!() };
    /// assert!(left.values(x).eq([3, 10, 17, 24, 31]));
    /// # Ok::<(), csp_core::ModelError>(())
    /// ```
    ///
    /// # Panics
    ///
    /// If a variable is of another model.
    pub fn possible_values(&self, vars: impl IntoIterator<Item = impl Into<IntVar>>) -> Deduction {
        let mut vars = Vec::from_iter(vars.into_iter().map(|var| var.into().underlying()));
        // A constant has its value in some solution just if there is one.
        vars.push(IntVar::from(0).underlying());
        for &var in &vars {
            self.model().assert_owns(var);
        }

        ValueHunt::new(self).run(&vars).unwrap_or_else(Deduction::Stopped)
    }
}
