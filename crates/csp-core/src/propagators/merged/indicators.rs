//! All the literals that say which value one variable takes. Domain consistent.
//!
//! 1. A literal is false once its value is gone, and true once the variable is fixed to it.
//! 2. A true literal fixes the variable, and a false one removes its value.

use std::sync::Arc;

use crate::propagation::provenance::ConstraintId;
use crate::propagation::{Conflict, Context, Cost, Event, Propagator, Setup, Status, Trailed};
use crate::propagators::BitLiteral;
use crate::propagators::windows::ValueWindow;
use crate::store::IntVar;

#[derive(Clone, Copy, Debug)]
pub(super) struct Indicator {
    pub(super) value: i64,
    pub(super) truth: BitLiteral,
    pub(super) id: ConstraintId,
}

#[derive(Clone, Debug)]
pub(super) struct Indicators {
    var: IntVar,
    /// Ascending by value. Several may have the same.
    list: Arc<[Indicator]>,
    /// The different values.
    windows: Arc<[ValueWindow]>,
    /// Where each value's indicators start in the list, and then its end.
    starts: Arc<[u32]>,
    /// For each window, the values that the variable had at the last run.
    seen: Trailed,
}

impl Indicators {
    pub(super) fn new(var: IntVar, list: impl Iterator<Item = Indicator>) -> Self {
        let list: Arc<[Indicator]> = list.collect();
        let by_value = || list.chunk_by(|indicator, next| indicator.value == next.value);
        let mut starts = vec![0];
        let mut end = 0;
        for same in by_value() {
            end += same.len() as u32;
            starts.push(end);
        }
        let windows = ValueWindow::over(by_value().map(|same| same[0].value)).into();
        Self { var, list, windows, starts: starts.into(), seen: Trailed::default() }
    }

    /// Settles the indicators of the values that some bits of a window stand for.
    #[inline]
    fn settle(
        &self,
        context: &mut Context<'_>,
        window: &ValueWindow,
        bits: u64,
        truth: bool,
    ) -> Result<(), Conflict> {
        for position in window.positions(bits) {
            let start = self.starts[position] as usize;
            let end = self.starts[position + 1] as usize;
            for indicator in &self.list[start..end] {
                let literal = if truth { indicator.truth } else { !indicator.truth };
                literal
                    .assert(context)
                    .map_err(|conflict| context.blame(indicator.id, conflict))?;
            }
        }
        Ok(())
    }
}

impl Propagator for Indicators {
    fn setup(&mut self, setup: &mut Setup<'_>) {
        setup.watch(self.var, Event::Any);
        for (position, indicator) in self.list.iter().enumerate() {
            setup.listen(setup.layouts.handle(indicator.truth.index()), position);
        }
        self.seen = setup.trailed_list(self.windows.iter().map(|window| window.mask));
        setup.cost(Cost::Constant);
        setup.skip_last_check();
    }

    fn propagate(&mut self, context: &mut Context<'_>) -> Result<Status, Conflict> {
        let is_fixed = context.is_fixed(self.var);
        context.spend(self.windows.len())?;
        for (position, window) in self.windows.iter().enumerate() {
            let seen = context.word(self.seen.nth(position));
            let left = context.bits(self.var, window.first);
            if seen & !left != 0 {
                context.set_word(self.seen.nth(position), seen & left);
                self.settle(context, window, seen & !left, false)?;
            }
            if is_fixed {
                self.settle(context, window, seen & left, true)?;
            }
        }
        // Once the variable is fixed, every literal is settled and needs no listening to.
        Ok(if is_fixed { Status::Entailed } else { Status::Active })
    }

    fn on_decided(&mut self, position: usize, context: &mut Context<'_>) -> Result<(), Conflict> {
        let Indicator { value, truth, id } = self.list[position];
        let pruned = if truth.is_true(context) {
            context.fix(self.var, value)
        } else {
            context.remove(self.var, value)
        };
        pruned.map_err(|conflict| context.blame(id, conflict))
    }
}
