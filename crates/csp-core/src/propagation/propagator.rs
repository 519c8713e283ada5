//! The trait that every constraint implements.

use std::fmt;
use std::sync::Arc;

use dyn_clone::DynClone;

use super::{Conflict, Context, Setup};

/// A constraint, as the engine sees it: a rule that removes values which cannot be in a solution.
///
/// # Contract
///
/// - **Scope.** [`setup`](Self::setup) declares every variable that the propagator reads or prunes.
/// - **Soundness.** It removes a value, or fails, only if no solution of the constraint is lost.
/// - **Checking.** When its whole scope is fixed, [`propagate`](Self::propagate) fails unless the
///   constraint holds. Anything more is optional, and only makes the search smaller.
/// - **Aliasing.** Two of its variables may be views of the same one, so pruning either may change
///   both.
/// - **State.** Each search has a clone of its own. Backtracking does not restore its fields, so
///   whatever depends on the domains belongs in a [`Trailed`](super::Trailed) cell.
///
/// The `testing` feature has a harness that checks all of this against brute force.
///
/// # Example
///
/// ```
/// use csp_core::propagation::{Conflict, Context, Event, Propagator, Setup, Status};
/// use csp_core::{IntVar, Model};
///
/// #[derive(Clone)]
/// struct AtMost {
///     left: IntVar,
///     right: IntVar,
/// }
///
/// impl Propagator for AtMost {
///     fn setup(&mut self, setup: &mut Setup<'_>) {
///         setup.watch(self.left, Event::Bounds);
///         setup.watch(self.right, Event::Bounds);
///     }
///
///     fn propagate(&mut self, context: &mut Context<'_>) -> Result<Status, Conflict> {
///         context.set_max(self.left, context.max(self.right))?;
///         context.set_min(self.right, context.min(self.left))?;
///         Ok(Status::Active)
///     }
/// }
///
/// let mut model = Model::new();
/// let x = model.int("x", 0..4);
/// let y = model.int("y", 0..4);
/// model.require(AtMost { left: x + 1, right: y });
/// assert_eq!(model.solver()?.count().exact(), Some(6));
/// # Ok::<(), csp_core::ModelError>(())
/// ```
pub trait Propagator: Clone + Send + Sync + 'static {
    /// Declares the scope and what wakes the propagator. It runs once on each clone that
    /// is compiled or checked, first in [`Model::solver`](crate::Model::solver).
    fn setup(&mut self, setup: &mut Setup<'_>);

    /// Prunes the domains. When it runs depends on the [strength](crate::Propagation):
    ///
    /// | Strength | It runs |
    /// |---|---|
    /// | Full | Before the search, after each [watched](Setup::watch) event, and once the whole scope is fixed |
    /// | Forward checking | Once after each decision on its scope |
    /// | Backtracking | Once its whole scope is decided |
    ///
    /// A propagator that prunes from single decisions, through [`Setup::differ`] or
    /// [`on_decided`](Self::on_decided), does its forward checking that way instead, and this
    /// runs once its whole scope is decided.
    ///
    /// # Errors
    ///
    /// The [`Conflict`] that the context returned, when the constraint cannot hold.
    fn propagate(&mut self, context: &mut Context<'_>) -> Result<Status, Conflict>;

    /// Prunes from one variable, as soon as it is decided, without waiting in the queue. `tag` is
    /// the one given to [`Setup::listen`]. At full strength, a variable is decided once it is
    /// fixed.
    ///
    /// Under backtracking, changes to undecided variables are ignored, which turns the same code
    /// into a comparison with the decided ones.
    ///
    /// # Errors
    ///
    /// The [`Conflict`] that the context returned, when the constraint cannot hold.
    fn on_decided(&mut self, tag: usize, context: &mut Context<'_>) -> Result<(), Conflict> {
        let _ = (tag, context);
        Ok(())
    }
}

/// What a propagator knows about itself after a run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Status {
    /// It may have more to do, so its own changes wake it again. This is always a safe answer.
    Active,
    /// Running it again at once would change nothing and would not fail. If it watches two views
    /// of one variable, the engine takes this as `Active`, so the claim can ignore aliasing.
    AtFixpoint,
    /// The constraint holds whichever of the remaining values are chosen. It sleeps until the
    /// search backtracks.
    Entailed,
}

/// [`Propagator`], in a form that can be boxed.
pub(crate) trait AnyPropagator: DynClone + Send + Sync {
    fn setup(&mut self, setup: &mut Setup<'_>);
    fn propagate(&mut self, context: &mut Context<'_>) -> Result<Status, Conflict>;
    fn on_decided(&mut self, tag: usize, context: &mut Context<'_>) -> Result<(), Conflict>;
}

pub(crate) type BoxedPropagator = Box<dyn AnyPropagator>;

/// A user's propagator, as it was given. Each search sets up a clone.
pub(crate) type SharedPropagator = Arc<dyn AnyPropagator>;

impl<P: Propagator> AnyPropagator for P {
    fn setup(&mut self, setup: &mut Setup<'_>) {
        Propagator::setup(self, setup);
    }

    fn propagate(&mut self, context: &mut Context<'_>) -> Result<Status, Conflict> {
        Propagator::propagate(self, context)
    }

    fn on_decided(&mut self, tag: usize, context: &mut Context<'_>) -> Result<(), Conflict> {
        Propagator::on_decided(self, tag, context)
    }
}

dyn_clone::clone_trait_object!(AnyPropagator);

impl fmt::Debug for dyn AnyPropagator {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Propagator")
    }
}
