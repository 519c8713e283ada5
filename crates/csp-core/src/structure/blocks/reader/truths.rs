//! The truth of a statement, as a form that is 1 or 0.

use super::BlockReader;
use crate::flat::{Relation, Statement};
use crate::store::IntVar;
use crate::structure::blocks::decomposition::SHORT;
use crate::structure::blocks::form::{FAR, Kink, MarkForm};
use crate::structure::blocks::marks::{MarkTerm, negated};

/// That a form lies in a range.
pub(super) struct FormInRange {
    pub(super) form: MarkForm,
    pub(super) range: [i64; 2],
}

impl BlockReader<'_> {
    pub(super) fn as_range(&self, statement: &Statement) -> Option<FormInRange> {
        let count = |literals: &[IntVar]| {
            self.sum(&Vec::from_iter(literals.iter().map(|&literal| (1, literal))), 0)
        };
        let (form, range) = match statement {
            Statement::Clause(literals) => (count(literals)?, [1, FAR]),
            Statement::Parity(literals) if literals.len() <= 2 => (count(literals)?, [1, 1]),
            Statement::Linear(sum, Relation::AtMost) => {
                (self.sum(&sum.terms, sum.constant)?, [-FAR, 0])
            }
            Statement::Linear(sum, Relation::Equal) => {
                (self.sum(&sum.terms, sum.constant)?, [0, 0])
            }
            Statement::Member(view, values) => {
                let run =
                    self.variables.first_run(*view, values).filter(|first| !first.has_more)?.run;
                let range = [run.low, run.high].map(|end| (end as i64).clamp(-FAR, FAR));
                (self.form_of(*view)?, range)
            }
            _ => return None,
        };
        Some(FormInRange { form, range })
    }

    /// A form that is 1 if a statement holds, and 0 if not.
    pub(super) fn truth_of(&mut self, statement: &Statement) -> Option<MarkForm> {
        if let Statement::Member(view, values) = statement {
            if let Some(marks) = self.marks_of(*view) {
                let inside = marks.filter(|&(_, value)| values.contains(value));
                return Some(MarkForm::of(inside.map(|(mark, _)| MarkTerm::unit(mark)).collect()));
            }
            let is_inside = |operands: &[i64]| Some(values.contains(operands[0]).into());
            if let Some(truth) = self.pointwise(&[self.form_of(*view)?], &is_inside) {
                return Some(truth);
            }
        }
        if let Some(in_range) = self.as_range(statement) {
            return self.truth(in_range);
        }

        let opposite = match statement {
            Statement::Linear(sum, Relation::NotEqual) => {
                Statement::Linear(sum.clone(), Relation::Equal)
            }
            Statement::Member(view, values) => Statement::Member(*view, values.complement()),
            _ => return None,
        };
        self.truth(self.as_range(&opposite)?)?.taken_from(1)
    }

    pub(super) fn truth(
        &mut self,
        FormInRange { form, range: [low, high] }: FormInRange,
    ) -> Option<MarkForm> {
        let holds = |values: &[i64]| Some((low <= values[0] && values[0] <= high).into());
        if let Some(truth) = self.pointwise(std::slice::from_ref(&form), &holds) {
            return Some(truth);
        }
        if !form.is_linear() {
            return None;
        }

        let low = low - form.constant;
        let high = high - form.constant;
        if self.outline.span(&form.terms).is_some_and(|span| span < SHORT) {
            let mark = self.outline.ask(form.terms, [low, high]);
            return Some(MarkForm::of(vec![MarkTerm::unit(mark)]));
        }

        // Over a longer span it is 1, less 1 for passing either end.
        let mut truth = MarkForm::constant(1)?;
        for (terms, limit) in [(negated(&form.terms), -low), (form.terms, high)] {
            if self.outline.most(&terms) > limit {
                truth.kinks.push(Kink { terms, limit, is_step: true, weight: -1 });
            }
        }
        Some(truth)
    }
}
