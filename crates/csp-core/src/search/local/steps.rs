//! Min-conflicts just as the textbook has it, a move at a time.

use std::fmt;
use std::sync::Arc;

use crate::random::Rng;

use super::LocalSearch;
use crate::compile::Problem;
use crate::flat::fault::Fault;
use crate::model::{Constraint, Model, ModelError};
use crate::propagation::budget::Budget;
use crate::propagation::limits::StopReason;
use crate::propagators::checks::{Checks, MOST_TO_TRY};
use crate::search::Solution;
use crate::store::IntVar;

/// The moves of min-conflicts, from [`LocalSearch::moves_from`]. It ends at a solution or a limit.
#[derive(Debug)]
#[must_use = "iterators are lazy, so no move is made until one is asked for"]
pub struct Moves {
    model: Model,
    /// Unless a limit was met while they were being made.
    checks: Option<Checks>,
    /// Each variable's, at its index.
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
    /// let mut moves = model.local_search()?.moves_from(seat.iter().map(|it| it.equals(1)))?;
    /// assert_eq!(moves.broken(), 3);
    /// assert!(moves.by_ref().map(|it| it.broken).eq([1, 0]));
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
        let (model, mut rng) = (self.model.clone(), Rng::with_seed(self.seed));
        let mut open = model.flat_variables()?;
        for (var, values) in
            model.on_single_variables(start.into_iter().map(Into::into).collect())?
        {
            if !open.narrow(var, &values) {
                return Err(ModelError::Unassigned { variable: model.name(var.underlying()) });
            }
        }
        if let Some(wide) = model.variables().find(|&it| model.domain(it).size() > MOST_TO_TRY) {
            let fault = Fault::Invalid(
                "has a variable with over 65,536 values, too many to try at each move",
            );
            return Err(fault
                .in_constraint(format!("{} in {}", model.name(wide), model.domain(wide)), None));
        }
        let draw = |index| {
            let domain = open.declared(index);
            domain.values().nth(rng.usize(..domain.size() as usize)).unwrap_or(0)
        };
        let values = (0..model.next_index()).map(draw).collect();
        let (budget, moves_left) = (Budget::start(&self.limits), self.move_limit);
        let mut moves = Moves {
            model,
            checks: None,
            values,
            is_broken: Vec::new(),
            rng,
            budget,
            moves_left,
            stopped: None,
        };
        moves.stopped = moves.start().err();
        Ok(moves)
    }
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
        self.is_broken.iter().filter(|&&it| it).count()
    }

    /// Why the moves have ended without a solution, if they have.
    pub fn stopped(&self) -> Option<StopReason> {
        self.stopped
    }

    fn start(&mut self) -> Result<(), StopReason> {
        let problem = Problem::trusted(&self.model, Arc::clone(&self.model.constraints));
        let checks = self.checks.insert(problem.checks(&mut self.budget)?);
        self.values.iter().enumerate().for_each(|(index, &value)| checks.assign(index, value));
        for position in 0..checks.all().count() {
            self.is_broken.push(!checks.holds(position, &mut self.budget)?);
        }
        Ok(())
    }

    fn make_move(&mut self) -> Result<Option<Move>, StopReason> {
        let Some(checks) = &mut self.checks else { return Ok(None) };
        let broken = checks.all().filter(|it| self.is_broken[it.0]).flat_map(|it| it.1);
        let mut culprits = Vec::from_iter(broken.map(|&it| it as usize));
        culprits.sort_unstable();
        culprits.dedup();
        if culprits.is_empty() {
            return Ok(None);
        }
        // No move mends a constraint on constants alone.
        let left = self.moves_left.checked_sub(1).filter(|_| culprits[0] != IntVar::ZERO_INDEX);
        self.moves_left = left.ok_or(StopReason::MoveLimit)?;
        let index = culprits[self.rng.usize(..culprits.len())];
        let variable = self.model.variables().nth(index - 1).expect("it is the model's");
        let around = Vec::from_iter(checks.around(index).map(|it| it.0));
        let mut try_value = |value| {
            checks.assign(index, value);
            around.iter().try_fold(0, |count, &position| {
                self.is_broken[position] = !checks.holds(position, &mut self.budget)?;
                Ok::<_, StopReason>(count + usize::from(self.is_broken[position]))
            })
        };
        let domain = self.model.domain(variable);
        let conflicts: Vec<_> = domain
            .values()
            .map(|it| Ok((it, try_value(it)?)))
            .collect::<Result<_, StopReason>>()?;
        let fewest = conflicts.iter().map(|it| it.1).min();
        let best = Vec::from_iter(conflicts.iter().filter(|it| Some(it.1) == fewest));
        let to = best[self.rng.usize(..best.len())].0;
        try_value(to)?;
        let from = std::mem::replace(&mut self.values[index], to);
        Ok(Some(Move {
            variable,
            from,
            to,
            conflicts,
            broken: self.broken(),
            model: self.model.clone(),
        }))
    }
}

impl Iterator for Moves {
    type Item = Move;

    fn next(&mut self) -> Option<Move> {
        let made = self.stopped.map_or_else(|| self.make_move(), Err);
        made.inspect_err(|&reason| self.stopped = Some(reason)).ok()?
    }
}

impl fmt::Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = |value| self.model.name_of_value(self.variable, value);
        let counts =
            self.conflicts.iter().map(|&(value, count)| format!("{}: {count}", name(value)));
        let (variable, counts) =
            (self.model.name(self.variable), Vec::from_iter(counts).join(", "));
        write!(
            f,
            "{variable}: {} -> {}, since its conflicts are {counts}",
            name(self.from),
            name(self.to)
        )
    }
}
