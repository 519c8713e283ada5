//! Long lists, in memory that follows the ranges of the domains.
//!
//! A variable whose size has changed is compared with what it had after the first run. The
//! propagator's own removals are answered already, so it notes those sizes as it makes them.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;
use std::ops::Range;
use std::sync::Arc;

use crate::domain::bitmap::{self, WORD_BITS};
use crate::propagation::lists::Lists;
use crate::propagation::{Conflict, Context, Event, Propagator, Setup, Status, Trailed};
use crate::store::{IntVar, LogPosition};

#[derive(Clone, Debug)]
pub(super) struct LongInverse {
    /// The two lists, end to end.
    vars: Vec<IntVar>,
    /// Where each underlying variable stands among them.
    positions: Arc<FxHashMap<usize, Vec<usize>>>,
    /// Each variable's ranges after the first run.
    initial: Arc<Lists<(u32, u32)>>,
    /// Each variable's size when all its losses had been passed on. It is 1 only once the
    /// variable has fixed its partner.
    sizes: Trailed,
    /// A bit for each variable that has not yet fixed its partner.
    open: Trailed,
    /// When the last run began. It is zeros before the first.
    last_run: Trailed,
    /// Scratch: the positions to look at, and the partners that one of them has lost.
    changed: Vec<usize>,
    lost: Vec<Range<usize>>,
}

impl LongInverse {
    pub(super) fn new(vars: Vec<IntVar>) -> Self {
        let unset = Trailed::default();
        Self {
            vars,
            positions: Arc::default(),
            initial: Arc::new(Lists::new()),
            sizes: unset,
            open: unset,
            last_run: unset,
            changed: Vec::new(),
            lost: Vec::new(),
        }
    }

    /// The first run. It makes the lists agree, a range at a time.
    fn start(&mut self, context: &mut Context<'_>) -> Result<(), Conflict> {
        let (forward, backward) = self.vars.split_at(self.vars.len() / 2);
        let last = forward.len() as i64 - 1;
        self.vars.iter().try_for_each(|&var| context.keep_ranges(var, [0..=last]))?;
        let total = |it: &Context<'_>| self.vars.iter().map(|&var| it.size(var)).sum::<u64>();
        // One round is enough, unless the lists share variables.
        let mut before = 0;
        while before != total(context) {
            before = total(context);
            keep_transposed(context, forward, backward)?;
            keep_transposed(context, backward, forward)?;
        }
        let (mut initial, mut ranges) = (Lists::new(), Vec::new());
        for (position, &var) in self.vars.iter().enumerate() {
            ranges.clear();
            ranges.extend(context.ranges(var).map(|it| (*it.start() as u32, *it.end() as u32)));
            initial.push(&ranges);
            context.spend(8 * ranges.len())?;
            if !context.is_fixed(var) {
                context.set_word(self.sizes.nth(position), context.size(var));
            }
        }
        self.initial = Arc::new(initial);
        Ok(())
    }

    fn pass_on(&mut self, context: &mut Context<'_>, position: usize) -> Result<(), Conflict> {
        let (var, length) = (self.vars[position], self.vars.len() / 2);
        let (own, partners) =
            if position < length { (position, length) } else { (position - length, 0) };
        let value = context.value(var);
        context.set_word(self.sizes.nth(position), context.size(var));
        self.list_lost(context, position, partners);
        for lost in &self.lost {
            for (word, mask) in bitmap::masks(lost.start, lost.end - 1) {
                context.spend(WORD_BITS)?;
                for bit in bitmap::ones(context.word(self.open.nth(word)) & mask) {
                    self.remove_from(context, word * WORD_BITS + bit, own as i64)?;
                }
            }
        }
        let Some(value) = value else { return Ok(()) };
        let cell = self.open.nth(position / WORD_BITS);
        context.set_word(cell, context.word(cell) & !bitmap::bit(position));
        context.fix(self.vars[partners + value as usize], own as i64)
    }

    /// Lists the positions of the partners that a variable had at first, and has no more.
    fn list_lost(&mut self, context: &Context<'_>, position: usize, partners: usize) {
        self.lost.clear();
        let mut left = context.ranges(self.vars[position]).peekable();
        for &(first, last) in self.initial.get(position) {
            let mut from = first as usize;
            while let Some(kept) = left.next_if(|it| *it.end() <= last.into()) {
                self.lost.push(partners + from..partners + *kept.start() as usize);
                from = *kept.end() as usize + 1;
            }
            self.lost.push(partners + from..partners + last as usize + 1);
        }
        self.lost.retain(|it| !it.is_empty());
    }

    #[inline]
    fn remove_from(
        &self,
        context: &mut Context<'_>,
        position: usize,
        value: i64,
    ) -> Result<(), Conflict> {
        let var = self.vars[position];
        if !context.contains(var, value) {
            return Ok(());
        }
        let (cell, size) = (self.sizes.nth(position), context.size(var));
        if size > 2 && size == context.word(cell) {
            context.set_word(cell, size - 1);
        }
        context.remove(var, value)
    }
}

/// Leaves `partners[j]` the value `i` only if `vars[i]` has `j`. It sweeps over `j`, and keeps the
/// places at which the set of such `i` begins or ends.
fn keep_transposed(
    context: &mut Context<'_>,
    vars: &[IntVar],
    partners: &[IntVar],
) -> Result<(), Conflict> {
    let mut flips = Vec::new();
    for (&var, position) in vars.iter().zip(0_i64..) {
        let (before, ends) =
            (flips.len(), context.ranges(var).flat_map(|it| [*it.start(), it.end() + 1]));
        flips.extend(ends.map(|value| (value as u32, position)));
        context.spend(8 * (flips.len() - before))?;
    }
    let (flips, mut edges) = (Lists::grouped(vars.len() + 1, &flips), BTreeSet::new());
    for (value, &partner) in partners.iter().enumerate() {
        context.spend(16 * flips.get(value).len())?;
        for edge in flips.get(value).iter().flat_map(|&position| [position, position + 1]) {
            if !edges.remove(&edge) {
                edges.insert(edge);
            }
        }
        let mut edges = edges.iter();
        context.keep_ranges(
            partner,
            std::iter::from_fn(|| Some(*edges.next()?..=edges.next()? - 1)),
        )?;
    }
    Ok(())
}

impl Propagator for LongInverse {
    fn setup(&mut self, setup: &mut Setup<'_>) {
        setup.watch_all(&self.vars, Event::Any);
        let positions = Arc::make_mut(&mut self.positions);
        for (position, var) in self.vars.iter().enumerate() {
            positions.entry(var.index()).or_default().push(position);
        }
        self.sizes = setup.trailed_list(std::iter::repeat_n(0, self.vars.len()));
        self.open = setup.trailed_list(bitmap::masks(0, self.vars.len() - 1).map(|(_, bits)| bits));
        self.last_run = setup.trailed_list([0, 0]);
    }

    fn propagate(&mut self, context: &mut Context<'_>) -> Result<Status, Conflict> {
        let last_run = [0, 1].map(|at| context.word(self.last_run.nth(at)));
        if last_run == [0, 0] {
            self.start(context)?;
        }
        self.changed.clear();
        // Reading the log pays while it is far shorter than the lists.
        match context.changed_since(LogPosition(last_run), self.vars.len() / 8) {
            Some(all) => {
                self.changed.extend(all.filter_map(|it| self.positions.get(&it)).flatten())
            }
            None => self.changed.extend(0..self.vars.len()),
        }
        let LogPosition(now) = context.now();
        (0..2).for_each(|at| context.set_word(self.last_run.nth(at), now[at]));
        context.spend(self.changed.len())?;
        for at in 0..self.changed.len() {
            let position = self.changed[at];
            if context.size(self.vars[position]) != context.word(self.sizes.nth(position)) {
                self.pass_on(context, position)?;
            }
        }
        Ok(Status::Active)
    }
}
