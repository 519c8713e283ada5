//! Checks an assignment against the model as it was written, with none of a search's state.

use std::collections::HashMap;
use std::sync::Arc;

use super::measures::violation;
use super::probes::Probes;
use crate::model::expr::{Atom, Call, Function};
use crate::model::logic::{Comparison, Connective, Global, Logic};
use crate::model::{Constraint, Expr, Meaning, Model, ModelError};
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
        let mut check = Check::new(&values, Probes::of(self)?);
        let broken = self.constraints.iter().filter(|it| !check.holds(it));
        Ok(broken.map(|it| self.name_of(it)).collect())
    }
}

/// `values` has each variable's at its index. The model must have no mistake.
pub(super) fn is_solution(model: &Model, values: &[i64], probes: Probes) -> bool {
    let mut check = Check::new(values, probes);
    model.declared().all(|(indices, domain)| values[indices].iter().all(|&it| domain.contains(it)))
        && model.constraints.iter().all(|it| check.holds(it))
}

/// A `None` is an undefined value.
struct Check<'a> {
    values: &'a [i64],
    probes: Probes,
    // Shared parts are computed once.
    truths: HashMap<*const Logic, bool>,
    results: HashMap<*const Call, Option<i64>>,
}

impl<'a> Check<'a> {
    fn new(values: &'a [i64], probes: Probes) -> Self {
        Self { values, probes, truths: HashMap::new(), results: HashMap::new() }
    }

    fn holds(&mut self, constraint: &Constraint) -> bool {
        let address = Arc::as_ptr(&constraint.logic);
        if let Some(&truth) = self.truths.get(&address) {
            return truth;
        }
        let truth = self.logic(&constraint.logic).unwrap_or(false);
        if Arc::strong_count(&constraint.logic) > 1 {
            self.truths.insert(address, truth);
        }
        truth
    }

    fn logic(&mut self, logic: &Logic) -> Option<bool> {
        Some(match logic {
            Logic::Faulty(_) => unreachable!("the model has no mistake"),
            Logic::Literal(literal) => self.read(*literal) == 1,
            Logic::Compare(left, comparison, right) => {
                let order = self.sum(left)?.wrapping_sub(self.sum(right)?).cmp(&0);
                match comparison {
                    Comparison::Equal => order.is_eq(),
                    Comparison::NotEqual => order.is_ne(),
                    Comparison::Less => order.is_lt(),
                    Comparison::AtMost => order.is_le(),
                    Comparison::Greater => order.is_gt(),
                    Comparison::AtLeast => order.is_ge(),
                }
            }
            Logic::Member(expr, set) => set.contains(self.value(expr)?),
            Logic::Global(Global { meaning: Meaning::Propagator(_), .. }) => {
                let number = self.probes.number(logic);
                let scope = self.probes.scope(number).iter();
                let values: Vec<i64> = scope.map(|&var| self.read(var)).collect();
                self.probes.accepts(number, &values)
            }
            Logic::Global(global) => {
                let values = self.values(global.lists.iter().flatten())?;
                violation(&global.meaning, &values, &mut Vec::new()) == 0
            }
            Logic::Not(inner) => !self.holds(inner),
            Logic::Join(Connective::And, parts) => parts.iter().all(|it| self.holds(it)),
            Logic::Join(Connective::Or, parts) => parts.iter().any(|it| self.holds(it)),
            Logic::Join(Connective::Xor, parts) => {
                parts.iter().fold(false, |odd, it| odd ^ self.holds(it))
            }
            Logic::Implies([one, other]) => !self.holds(one) || self.holds(other),
            Logic::Iff([one, other]) => self.holds(one) == self.holds(other),
        })
    }

    fn read(&self, var: IntVar) -> i64 {
        var.show(self.values[var.index()])
    }

    /// Terms that cancel may wrap on the way, but a model is refused unless the whole fits.
    fn sum(&mut self, expr: &Expr) -> Option<i128> {
        expr.terms.iter().try_fold(i128::from(expr.constant), |total, (weight, atom)| {
            let value = match atom {
                Atom::Var(var) => self.read(*var),
                Atom::Call(call) => self.call(call)?,
            };
            Some(total.wrapping_add(i128::from(*weight) * i128::from(value)))
        })
    }

    fn value(&mut self, expr: &Expr) -> Option<i64> {
        self.sum(expr).map(narrow)
    }

    fn values<'e>(&mut self, list: impl IntoIterator<Item = &'e Expr>) -> Option<Vec<i64>> {
        list.into_iter().map(|it| self.value(it)).collect()
    }

    fn call(&mut self, call: &Arc<Call>) -> Option<i64> {
        if let Some(&result) = self.results.get(&Arc::as_ptr(call)) {
            return result;
        }
        let result = self.values(&call.operands).and_then(|it| self.apply(&call.function, &it));
        if Arc::strong_count(call) > 1 {
            self.results.insert(Arc::as_ptr(call), result);
        }
        result
    }

    fn apply(&mut self, function: &Function, operands: &[i64]) -> Option<i64> {
        let wide = |position: usize| i128::from(operands[position]);
        let index = |position: usize| usize::try_from(operands[position]).ok();
        match *function {
            Function::Faulty(_) => unreachable!("the model has no mistake"),
            Function::Truth(ref constraint) => Some(self.holds(constraint).into()),
            Function::Product => Some(narrow(wide(0) * wide(1))),
            Function::Quotient => wide(0).checked_div(wide(1)).map(narrow),
            Function::Remainder => wide(0).checked_rem(wide(1)).map(narrow),
            Function::Absolute => Some(narrow(wide(0).abs())),
            Function::Maximum => operands.iter().copied().max(),
            Function::Minimum => operands.iter().copied().min(),
            Function::Element => operands[1..].get(index(0)?).copied(),
            Function::Cell { width } => {
                operands[2..].chunks(width.max(1)).nth(index(0)?)?.get(index(1)?).copied()
            }
            Function::Count(value) => {
                Some(operands.iter().filter(|&&it| it == value).count() as i64)
            }
        }
    }
}

fn narrow(value: i128) -> i64 {
    value.try_into().expect("a model is refused if its arithmetic can overflow")
}
