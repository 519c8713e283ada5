//! The engine's constraints as linear rows. One under a condition gets a term that frees it when that is false.

use std::collections::HashMap;

use csp_simplex::Program;

use crate::learning::clauses::{GLUE, HEADER, LENGTH, PERMANENT};
use crate::learning::engine::Engine;
use crate::learning::fact::{Lit, Side};
use crate::learning::representation::Representation;
use crate::learning::sums::Inequality;
use crate::learning::trail::Trail;

/// No weight or bound is larger than this, and no row's limit than its square.
const LARGEST: i64 = 1 << 32;
/// Rows beyond so many terms in all are left out.
const MOST_TERMS: usize = 1 << 21;

/// Which constraints are relaxed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Extent {
    /// Only those that are linear as they stand. It is quick, and sees what several sums say together.
    Sums,
    Everything,
}

/// `terms <= limit`, by columns.
#[derive(Debug)]
pub(super) struct Row {
    pub(super) terms: Vec<(usize, i64)>,
    pub(super) limit: i64,
}

impl Row {
    pub(super) fn add_to(&self, program: &mut Program) {
        program.add_row(
            self.terms.iter().map(|&(column, weight)| (column, weight as f64)),
            self.limit as f64,
        );
    }
}

/// What a row may have a weight on.
#[derive(Clone, Copy, Debug)]
pub(super) enum Amount {
    Literal(Lit),
    Side(Side),
}

#[derive(Debug)]
pub(super) struct Rows {
    pub(super) columns: Vec<Representation>,
    pub(super) rows: Vec<Row>,
    /// The column of each Boolean that has one, and of each integer.
    pub(super) numbers: HashMap<(bool, usize), usize>,
    room: usize,
}

impl Rows {
    /// `None` if no sum is long enough for the rows to say more than their constraints.
    pub(super) fn of(engine: &Engine, extent: Extent) -> Option<Self> {
        let mut this = Self {
            columns: Vec::new(),
            rows: Vec::new(),
            numbers: HashMap::new(),
            room: MOST_TERMS,
        };
        let trail = &engine.trail;
        let implied = engine
            .implied
            .iter()
            .filter(|_| extent == Extent::Everything)
            .map(|it| (Lit::TRUE, it.clone()));
        let is_wanted = |condition: Lit| extent == Extent::Everything || trail.is_true(condition);
        for (condition, Inequality { sides, literals, limit }) in
            engine.sums.all().filter(|it| is_wanted(it.0)).chain(implied)
        {
            let sides = sides.into_iter().map(|(weight, it)| (weight, Amount::Side(it)));
            let terms =
                sides.chain(literals.iter().map(|&(weight, it)| (weight, Amount::Literal(it))));
            this.add_if(condition, terms.collect(), limit, trail);
        }
        if this.rows.is_empty() {
            return None;
        }
        for from in (0..trail.integers()).map(Side::of).flat_map(|it| [it, !it]) {
            // Each difference is there twice.
            for (condition, to, weight) in
                engine.differences.leaving(from).filter(|it| from < !it.1 && is_wanted(it.0))
            {
                this.add_if(
                    condition,
                    vec![(1, Amount::Side(from)), (1, Amount::Side(!to))],
                    -1 - weight,
                    trail,
                );
            }
        }
        if extent == Extent::Sums {
            return Some(this);
        }
        let mut groups = Vec::from_iter(engine.groups.iter().map(|it| it.literals.to_vec()));
        let (arena, mut clause, mut pairs) = (&engine.clauses.arena, 0, Vec::new());
        while clause < arena.len() {
            let denied = Vec::from_iter(
                engine
                    .clauses
                    .literals(clause as u32)
                    .map(|it| !it)
                    .filter(|&it| !trail.is_true(it)),
            );
            match denied[..] {
                _ if arena[clause + GLUE] != PERMANENT => {}
                _ if denied.iter().any(|&lit| trail.is_false(lit)) => {}
                // A column would outlive the meaning of such a literal.
                _ if denied.iter().any(|&lit| trail.is_transient(lit)) => {}
                [one, other] => pairs.push([one, other]),
                _ => this.at_most(&denied, denied.len() as i64 - 1, trail),
            }
            clause += HEADER + arena[clause + LENGTH] as usize;
        }
        groups.extend(super::cliques::covering(&pairs, &groups, engine));
        groups.iter().for_each(|it| this.at_most(it, 1, trail));
        this.link(engine);
        Some(this)
    }

    pub(super) fn at_most(&mut self, literals: &[Lit], most: i64, trail: &Trail) {
        self.add(literals.iter().map(|&it| (1, Amount::Literal(it))), most.into(), trail);
    }

    fn add_if(&mut self, condition: Lit, mut terms: Vec<(i64, Amount)>, limit: i64, trail: &Trail) {
        let greatest = |&(weight, amount): &(i64, Amount)| {
            i128::from(weight)
                * match amount {
                    Amount::Literal(lit) => (!trail.is_false(lit)).into(),
                    Amount::Side(side) => i128::from(trail.high(side)),
                }
        };
        let excess = terms.iter().map(greatest).sum::<i128>() - i128::from(limit);
        if trail.is_true(condition) {
            self.add(terms, limit.into(), trail);
        } else if (1..LARGEST.into()).contains(&excess) && trail.is_open(condition) {
            terms.push((excess as i64, Amount::Literal(condition)));
            self.add(terms, i128::from(limit) + excess, trail);
        }
    }

    /// It is left out if its numbers are too large.
    pub(super) fn add(
        &mut self,
        given: impl IntoIterator<Item = (i64, Amount)>,
        mut limit: i128,
        trail: &Trail,
    ) {
        let mut terms = Vec::new();
        for (weight, amount) in given {
            // The other side of `x` is `-1 - x`, and the negation of `b` is `1 - b`.
            let (key, own, offset) = match amount {
                Amount::Literal(lit) => {
                    assert!(!trail.is_transient(lit), "a column must keep its meaning");
                    let own =
                        Representation::Boolean { lit: Lit::new(lit.boolean(), true), low: 0 };
                    ((false, lit.boolean()), own, (!lit.is_positive()).then_some(1))
                }
                Amount::Side(side) => (
                    (true, side.integer()),
                    Representation::Integer(Side::of(side.integer())),
                    side.is_mirrored().then_some(-1),
                ),
            };
            let (low, high) = own.bounds(trail);
            if low < -LARGEST || high > LARGEST || weight.abs() > LARGEST {
                return;
            }
            limit -= i128::from(weight) * offset.unwrap_or(0);
            let weight = if offset.is_some() { -weight } else { weight };
            if low == high {
                limit -= i128::from(weight) * i128::from(low);
                continue;
            }
            let column = *self.numbers.entry(key).or_insert_with(|| {
                self.columns.push(own);
                self.columns.len() - 1
            });
            terms.push((column, weight));
        }
        terms.sort_unstable();
        terms.dedup_by(|next, kept| (next.0 == kept.0).then(|| kept.1 += next.1).is_some());
        terms.retain(|it| it.1 != 0);
        if let (Ok(limit), Some(room), 2..) =
            (limit.try_into(), self.room.checked_sub(terms.len()), terms.len())
        {
            self.room = room;
            self.rows.push(Row { terms, limit });
        }
    }
}
