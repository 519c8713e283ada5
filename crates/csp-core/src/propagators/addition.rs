//! `weight * x + y == z`, on different variables that each span under 64 values. Domain consistent.
//!
//! 1. For each value of `x`, the word of `y` is shifted onto that of `z`. A value stays if it is in
//!    some overlap.

use super::bit_view::BitView;
use crate::domain::bitmap;
use crate::propagation::{Conflict, Context, Cost, Event, Propagator, Setup, Status};
use crate::store::IntVar;

/// Sums and differences of the terms must fit 64 bits.
#[derive(Clone, Debug)]
pub(crate) struct Addition {
    weight: i64,
    vars: [IntVar; 3],
    bit_views: Option<[BitView; 3]>,
    /// How far a bit of `y` is below the bit of `z` that it gives, at the first bit of `x`.
    least_distance: i64,
}

impl Addition {
    pub(crate) fn new(weight: i64, x: IntVar, y: IntVar, z: IntVar) -> Self {
        Self { weight, vars: [x, y, z], bit_views: None, least_distance: 0 }
    }
}

impl Propagator for Addition {
    fn setup(&mut self, setup: &mut Setup<'_>) {
        let [x, y, z] = self.vars.map(|var| setup.min(var));
        self.least_distance = self.weight * x + y - z;
        self.bit_views = Some(self.vars.map(|var| BitView::new(var, setup.min(var), setup)));
        setup.watch_all(self.vars, Event::Any);
        setup.cost(Cost::Constant);
    }

    fn propagate(&mut self, context: &mut Context<'_>) -> Result<Status, Conflict> {
        let [x, y, z] = self.bit_views.as_ref().expect("`setup` has made the views");
        let xs = x.bits(context);
        let ys = y.bits(context);
        let zs = z.bits(context);

        let mut kept_xs = 0;
        let mut kept_ys = 0;
        let mut kept_zs = 0;
        for bit in bitmap::ones(xs) {
            let distance = self.least_distance + self.weight * bit as i64;
            let sums = bitmap::shifted(ys, distance) & zs;
            kept_xs |= u64::from(sums != 0) << bit;
            kept_ys |= sums.rotate_right(distance as u32);
            kept_zs |= sums;
        }

        x.remove(context, !kept_xs)?;
        y.remove(context, !kept_ys)?;
        z.remove(context, !kept_zs)?;

        // Clearing the lowest bit of a single value leaves nothing.
        let are_terms_fixed = (kept_xs & (kept_xs - 1)) | (kept_ys & (kept_ys - 1)) == 0;
        Ok(if are_terms_fixed { Status::Entailed } else { Status::AtFixpoint })
    }
}
