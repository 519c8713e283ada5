//! Infers bounds for the variables that are declared with none.
//!
//! Inference is over all the integers, not just those of 64 bits, so what it finds holds for every
//! solution of the model as written.

mod elimination;
mod linear;
mod rules;

use std::collections::BTreeSet;

use crate::int_set::IntRun;
use crate::interval::Interval;
use crate::program::Program;

/// Bounds can creep for ever, so a variable wakes its calls this often, and when an end closes.
const MOST_WAKINGS: u8 = 16;

/// A call in the queue. Short calls go first, or a long sum would be looked at again for each link
/// of a chain.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct QueuedCall {
    /// How many variables the call has.
    length: usize,
    position: usize,
}

/// A variable in a call.
#[derive(Clone, Copy, Debug)]
struct Occurrence {
    variable: usize,
    call: QueuedCall,
}

/// There is no solution within the bounds.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Contradiction;

pub(crate) type Inferred<T = ()> = Result<T, Contradiction>;

/// A program, with an index of the calls that have an unbounded variable.
#[derive(Debug)]
pub(crate) struct OpenProgram {
    pub(crate) program: Program,
    calls: BTreeSet<QueuedCall>,
    /// Each variable of those calls, ascending.
    occurrences: Vec<Occurrence>,
}

impl OpenProgram {
    pub(crate) fn new(program: Program) -> Self {
        let mut calls = BTreeSet::new();
        let mut occurrences = Vec::new();
        for (position, call) in program.calls.iter().enumerate() {
            if program.variables_of(call).all(|variable| program.variables[variable].is_bounded) {
                continue;
            }
            let queued = QueuedCall { length: program.variables_of(call).count(), position };
            calls.insert(queued);
            for variable in program.variables_of(call) {
                occurrences.push(Occurrence { variable, call: queued });
            }
        }
        occurrences.sort_unstable_by_key(|occurrence| occurrence.variable);
        Self { program, calls, occurrences }
    }

    /// The bounds that follow from the declarations and the constraints.
    pub(crate) fn bounds(&self) -> Inferred<Vec<Interval>> {
        let mut declared = Vec::with_capacity(self.program.variables.len());
        for variable in &self.program.variables {
            let IntRun { low, high } = variable.domain.bounds().ok_or(Contradiction)?;
            if self.program.is_contradictory {
                return Err(Contradiction);
            }
            if variable.is_bounded {
                declared.push(Interval::new(low, high));
            } else {
                declared.push(Interval::around(&variable.domain));
            }
        }

        let mut inference = self.infer_from(declared);
        inference.queue.clone_from(&self.calls);
        inference.exhaust()?;
        Ok(inference.bounds)
    }

    /// Goes on from bounds that have been inferred.
    pub(crate) fn infer_from(&self, bounds: Vec<Interval>) -> BoundsInference<'_> {
        /// Copying a bound is far cheaper than looking at a term.
        const COPIES_PER_TERM: usize = 4;

        let work = bounds.len() / COPIES_PER_TERM;
        let wakings = vec![0; bounds.len()];
        BoundsInference { source: self, bounds, wakings, queue: BTreeSet::new(), work }
    }

    fn occurrences_of(&self, variable: usize) -> impl Iterator<Item = &Occurrence> {
        let first = self.occurrences.partition_point(|occurrence| occurrence.variable < variable);
        self.occurrences[first..]
            .iter()
            .take_while(move |occurrence| occurrence.variable == variable)
    }
}

#[derive(Debug)]
pub(crate) struct BoundsInference<'a> {
    source: &'a OpenProgram,
    /// One for each variable. None is empty.
    pub(crate) bounds: Vec<Interval>,
    /// How often each variable has put its calls in the queue.
    wakings: Vec<u8>,
    queue: BTreeSet<QueuedCall>,
    /// About how many terms have been looked at.
    pub(crate) work: usize,
}

impl BoundsInference<'_> {
    pub(crate) fn narrow(&mut self, variable: usize, to: Interval) -> Inferred {
        let old = self.bounds[variable];
        let new = old.intersection(to);
        if new.is_empty() {
            return Err(Contradiction);
        }
        self.bounds[variable] = new;

        let has_closed_an_end = new.open_ends() < old.open_ends();
        if has_closed_an_end || (new != old && self.wakings[variable] < MOST_WAKINGS) {
            self.wakings[variable] += 1;
            for occurrence in self.source.occurrences_of(variable) {
                self.queue.insert(occurrence.call);
            }
        }
        Ok(())
    }

    /// Passes bounds through one call at a time.
    pub(crate) fn propagate(&mut self) -> Inferred {
        while let Some(QueuedCall { length, position }) = self.queue.pop_first() {
            self.work += length;
            self.revise(&self.source.program.calls[position])?;
        }
        Ok(())
    }

    /// Propagates, and also combines the linear calls while that closes ends.
    pub(crate) fn exhaust(&mut self) -> Inferred {
        /// Each elimination goes over all the calls, so only a few are tried.
        const MOST_ELIMINATIONS: usize = 3;

        self.propagate()?;
        let mut open_before = usize::MAX;
        for _ in 0..MOST_ELIMINATIONS {
            let open_ends: usize = self.bounds.iter().map(|bounds| bounds.open_ends()).sum();
            if open_ends == 0 || open_ends == open_before {
                break;
            }
            open_before = open_ends;
            self.eliminate()?;
            self.propagate()?;
        }
        Ok(())
    }
}
