//! What is deduced from an assignment, step by step.

use std::fmt;

use super::Solver;
use super::columns::{aligned, on_one_line};
use crate::compile::Compiled;
use crate::flatten::Restriction;
use crate::model::{Constraint, Model, ModelError};
use crate::propagation::engine::Halt;
use crate::propagation::limits::StopReason;
use crate::search::depth_first::inference::Inference;
use crate::store::{Domains, IntVar};

/// A domain with more values than this prints as its runs.
const MOST_TO_LIST: u64 = 16;

/// The answer of [`Solver::walk_through`]. It prints as a table, with a row for each variable and a
/// column for each step. A cell is empty if the step changed nothing there.
#[derive(Clone, Debug)]
#[must_use]
pub struct Walkthrough {
    model: Model,
    /// Each with its heading. The first is before any step.
    columns: Vec<(String, Domains)>,
    /// The constraint at fault, and the variable that it left without a value.
    dead_end: Option<(String, Option<IntVar>)>,
    stopped: Option<StopReason>,
}

impl Solver {
    /// Takes these steps in turn, and shows what this solver's [strength](Self::propagation) deduces
    /// after each. A step is a constraint on one variable, such as `x.equals(3)` or `colour.is(Red)`. It
    /// ends at the first dead end.
    ///
    /// ```
    /// use csp_core::{Model, Propagation};
    ///
    /// let mut model = Model::new();
    /// let [a, b, c] = ["a", "b", "c"].map(|name| model.int(name, 1..=4));
    /// model.require(a.less_than(b) & b.less_than(c));
    ///
    /// let solver = model.solver()?.propagation(Propagation::ForwardChecking);
    /// let table = solver.walk_through([a.equals(2)])?.to_string();
    /// assert!(table.lines().eq([
    ///     "   at first  a == 2",
    ///     "a  1 2 3 4   2",
    ///     "b  1 2 3 4   3 4",
    ///     "c  1 2 3 4",
    /// ]));
    /// # Ok::<(), csp_core::ModelError>(())
    /// ```
    ///
    /// # Errors
    ///
    /// The first mistake in a step, or the first that is not about one variable.
    pub fn walk_through(
        &self,
        steps: impl IntoIterator<Item = impl Into<Constraint>>,
    ) -> Result<Walkthrough, ModelError> {
        let mut named = Vec::new();
        for step in steps.into_iter().map(Into::into) {
            named
                .push((self.model().name_of(&step), self.model().on_single_variables(vec![step])?));
        }
        let mut walk = Walkthrough {
            model: self.model().clone(),
            columns: Vec::new(),
            dead_end: None,
            stopped: None,
        };
        walk.stopped = self.walk(named, &mut walk).err();
        Ok(walk)
    }

    fn walk(
        &self,
        steps: Vec<(String, Vec<Restriction>)>,
        walk: &mut Walkthrough,
    ) -> Result<(), StopReason> {
        let mut budget = self.start_budget();
        let Compiled { mut engine, mut domains, .. } =
            Compiled::clone(&*self.problem.compiled(self.plan.textbook, &mut budget)?);
        engine.budget = budget;
        let mut inference = Inference::new(engine, self.plan.textbook);
        for (heading, restrictions) in
            [("at first".into(), self.plan.restrictions.to_vec())].into_iter().chain(steps)
        {
            let (is_first, mut emptied) = (walk.columns.is_empty(), None);
            let mut followed = restrictions.iter().try_for_each(|(var, values)| {
                domains
                    .keep_ranges(*var, values.ranges())
                    .inspect_err(|_| emptied = Some(var.underlying()))?;
                match (is_first, domains.is_fixed(*var)) {
                    (true, _) => Ok(()),
                    (_, true) => inference.follow_decision(*var, &mut domains),
                    _ => inference.follow_changes(&mut domains),
                }
            });
            if is_first {
                followed = followed.and_then(|()| inference.start(&mut domains));
            }
            if followed == Err(Halt::Failed) {
                let (engine, constraints) = (&inference.engine, &self.problem.constraints);
                let culprit = engine.failed_constraint(&domains).and_then(|it| constraints.at(it));
                let own = engine.emptied(&domains).filter(|&it| it < domains.first_auxiliary);
                let emptied = emptied
                    .or(own.map(|it| domains.layouts.handle(it)))
                    .filter(|it| !it.is_constant());
                walk.dead_end = Some((
                    culprit.map_or(heading.clone(), |it| self.model().name_of(&it)),
                    emptied,
                ));
            }
            walk.columns.push((heading, domains.clone()));
            if let Err(halt) = followed {
                return halt.stop_reason().map_or(Ok(()), Err);
            }
        }
        Ok(())
    }
}

impl Walkthrough {
    /// The values that are left after all the steps. `None` after a dead end or a limit.
    pub fn remaining(&self) -> Option<&Domains> {
        let last =
            self.columns.last().filter(|_| self.dead_end.is_none() && self.stopped.is_none());
        last.map(|it| &it.1)
    }

    /// Why the work ended early, if it did.
    pub fn stopped(&self) -> Option<StopReason> {
        self.stopped
    }

    fn row(&self, var: IntVar) -> Vec<String> {
        let text = |(_, domains): &(String, Domains)| match domains.size(var) {
            size if size > MOST_TO_LIST && self.model.value_names(var).is_none() => {
                domains.domain(var).to_string()
            }
            _ => Vec::from_iter(domains.values(var).map(|it| self.model.name_of_value(var, it)))
                .join(" "),
        };
        let mut cells = Vec::from_iter(self.columns.iter().map(text));
        if let (Some(last), Some((_, Some(emptied)))) = (cells.last_mut(), &self.dead_end)
            && *emptied == var
        {
            *last = "(none)".into();
        }
        let changes = (0..cells.len())
            .map(|at| if at > 0 && cells[at] == cells[at - 1] { "" } else { &cells[at] });
        [self.model.name(var)].into_iter().chain(changes.map(String::from)).collect()
    }
}

impl fmt::Display for Walkthrough {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let headings =
            [String::new()].into_iter().chain(self.columns.iter().map(|it| it.0.clone()));
        let rows =
            [headings.collect()].into_iter().chain(self.model.variables().map(|it| self.row(it)));
        f.write_str(&aligned(rows.collect()))?;
        if let Some((culprit, _)) = &self.dead_end {
            write!(f, "\nA dead end: {} fails.", on_one_line(culprit))?;
        }
        self.stopped.iter().try_for_each(|reason| write!(f, "\nIt is not finished: {reason}."))
    }
}
