//! The forms and the marks of views whose variables have been read.

use super::BlockReader;
use crate::store::IntVar;
use crate::structure::blocks::form::{MarkForm, weight};
use crate::structure::blocks::marks::Mark;

impl BlockReader<'_> {
    pub(super) fn is_known(&self, view: IntVar) -> bool {
        self.forms[view.index()].is_some()
    }

    pub(super) fn merged(&self, form: MarkForm) -> Option<MarkForm> {
        form.merged(&self.outline.places)
    }

    pub(super) fn add(&self, form: &mut MarkForm, factor: i128, view: IntVar) -> Option<()> {
        let signed = if view.is_negated() { -factor } else { factor };
        form.add(weight(signed)?, self.forms[view.index()].as_ref()?)?;
        form.shift(factor * i128::from(view.offset()))
    }

    pub(super) fn sum(&self, terms: &[(i128, IntVar)], constant: i128) -> Option<MarkForm> {
        let mut form = MarkForm::constant(constant)?;
        for &(factor, view) in terms {
            self.add(&mut form, factor, view)?;
        }
        self.merged(form)
    }

    pub(super) fn form_of(&self, view: IntVar) -> Option<MarkForm> {
        self.sum(&[(1, view)], 0)
    }

    /// The marks of a view of a variable in a block, each with the view's value.
    pub(super) fn marks_of(&self, view: IntVar) -> Option<impl Iterator<Item = (Mark, i64)>> {
        let marks = self.marks.get(view.index()).filter(|marks| !marks.is_empty())?;
        Some(marks.clone().map(move |mark| (mark, view.show(self.outline.values[mark as usize]))))
    }

    /// As [`marks_of`](Self::marks_of), also for a view that depends on just one variable in a block.
    pub(super) fn values_by_mark(&self, view: IntVar) -> Option<Vec<(Mark, i64)>> {
        if let Some(marks) = self.marks_of(view) {
            return Some(marks.collect());
        }
        let form = self.form_of(view).filter(MarkForm::is_linear)?;
        let marks = self.outline.step_of(form.terms.first()?.mark).marks.clone();
        if !form.terms.iter().all(|term| marks.contains(&term.mark)) {
            return None;
        }
        Some(marks.map(|mark| (mark, form.constant + form.weight_of(mark))).collect())
    }

    /// The value of a view that no mark affects.
    pub(super) fn constant_of(&self, view: IntVar) -> Option<i64> {
        let form = self.form_of(view)?;
        (form.terms.is_empty() && form.is_linear()).then_some(form.constant)
    }
}
