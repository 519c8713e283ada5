//! Infers bounds for the variables that are declared with none.
//!
//! It reasons about all the integers, not just those of 64 bits, so what it finds holds for every
//! solution of the model as written.

mod elimination;
mod linear;
mod rules;

use std::collections::BTreeSet;

use crate::interval::Interval;
use crate::program::Program;

/// Bounds can creep for ever, so a variable wakes its calls this often, and when an end closes.
const MOST_WAKINGS: u8 = 16;

/// A call's length, then its position. Short calls go first, or a long sum would be looked at again
/// for each link of a chain.
type Turn = (usize, usize);

/// There is no solution within the bounds.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Contradiction;

pub(crate) type Inferred<T = ()> = Result<T, Contradiction>;

/// A program, with an index of the calls that have an unbounded variable.
#[derive(Debug)]
pub(crate) struct OpenProgram {
    pub(crate) program: Program,
    calls: BTreeSet<Turn>,
    /// Each variable of those calls, ascending.
    uses: Vec<(usize, Turn)>,
}

impl OpenProgram {
    pub(crate) fn new(program: Program) -> Self {
        let (mut calls, mut uses) = (BTreeSet::new(), Vec::new());
        for (position, call) in program.calls.iter().enumerate() {
            if program.variables_of(call).any(|it| !program.variables[it].is_bounded) {
                let turn = (program.variables_of(call).count(), position);
                calls.insert(turn);
                uses.extend(program.variables_of(call).map(|variable| (variable, turn)));
            }
        }
        uses.sort_unstable();
        Self { program, calls, uses }
    }

    /// The bounds that follow from the declarations and the constraints.
    pub(crate) fn bounds(&self) -> Inferred<Vec<Interval>> {
        let declared = self.program.variables.iter().map(|it| match it.domain.bounds() {
            None => Err(Contradiction),
            Some(_) if self.program.is_contradictory => Err(Contradiction),
            Some((low, high)) if it.is_bounded => Ok(Interval::new(low, high)),
            Some(_) => Ok(Interval::around(&it.domain)),
        });
        let mut inference = self.infer_from(declared.collect::<Inferred<_>>()?);
        inference.queue.clone_from(&self.calls);
        inference.exhaust().map(|()| inference.bounds)
    }

    /// Goes on from bounds that have been inferred.
    pub(crate) fn infer_from(&self, bounds: Vec<Interval>) -> Inference<'_> {
        // Copying a bound is far cheaper than looking at a term.
        let (wakings, work) = (vec![0; bounds.len()], bounds.len() / 4);
        Inference { source: self, bounds, wakings, queue: BTreeSet::new(), work }
    }
}

#[derive(Debug)]
pub(crate) struct Inference<'a> {
    source: &'a OpenProgram,
    /// One for each variable. None is empty.
    pub(crate) bounds: Vec<Interval>,
    wakings: Vec<u8>,
    queue: BTreeSet<Turn>,
    /// About how many terms have been looked at.
    pub(crate) work: usize,
}

impl Inference<'_> {
    pub(crate) fn narrow(&mut self, variable: usize, to: Interval) -> Inferred {
        let (old, new) = (self.bounds[variable], self.bounds[variable].intersection(to));
        if new.is_empty() {
            return Err(Contradiction);
        }
        self.bounds[variable] = new;
        let wakings = &mut self.wakings[variable];
        if new.open_ends() < old.open_ends() || (new != old && *wakings < MOST_WAKINGS) {
            *wakings += 1;
            let uses = &self.source.uses;
            let own = uses[uses.partition_point(|it| it.0 < variable)..].iter();
            self.queue.extend(own.take_while(|it| it.0 == variable).map(|&(_, turn)| turn));
        }
        Ok(())
    }

    /// Passes bounds through one call at a time.
    pub(crate) fn propagate(&mut self) -> Inferred {
        while let Some((length, position)) = self.queue.pop_first() {
            self.work += length;
            self.revise(&self.source.program.calls[position])?;
        }
        Ok(())
    }

    /// Propagates, and also combines the linear calls while that closes ends.
    pub(crate) fn exhaust(&mut self) -> Inferred {
        const MOST_ELIMINATIONS: usize = 3;
        let open_ends = |it: &Self| it.bounds.iter().map(|it| it.open_ends()).sum::<usize>();
        self.propagate()?;
        let mut before = usize::MAX;
        for _ in 0..MOST_ELIMINATIONS {
            let now = open_ends(self);
            if now == 0 || now == before {
                break;
            }
            before = now;
            self.eliminate()?;
            self.propagate()?;
        }
        Ok(())
    }
}
