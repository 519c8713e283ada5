//! Constraints on two variables, as the pairs of values that they allow. That makes them arc consistent.

use super::compiler::TunedCompiler;
use super::tabulator::ValuePair;
use crate::flat::{DeclaredWord, Global};
use crate::flatten::BinaryConstraint;
use crate::propagation::limits::StopReason;
use crate::propagation::provenance::Origin;
use crate::propagation::relations::BinaryRelation;
use crate::propagators::{PreparedTable, WIDEST_FOR_ANSWERS};
use crate::store::IntVar;

impl TunedCompiler<'_> {
    /// Compiles a constraint that the flattener has set aside.
    pub(super) fn add_binary(&mut self, binary: &BinaryConstraint) -> Result<(), StopReason> {
        self.budget.tick()?;
        self.items = None;
        self.origin = Origin { position: Some(binary.origin), defines: None };

        let pairs = self.tabulator.allowed_by(binary, &self.flattener.variables, self.budget)?;
        match self.words_of(binary.vars) {
            Some(words) => self.relate(binary.vars, words, pairs, true),
            None => {
                let rows = pairs.iter().map(|pair| pair.to_vec()).collect();
                self.post_boxed(PreparedTable::new(2, rows, true).on(binary.vars.to_vec()));
            }
        }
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

        let variables = &self.flattener.variables;
        let is_narrow = |var: IntVar| variables.width(var) <= WIDEST_FOR_ANSWERS;
        match (global, self.words_of([x, y])) {
            (Global::Table { rows, allows, .. }, Some(words)) => {
                let mut pairs = Vec::with_capacity(rows.len());
                for row in (0..rows.len()).map(|number| rows.row(number)) {
                    if variables.contains(x, row[0]) && variables.contains(y, row[1]) {
                        pairs.push([x.raw(row[0]) as i64, y.raw(row[1]) as i64]);
                    }
                }
                self.budget.spend(rows.len())?;
                self.relate([x, y], words, pairs, *allows);
            }
            (Global::Predicate { test, .. }, Some(words))
                if self.tabulator.has_room_for([x, y], variables) =>
            {
                let pairs = self.tabulator.accepted_by(test, [x, y], variables, self.budget)?;
                self.relate([x, y], words, pairs, true);
            }
            (Global::Predicate { test, .. }, _) if is_narrow(x) && is_narrow(y) => {
                self.merger.add_predicate([x, y], test, self.origin)
            }
            _ => return Ok(false),
        }
        Ok(true)
    }

    fn words_of(&self, [x, y]: [IntVar; 2]) -> Option<[DeclaredWord; 2]> {
        Some([self.variables().word(x.index())?, self.variables().word(y.index())?])
    }

    fn relate(
        &mut self,
        vars: [IntVar; 2],
        [first, second]: [DeclaredWord; 2],
        pairs: Vec<ValuePair>,
        allows: bool,
    ) {
        let bits =
            pairs.into_iter().map(|[x, y]| [(x - first.base) as usize, (y - second.base) as usize]);
        let declared = [first.bits, second.bits];
        let indices = vars.map(IntVar::index);
        self.relations.push(BinaryRelation::new(indices, declared, bits, allows, self.origin));
    }
}
