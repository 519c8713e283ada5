//! All-different. A decided variable's value leaves the others at every level, and the two
//! stronger levels then prune further from the queue.

mod bounds;
mod matching;
mod one_word;
mod permutation;
mod takers;

use std::sync::Arc;

pub(crate) use bounds::{Finding, HallIntervals};
use matching::RangeMatching;
use one_word::WordMatching;
use permutation::Permutation;

use crate::flat::global::Consistency;
use crate::propagation::{Conflict, Context, Cost, Event, Propagator, Setup, Status, Trailed};
use crate::sorting;
use crate::store::IntVar;

/// Up to this many variables, the engine's disequalities are worth their quadratic memory.
const MOST_FOR_PAIRS: usize = 24;

/// Each search has a clone, so what never changes is shared.
#[derive(Clone, Debug)]
pub(crate) struct AllDifferent {
    vars: Arc<[IntVar]>,
    /// A value that any number of them may take. Only the value level has one.
    exception: Option<i64>,
    /// The views that occur more than once, and so can only take the exception.
    repeated_views: Vec<IntVar>,
    /// With none, the propagator may do more than the value level where that is cheap.
    consistency: Option<Consistency>,
    level: LevelState,
    /// The engine itself runs the propagator, at full strength. The propagator then hears of each
    /// variable once, as soon as that is fixed.
    is_run_to_fixpoint: bool,
    /// The positions of the variables, with the undecided ones first, and where each stands there.
    /// They are empty if the engine keeps the pairs apart.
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
    Permutation(Arc<Permutation>),
    /// The domain level, if all values fit one word.
    OneWord(Box<WordMatching>),
    Domain(Box<RangeMatching>),
}

impl AllDifferent {
    pub(crate) fn new(
        vars: Vec<IntVar>,
        consistency: Option<Consistency>,
        exception: Option<i64>,
        is_run_to_fixpoint: bool,
    ) -> Self {
        Self {
            repeated_views: repeated_views(&vars),
            vars: vars.into(),
            exception,
            consistency,
            level: LevelState::Value(Vec::new()),
            is_run_to_fixpoint,
            order: Vec::new(),
            places: Vec::new(),
            undecided: None,
            takers: None,
        }
    }

    /// The quickest form of the level that was asked for, or a stronger one where the domains allow.
    fn choose_level(&self, setup: &mut Setup<'_>) -> LevelState {
        match self.consistency {
            Some(Consistency::Bounds) => LevelState::Bounds(Box::default()),
            Some(Consistency::Domain) => match WordMatching::of(&self.vars, setup) {
                Some(matching) => LevelState::OneWord(matching),
                None => LevelState::Domain(Box::new(RangeMatching::new())),
            },
            None if self.is_run_to_fixpoint => match Permutation::of(&self.vars, setup) {
                Some(permutation) => LevelState::Permutation(Arc::new(permutation)),
                None => LevelState::Value(Vec::new()),
            },
            Some(Consistency::Value) | None => LevelState::Value(Vec::new()),
        }
    }

    /// Has the propagator hear of each decided variable.
    fn listen(&mut self, setup: &mut Setup<'_>) {
        if self.is_run_to_fixpoint {
            self.undecided = Some(setup.trailed(self.vars.len() as i64));
            setup.skip_last_check();
        }
        self.order = (0..self.vars.len() as u32).collect();
        self.places = self.order.clone();
        self.takers = takers::Takers::of(&self.vars, setup).map(Arc::new);
        for (position, &var) in self.vars.iter().enumerate() {
            setup.listen(var, position);
        }
    }

    /// Moves a decided variable behind the undecided ones, or behind all if those are not tracked.
    /// Returns how many are before it.
    #[inline]
    fn set_aside(&mut self, position: usize, context: &mut Context<'_>) -> usize {
        let others = self.undecided.map_or(self.vars.len(), |cell| context.word(cell) as usize) - 1;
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

fn repeated_views(vars: &[IntVar]) -> Vec<IntVar> {
    if vars.is_sorted_by(|var, next| var.index() < next.index()) {
        return Vec::new();
    }
    let mut sorted = vars.to_vec();
    sorting::sort_by_key(&mut sorted, |var| (var.index(), var.is_negated(), var.offset()));
    sorted.windows(2).filter(|pair| pair[0] == pair[1]).map(|pair| pair[0]).collect()
}

impl Propagator for AllDifferent {
    fn setup(&mut self, setup: &mut Setup<'_>) {
        let by_pairs = (2..=MOST_FOR_PAIRS).contains(&self.vars.len())
            && self.repeated_views.is_empty()
            && self.exception.is_none();
        if by_pairs {
            setup.differ_in_pairs(&self.vars);
        } else {
            self.listen(setup);
        }

        self.level = self.choose_level(setup);
        match self.level {
            LevelState::Value(_) => {}
            LevelState::Bounds(_) => setup.watch_all(&*self.vars, Event::Bounds),
            _ => setup.watch_all(&*self.vars, Event::Any),
        }
        setup.cost(Cost::High);
    }

    fn propagate(&mut self, context: &mut Context<'_>) -> Result<Status, Conflict> {
        context.spend(self.vars.len())?;
        for &var in &self.repeated_views {
            context.keep_ranges(var, self.exception.map(|value| value..=value))?;
        }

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
                match self.undecided.map(|cell| context.word(cell) as usize) {
                    Some(count) => {
                        let positions = self.order[..count].iter().map(|&open| open as usize);
                        permutation.prune(context, &self.vars, positions)?
                    }
                    None => permutation.prune(context, &self.vars, 0..self.vars.len())?,
                }
                return Ok(Status::Active);
            }
            LevelState::OneWord(matching) => matching.prune(context)?,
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
            context.remove_from_each(&self.vars, &self.order[..others], value)?;
        }
        Ok(())
    }
}
