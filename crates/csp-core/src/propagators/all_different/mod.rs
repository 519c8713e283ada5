//! All-different. A decided variable's value leaves the others at every level, and the two
//! stronger levels then prune further from the queue.

mod bounds;
mod matching;
mod one_word;
mod permutation;
mod takers;

use std::sync::Arc;

use smallvec::SmallVec;

pub(crate) use bounds::{Finding, HallIntervals};

use super::bit_view::BitView;
use crate::flat::global::Consistency;
use crate::propagation::{Conflict, Context, Cost, Event, Propagator, Setup, Status, Trailed};
use crate::store::IntVar;

/// Up to this many variables, the engine's disequalities are worth their quadratic memory.
const MOST_FOR_PAIRS: usize = 24;

#[derive(Clone, Debug)]
pub(crate) struct AllDifferent {
    vars: Vec<IntVar>,
    /// A value that any number of them may take. Only the value level has one.
    exception: Option<i64>,
    repeated_views: SmallVec<[IntVar; 1]>,
    level: Level,
    /// No level was asked for, so it may do more than the value level where that is cheap.
    is_free: bool,
    /// The engine itself runs it, at full strength. It then hears of each variable once, as soon as
    /// that is fixed.
    is_run_to_fixpoint: bool,
    /// The positions of the variables, with the undecided ones first, and where each stands there.
    order: Vec<u32>,
    places: Vec<u32>,
    /// How many are undecided, if it can keep track.
    undecided: Option<Trailed>,
    takers: Option<Arc<takers::Takers>>,
}

/// A level, with the memory that it reuses.
#[derive(Clone, Debug)]
enum Level {
    Value(Vec<i64>),
    Bounds(Box<HallIntervals>),
    /// The value level, and more where there is no spare value.
    Permutation(permutation::Permutation),
    /// The domain level, if all values fit one word.
    OneWord(Box<one_word::Matching>),
    Domain(Box<matching::Matching>),
}

impl AllDifferent {
    pub(crate) fn new(
        vars: Vec<IntVar>,
        consistency: Option<Consistency>,
        exception: Option<i64>,
        is_run_to_fixpoint: bool,
    ) -> Self {
        let mut sorted: SmallVec<[IntVar; 16]> = vars.iter().copied().collect();
        sorted.sort_unstable_by_key(|var| (var.index(), var.is_negated(), var.offset()));
        let repeated_views =
            sorted.windows(2).filter(|it| it[0] == it[1]).map(|it| it[0]).collect();
        let level = match consistency.unwrap_or(Consistency::Value) {
            Consistency::Value => Level::Value(Vec::new()),
            Consistency::Bounds => Level::Bounds(Box::default()),
            Consistency::Domain => Level::Domain(Box::new(matching::Matching::new())),
        };
        let order: Vec<u32> = (0..vars.len() as u32).collect();
        Self {
            vars,
            exception,
            repeated_views,
            level,
            is_free: consistency.is_none(),
            is_run_to_fixpoint,
            places: order.clone(),
            order,
            undecided: None,
            takers: None,
        }
    }
}

impl Propagator for AllDifferent {
    fn setup(&mut self, setup: &mut Setup<'_>) {
        let by_pairs = (2..=MOST_FOR_PAIRS).contains(&self.vars.len())
            && self.repeated_views.is_empty()
            && self.exception.is_none();
        if !by_pairs && self.is_run_to_fixpoint {
            self.undecided = Some(setup.trailed(self.vars.len() as i64));
            setup.skip_last_check();
        }
        let first = self.vars.iter().map(|&var| setup.min(var)).min().unwrap_or(0);
        if matches!(self.level, Level::Domain(_))
            && self.vars.iter().all(|&var| setup.max(var).abs_diff(first) < 64)
        {
            let bit_views = self.vars.iter().map(|&var| BitView::new(var, first, setup)).collect();
            self.level = Level::OneWord(Box::new(one_word::Matching::new(bit_views)));
        }
        if self.is_free
            && self.is_run_to_fixpoint
            && let Some(permutation) = permutation::Permutation::of(&self.vars, setup)
        {
            self.level = Level::Permutation(permutation);
        }
        self.takers = takers::Takers::of(&self.vars, setup).map(Arc::new);
        for (position, &var) in self.vars.iter().enumerate() {
            if by_pairs {
                self.vars[..position].iter().for_each(|&earlier| setup.differ(earlier, var));
            } else {
                setup.listen(var, position);
            }
        }
        match self.level {
            Level::Value(_) => {}
            Level::Bounds(_) => setup.watch_all(&self.vars, Event::Bounds),
            _ => setup.watch_all(&self.vars, Event::Any),
        }
        setup.cost(Cost::High);
    }

    fn propagate(&mut self, context: &mut Context<'_>) -> Result<Status, Conflict> {
        context.spend(self.vars.len())?;
        for &var in &self.repeated_views {
            context.keep_ranges(var, self.exception.map(|value| value..=value))?;
        }
        match &mut self.level {
            Level::Value(values) => {
                values.clear();
                values.extend(self.vars.iter().filter_map(|&var| context.value(var)));
                values.sort_unstable();
                if values.windows(2).any(|it| it[0] == it[1] && Some(it[0]) != self.exception) {
                    return Err(context.conflict());
                }
            }
            Level::Bounds(intervals) => {
                return intervals.prune(context, &self.vars).map(|()| Status::Active);
            }
            Level::Permutation(permutation) => {
                return permutation.prune(context, &self.vars).map(|()| Status::Active);
            }
            Level::OneWord(matching) => {
                let undecided =
                    self.undecided.map_or(self.vars.len(), |it| context.word(it) as usize);
                matching.prune(context, &self.order[..undecided])?;
            }
            Level::Domain(matching) => matching.prune(context, &self.vars)?,
        }
        Ok(Status::AtFixpoint)
    }

    fn on_decided(&mut self, position: usize, context: &mut Context<'_>) -> Result<(), Conflict> {
        // It goes behind the undecided ones, or behind all.
        let others = self.undecided.map_or(self.vars.len(), |it| context.word(it) as usize) - 1;
        let (place, displaced) = (self.places[position] as usize, self.order[others] as usize);
        self.order.swap(place, others);
        self.places.swap(position, displaced);
        if let Some(undecided) = self.undecided {
            context.set_word(undecided, others as u64);
        }
        let value = context.min(self.vars[position]);
        if Some(value) == self.exception {
            return Ok(());
        }
        if let Some(takers) = &self.takers {
            return takers.of_value(value).filter(|&other| other != position).try_for_each(
                |other| {
                    context.spend(4)?;
                    context.remove(self.vars[other], value)
                },
            );
        }
        context.spend(4 * others)?;
        self.order[..others]
            .iter()
            .try_for_each(|&other| context.remove(self.vars[other as usize], value))
    }
}
