//! How a propagator declares itself to the engine.

use std::ops::Deref;

use super::counters::{FixingCounter, Key};
use super::{Cost, Event, Trailed};
use crate::store::{Domains, IntVar, Layouts, Misuse};

/// What one propagator has declared, with variables by index.
#[derive(Clone, Debug, Default)]
pub(crate) struct Declared {
    pub(crate) watches: Vec<(usize, Event)>,
    /// Each variable that it listens to, with the tag.
    pub(crate) listens: Vec<(usize, usize)>,
    /// Lists of views that all differ, end to end, and where each list ends.
    differing: Vec<IntVar>,
    clique_ends: Vec<usize>,
    pub(super) counters: Vec<(Key, FixingCounter)>,
    /// Other variables that are in its scope without waking it.
    reads: Vec<usize>,
    pub(crate) cost: Cost,
    pub(super) needs_no_last_check: bool,
    pub(crate) misuse: Option<Misuse>,
}

impl Declared {
    /// Makes way for the next propagator, and keeps the buffers.
    pub(crate) fn clear(&mut self) {
        self.watches.clear();
        self.listens.clear();
        self.differing.clear();
        self.clique_ends.clear();
        self.counters.clear();
        self.reads.clear();
        self.cost = Cost::default();
        self.needs_no_last_check = false;
    }

    /// Each list of two or more views that all differ.
    pub(super) fn cliques(&self) -> impl Iterator<Item = &[IntVar]> {
        let starts = [0].into_iter().chain(self.clique_ends.iter().copied());
        starts.zip(&self.clique_ends).map(|(start, &end)| &self.differing[start..end])
    }

    /// Each two views that differ.
    pub(crate) fn differs(&self) -> impl Iterator<Item = [IntVar; 2]> {
        self.cliques().flat_map(pairs)
    }

    /// Whether the propagator means no more than its disequalities.
    pub(crate) fn is_just_differs(&self) -> bool {
        self.watches.is_empty() && self.listens.is_empty() && !self.differing.is_empty()
    }

    /// Whether the propagator prunes from single decisions.
    pub(crate) fn reacts_to_decisions(&self) -> bool {
        !self.listens.is_empty() || !self.differing.is_empty()
    }

    /// Lists the watched variables, ascending. Returns whether one is watched twice.
    pub(crate) fn list_watched(&self, watched: &mut Vec<usize>) -> bool {
        watched.clear();
        watched.extend(self.watches.iter().map(|&(index, _)| index));
        watched.sort_unstable();
        watched.windows(2).any(|pair| pair[0] == pair[1] && pair[0] != IntVar::ZERO_INDEX)
    }

    /// Each variable once, ascending.
    pub(crate) fn scope(&self, layouts: &Layouts) -> Vec<IntVar> {
        let mut indices: Vec<usize> = self.variables().collect();
        indices.sort_unstable();
        indices.dedup();
        indices.into_iter().map(|index| layouts.handle(index)).collect()
    }

    /// The scope, with repeats.
    pub(crate) fn variables(&self) -> impl Iterator<Item = usize> {
        let watched = self.watches.iter().map(|&(index, _)| index);
        let listened_to = self.listens.iter().map(|&(index, _)| index);
        // An all-different watches just the variables that differ, and they need not be listed twice.
        let indices = self.differing.iter().map(|var| var.index());
        let are_watched = indices.clone().eq(watched.clone());
        let differing = indices.take(if are_watched { 0 } else { usize::MAX });
        watched.chain(listened_to).chain(differing).chain(self.reads.iter().copied())
    }
}

/// Each two of some views.
pub(super) fn pairs(views: &[IntVar]) -> impl Iterator<Item = [IntVar; 2]> {
    let with_earlier =
        |(position, &view)| views[..position].iter().map(move |&earlier| [earlier, view]);
    views.iter().enumerate().flat_map(with_earlier)
}

/// Takes a [`Propagator`](super::Propagator)'s declarations. It reads as the declared [`Domains`].
///
/// Every variable passed to it joins the propagator's scope. One that belongs to another model, or
/// whose values overflow, makes [`Model::solver`](crate::Model::solver) return an error.
#[derive(Debug)]
pub struct Setup<'a> {
    pub(super) domains: &'a mut Domains,
    pub(super) declared: &'a mut Declared,
}

impl Setup<'_> {
    /// Queues [`propagate`](super::Propagator::propagate) whenever `var` has this event.
    pub fn watch(&mut self, var: IntVar, event: Event) {
        if self.accepts(var) {
            let event = if var.is_negated() { event.mirrored() } else { event };
            self.declared.watches.push((var.index(), event));
        }
    }

    /// Calls [`on_decided`](super::Propagator::on_decided) with `tag` when `var` is decided.
    pub fn listen(&mut self, var: IntVar, tag: usize) {
        if self.accepts(var) {
            self.declared.listens.push((var.index(), tag));
        }
    }

    /// Has the engine itself keep `x != y`, which is far faster than any call to a propagator.
    ///
    /// A propagator that declares nothing else is taken to mean just these disequalities, and is
    /// never called again.
    #[inline]
    pub fn differ(&mut self, x: IntVar, y: IntVar) {
        self.differ_in_pairs(&[x, y]);
    }

    /// As [`differ`](Self::differ), for each two of at least two variables.
    pub(crate) fn differ_in_pairs(&mut self, vars: &[IntVar]) {
        if vars.iter().all(|&var| self.accepts(var)) {
            self.declared.differing.extend_from_slice(vars);
            self.declared.clique_ends.push(self.declared.differing.len());
        }
    }

    /// Says how long a run takes, so that cheaper propagators go first.
    pub fn cost(&mut self, cost: Cost) {
        self.declared.cost = cost;
    }

    /// Makes a cell that backtracking restores.
    pub fn trailed(&mut self, initial: i64) -> Trailed {
        Trailed::new(&mut self.domains.trail, initial)
    }

    /// Makes neighbouring cells, which [`Trailed::nth`] finds from the first.
    pub(crate) fn trailed_list(&mut self, initial: impl IntoIterator<Item = u64>) -> Trailed {
        Trailed::list(&mut self.domains.trail, initial)
    }

    /// Whether the propagator has watched some variable twice.
    pub(crate) fn is_aliased(&self) -> bool {
        self.declared.list_watched(&mut Vec::new())
    }

    /// Adds a variable to the scope, with no call when it changes.
    pub(crate) fn read(&mut self, index: usize) {
        self.declared.reads.push(index);
    }

    /// Has the engine keep a total. The variable must be in the scope.
    pub(crate) fn counter(&mut self, key: Key, counter: FixingCounter) {
        self.declared.counters.push((key, counter));
    }

    /// Promises that what the propagator watches and listens to is enough to catch every violation.
    pub(crate) fn skip_last_check(&mut self) {
        self.declared.needs_no_last_check = true;
    }

    /// Sets up a propagator that this one wraps, and returns its declarations without making them.
    pub(crate) fn capture(&mut self, set_up: impl FnOnce(&mut Setup<'_>)) -> Declared {
        let mut declared = Declared::default();
        set_up(&mut Setup { domains: self.domains, declared: &mut declared });
        self.declared.misuse = self.declared.misuse.or(declared.misuse);
        declared
    }

    /// Watches each of the variables for the same event.
    pub fn watch_all(&mut self, vars: impl IntoIterator<Item = impl Into<IntVar>>, event: Event) {
        for var in vars {
            self.watch(var.into(), event);
        }
    }

    fn accepts(&mut self, var: IntVar) -> bool {
        let checked = self.domains.layouts.check(var);
        if let Err(misuse) = checked {
            self.declared.misuse.get_or_insert(misuse);
        }
        checked.is_ok()
    }
}

impl Deref for Setup<'_> {
    type Target = Domains;

    fn deref(&self) -> &Domains {
        self.domains
    }
}
