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
use crate::sorting;
use crate::store::{Domains, IntVar};

/// Up to this many variables, the engine's disequalities are worth their quadratic memory.
const MOST_FOR_PAIRS: usize = 24;

#[derive(Clone, Debug)]
pub(crate) struct AllDifferent {
    vars: Vec<IntVar>,
    /// A value that any number of them may take. Only the value level has one.
    exception: Option<i64>,
    /// The views that occur more than once, and so can only take the exception.
    repeated_views: SmallVec<[IntVar; 1]>,
    level: LevelState,
    /// No level was asked for, so the propagator may do more than the value level where that is
    /// cheap.
    may_choose_level: bool,
    /// The engine itself runs the propagator, at full strength. The propagator then hears of each
    /// variable once, as soon as that is fixed.
    is_run_to_fixpoint: bool,
    /// The positions of the variables, with the undecided ones first, and where each stands there.
    order: Vec<u32>,
    places: Vec<u32>,
    /// How many variables are undecided, where the propagator can keep track of that.
    undecided: Option<Trailed>,
    takers: Option<Arc<takers::Takers>>,
}

/// A level, with the memory that it reuses.
#[derive(Clone, Debug)]
enum LevelState {
    /// The value level, with scratch for the fixed values.
    Value(Vec<i64>),
    Bounds(Box<HallIntervals>),
    /// The value level, and more where there is no spare value.
    Permutation(permutation::Permutation),
    /// The domain level, if all values fit one word.
    OneWord(Box<one_word::WordMatching>),
    Domain(Box<matching::RangeMatching>),
}

impl AllDifferent {
    pub(crate) fn new(
        vars: Vec<IntVar>,
        consistency: Option<Consistency>,
        exception: Option<i64>,
        is_run_to_fixpoint: bool,
    ) -> Self {
        let mut sorted: SmallVec<[IntVar; 16]> = vars.iter().copied().collect();
        sorting::sort_by_key(&mut sorted, |var| (var.index(), var.is_negated(), var.offset()));
        let repeats = sorted.windows(2).filter(|pair| pair[0] == pair[1]);
        let repeated_views = repeats.map(|pair| pair[0]).collect();

        let level = match consistency.unwrap_or(Consistency::Value) {
            Consistency::Value => LevelState::Value(Vec::new()),
            Consistency::Bounds => LevelState::Bounds(Box::default()),
            Consistency::Domain => LevelState::Domain(Box::new(matching::RangeMatching::new())),
        };
        let order: Vec<u32> = (0..vars.len() as u32).collect();
        Self {
            vars,
            exception,
            repeated_views,
            level,
            may_choose_level: consistency.is_none(),
            is_run_to_fixpoint,
            places: order.clone(),
            order,
            undecided: None,
            takers: None,
        }
    }

    /// Moves to a level that is quicker or stronger, where the domains allow one.
    fn specialise_level(&mut self, domains: &Domains) {
        let first = self.vars.iter().map(|&var| domains.min(var)).min().unwrap_or(0);
        let fits_word = |&var: &IntVar| domains.max(var).abs_diff(first) < 64;
        if matches!(self.level, LevelState::Domain(_)) && self.vars.iter().all(fits_word) {
            let bit_views =
                self.vars.iter().map(|&var| BitView::new(var, first, domains)).collect();
            self.level = LevelState::OneWord(Box::new(one_word::WordMatching::new(bit_views)));
        }
        if self.may_choose_level
            && self.is_run_to_fixpoint
            && let Some(permutation) = permutation::Permutation::of(&self.vars, domains)
        {
            self.level = LevelState::Permutation(permutation);
        }
    }

    /// How many variables at the front of `order` may be undecided.
    #[inline]
    fn undecided_count(&self, context: &Context<'_>) -> usize {
        self.undecided.map_or(self.vars.len(), |cell| context.word(cell) as usize)
    }

    /// Moves a decided variable behind the undecided ones, or behind all if those are not tracked.
    /// Returns how many are before it.
    #[inline]
    fn set_aside(&mut self, position: usize, context: &mut Context<'_>) -> usize {
        let others = self.undecided_count(context) - 1;
        let place = self.places[position] as usize;
        let displaced = self.order[others] as usize;
        self.order.swap(place, others);
        self.places.swap(position, displaced);
        if let Some(undecided) = self.undecided {
            context.set_word(undecided, others as u64);
        }
        others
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
        self.specialise_level(setup);
        self.takers = takers::Takers::of(&self.vars, setup).map(Arc::new);

        if by_pairs {
            setup.differ_in_pairs(&self.vars);
        } else {
            for (position, &var) in self.vars.iter().enumerate() {
                setup.listen(var, position);
            }
        }
        match self.level {
            LevelState::Value(_) => {}
            LevelState::Bounds(_) => setup.watch_all(&self.vars, Event::Bounds),
            _ => setup.watch_all(&self.vars, Event::Any),
        }
        setup.cost(Cost::High);
    }

    fn propagate(&mut self, context: &mut Context<'_>) -> Result<Status, Conflict> {
        context.spend(self.vars.len())?;
        for &var in &self.repeated_views {
            context.keep_ranges(var, self.exception.map(|value| value..=value))?;
        }

        let undecided = self.undecided_count(context);
        match &mut self.level {
            LevelState::Value(values) => {
                values.clear();
                values.extend(self.vars.iter().filter_map(|&var| context.value(var)));
                values.sort_unstable();
                let clashes = |pair: &[i64]| pair[0] == pair[1] && Some(pair[0]) != self.exception;
                if values.windows(2).any(clashes) {
                    return Err(context.conflict());
                }
            }
            LevelState::Bounds(intervals) => {
                intervals.prune(context, &self.vars)?;
                return Ok(Status::Active);
            }
            LevelState::Permutation(permutation) => {
                permutation.prune(context, &self.vars)?;
                return Ok(Status::Active);
            }
            LevelState::OneWord(matching) => {
                matching.prune(context, &self.order[..undecided])?;
            }
            LevelState::Domain(matching) => matching.prune(context, &self.vars)?,
        }
        Ok(Status::AtFixpoint)
    }

    fn on_decided(&mut self, position: usize, context: &mut Context<'_>) -> Result<(), Conflict> {
        let others = self.set_aside(position, context);
        let value = context.min(self.vars[position]);
        if Some(value) == self.exception {
            return Ok(());
        }

        if let Some(takers) = &self.takers {
            for other in takers.of_value(value).filter(|&other| other != position) {
                context.spend(4)?;
                context.remove(self.vars[other], value)?;
            }
        } else {
            context.spend(4 * others)?;
            for &other in &self.order[..others] {
                context.remove(self.vars[other as usize], value)?;
            }
        }
        Ok(())
    }
}
