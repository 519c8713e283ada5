//! Min-conflicts (Minton and others, 1992) just as the textbook has it, a move at a time.
//!
//! A move picks a random variable of a broken constraint, counts the constraints that each of its
//! values would break, and gives it a random one of the values that break fewest.

use std::fmt;
use std::sync::Arc;

use super::LocalSearch;
use crate::compile::Problem;
use crate::flat::Variables;
use crate::flat::fault::Fault;
use crate::model::{Constraint, Model, ModelError};
use crate::propagation::budget::Budget;
use crate::propagation::limits::StopReason;
use crate::propagators::checks::{Checks, MOST_TO_TRY};
use crate::random::Rng;
use crate::search::Solution;
use crate::store::IntVar;

/// The moves of min-conflicts, from [`LocalSearch::moves_from`]. It ends at a solution or a limit.
#[derive(Debug)]
#[must_use = "iterators are lazy, so no move is made until one is asked for"]
pub struct Moves {
    model: Model,
    /// `None` if a limit was met while the checks were being made.
    checks: Option<Checks>,
    /// Each variable's value, at its index.
    values: Vec<i64>,
    /// For each check, whether it is broken.
    is_broken: Vec<bool>,
    rng: Rng,
    budget: Budget,
    moves_left: u64,
    stopped: Option<StopReason>,
}

/// One move of min-conflicts. It prints as `x: 3 -> 1, since its conflicts are 1: 0, 2: 1, 3: 2`.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Move {
    /// The variable, which was in a broken constraint.
    pub variable: IntVar,
    /// The value that it had.
    pub from: i64,
    /// The value that it has now, which may be the same.
    pub to: i64,
    /// Each of its values, with how many of its constraints that would break.
    pub conflicts: Vec<(i64, usize)>,
    /// How many constraints of the model are broken now.
    pub broken: usize,
    model: Model,
}

impl LocalSearch {
    /// The textbook's min-conflicts, for teaching. Each move picks at random a variable of a broken
    /// constraint, and gives it the value that breaks fewest, with ties broken at random. `&` and
    /// `all_different` count as [their parts](crate::Propagation). Unlike [`solve`](Self::solve), it has
    /// no way out of a local minimum.
    ///
    /// The start is constraints on single variables, such as `x.equals(3)`. It draws any value that
    /// those leave open.
    ///
    /// ```
    /// use csp_core::{Model, all_different};
    ///
    /// let mut model = Model::new();
    /// let seat = model.ints("seat", 3, 1..=3);
    /// model.require(all_different(&seat));
    ///
    /// let mut moves = model.local_search()?.moves_from(seat.iter().map(|seat| seat.equals(1)))?;
    /// assert_eq!(moves.broken(), 3);
    /// assert!(moves.by_ref().map(|made| made.broken).eq([1, 0]));
    /// println!("{}", moves.assignment());
    /// # Ok::<(), csp_core::ModelError>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the start has a mistake, or leaves a variable no value. If a variable has over 65,536 values.
    pub fn moves_from(
        &self,
        start: impl IntoIterator<Item = impl Into<Constraint>>,
    ) -> Result<Moves, ModelError> {
        let model = &self.problem.model;
        let start = start.into_iter().map(Into::into).collect();
        let open = open_at_start(model, start)?;
        check_domain_sizes(model)?;

        let mut rng = Rng::with_seed(self.seed);
        let mut values = Vec::new();
        for index in 0..model.next_index() {
            let domain = open.declared(index);
            let rank = rng.usize(..domain.size() as usize);
            values.push(domain.values().nth(rank).unwrap_or(0));
        }

        let mut moves = Moves {
            model: model.clone(),
            checks: None,
            values,
            is_broken: Vec::new(),
            rng,
            budget: Budget::start(&self.limits),
            moves_left: self.move_limit,
            stopped: None,
        };
        moves.stopped = moves.start().err();
        Ok(moves)
    }
}

/// The variables, with the values that the start leaves them.
fn open_at_start(model: &Model, start: Vec<Constraint>) -> Result<Variables, ModelError> {
    let mut open = model.flat_variables()?;
    for (var, values) in model.on_single_variables(start)? {
        let has_values = open.narrow(var, &values);
        if !has_values {
            return Err(ModelError::Unassigned { variable: model.name(var.underlying()) });
        }
    }
    Ok(open)
}

fn check_domain_sizes(model: &Model) -> Result<(), ModelError> {
    let Some(wide) = model.variables().find(|&var| model.domain(var).size() > MOST_TO_TRY) else {
        return Ok(());
    };
    let fault =
        Fault::Invalid("has a variable with over 65,536 values, too many to try at each move");
    Err(fault.in_constraint(format!("{} in {}", model.name(wide), model.domain(wide)), None))
}

impl Moves {
    /// Each variable's value now. It is a solution only if no constraint is [`broken`](Self::broken) and
    /// the search has not [`stopped`](Self::stopped).
    #[expect(clippy::missing_panics_doc, reason = "the model has been checked")]
    pub fn assignment(&self) -> Solution {
        let layouts = self.model.flat_variables().expect("the model has been checked").layouts();
        Solution::new(&self.model, layouts, self.values.clone().into())
    }

    /// How many constraints are broken now.
    pub fn broken(&self) -> usize {
        self.is_broken.iter().filter(|&&is_broken| is_broken).count()
    }

    /// Why the moves have ended without a solution, if they have.
    pub fn stopped(&self) -> Option<StopReason> {
        self.stopped
    }

    fn start(&mut self) -> Result<(), StopReason> {
        let problem = Problem::trusted(&self.model, Arc::clone(&self.model.constraints));
        let checks = self.checks.insert(problem.checks(&mut self.budget)?);
        for (index, &value) in self.values.iter().enumerate() {
            checks.assign(index, value);
        }
        for position in 0..checks.len() {
            self.is_broken.push(!checks.holds(position, &mut self.budget)?);
        }
        Ok(())
    }

    fn make_move(&mut self) -> Result<Option<Move>, StopReason> {
        let culprits = self.culprits();
        let Some(&first_culprit) = culprits.first() else { return Ok(None) };
        // No move mends a constraint on constants alone.
        if self.moves_left == 0 || first_culprit == IntVar::ZERO_INDEX {
            return Err(StopReason::MoveLimit);
        }
        self.moves_left -= 1;

        let index = culprits[self.rng.usize(..culprits.len())];
        let variable = self.model.variables().nth(index - 1).expect("it is the model's");
        let checks = self.checks.as_ref().expect("a culprit comes from a check");
        let around = Vec::from_iter(checks.around(index).iter().map(|&position| position as usize));

        let mut conflicts = Vec::new();
        let domain = self.model.domain(variable).clone();
        for value in domain.values() {
            conflicts.push((value, self.try_value(index, value, &around)?));
        }
        let best = least_conflicting(&conflicts);
        let to = best[self.rng.usize(..best.len())];
        self.try_value(index, to, &around)?;

        let from = std::mem::replace(&mut self.values[index], to);
        let broken = self.broken();
        Ok(Some(Move { variable, from, to, conflicts, broken, model: self.model.clone() }))
    }

    /// The indices of the variables of the broken checks, ascending.
    fn culprits(&self) -> Vec<usize> {
        let Some(checks) = &self.checks else { return Vec::new() };
        let mut culprits = Vec::new();
        for (position, &is_broken) in self.is_broken.iter().enumerate() {
            if is_broken {
                culprits.extend(checks.scope(position).iter().map(|&index| index as usize));
            }
        }
        culprits.sort_unstable();
        culprits.dedup();
        culprits
    }

    /// Gives a variable a value in the checks, and returns how many of those `around` it are then broken.
    fn try_value(
        &mut self,
        index: usize,
        value: i64,
        around: &[usize],
    ) -> Result<usize, StopReason> {
        let checks = self.checks.as_mut().expect("a culprit comes from a check");
        checks.assign(index, value);
        let mut broken = 0;
        for &position in around {
            self.is_broken[position] = !checks.holds(position, &mut self.budget)?;
            broken += usize::from(self.is_broken[position]);
        }
        Ok(broken)
    }
}

/// The values with the least count.
fn least_conflicting(conflicts: &[(i64, usize)]) -> Vec<i64> {
    let fewest = conflicts.iter().map(|&(_, count)| count).min();
    let best = conflicts.iter().filter(|&&(_, count)| Some(count) == fewest);
    best.map(|&(value, _)| value).collect()
}

impl Iterator for Moves {
    type Item = Move;

    fn next(&mut self) -> Option<Move> {
        if self.stopped.is_some() {
            return None;
        }
        match self.make_move() {
            Ok(made) => made,
            Err(reason) => {
                self.stopped = Some(reason);
                None
            }
        }
    }
}

impl fmt::Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = |value| self.model.name_of_value(self.variable, value);
        let mut counts = Vec::new();
        for &(value, count) in &self.conflicts {
            counts.push(format!("{}: {count}", name(value)));
        }

        let variable = self.model.name(self.variable);
        let from = name(self.from);
        let to = name(self.to);
        write!(f, "{variable}: {from} -> {to}, since its conflicts are {}", counts.join(", "))
    }
}
