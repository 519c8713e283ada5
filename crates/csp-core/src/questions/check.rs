//! Checks an assignment against the model as it was written, with none of a search's state.

use std::cell::Cell;

use super::measures::violation;
use super::pace::USERS_CODE;
use super::probes::Probes;
use crate::model::error::Fault;
use crate::model::evaluate::{Evaluator, Valuation};
use crate::model::logic::Global;
use crate::model::{Constraint, Model, ModelError};
use crate::propagation::limits::{Limits, StopReason, Watchdog};
use crate::store::IntVar;

impl Model {
    /// The names of the constraints that an assignment breaks: none if it is a solution.
    ///
    /// The assignment gives each variable one value, as in `x.equals(3)`, `!flag` or
    /// `colour.is(Red)`. If any values are outside their domains, just those are reported.
    ///
    /// ```
    /// use csp_core::Model;
    ///
    /// let mut model = Model::new();
    /// let (x, y) = (model.int("x", 0..5), model.int("y", 0..5));
    /// model.require(x.less_than(y)).named("in order");
    /// model.require((x + y).equals(4));
    ///
    /// assert_eq!(model.check([x.equals(3), y.equals(2)])?, ["in order", "x + y == 4"]);
    /// assert!(model.check([x.equals(1), y.equals(3)])?.is_empty());
    /// # Ok::<(), csp_core::ModelError>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the model has a mistake, or the assignment does not give each variable just one value.
    pub fn check(
        &self,
        assignment: impl IntoIterator<Item = impl Into<Constraint>>,
    ) -> Result<Vec<String>, ModelError> {
        let assignment: Vec<Constraint> = assignment.into_iter().map(Into::into).collect();
        let (values, outside) = self.assigned(&assignment)?;
        if !outside.is_empty() {
            return Ok(outside);
        }
        self.validate()?;
        let (never, stopped) = (&mut Watchdog::start(Limits::default()), &Cell::new(None));
        let mut holds =
            judge(Assigned { values: &values, probes: Probes::of(self)?, clock: never, stopped });
        let broken = self.constraints.iter().filter(|it| !holds(it));
        Ok(broken.map(|it| self.name_of(it)).collect())
    }
}

/// `values` has each variable's at its index. The model must have no mistake.
pub(super) fn is_solution(
    model: &Model,
    values: &[i64],
    probes: Probes,
    clock: &mut Watchdog,
) -> Result<bool, StopReason> {
    let stopped = &Cell::new(None);
    let mut inner_clock = clock.clone();
    let mut holds = judge(Assigned { values, probes, clock: &mut inner_clock, stopped });
    for constraint in model.constraints.iter() {
        clock.tick()?;
        let verdict = holds(constraint);
        if !stopped.get().map_or(Ok(verdict), Err)? {
            return Ok(false);
        }
    }
    Ok(model
        .declared()
        .all(|(indices, domain)| values[indices].iter().all(|&it| domain.contains(it))))
}

/// Tells whether each constraint holds. The model must have no mistake.
fn judge(assigned: Assigned<'_>) -> impl FnMut(&Constraint) -> bool {
    let mut evaluator = Evaluator::new(assigned);
    move |constraint| evaluator.holds(constraint).expect("the model has no mistake")
}

struct Assigned<'a> {
    values: &'a [i64],
    probes: Probes,
    clock: &'a mut Watchdog,
    /// An evaluator cannot pass a stop on. Once this is set, its verdicts mean nothing.
    stopped: &'a Cell<Option<StopReason>>,
}

impl Assigned<'_> {
    fn unless_stopped(&self, verdict: Result<bool, StopReason>) -> bool {
        verdict.inspect_err(|&reason| self.stopped.set(Some(reason))).unwrap_or(false)
    }
}

impl Valuation for Assigned<'_> {
    fn read(&self, var: IntVar) -> i64 {
        var.show(self.values[var.index()])
    }

    fn satisfies(&mut self, global: &Global, operands: &[i64]) -> Result<bool, Fault> {
        let violation = violation(&global.meaning, operands, &mut Vec::new(), self.clock);
        Ok(self.unless_stopped(violation.map(|it| it == 0)))
    }

    fn accepts(&mut self, propagator: &Constraint) -> Result<bool, Fault> {
        let number = self.probes.number(&propagator.logic);
        let scope = self.probes.scope(number).iter();
        let values: Vec<i64> = scope.map(|&var| self.read(var)).collect();
        let verdict = self.clock.spend(USERS_CODE).map(|()| self.probes.accepts(number, &values));
        Ok(self.unless_stopped(verdict))
    }
}
