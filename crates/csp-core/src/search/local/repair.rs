//! A greedy start, and then min-conflicts (Minton and others, 1992), for variables that belong to no structure.
//!
//! Each move picks a broken requirement, blames a few of its variables, and tries values for each. Among them is the
//! value that would just mend it, as in feasibility jump (Luteberget and Sartor, 2023). It makes the best change unless
//! that is for the worse. A requirement that it cannot improve gains [weight](super::weights), and after a spell
//! without progress a move is forced.

use smallvec::SmallVec;

use super::candidates::nearest;
use super::graph::Culprit;
use super::state::WalkState;
use super::weights::RequirementWeights;
use crate::propagation::limits::StopReason;

/// A domain of up to this many values is tried in full. From a larger one, this many are drawn.
/// More would find better moves, and fewer of them.
const MOST_CANDIDATES: u64 = 64;
/// How many times a move looks for a variable to blame. It trades off the same.
const BLAMINGS: usize = 8;
/// The shortest spell without progress, in moves. The others are this times a power of 2.
const PATIENCE: u64 = 16;
/// One forced move in so many is wholly random.
const FORCED_MOVES_PER_RANDOM: u32 = 8;
/// One in so many moves that leave the violation as it is, is refused.
const SIDEWAYS_MOVES_PER_REFUSAL: u32 = 4;

/// A move that has been tried.
#[derive(Clone, Copy, Debug)]
struct TriedMove {
    variable: usize,
    value: i64,
    /// The other variable and its value, if the move is a swap.
    partner: Option<(usize, i64)>,
    /// The violation that it leads to, and then the cost.
    outcome: (i128, i64),
}

/// Moves are tried in a random order, so keeping the first breaks ties at random.
fn keep_better(best: &mut Option<TriedMove>, tried: TriedMove) {
    if best.is_none_or(|best| tried.outcome < best.outcome) {
        *best = Some(tried);
    }
}

/// Gives a variable that has just been placed the value that breaks least. With a cost, that breaks ties, and then the
/// least value does, which makes it first fit.
pub(super) fn choose_first_value(
    variable: usize,
    has_cost: bool,
    state: &mut WalkState,
) -> Result<(), StopReason> {
    let violation_before = state.graph.violation();
    state.graph.place(variable, &mut state.budget)?;
    let last_rank = state.candidates.of(variable).last_rank();
    let first_rank = if has_cost { 0 } else { state.rng.u64(..=last_rank) };
    let mut best = None;
    for turn in 0..=last_rank.min(MOST_CANDIDATES - 1) {
        let ranked = state.candidates.of(variable);
        let value = match turn {
            _ if last_rank < MOST_CANDIDATES => ranked.at((first_rank + turn) % (last_rank + 1)),
            0 if has_cost => ranked.at(0),
            1 if has_cost => ranked.at(last_rank),
            _ if turn % 8 < 7 => state.suggested_value(variable),
            _ => ranked.any(&mut state.rng),
        };
        let tried = try_move(variable, value, None, state)?;
        keep_better(&mut best, tried);
        let (violation, _) = tried.outcome;
        let has_weighed_cost = !has_cost || (last_rank >= MOST_CANDIDATES && turn > 0);
        if violation <= violation_before && has_weighed_cost {
            break;
        }
    }
    apply(best.expect("a domain has a value"), state)
}

/// Tries the change, and the partner's on top of it. A tie goes to the swap.
#[inline]
fn try_move(
    variable: usize,
    value: i64,
    partner: Option<(usize, i64)>,
    state: &mut WalkState,
) -> Result<TriedMove, StopReason> {
    state.budget.tick()?;
    state.graph.set(variable, value);
    state.settle()?;
    let mut tried = TriedMove {
        variable,
        value,
        partner: None,
        outcome: (state.graph.violation(), state.graph.cost()),
    };
    if let Some((other, value)) =
        partner.filter(|&(other, value)| state.candidates.of(other).domain.contains(value))
    {
        state.graph.set(other, value);
        state.settle()?;
        let outcome = (state.graph.violation(), state.graph.cost());
        if outcome <= tried.outcome {
            tried = TriedMove { partner, outcome, ..tried };
        }
    }
    state.graph.undo();
    Ok(tried)
}

fn apply(chosen: TriedMove, state: &mut WalkState) -> Result<(), StopReason> {
    for (variable, value) in [(chosen.variable, chosen.value)].into_iter().chain(chosen.partner) {
        state.graph.set(variable, value);
    }
    state.keep()
}

#[derive(Debug)]
pub(super) struct Repair {
    /// The least violation since the last forced move.
    record: i128,
    /// The moves that are left to better the record in.
    patience: u64,
    forced_moves: u64,
}

impl Repair {
    pub(super) fn new() -> Self {
        Self { record: i128::MAX, patience: 0, forced_moves: 0 }
    }

    /// The violations that it has met no longer count, since a requirement has changed.
    pub(super) fn forget_record(&mut self) {
        self.record = i128::MAX;
    }

    /// Makes the best change that it finds to a variable of one broken requirement. The model has no structure, and
    /// these are its free variables.
    pub(super) fn step(
        &mut self,
        variables: &[usize],
        weights: &mut RequirementWeights,
        state: &mut WalkState,
    ) -> Result<(), StopReason> {
        state.budget.tick()?;
        let Some(broken) = state.graph.broken().pick(&mut state.rng) else { return Ok(()) };
        let is_forced = self.use_patience(state.graph.plain_violation());
        let mut culprits = SmallVec::<[Culprit; BLAMINGS]>::new();
        for _ in 0..if is_forced { 1 } else { BLAMINGS } {
            if let Some(culprit) = state.culprit(broken)?
                && culprits.iter().all(|known| known.variable != culprit.variable)
            {
                culprits.push(culprit);
            }
        }
        if is_forced && state.rng.one_in(FORCED_MOVES_PER_RANDOM) {
            return move_at_random(culprits.first(), variables, state);
        }

        let violation = state.graph.violation();
        let mut best = None;
        for culprit in culprits {
            try_values(culprit, &mut best, state)?;
        }
        let Some(best) = best else { return Ok(()) };
        let (after, _) = best.outcome;
        if is_forced
            || after < violation
            || (after == violation && !state.rng.one_in(SIDEWAYS_MOVES_PER_REFUSAL))
        {
            apply(best, state)?;
        }
        if after >= violation {
            weights.raise(broken, &mut state.graph);
        }
        Ok(())
    }

    /// Counts a move against the spell without progress, and returns whether the move is to be forced.
    fn use_patience(&mut self, violation: i128) -> bool {
        if violation < self.record {
            self.record = violation;
            // No one spell suits every model, so each length gets an equal share of the time.
            self.patience = PATIENCE << (self.forced_moves + 1).trailing_zeros();
            return false;
        }
        if self.patience > 0 {
            self.patience -= 1;
            return false;
        }
        self.forced_moves += 1;
        self.record = i128::MAX;
        true
    }
}

/// A sample of a large domain ends at a value that lowers the violation.
fn try_values(
    culprit: Culprit,
    best: &mut Option<TriedMove>,
    state: &mut WalkState,
) -> Result<(), StopReason> {
    let variable = culprit.variable;
    let violation = state.graph.violation();
    let now = state.graph.value(variable);
    let last_rank = state.candidates.of(variable).last_rank();
    let is_sampled = last_rank >= MOST_CANDIDATES;
    let use_for_swaps = state.graph.use_for_swaps(variable, &mut state.rng);
    let first_rank = state.rng.u64(..=last_rank);

    for turn in 0..=last_rank.min(MOST_CANDIDATES - 1) {
        let ranked = state.candidates.of(variable);
        let value = match turn {
            _ if !is_sampled => ranked.at((first_rank + turn) % (last_rank + 1)),
            0 => nearest(&ranked.domain, culprit.target).unwrap_or(now),
            _ => state.draw_value(variable),
        };
        if value == now {
            continue;
        }
        let partner = use_for_swaps.and_then(|place| state.graph.swap_partner(place, now, value));
        let tried = try_move(variable, value, partner, state)?;
        keep_better(best, tried);
        let (after, _) = tried.outcome;
        if is_sampled && after < violation {
            break;
        }
    }
    Ok(())
}

/// Gives the culprit, or as often any variable, any value. So nothing is out of reach.
fn move_at_random(
    culprit: Option<&Culprit>,
    variables: &[usize],
    state: &mut WalkState,
) -> Result<(), StopReason> {
    let blamed = culprit.filter(|_| state.rng.bool()).map(|culprit| culprit.variable);
    let Some(variable) = blamed.or_else(|| state.rng.one_of(variables)) else { return Ok(()) };
    let value = state.candidates.of(variable).any(&mut state.rng);
    apply(TriedMove { variable, value, partner: None, outcome: (0, 0) }, state)
}
