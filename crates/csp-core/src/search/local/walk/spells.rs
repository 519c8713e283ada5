//! A *spell* starts from the best solution, and has one [`SpellMethod`]. A method's spells grow longer each time, since nobody
//! knows how long the search will be given. One that has found a better solution gets more of the work.

use crate::scheduler::Scheduler;
use crate::search::local::moves::{Cooling, MoveGroup};

/// A spell of a tiny model is still long enough to be worth starting.
const SHORTEST_SPELL: u64 = 100_000;
/// A method's weight is multiplied by one of these after each spell, as that has paid or not.
const REWARD: f64 = 2.0;
const PENALTY: f64 = 0.6;
/// The first method starts with the weight 1, and the others with less. No weight leaves the range.
const LATER_WEIGHT: f64 = 0.5;
const LEAST_WEIGHT: f64 = 0.05;
const MOST_WEIGHT: f64 = 2.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum SpellMethod {
    /// One cooling, led by this source of the first group's moves. The other groups make moves too.
    Annealing(usize),
    /// One cooling of the structures alone, which heeds no other requirement. The result is a draft for the learner. That
    /// serves where other variables must change together with the structures', as predecessors do with successors.
    Drafting,
    /// For a model with no structure: repair, with "the cost is less than the best" as one more requirement.
    Repair,
}

impl SpellMethod {
    pub(super) fn leading_source(self) -> usize {
        if let Self::Annealing(source) = self { source } else { 0 }
    }
}

#[derive(Debug)]
struct ScheduledMethod {
    method: SpellMethod,
    cooling: Cooling,
    /// The work of its next spell.
    length: u64,
}

/// Values for the free variables, with their cost if they are a solution.
#[derive(Debug)]
pub(super) struct StartingPoint {
    pub(super) values: Vec<Option<i64>>,
    pub(super) cost: Option<i64>,
}

#[derive(Debug)]
pub(super) struct Spells {
    methods: Vec<ScheduledMethod>,
    scheduler: Scheduler,
    /// The present spell: its method's position, the work at its start, and the best cost that was known then.
    current: usize,
    began_at: u64,
    cost_to_beat: Option<i64>,
    is_cut_short: bool,
    /// The cost of the last draft, until a solution is as good.
    drafted_cost: Option<i64>,
}

impl Spells {
    pub(super) fn new(groups: &[MoveGroup], has_other_rules: bool, work: u64) -> Self {
        let leading = &groups[0];
        let mut methods = Vec::new();
        if leading.excess_variable.is_none() {
            methods.push(SpellMethod::Repair);
        }
        if !leading.variables.is_empty() || methods.is_empty() {
            methods.extend((0..leading.sources.len()).map(SpellMethod::Annealing));
        }
        let has_loose_variables =
            groups[1..].last().is_some_and(|group| group.excess_variable.is_none());
        if has_loose_variables && has_other_rules {
            methods.push(SpellMethod::Drafting);
        }

        let weights =
            (0..methods.len()).map(|position| if position == 0 { 1.0 } else { LATER_WEIGHT });
        let scheduled = |method: SpellMethod| {
            let cooling = leading.sources[method.leading_source()].cooling();
            ScheduledMethod { method, cooling, length: cooling.first_work.max(SHORTEST_SPELL) }
        };
        Self {
            scheduler: Scheduler::new(weights),
            methods: methods.into_iter().map(scheduled).collect(),
            current: 0,
            began_at: work,
            cost_to_beat: None,
            is_cut_short: false,
            drafted_cost: None,
        }
    }

    #[inline]
    pub(super) fn method(&self) -> SpellMethod {
        self.methods[self.current].method
    }

    pub(super) fn cooling(&self) -> Cooling {
        self.methods[self.current].cooling
    }

    /// The part of the spell that is over.
    pub(super) fn progress(&self, work: u64) -> f64 {
        if self.is_cut_short {
            1.0
        } else {
            (work - self.began_at) as f64 / self.methods[self.current].length as f64
        }
    }

    /// Another worker has a solution of this cost, or a draft. A walk with no solution of its own takes that up at once.
    pub(super) fn hear_of(&mut self, cost: Option<i64>, has_solution: bool) {
        self.is_cut_short |= !has_solution && self.method() != SpellMethod::Drafting;
        if cost.zip(self.drafted_cost).is_some_and(|(cost, drafted)| cost <= drafted) {
            self.drafted_cost = None;
            let drafting = self.methods.len() - 1;
            self.reweigh(drafting, REWARD / PENALTY);
        }
    }

    pub(super) fn is_cut_short(&self) -> bool {
        self.is_cut_short
    }

    pub(super) fn note_draft(&mut self, cost: i64) {
        if self.method() == SpellMethod::Drafting {
            self.drafted_cost = Some(cost);
        }
    }

    fn reweigh(&mut self, position: usize, factor: f64) {
        let weight = self.scheduler.weight(position) * factor;
        self.scheduler.set_weight(position, weight.clamp(LEAST_WEIGHT, MOST_WEIGHT));
    }

    /// Ends the spell, and chooses the method of the next. `best_cost` is the walk's own, and `known_cost` any worker's.
    pub(super) fn change(&mut self, best_cost: Option<i64>, known_cost: Option<i64>, work: u64) {
        let has_paid =
            best_cost.is_some_and(|best| self.cost_to_beat.is_none_or(|cost| best < cost));
        self.reweigh(self.current, if has_paid { REWARD } else { PENALTY });
        self.scheduler.charge(self.current, work - self.began_at);
        if !std::mem::take(&mut self.is_cut_short) {
            let ended = &mut self.methods[self.current];
            ended.length = (ended.length as f64 * ended.cooling.growth) as u64;
        }
        self.current = self.scheduler.next().expect("each method has some weight");
        self.began_at = work;
        self.cost_to_beat = known_cost.into_iter().chain(self.cost_to_beat).min();
    }
}
