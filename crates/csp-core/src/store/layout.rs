//! What never changes about each variable: its owner and its declared bounds.

use std::sync::Arc;

use super::{IntVar, Misuse, Owner};
use crate::domain::Domain;
use crate::domain::bitmap::WORD_BITS;

#[derive(Clone, Copy, Debug)]
pub(super) struct VarLayout {
    pub(super) declared_min: i64,
    pub(super) declared_max: i64,
    pub(super) owner: Owner,
}

impl VarLayout {
    /// One less than the number of integers that the declared bounds span.
    pub(super) fn width(&self) -> u64 {
        self.declared_max.abs_diff(self.declared_min)
    }
}

/// The layouts of a model's variables, shared by all its searches and solutions.
#[derive(Clone, Debug)]
pub(crate) struct Layouts(Arc<[VarLayout]>);

impl Layouts {
    pub(crate) fn new<'a>(declared: impl Iterator<Item = (Owner, &'a Domain)>) -> Self {
        let layout = |(owner, domain): (Owner, &Domain)| {
            let (declared_min, declared_max) = domain.bounds();
            VarLayout { declared_min, declared_max, owner }
        };
        Self(declared.map(layout).collect())
    }

    #[inline]
    pub(crate) fn len(&self) -> usize {
        self.0.len()
    }

    #[inline]
    pub(super) fn at(&self, index: usize) -> VarLayout {
        self.0[index]
    }

    #[inline]
    fn find(&self, var: IntVar) -> Option<VarLayout> {
        self.0.get(var.index()).copied().filter(|layout| var.belongs_to(layout.owner))
    }

    #[inline]
    pub(super) fn of(&self, var: IntVar) -> VarLayout {
        self.find(var).unwrap_or_else(|| var.misuse().panic())
    }

    /// The index of the variable under a view. Panics if it is not this model's.
    #[inline]
    pub(crate) fn index_of(&self, var: IntVar) -> usize {
        self.of(var);
        var.index()
    }

    #[inline]
    pub(crate) fn handle(&self, index: usize) -> IntVar {
        IntVar::new(index, self.0[index].owner)
    }

    pub(crate) fn owners(&self) -> impl Iterator<Item = Owner> + Clone {
        self.0.iter().map(|layout| layout.owner)
    }

    /// Checks that `var` is this model's, and that all its values fit `i64`.
    pub(crate) fn check(&self, var: IntVar) -> Result<(), Misuse> {
        let layout = self.find(var).ok_or(var.misuse())?;
        let fits = |raw| var.try_show(raw).is_some();
        if fits(layout.declared_min) && fits(layout.declared_max) {
            Ok(())
        } else {
            Err(Misuse::Overflow)
        }
    }

    /// The distance between a variable's declared bounds.
    pub(crate) fn width(&self, index: usize) -> u64 {
        self.at(index).width()
    }

    /// The value of bit 0, if the variable's domain is one word throughout.
    #[inline]
    pub(crate) fn word_base(&self, index: usize) -> Option<i64> {
        let layout = self.at(index);
        (layout.width() < WORD_BITS as u64).then_some(layout.declared_min)
    }
}
