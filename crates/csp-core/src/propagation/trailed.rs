//! A propagator's own cells on the trail.

use crate::store::CellTrail;

/// An integer that backtracking restores, for a propagator's incremental state.
///
/// [`Setup::trailed`](super::Setup::trailed) makes one, and [`Context::get`](super::Context::get)
/// and [`set`](super::Context::set) use it. The default is a placeholder for a field that `setup`
/// will fill in.
///
/// ```
/// use csp_core::propagation::{Conflict, Context, Event, Propagator, Setup, Status, Trailed};
/// use csp_core::{IntVar, Model};
///
/// /// Some variable is 0.
/// #[derive(Clone)]
/// struct SomeZero {
///     vars: Vec<IntVar>,
///     /// No variable before this position can be 0, so none is read again on this branch.
///     first: Trailed,
/// }
///
/// impl Propagator for SomeZero {
///     fn setup(&mut self, setup: &mut Setup<'_>) {
///         setup.watch_all(&self.vars, Event::Any);
///         self.first = setup.trailed(0);
///     }
///
///     fn propagate(&mut self, context: &mut Context<'_>) -> Result<Status, Conflict> {
///         let mut rest = context.get(self.first) as usize..self.vars.len();
///         let Some(first) = rest.find(|&at| context.contains(self.vars[at], 0)) else {
///             return Err(context.conflict());
///         };
///         context.set(self.first, first as i64);
///         Ok(Status::AtFixpoint)
///     }
/// }
///
/// let mut model = Model::new();
/// let digit = model.ints("digit", 3, 0..10);
/// model.require(SomeZero { vars: digit, first: Trailed::default() });
/// assert_eq!(model.solver()?.count().exact(), Some(1000 - 9 * 9 * 9));
/// # Ok::<(), csp_core::ModelError>(())
/// ```
#[derive(Clone, Copy, Debug, Default)]
pub struct Trailed {
    /// 0 is the placeholder, since a variable owns that cell.
    pub(super) cell: u32,
}

impl Trailed {
    pub(super) fn new(trail: &mut CellTrail, initial: i64) -> Self {
        Self::list(trail, [initial as u64])
    }

    pub(super) fn list(trail: &mut CellTrail, initial: impl IntoIterator<Item = u64>) -> Self {
        Self { cell: trail.allocate(initial) as u32 }
    }

    /// A later cell of a list that starts with this one.
    #[inline]
    pub(crate) fn nth(self, position: usize) -> Self {
        Self { cell: self.cell + position as u32 }
    }

    #[inline]
    pub(super) fn cell(self) -> usize {
        assert!(self.cell != 0, "a trailed cell was used that `Setup::trailed` did not make");
        self.cell as usize
    }
}
