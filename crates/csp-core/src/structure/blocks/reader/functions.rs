//! The result of a function, as a form.

use super::BlockReader;
use super::truths::FormInRange;
use crate::flat::Function;
use crate::store::IntVar;
use crate::structure::blocks::form::{FAR, Kink, MarkForm, weight};
use crate::structure::blocks::marks::MarkTerm;

impl BlockReader<'_> {
    pub(super) fn function(&mut self, function: Function, operands: &[IntVar]) -> Option<MarkForm> {
        if let Function::Count(value) = function {
            return self.count(operands, value);
        }
        let mut forms = Vec::new();
        for &operand in operands {
            forms.push(self.form_of(operand)?);
        }
        if let Some(result) = self.pointwise(&forms, &|values| function.apply(values)) {
            return Some(result);
        }

        // Each is one operand, with a weight for how far one exceeds the other.
        let (mut result, [one, other], weight) = match (function, operands) {
            (Function::Maximum, &[one, other]) => (forms[1].clone(), [one, other], 1),
            (Function::Minimum, &[one, other]) => (forms[0].clone(), [one, other], -1),
            (Function::Absolute, &[one]) => (forms[0].taken_from(0)?, [one, 0.into()], 2),
            _ => return None,
        };
        let MarkForm { terms, constant, .. } =
            self.sum(&[(1, one), (-1, other)], 0).filter(MarkForm::is_linear)?;
        result.kinks.push(Kink { terms, limit: -constant, is_step: false, weight });
        Some(result)
    }

    /// A function of forms that depend on just one variable between them.
    pub(super) fn pointwise(
        &self,
        operands: &[MarkForm],
        apply: &dyn Fn(&[i64]) -> Option<i128>,
    ) -> Option<MarkForm> {
        if !operands.iter().all(MarkForm::is_linear) {
            return None;
        }
        let mut values = Vec::from_iter(operands.iter().map(|operand| operand.constant));
        let mut all_terms = operands.iter().flat_map(|operand| &operand.terms);
        let Some(first) = all_terms.clone().next() else {
            return MarkForm::constant(apply(&values)?);
        };
        let marks = self.outline.step_of(first.mark).marks.clone();
        if !all_terms.all(|term| marks.contains(&term.mark)) {
            return None;
        }

        let varying =
            Vec::from_iter((0..operands.len()).filter(|&at| !operands[at].terms.is_empty()));
        let mut terms = Vec::new();
        for mark in marks {
            for &at in &varying {
                values[at] = operands[at].constant + operands[at].weight_of(mark);
            }
            let weight = weight(apply(&values)?)?;
            if weight != 0 {
                terms.push(MarkTerm { mark, weight });
            }
        }
        Some(MarkForm::of(terms))
    }

    pub(super) fn count(&mut self, views: &[IntVar], wanted: i64) -> Option<MarkForm> {
        let mut count = MarkForm::default();
        for &view in views {
            if let Some(mut marks) = self.marks_of(view) {
                let found = marks.find(|&(_, value)| value == wanted);
                count.terms.extend(found.map(|(mark, _)| MarkTerm::unit(mark)));
                continue;
            }
            let difference = self.sum(&[(1, view)], -i128::from(wanted))?;
            count.add(1, &self.truth(FormInRange { form: difference, range: [0, 0] })?)?;
        }
        self.merged(count)
    }

    /// No range can be required of a kink, but a cap on a maximum is one on each operand.
    pub(super) fn bound_operands(
        &mut self,
        function: Function,
        operands: &[IntVar],
        result: IntVar,
    ) -> Option<()> {
        let bounds = self.variables.bounds(result);
        let [low, high] = [bounds.low, bounds.high].map(|end| (end as i64).clamp(-FAR, FAR));
        let range = match function {
            Function::Maximum => [-FAR, high],
            Function::Minimum => [low, FAR],
            Function::Absolute => [-high, high],
            _ => return Some(()),
        };
        for &operand in operands {
            self.require_unless_implied(&self.form_of(operand)?, range)?;
        }
        Some(())
    }
}
