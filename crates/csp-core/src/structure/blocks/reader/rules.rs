//! Reads what is required, as a rule or as the definition of a variable.

use super::BlockReader;
use super::truths::FormInRange;
use crate::flat::{Relation, Statement, Sum};
use crate::store::IntVar;
use crate::structure::blocks::form::{FAR, Kink, MarkForm};
use crate::structure::blocks::marks::negated;

impl BlockReader<'_> {
    pub(super) fn state(&mut self, statement: &Statement) -> Option<()> {
        match statement {
            Statement::Linear(sum, relation)
                if sum.terms.iter().any(|&(_, var)| !self.is_known(var)) =>
            {
                return self.define_by_sum(sum, *relation);
            }
            Statement::Linear(sum, Relation::NotEqual) => {
                if let Some(pair) = self.compared_steps(sum) {
                    return self.all_different(&pair, None);
                }
            }
            Statement::Clause(literals) => {
                // A half-reified literal is true unless the clause needs it to be false.
                if let [one, other] = literals[..] {
                    for (unknown, known) in [(one, other), (other, one)] {
                        if !self.is_known(unknown) {
                            return self.equate(unknown, self.form_of(known)?.taken_from(1)?);
                        }
                    }
                }
            }
            _ => {}
        }

        if let Some(FormInRange { form, range }) = self.as_range(statement) {
            return self.require(form, range);
        }
        let truth = self.truth_of(statement)?;
        self.require(truth, [1, 1])
    }

    /// Requires a view to equal a form, or defines it so if its variable has no form yet.
    pub(super) fn equate(&mut self, view: IntVar, mut form: MarkForm) -> Option<()> {
        if self.is_known(view) {
            self.add(&mut form, -1, view)?;
            return self.require(self.merged(form)?, [0, 0]);
        }

        form.shift(-i128::from(view.offset()))?;
        if view.is_negated() {
            form = form.taken_from(0)?;
        }
        if view.index() < self.variables.first_auxiliary() && form.is_linear() {
            self.require_domain(view.index(), &form)?;
        }
        self.forms[view.index()] = Some(form);
        Some(())
    }

    pub(super) fn require(&mut self, form: MarkForm, range: [i64; 2]) -> Option<()> {
        if !form.is_linear() {
            return None;
        }
        self.outline.require(form.terms, range.map(|end| end - form.constant))
    }

    /// Leaves out a side that the form cannot pass, which would count as a rule though it is none.
    pub(super) fn require_unless_implied(
        &mut self,
        form: &MarkForm,
        [low, high]: [i64; 2],
    ) -> Option<()> {
        let least = form.constant - self.outline.most(&negated(&form.terms));
        let most = form.constant + self.outline.most(&form.terms);
        if low <= least && most <= high {
            return Some(());
        }
        self.require(form.clone(), [low, high].map(|end| end.clamp(-FAR, FAR)))
    }

    /// MiniZinc states many a rule as just the domain of a defined variable.
    fn require_domain(&mut self, index: usize, form: &MarkForm) -> Option<()> {
        let domain = self.variables.declared(index);
        let (mut low, mut high) = domain.bounds();

        // A half-reified literal is true whenever it can be, even if that makes the cost less than its domain allows.
        // So the bound holds only if that side is left to the check of each proposal.
        if let Some(cost) = self.model.cost().filter(|cost| cost.index() == index) {
            if cost.is_negated() {
                high = FAR;
            } else {
                low = -FAR;
            }
            return self.require_unless_implied(form, [low, high]);
        }

        let is_outside = |values: &[i64]| Some((!domain.contains(values[0])).into());
        match self.pointwise(std::slice::from_ref(form), &is_outside) {
            Some(outside) => self.require(outside, [0, 0]),
            None => self.require_unless_implied(form, [low, high]),
        }
    }

    /// The sum as the difference between two views of variables in blocks.
    fn compared_steps(&self, sum: &Sum) -> Option<[IntVar; 2]> {
        let [first, (factor, second)] = sum.terms[..] else { return None };
        let one = self.variables.view_for(&[first], sum.constant)?;
        let other = self.variables.view_for(&[(-factor, second)], 0)?;
        (self.marks_of(one).is_some() && self.marks_of(other).is_some()).then_some([one, other])
    }

    /// Defines a sum's total, or its slacks.
    fn define_by_sum(&mut self, sum: &Sum, relation: Relation) -> Option<()> {
        let (known, unknown): (Vec<_>, Vec<_>) =
            sum.terms.iter().copied().partition(|&(_, var)| self.is_known(var));
        let rest = self.sum(&known, sum.constant)?;
        let variables = self.variables;
        let view = |factor: i128, var: IntVar| variables.view_for(&[(factor, var)], 0);

        match (relation, &unknown[..]) {
            (Relation::Equal, &[(factor, total)]) => self.equate(view(-factor, total)?, rest),
            (Relation::AtMost, &[(factor, slack)]) => {
                self.define_slack(view(-factor, slack)?, rest)
            }
            (Relation::Equal, &[(1, under), (-1, over)] | &[(-1, over), (1, under)]) => {
                // `over` is `rest + under`, and at best one of the two has its least value.
                let mut excess = rest.clone();
                excess.shift(variables.bounds(under).low)?;
                self.define_slack(over, excess)?;
                self.define_slack(under, rest.taken_from(variables.bounds(over).low)?)
            }
            _ => None,
        }
    }

    /// Gives a view its least value that is at least a form. The kink stays even if it is idle, so that only a cost that
    /// grows with the slack can be read.
    fn define_slack(&mut self, slack: IntVar, at_least: MarkForm) -> Option<()> {
        if !at_least.is_linear() {
            return None;
        }
        let bounds = self.variables.bounds(slack);
        self.require_unless_implied(&at_least, [-FAR, bounds.high.min(FAR.into()) as i64])?;

        let mut form = MarkForm::constant(bounds.low)?;
        let limit = form.constant - at_least.constant;
        form.kinks.push(Kink { terms: at_least.terms, limit, is_step: false, weight: 1 });
        self.equate(slack, form)
    }
}
