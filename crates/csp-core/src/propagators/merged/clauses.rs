//! All of a model's clauses, run straight from the fixing of a variable.
//!
//! 1. When all but one of the literals of a clause are false, that one is true.
//!
//! One of two or three literals is listed under each of them. A longer one watches two that are
//! not false, as in Chaff (Moskewicz and others, 2001), and backtracking leaves its watches alone.

use std::sync::Arc;

use crate::propagation::lists::Lists;
use crate::propagation::provenance::ConstraintId;
use crate::propagation::{Conflict, Context, Propagator, Setup, Status};
use crate::propagators::Literal;

const END: u32 = u32::MAX;

/// What is left of a short clause once one literal is false. A shorter one is padded.
#[derive(Clone, Copy, Debug)]
struct Rest([Literal; 2], ConstraintId);

#[derive(Clone, Copy, Debug)]
struct Long {
    /// Its literals, of which the first two are watched.
    start: u32,
    end: u32,
    id: ConstraintId,
}

#[derive(Debug, Default)]
pub(super) struct Gathered {
    short: Vec<(u32, Rest)>,
    long: Vec<Long>,
    literals: Vec<Literal>,
}

impl Gathered {
    pub(super) fn add(&mut self, literals: &[Literal], id: ConstraintId) {
        let mut list = |under: Literal, rest| self.short.push((under.key(), Rest(rest, id)));
        match *literals {
            [] => list(Literal::FALSE, [Literal::FALSE; 2]),
            [only] => self.add(&[only, Literal::FALSE], id),
            [a, b] => [(a, b), (b, a)].into_iter().for_each(|(x, y)| list(x, [y, Literal::FALSE])),
            [a, b, c] => [(a, [b, c]), (b, [a, c]), (c, [a, b])]
                .into_iter()
                .for_each(|(x, rest)| list(x, rest)),
            _ => {
                let start = self.literals.len() as u32;
                self.literals.extend(literals);
                self.long.push(Long { start, end: self.literals.len() as u32, id });
            }
        }
    }
}

#[derive(Clone, Debug)]
pub(super) struct Clauses {
    short: Arc<Lists<Rest>>,
    long: Arc<[Long]>,
    literals: Vec<Literal>,
    /// A linked list for each literal, of the watches on it. Watch `2c + s` is on literal `s` of
    /// the long clause `c`.
    first_watch: Vec<u32>,
    next_watch: Vec<u32>,
}

impl Clauses {
    /// `None` if there are none.
    pub(super) fn new(gathered: Gathered, variables: usize) -> Option<Self> {
        let Gathered { short, long, literals } = gathered;
        if short.is_empty() && long.is_empty() {
            return None;
        }
        let mut first_watch = vec![END; 2 * variables];
        let watched = long.iter().flat_map(|clause| &literals[clause.start as usize..][..2]);
        let link = |(literal, watch): (&Literal, u32)| {
            std::mem::replace(&mut first_watch[literal.key() as usize], watch)
        };
        let next_watch = watched.zip(0..).map(link).collect();
        let short = Arc::new(Lists::grouped(2 * variables, &short));
        Some(Self { short, long: long.into(), literals, first_watch, next_watch })
    }

    fn move_watches(
        &mut self,
        falsified: Literal,
        context: &mut Context<'_>,
    ) -> Result<(), Conflict> {
        let (mut kept, mut watch) = (END, self.first_watch[falsified.key() as usize]);
        while watch != END {
            let (clause, side) = (self.long[watch as usize / 2], watch as usize % 2);
            let literals = &mut self.literals[clause.start as usize..clause.end as usize];
            let (other, next) = (literals[1 - side], self.next_watch[watch as usize]);
            let open = || literals[2..].iter().position(|literal| !literal.is_false(context));
            if other.is_true(context) {
                kept = watch;
            } else if let Some(position) = open() {
                literals.swap(side, 2 + position);
                let first = &mut self.first_watch[literals[side].key() as usize];
                self.next_watch[watch as usize] = std::mem::replace(first, watch);
                match kept {
                    END => self.first_watch[falsified.key() as usize] = next,
                    _ => self.next_watch[kept as usize] = next,
                }
            } else {
                other.assert(context).map_err(|it| context.blame(clause.id, it))?;
                kept = watch;
            }
            watch = next;
        }
        Ok(())
    }
}

impl Propagator for Clauses {
    fn setup(&mut self, setup: &mut Setup<'_>) {
        let mut is_used = vec![false; self.first_watch.len() / 2];
        self.literals.iter().for_each(|literal| is_used[literal.index()] = true);
        for (index, is_used) in is_used.into_iter().enumerate() {
            if is_used || !self.short.joined(2 * index..2 * index + 2).is_empty() {
                setup.listen(setup.layouts.handle(index), index);
            }
        }
        setup.read(Literal::FALSE.index());
        setup.skip_last_check();
    }

    fn propagate(&mut self, _: &mut Context<'_>) -> Result<Status, Conflict> {
        Ok(Status::AtFixpoint)
    }

    fn on_decided(&mut self, index: usize, context: &mut Context<'_>) -> Result<(), Conflict> {
        let falsified = !Literal::holding_for(index, context);
        for &Rest([one, other], id) in self.short.get(falsified.key() as usize) {
            // With no short cuts, there is one unpredictable branch rather than three.
            let needs_one = other.is_false(context) & !one.is_true(context);
            if needs_one | (one.is_false(context) & !other.is_true(context)) {
                let needed = std::hint::select_unpredictable(needs_one, one, other);
                needed.assert(context).map_err(|it| context.blame(id, it))?;
            }
        }
        self.move_watches(falsified, context)
    }
}
