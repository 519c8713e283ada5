//! Where each variable's domain lives in the trail's cells, and in which of three forms.
//!
//! Cell `i` belongs to variable `i`. For a [`Form::Word`] it is the whole domain. For the larger
//! forms it is the number of values less one (so that all of `i64` fits), and a header elsewhere
//! holds the bounds. Their bitmap or runs are only read between those bounds, so moving a bound
//! never rewrites them.

use std::sync::Arc;

use super::sparse::SparseSets;
use super::{IntVar, Misuse, Owner, Trail};
use crate::domain::bitmap::{self, WORD_BITS};
use crate::domain::runs::Run;

/// The widest span that gets a bitmap: 512 bytes a variable.
const BITMAP_SPAN: u64 = 4096;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Form {
    /// One word, whose bit `i` stands for `declared_min + i`.
    Word,
    /// Several such words, after the header.
    Bitmap,
    /// The given set of [`SparseSets`].
    Sparse(u32),
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Layout {
    pub(super) declared_min: i64,
    pub(super) declared_max: i64,
    pub(super) form: Form,
    pub(super) owner: Owner,
    header: u32,
}

impl Layout {
    /// Lays out the variable `index`, whose own cell exists already. `runs` must not be empty.
    pub(super) fn new(
        index: usize,
        owner: Owner,
        runs: &[Run],
        trail: &mut Trail,
        sparse: &mut SparseSets,
    ) -> Self {
        let (min, max) = (runs[0].first, runs[runs.len() - 1].last);
        let form = match max.abs_diff(min) {
            width if width < WORD_BITS as u64 => Form::Word,
            width if width < BITMAP_SPAN => Form::Bitmap,
            _ => Form::Sparse(sparse.add(runs)),
        };
        let mut layout = Self { declared_min: min, declared_max: max, form, owner, header: 0 };
        if form == Form::Word {
            layout.fill(&mut trail.cells[index..=index], runs);
            return layout;
        }
        let widths: u64 = runs.iter().map(|run| run.last.abs_diff(run.first)).sum();
        trail.overwrite(index, widths + (runs.len() as u64 - 1));
        layout.header = trail.allocate([0, min as u64, max as u64]) as u32;
        if form == Form::Bitmap {
            let words = layout.position(max) / WORD_BITS + 1;
            let first = trail.allocate(std::iter::repeat_n(0, words));
            layout.fill(&mut trail.cells[first..], runs);
        }
        layout
    }

    fn fill(&self, words: &mut [u64], runs: &[Run]) {
        for run in runs {
            bitmap::fill(words, self.position(run.first), self.position(run.last));
        }
    }

    /// The bit that stands for `value`, which must be within the declared bounds.
    #[inline]
    pub(super) fn position(&self, value: i64) -> usize {
        (value - self.declared_min) as usize
    }

    #[inline]
    pub(super) fn value_at(&self, position: usize) -> i64 {
        self.declared_min + position as i64
    }

    /// `raw` as an `i64`, if it is within the declared bounds.
    #[inline]
    pub(super) fn admit(&self, raw: i128) -> Option<i64> {
        i64::try_from(raw).ok().filter(|raw| (self.declared_min..=self.declared_max).contains(raw))
    }

    #[inline]
    pub(super) fn stamp_cell(&self) -> usize {
        self.header as usize
    }

    #[inline]
    pub(super) fn min_cell(&self) -> usize {
        self.header as usize + 1
    }

    #[inline]
    pub(super) fn max_cell(&self) -> usize {
        self.header as usize + 2
    }

    #[inline]
    pub(super) fn bitmap_cell(&self) -> usize {
        self.header as usize + 3
    }
}

/// The layouts of a model's variables, shared by all its searches and solutions.
#[derive(Clone, Debug)]
pub(crate) struct Layouts(pub(super) Arc<[Layout]>);

impl Layouts {
    #[inline]
    pub(crate) fn len(&self) -> usize {
        self.0.len()
    }

    #[inline]
    pub(super) fn at(&self, index: usize) -> Layout {
        self.0[index]
    }

    #[inline]
    fn find(&self, var: IntVar) -> Option<Layout> {
        self.0.get(var.index()).copied().filter(|layout| var.belongs_to(layout.owner))
    }

    #[inline]
    pub(super) fn of(&self, var: IntVar) -> Layout {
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

    pub(crate) fn owners(&self) -> impl Iterator<Item = Owner> {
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

    /// The value of bit 0, if the variable's domain is one word.
    pub(crate) fn word_base(&self, index: usize) -> Option<i64> {
        let layout = self.at(index);
        (layout.form == Form::Word).then_some(layout.declared_min)
    }
}
