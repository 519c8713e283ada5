//! What is deduced from an assignment, step by step.

use std::fmt;

use super::Solver;
use super::columns::{aligned, on_one_line};
use crate::compile::Compiled;
use crate::domain::Domain;
use crate::flatten::Restriction;
use crate::model::{Constraint, Model, ModelError};
use crate::propagation::engine::{Engine, Halt};
use crate::propagation::limits::StopReason;
use crate::search::depth_first::inference::Inference;
use crate::store::{Domains, IntVar};

/// A domain with more values than this prints as its runs, so that its column stays narrow.
const MOST_TO_LIST: u64 = 16;

/// The answer of [`Solver::walk_through`]. It prints as a table, with a row for each variable and a
/// column for each step. A cell is empty if the step changed nothing there.
#[derive(Clone, Debug)]
#[must_use]
pub struct Walkthrough {
    model: Model,
    /// The first is before any step.
    snapshots: Vec<StepSnapshot>,
    dead_end: Option<WalkDeadEnd>,
    stopped: Option<StopReason>,
}

/// One step of a walk, as the values that it allows.
struct WalkStep {
    heading: String,
    restrictions: Vec<Restriction>,
}

/// What is left after a step. It is a column of the table.
#[derive(Clone, Debug)]
struct StepSnapshot {
    heading: String,
    domains: Domains,
}

#[derive(Clone, Debug)]
struct WalkDeadEnd {
    /// The name of the constraint or the step at fault.
    culprit: String,
    /// The variable that it left without a value.
    emptied: Option<IntVar>,
}

/// Why a step could not be followed to its end.
struct StepHalt {
    halt: Halt,
    /// A variable that the step itself emptied, before any constraint was propagated.
    emptied: Option<IntVar>,
}

impl From<Halt> for StepHalt {
    fn from(halt: Halt) -> Self {
        Self { halt, emptied: None }
    }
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
    /// model.require(a.less_than(b));
    /// model.require(b.less_than(c));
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
        let restrictions = self.plan.restrictions.to_vec();
        let mut all_steps = vec![WalkStep { heading: "at first".into(), restrictions }];
        for step in steps {
            let step = step.into();
            let heading = self.model().name_of(&step);
            let restrictions = self.model().on_single_variables(vec![step])?;
            all_steps.push(WalkStep { heading, restrictions });
        }

        let mut walk = Walkthrough {
            model: self.model().clone(),
            snapshots: Vec::new(),
            dead_end: None,
            stopped: None,
        };
        walk.stopped = self.take_steps(all_steps, &mut walk).err();
        Ok(walk)
    }

    /// The first step is the solver's own assumptions.
    fn take_steps(&self, steps: Vec<WalkStep>, walk: &mut Walkthrough) -> Result<(), StopReason> {
        let mut budget = self.start_budget();
        let Compiled { mut engine, mut domains, .. } =
            Compiled::clone(&*self.problem.compiled(self.plan.textbook, &mut budget)?);
        engine.budget = budget;
        let mut inference = Inference::new(engine, self.plan.textbook);

        for WalkStep { heading, restrictions } in steps {
            let followed = if walk.snapshots.is_empty() {
                start_from(&restrictions, &mut inference, &mut domains)
            } else {
                follow(&restrictions, &mut inference, &mut domains)
            };
            walk.snapshots
                .push(StepSnapshot { heading: heading.clone(), domains: domains.clone() });

            match followed {
                Ok(()) => {}
                Err(StepHalt { halt: Halt::Stopped(reason), .. }) => return Err(reason),
                Err(StepHalt { halt: Halt::Failed, emptied }) => {
                    let culprit = self.name_of_failed(&inference.engine, &domains);
                    let emptied = emptied.or(emptied_by(&inference.engine, &domains));
                    walk.dead_end = Some(WalkDeadEnd {
                        culprit: culprit.unwrap_or(heading),
                        emptied: emptied.filter(|var| !var.is_constant()),
                    });
                    break;
                }
            }
        }
        Ok(())
    }

    fn name_of_failed(&self, engine: &Engine, domains: &Domains) -> Option<String> {
        let position = engine.failed_constraint(domains)?;
        let constraint = self.problem.constraints.at(position)?;
        Some(self.model().name_of(&constraint))
    }
}

/// Applies all the restrictions, and then propagates as at the root of a search.
fn start_from(
    restrictions: &[Restriction],
    inference: &mut Inference,
    domains: &mut Domains,
) -> Result<(), StepHalt> {
    for (var, values) in restrictions {
        restrict(*var, values, domains)?;
    }
    Ok(inference.start(domains)?)
}

/// Propagates after each restriction. One that fixes its variable counts as a decision.
fn follow(
    restrictions: &[Restriction],
    inference: &mut Inference,
    domains: &mut Domains,
) -> Result<(), StepHalt> {
    for &(var, ref values) in restrictions {
        restrict(var, values, domains)?;
        if domains.is_fixed(var) {
            inference.follow_decision(var, domains)?;
        } else {
            inference.follow_changes(domains)?;
        }
    }
    Ok(())
}

fn restrict(var: IntVar, values: &Domain, domains: &mut Domains) -> Result<(), StepHalt> {
    let kept = domains.keep_ranges(var, values.ranges());
    kept.map_err(|wipeout| StepHalt { halt: wipeout.into(), emptied: Some(var.underlying()) })
}

/// The variable that propagation has emptied, unless it is an auxiliary one.
fn emptied_by(engine: &Engine, domains: &Domains) -> Option<IntVar> {
    let index = engine.emptied(domains)?;
    (index < domains.first_auxiliary).then(|| domains.layouts.handle(index))
}

impl Walkthrough {
    /// The values that are left after all the steps. `None` after a dead end or a limit.
    pub fn remaining(&self) -> Option<&Domains> {
        if self.dead_end.is_some() || self.stopped.is_some() {
            return None;
        }
        self.snapshots.last().map(|snapshot| &snapshot.domains)
    }

    /// Why the work ended early, if it did.
    pub fn stopped(&self) -> Option<StopReason> {
        self.stopped
    }

    /// The variable's name, and then its values after each step that changed them.
    fn row(&self, var: IntVar) -> Vec<String> {
        let mut texts = Vec::new();
        for snapshot in &self.snapshots {
            texts.push(self.text_of_values(var, &snapshot.domains));
        }
        let is_emptied = self.dead_end.as_ref().is_some_and(|end| end.emptied == Some(var));
        if is_emptied && let Some(last) = texts.last_mut() {
            *last = "(none)".into();
        }

        let mut row = vec![self.model.name(var)];
        for (step, text) in texts.iter().enumerate() {
            let is_unchanged = step > 0 && *text == texts[step - 1];
            row.push(if is_unchanged { String::new() } else { text.clone() });
        }
        row
    }

    fn text_of_values(&self, var: IntVar, domains: &Domains) -> String {
        if domains.size(var) > MOST_TO_LIST && self.model.value_names(var).is_none() {
            return domains.domain(var).to_string();
        }
        let names = domains.values(var).map(|value| self.model.name_of_value(var, value));
        Vec::from_iter(names).join(" ")
    }
}

impl fmt::Display for Walkthrough {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut headings = vec![String::new()];
        headings.extend(self.snapshots.iter().map(|snapshot| snapshot.heading.clone()));
        let mut rows = vec![headings];
        rows.extend(self.model.variables().map(|var| self.row(var)));
        f.write_str(&aligned(&rows))?;

        if let Some(WalkDeadEnd { culprit, .. }) = &self.dead_end {
            write!(f, "\nA dead end: {} fails.", on_one_line(culprit))?;
        }
        if let Some(reason) = self.stopped {
            write!(f, "\nIt is not finished: {reason}.")?;
        }
        Ok(())
    }
}
