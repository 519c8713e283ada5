//! Moves for [rectangles](crate::structure::packing::Rectangles), which change the order in which they are *dropped*.
//!
//! Each falls along one axis onto the *skyline* of those before it, at the place where it gets lowest (Baker, Coffman
//! and Rivest, 1980). One that ends above its domain is an excess.

use std::sync::Arc;

use super::{Cooling, MoveSource, Trial};
use crate::domain::runs;
use crate::propagation::budget::Budget;
use crate::propagation::limits::StopReason;
use crate::search::local::graph::Culprit;
use crate::search::local::state::{Hint, WalkState};
use crate::sorting;
use crate::structure::packing::{Rectangles, Settable};

/// One source for each axis. The longer comes first, since that is the length of a strip.
pub(super) fn sources(rectangles: Rectangles, excess_variable: usize) -> Vec<Box<dyn MoveSource>> {
    let rectangles = Arc::new(rectangles);
    let room =
        |axis: usize| rectangles.corners.iter().map(|corner| corner[axis].values.size()).max();
    let axes = if room(0) > room(1) { [0, 1] } else { [1, 0] };
    let source = |up: usize| -> Box<dyn MoveSource> {
        Box::new(RectangleMoves {
            rectangles: Arc::clone(&rectangles),
            up,
            excess_variable,
            order: Vec::new(),
            kept_order: Vec::new(),
            skyline: Vec::new(),
        })
    };
    axes.map(source).into()
}

/// The height of the skyline from here to the next ledge.
#[derive(Clone, Copy, Debug)]
struct Ledge {
    from: i64,
    height: i64,
}

#[derive(Debug)]
struct RectangleMoves {
    rectangles: Arc<Rectangles>,
    /// The axis along which they fall.
    up: usize,
    excess_variable: usize,
    order: Vec<usize>,
    kept_order: Vec<usize>,
    /// The first ledge is before all places.
    skyline: Vec<Ledge>,
}

/// The first of a variable's values from this one on, if it has one.
fn first_from(variable: &Settable, value: i64) -> Option<i64> {
    let (_, greatest) = variable.values.bounds();
    (value <= greatest).then(|| runs::at_or_above(variable.values.runs(), value))
}

impl RectangleMoves {
    /// The height and the place at which a rectangle gets lowest.
    fn lowest_place(&self, rectangle: usize, work: &mut usize) -> (i64, i64) {
        let across = &self.rectangles.corners[rectangle][1 - self.up];
        let (floor, _) = self.rectangles.corners[rectangle][self.up].values.bounds();
        let width = self.rectangles.sides[rectangle][1 - self.up];
        let mut lowest = (i64::MAX, 0);
        for (position, ledge) in self.skyline.iter().enumerate() {
            *work += 1;
            if ledge.height.max(floor) >= lowest.0 {
                continue;
            }
            let Some(place) = first_from(across, ledge.from) else { break };
            if self.skyline.get(position + 1).is_some_and(|next| next.from <= place) {
                continue;
            }
            let mut height = floor;
            for below in
                self.skyline[position..].iter().take_while(|below| below.from < place + width)
            {
                *work += 1;
                height = height.max(below.height);
            }
            lowest = lowest.min((height, place));
        }
        lowest
    }

    fn raise(&mut self, from: i64, to: i64, height: i64) {
        let first = self.skyline.partition_point(|ledge| ledge.from < from);
        let end = self.skyline.partition_point(|ledge| ledge.from <= to);
        let after = Ledge { from: to, height: self.skyline[end - 1].height };
        let is_level = self.skyline[first - 1].height == height;
        let top = (!is_level).then_some(Ledge { from, height });
        self.skyline.splice(first..end, top.into_iter().chain([after]));
    }

    fn drop_all(&mut self, state: &mut WalkState) -> Result<(), StopReason> {
        let rectangles = Arc::clone(&self.rectangles);
        self.skyline = vec![Ledge { from: i64::MIN, height: i64::MIN }];
        let mut excess = 0;
        for turn in 0..self.order.len() {
            let rectangle = self.order[turn];
            let corner = &rectangles.corners[rectangle];
            let sides = rectangles.sides[rectangle];
            let mut work = 20;
            let (lowest, place) = self.lowest_place(rectangle, &mut work);
            let height = first_from(&corner[self.up], lowest).unwrap_or(lowest);
            self.raise(place, place + sides[1 - self.up], height + sides[self.up]);

            let (_, ceiling) = corner[self.up].values.bounds();
            excess += (height - ceiling).max(0);
            state.set_view(corner[self.up].view, height.min(ceiling));
            state.set_view(corner[1 - self.up].view, place);
            state.budget.spend(work)?;
        }
        state.graph.set(self.excess_variable, excess);
        Ok(())
    }
}

impl MoveSource for RectangleMoves {
    fn name(&self) -> &'static str {
        "rectangles"
    }

    fn cooling(&self) -> Cooling {
        Cooling {
            hot: 0.05,
            cold: 0.002,
            first_work: 50_000 * self.rectangles.sides.len() as u64,
            growth: 2.0,
        }
    }

    /// In the hint's order, or else the tallest first. One whose height is fixed has that as its hint.
    fn start(&mut self, hint: Hint<'_>, state: &mut WalkState) -> Result<(), StopReason> {
        let Rectangles { corners, sides, .. } = &*self.rectangles;
        self.order = (0..sides.len()).collect();
        sorting::sort_by_key(&mut self.order, |&rectangle| {
            let [height, place] =
                [self.up, 1 - self.up].map(|axis| hint.of_view(corners[rectangle][axis].view));
            (
                height.unwrap_or(i64::MAX),
                height.and(place),
                -sides[rectangle][self.up],
                -sides[rectangle][1 - self.up],
            )
        });
        self.keep();
        self.drop_all(state)
    }

    fn try_move(
        &mut self,
        culprit: Option<Culprit>,
        _: f64,
        state: &mut WalkState,
    ) -> Result<Trial, StopReason> {
        let corners = &self.rectangles.corners;
        let is_blamed = |&rectangle: &usize| {
            corners[rectangle]
                .iter()
                .any(|axis| Some(axis.view.index()) == culprit.map(|culprit| culprit.variable))
        };
        let count = self.order.len();
        let one = self.order.iter().position(is_blamed).unwrap_or_else(|| state.rng.usize(..count));
        // Every order of magnitude is as likely a distance.
        let reach = 2 << state.rng.u32(..=count.ilog2());
        let other = state.rng.usize(one.saturating_sub(reach)..count.min(one + reach));
        match state.rng.u8(..3) {
            _ if one == other => return Ok(Trial::NoMove),
            0 if one < other => self.order[one..=other].rotate_left(1),
            0 => self.order[other..=one].rotate_right(1),
            _ => self.order.swap(one, other),
        }
        self.drop_all(state)?;
        Ok(Trial::Made)
    }

    fn keep(&mut self) {
        self.kept_order.clone_from(&self.order);
    }

    fn undo(&mut self, _: &mut Budget) {
        self.order.clone_from(&self.kept_order);
    }
}
