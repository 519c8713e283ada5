//! What a heuristic sees.

use std::ops::Deref;

use super::ranking::SizeRanking;
use crate::store::{Domains, IntVar};

/// The search at the moment of a choice. It reads as the current [`Domains`].
#[derive(Debug)]
pub struct SearchState<'a> {
    domains: &'a mut Domains,
    ranking: &'a mut SizeRanking,
}

impl<'a> SearchState<'a> {
    #[inline]
    pub(crate) fn new(domains: &'a mut Domains, ranking: &'a mut SizeRanking) -> Self {
        Self { domains, ranking }
    }

    /// The variables still to decide, in the order in which the model made them.
    ///
    /// At the two textbook [strengths](crate::Propagation), some may have only one value left.
    /// Under a [projection](crate::Solver::projected_on), its variables are offered first.
    #[inline]
    pub fn undecided(&self) -> impl Iterator<Item = IntVar> {
        self.domains.candidates().map(|index| self.domains.layouts.handle(index))
    }

    /// Whether the variable is among [`undecided`](Self::undecided).
    #[inline]
    pub fn is_undecided(&self, var: IntVar) -> bool {
        self.domains.is_candidate(self.domains.layouts.index_of(var))
    }

    #[inline]
    pub(super) fn smallest_undecided(&mut self) -> Option<IntVar> {
        let index = self.ranking.smallest(self.domains)?;
        Some(self.domains.layouts.handle(index))
    }
}

impl Deref for SearchState<'_> {
    type Target = Domains;

    #[inline]
    fn deref(&self) -> &Domains {
        self.domains
    }
}
