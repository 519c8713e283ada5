//! Constraints on two variables, as the pairs of values that they allow. That makes them arc consistent.

use super::compiler::TunedCompiler;
use super::tabulator::Allowed;
use crate::domain::bitmap;
use crate::flat::{Flat, Global, Reification, Statement, Tuples};
use crate::flatten::BinaryConstraint;
use crate::propagation::limits::StopReason;
use crate::propagation::provenance::Origin;
use crate::propagation::relations::BinaryRelation;
use crate::propagators::{NotEqual, PreparedTable, WIDEST_FOR_ANSWERS};
use crate::store::{IntVar, Word};

/// Two views of one-word variables.
#[derive(Clone, Copy, Debug)]
struct WordPair {
    views: [IntVar; 2],
    words: [Word; 2],
}

impl WordPair {
    /// For each bit of the first variable, no bit of the second.
    fn empty_rows(self) -> Vec<u64> {
        vec![0; self.words[0].bits.ilog2() as usize + 1]
    }

    /// For each bit of the first variable, the bits of the second that are listed with it.
    fn rows_of_table(self, table: &Tuples) -> Vec<u64> {
        let bit_of = |side: usize, shown: i64| {
            let Word { base, bits } = self.words[side];
            let bit = u32::try_from(self.views[side].raw(shown) - i128::from(base)).ok()?;
            (bits.unbounded_shr(bit) & 1 != 0).then_some(bit as usize)
        };
        let mut rows = self.empty_rows();
        for pair in (0..table.len()).map(|number| table.row(number)) {
            if let (Some(first), Some(second)) = (bit_of(0, pair[0]), bit_of(1, pair[1])) {
                rows[first] |= bitmap::bit(second);
            }
        }
        rows
    }

    fn rows_of(self, allowed: &[Allowed]) -> Vec<u64> {
        let mut rows = self.empty_rows();
        for &Allowed { value, partners } in allowed {
            rows[(value - self.words[0].base) as usize] = partners.bits;
        }
        rows
    }
}

impl TunedCompiler<'_> {
    /// Compiles a constraint that the flattener has set aside.
    pub(super) fn add_binary(&mut self, binary: &BinaryConstraint) -> Result<(), StopReason> {
        self.budget.tick()?;
        self.items = None;
        self.origin = Origin { position: Some(binary.origin), defines: None };

        let variables = &self.flattener.variables;
        let allowed = self.tabulator.tabulate_binary(binary, variables, self.budget)?;
        if let Some(pair) = self.as_word_pair(binary.vars) {
            self.relate(pair, pair.rows_of(&allowed), true);
            return Ok(());
        }
        let mut rows = Vec::new();
        for Allowed { value, partners: Word { base, bits } } in allowed {
            rows.extend(bitmap::ones(bits).map(|bit| vec![value, base + bit as i64]));
        }
        self.post_boxed(PreparedTable::new(2, rows, true).on(binary.vars.to_vec()));
        Ok(())
    }

    /// Posts a required table or closure, if it is on two variables that are narrow enough. Returns
    /// whether it is.
    pub(super) fn try_pair(&mut self, global: &Global<IntVar>) -> Result<bool, StopReason> {
        let (Global::Table { terms, .. } | Global::Predicate { terms, .. }) = global else {
            return Ok(false);
        };
        let [x, y] = terms[..] else { return Ok(false) };
        if x.is_constant() || y.is_constant() || x.index() == y.index() {
            return Ok(false);
        }

        if let Some(pair) = self.as_word_pair([x, y]) {
            if let Global::Table { rows, allows, .. } = global {
                self.budget.spend(rows.len())?;
                self.relate(pair, pair.rows_of_table(rows), *allows);
                return Ok(true);
            }
            let closure = Flat {
                statement: Statement::Global(global.clone()),
                reification: Reification::Required,
                origin: Flat::NO_ORIGIN,
                defines: None,
            };
            let variables = &self.flattener.variables;
            let allowed =
                self.tabulator.tabulate_closure(closure, [x, y], variables, self.budget)?;
            if let Some(allowed) = allowed {
                self.relate(pair, pair.rows_of(&allowed), true);
                return Ok(true);
            }
        }

        let is_narrow = |var: IntVar| self.variables().width(var) <= WIDEST_FOR_ANSWERS;
        match global {
            Global::Predicate { test, .. } if is_narrow(x) && is_narrow(y) => {
                self.merger.add_predicate([x, y], test, self.origin);
                Ok(true)
            }
            _ => Ok(false),
        }
    }

    fn as_word_pair(&self, views: [IntVar; 2]) -> Option<WordPair> {
        let [first, second] = views.map(|view| self.variables().word(view.index()));
        Some(WordPair { views, words: [first?, second?] })
    }

    /// The rows list the pairs that are allowed, or those that are not.
    fn relate(&mut self, WordPair { views, words }: WordPair, mut rows: Vec<u64>, allows: bool) {
        let [xs, ys] = words;
        if allows {
            for bit in bitmap::ones(xs.bits) {
                rows[bit] ^= ys.bits;
            }
        }

        // A disequality by any other name is quicker as one.
        let distance = xs.base.saturating_sub(ys.base);
        let clashes_if_equal = |bit: usize| bitmap::shifted(bitmap::bit(bit), distance) & ys.bits;
        let [x, y] = views.map(IntVar::underlying);
        if bitmap::ones(xs.bits).all(|bit| rows[bit] == clashes_if_equal(bit)) {
            return self.post(NotEqual(x, y));
        }
        let indices = [x.index(), y.index()];
        self.relations.push(BinaryRelation::new(indices, [xs.bits, ys.bits], rows, self.origin));
    }
}
