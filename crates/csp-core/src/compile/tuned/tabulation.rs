//! Constraints on two variables, as the pairs of values that they allow. That makes them arc consistent.

use super::compiler::TunedCompiler;
use crate::domain::bitmap;
use crate::flat::batch::{Batch, MOST_LANES};
use crate::flat::evaluate::FlatAssignment;
use crate::flat::{DeclaredWord, Flat, Global, Reification, Statement, Variables};
use crate::flatten::{BinaryConstraint, Flattener};
use crate::propagation::budget::Budget;
use crate::propagation::limits::StopReason;
use crate::propagation::provenance::Origin;
use crate::propagation::relations::BinaryRelation;
use crate::propagators::{PreparedTable, WIDEST_FOR_ANSWERS};
use crate::store::IntVar;

/// The most pairs that closures are asked about in advance, in a whole model. That takes about a
/// millisecond. Later closures are asked as the search needs them.
const ROOM_FOR_CLOSURES: u64 = 1 << 18;

/// The values of two underlying variables.
type ValuePair = [i64; 2];

#[derive(Debug)]
pub(super) struct Tabulator {
    /// Flattens the constraints that were set aside. It is made for the first.
    flattener: Option<Flattener>,
    batch: Batch,
    room_for_closures: u64,
}

impl Tabulator {
    pub(super) fn new() -> Self {
        Self {
            flattener: None,
            batch: Batch::new(FlatAssignment::default()),
            room_for_closures: ROOM_FOR_CLOSURES,
        }
    }
}

/// The pairs of declared values that satisfy some flat constraints, which read no other variable.
fn allowed_pairs(
    flats: &[Flat],
    vars: [IntVar; 2],
    variables: &Variables,
    batch: &mut Batch,
    budget: &mut Budget,
) -> Result<Vec<ValuePair>, StopReason> {
    let [firsts, seconds] =
        vars.map(|var| Vec::from_iter(variables.declared(var.index()).values()));
    let mut each_first = Vec::with_capacity(firsts.len() * seconds.len());
    for &first in &firsts {
        each_first.extend(std::iter::repeat_n(first, seconds.len()));
    }
    let each_second = seconds.repeat(firsts.len());

    let values = &mut batch.assignment.values;
    values.resize(values.len().max(variables.len()), 0);
    let mut allowed = Vec::new();
    for (firsts, seconds) in each_first.chunks(MOST_LANES).zip(each_second.chunks(MOST_LANES)) {
        let columns = [(vars[0].index(), firsts), (vars[1].index(), seconds)];
        let lanes = batch.satisfying(flats, &columns, budget)?;
        allowed.extend(bitmap::ones(lanes).map(|lane| [firsts[lane], seconds[lane]]));
    }
    Ok(allowed)
}

impl TunedCompiler<'_> {
    /// Compiles a constraint that the flattener has set aside.
    pub(super) fn add_binary(&mut self, binary: &BinaryConstraint) -> Result<(), StopReason> {
        self.budget.tick()?;
        self.items = None;
        self.origin = Origin { position: Some(binary.origin), defines: None };

        let Tabulator { flattener, batch, .. } = &mut self.tabulator;
        let flattener =
            flattener.get_or_insert_with(|| Flattener::new(self.flattener.variables.clone()));
        flattener.start_afresh();
        flattener.flats.clear();
        let position = binary.origin as usize;
        flattener.in_time(self.budget, |this| this.require(&binary.constraint, position))?;
        let pairs =
            allowed_pairs(&flattener.flats, binary.vars, &flattener.variables, batch, self.budget)?;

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
        let size = |var: IntVar| variables.declared(var.index()).size();
        let is_narrow = |var: IntVar| variables.width(var) <= WIDEST_FOR_ANSWERS;
        let room_left =
            self.tabulator.room_for_closures.checked_sub(size(x).saturating_mul(size(y)));
        match (global, self.words_of([x, y]), room_left) {
            (Global::Table { rows, allows, .. }, Some(words), _) => {
                let mut pairs = Vec::with_capacity(rows.len());
                for row in (0..rows.len()).map(|number| rows.row(number)) {
                    if variables.contains(x, row[0]) && variables.contains(y, row[1]) {
                        pairs.push([x.raw(row[0]) as i64, y.raw(row[1]) as i64]);
                    }
                }
                self.budget.spend(rows.len())?;
                self.relate([x, y], words, pairs, *allows);
            }
            (Global::Predicate { .. }, Some(words), Some(room_left)) => {
                self.tabulator.room_for_closures = room_left;
                let statement = Statement::Global(global.clone());
                let origin = Flat::NO_ORIGIN;
                let flat =
                    Flat { statement, reification: Reification::Required, origin, defines: None };
                let batch = &mut self.tabulator.batch;
                let pairs = allowed_pairs(&[flat], [x, y], variables, batch, self.budget)?;
                self.relate([x, y], words, pairs, true);
            }
            (Global::Predicate { test, .. }, ..) if is_narrow(x) && is_narrow(y) => {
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
