//! The state of the learning compiler, and what stands for each variable, bound and value.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::domain::Domain;
use crate::domain::interval::Interval;
use crate::flat::Variables;
use crate::learning::{LearningEngine, Lit, Representation, Side, View};
use crate::propagation::budget::Budget;
use crate::propagation::limits::StopReason;
use crate::propagation::propagator::BoxedPropagator;
use crate::relaxation::LinearModel;
use crate::store::IntVar;

/// No variable gets a literal for each of more values than this, so that one cannot take all the room.
const MOST_VALUES: u64 = 1 << 14;

/// Estimates of the work of adding a clause, and of finding or making the literal of a value.
const WORK_FOR_A_CLAUSE: usize = 32;
const WORK_FOR_A_VALUE: usize = 32;

/// A propagator of the other engine. It is set up once there are no more variables to come.
pub(super) struct Adapted {
    pub(super) on: Lit,
    pub(super) propagator: BoxedPropagator,
    pub(super) truth: IntVar,
    pub(super) origin: u32,
}

/// Two variables that are equal, or differ. How that is stated depends on whether other constraints
/// speak of their values, so it waits for those.
#[derive(Clone, Copy)]
pub(super) struct PendingPair {
    pub(super) on: Lit,
    pub(super) vars: [IntVar; 2],
    pub(super) origin: u32,
}

pub(super) struct Disequality {
    pub(super) pair: PendingPair,
    /// Whether the variables are equal whenever the pair's literal is false.
    pub(super) is_exact: bool,
}

/// The terms and the constant of a short sum.
pub(super) type SumKey = (SmallVec<[(i128, IntVar); 3]>, i128);

pub(super) struct Encoder {
    pub(super) engine: LearningEngine,
    pub(super) variables: Variables,
    /// By index. Each is made when it is first needed.
    pub(super) representations: Vec<Option<Representation>>,
    /// The integers that propagators know Booleans by.
    pub(super) integers: FxHashMap<usize, View>,
    /// The truths of `sum <= 0`, for sums of two variables.
    pub(super) comparisons: FxHashMap<SumKey, Lit>,
    /// How many are true of some literals.
    pub(super) subtotals: FxHashMap<Vec<Lit>, Side>,
    pub(super) equal: Vec<PendingPair>,
    pub(super) different: Vec<Disequality>,
    pub(super) adapted: Vec<Adapted>,
    pub(super) linear_model: LinearModel,
    /// How many more literals may go into clauses where there is a smaller and weaker way.
    room: usize,
    /// Once a limit has been met, nothing more is made, so that a long constraint ends soon.
    stopped: Option<StopReason>,
}

impl Encoder {
    pub(super) fn new(variables: Variables, may_relax: bool, room: usize, budget: Budget) -> Self {
        Self {
            engine: LearningEngine::new(budget),
            representations: vec![None; variables.len()],
            variables,
            integers: FxHashMap::default(),
            comparisons: FxHashMap::default(),
            subtotals: FxHashMap::default(),
            equal: Vec::new(),
            different: Vec::new(),
            adapted: Vec::new(),
            linear_model: LinearModel::new(may_relax),
            room,
            stopped: None,
        }
    }

    #[inline]
    pub(super) fn spend(&mut self, operations: usize) -> Result<(), StopReason> {
        if self.stopped.is_none() {
            self.stopped = self.engine.budget.spend(operations).err();
        }
        self.stopped.map_or(Ok(()), Err)
    }

    /// Takes room for so many literals, if there is that much left.
    pub(super) fn affords(&mut self, literals: usize) -> bool {
        let Some(left) = self.room.checked_sub(literals) else { return false };
        self.room = left;
        true
    }

    pub(super) fn add_variable(&mut self, range: Interval) -> IntVar {
        self.representations.push(None);
        self.variables.add_auxiliary(Domain::from_ranges([(range.low, range.high)], false))
    }

    pub(super) fn representation(&mut self, index: usize) -> Representation {
        *self.representations[index].get_or_insert_with(|| {
            let domain = self.variables.declared(index);
            match domain.bounds() {
                (low, high) if low == high => Representation::Boolean { lit: Lit::FALSE, low },
                (low, high) if low + 1 == high => {
                    Representation::Boolean { lit: self.engine.trail.add_boolean(), low }
                }
                _ => Representation::Integer(self.engine.add_integer(domain)),
            }
        })
    }

    /// The bounds, as far as they have been narrowed by now.
    pub(super) fn bounds(&self, var: IntVar) -> Interval {
        let Some(representation) = self.representations[var.index()] else {
            return self.variables.bounds(var);
        };
        let (low, high) = representation.bounds(&self.engine.trail);
        let one = var.show(low);
        let other = var.show(high);
        Interval::new(one.min(other), one.max(other))
    }

    pub(super) fn value(&self, var: IntVar) -> Option<i64> {
        let Interval { low, high } = self.bounds(var);
        (low == high).then_some(low as i64)
    }

    pub(super) fn may_be(&self, var: IntVar, value: i64) -> bool {
        self.bounds(var).contains(value.into()) && self.variables.contains(var, value)
    }

    /// An upper bound on the number of the variable's values.
    pub(super) fn size(&self, var: IntVar) -> u64 {
        let Interval { low, high } = self.bounds(var);
        i128::from(self.variables.declared(var.index()).size()).min(high - low + 1) as u64
    }

    /// The variable's values, ascending. There must be few.
    pub(super) fn values(&self, var: IntVar) -> Vec<i64> {
        let Interval { low, high } = self.bounds(var.underlying());
        let runs = self.variables.declared(var.index()).runs().iter();
        let raws = runs.flat_map(|run| run.first.max(low as i64)..=run.last.min(high as i64));
        let mut values = Vec::from_iter(raws.map(|raw| var.show(raw)));
        if var.is_negated() {
            values.reverse();
        }
        values
    }

    /// Whether the variables are within some distance of 0, and so are their views' offsets.
    pub(super) fn are_within<'v>(
        &self,
        limit: i128,
        vars: impl IntoIterator<Item = &'v IntVar>,
    ) -> bool {
        let size = |var: IntVar| {
            self.variables.bounds(var).magnitudes().high.max(i128::from(var.offset()).abs())
        };
        vars.into_iter().all(|&var| size(var) <= limit)
    }

    /// The variable must be far from the ends of `i64`.
    pub(super) fn view(&mut self, var: IntVar) -> View {
        let plain = match self.representation(var.index()) {
            Representation::Integer(side) => View { side, offset: 0 },
            Representation::Boolean { lit, low } => self.integer_for(lit) + low,
        };
        (if var.is_negated() { -plain } else { plain }) + var.offset()
    }

    /// An integer that is 1 if the literal is true, and otherwise 0.
    fn integer_for(&mut self, lit: Lit) -> View {
        if !self.engine.trail.is_open(lit) {
            return View::constant(self.engine.trail.is_true(lit).into());
        }
        if !lit.is_positive() {
            return -self.integer_for(!lit) + 1;
        }
        *self.integers.entry(lit.boolean()).or_insert_with(|| {
            let side = self.engine.add_integer(&(0..=1).into());
            let is_adopted = self.engine.trail.adopt(lit, side, 1);
            if !is_adopted {
                let own = self.engine.trail.literal_for(side.at_least(1));
                for clause in [[!lit, own], [lit, !own]] {
                    self.engine.add_clause(clause);
                    self.linear_model.add_clause(&clause);
                }
            }
            View { side, offset: 0 }
        })
    }

    pub(super) fn at_least(&mut self, var: IntVar, bound: impl Into<i128>) -> Lit {
        let fact = self.representation(var.index()).view_at_least(var, bound.into());
        self.engine.trail.literal_for(fact)
    }

    pub(super) fn at_most(&mut self, var: IntVar, bound: impl Into<i128>) -> Lit {
        !self.at_least(var, bound.into() + 1)
    }

    /// The literal of a variable that is 0 or 1.
    pub(super) fn literal(&mut self, var: IntVar) -> Lit {
        self.at_least(var, 1)
    }

    pub(super) fn equals(&mut self, var: IntVar, value: i64) -> Lit {
        self.equals_or_is(var, value, None)
    }

    /// An `offered` literal must be true just when the variable has the value. It may be returned.
    pub(super) fn equals_or_is(&mut self, var: IntVar, value: i64, offered: Option<Lit>) -> Lit {
        let representation = self.representation(var.index());
        if self.spend(WORK_FOR_A_VALUE).is_err() {
            return Lit::FALSE;
        }
        let Some(raw) = var.try_raw(value) else { return Lit::FALSE };
        match representation {
            Representation::Integer(side) => self.engine.value_literal(side, raw, offered),
            boolean => boolean.literal(raw, &self.engine.values).unwrap_or(Lit::FALSE),
        }
    }

    /// How many of the variable's values have no literal yet.
    pub(super) fn unencoded(&self, var: IntVar) -> u64 {
        let known = match self.representations[var.index()] {
            Some(Representation::Integer(side)) => {
                self.engine.values.literals_from(side, i64::MIN).len()
            }
            _ => 2,
        };
        self.size(var).saturating_sub(known as u64)
    }

    /// Takes room for a literal of each value of each variable and for `uses` of each, if there is
    /// that much left.
    pub(super) fn affords_values(&mut self, vars: &[IntVar], uses: u64) -> bool {
        let mut cost = 0;
        for &var in vars {
            let size = self.size(var);
            if size > MOST_VALUES {
                return false;
            }
            // A new literal is put in its place among the others, which costs more the more there are.
            cost += size * uses + self.unencoded(var) * (4 + size / 256);
        }
        self.affords(cost as usize)
    }

    /// Each value with its literal, ascending. There must be few.
    pub(super) fn encode(&mut self, var: IntVar) -> Vec<(i64, Lit)> {
        let values = self.values(var);
        let mut encoding = Vec::with_capacity(values.len());
        for value in values {
            encoding.push((value, self.equals(var, value)));
        }
        encoding
    }

    /// As [`encode`](Self::encode), but it returns just the values that are indices into so many items.
    pub(super) fn encode_index(&mut self, var: IntVar, length: usize) -> Vec<(usize, Lit)> {
        let mut indices = Vec::new();
        for (value, lit) in self.encode(var) {
            if (0..length as i64).contains(&value) {
                indices.push((value as usize, lit));
            }
        }
        indices
    }

    /// If `on` is true, so is one of the literals.
    pub(super) fn clause(&mut self, on: Lit, literals: impl IntoIterator<Item = Lit>) {
        self.post_clause(on, &mut literals.into_iter());
    }

    /// If `on` is true, the whole is true just when one of the parts is. The relaxation gets an equation if `are_exclusive`
    /// promises that no two parts are ever true together. That says far more of fractions than the clauses do.
    pub(super) fn union(&mut self, on: Lit, whole: Lit, parts: &[Lit], are_exclusive: bool) {
        if on == Lit::TRUE
            && are_exclusive
            && parts.len() > 1
            && self.spend(WORK_FOR_A_CLAUSE * parts.len()).is_ok()
        {
            self.linear_model.add_at_most_one(&[parts, &[!whole]].concat());
            for &part in parts {
                self.engine.add_clause([!part, whole]);
            }
        } else {
            for &part in parts.iter().filter(|&&part| part != whole) {
                self.clause(on, [!part, whole]);
            }
        }
        if !parts.contains(&whole) {
            self.clause(on, parts.iter().copied().chain([!whole]));
        }
    }

    /// It is not generic, so that it is compiled once for all the callers' iterators.
    fn post_clause(&mut self, on: Lit, literals: &mut dyn Iterator<Item = Lit>) {
        if self.spend(WORK_FOR_A_CLAUSE).is_err() {
            return;
        }
        let trail = &self.engine.trail;
        let not_false = literals.chain([!on]).filter(|&lit| !trail.is_false(lit));
        let clause = SmallVec::<[Lit; 8]>::from_iter(not_false);
        if clause.len() > 1 && clause.iter().all(|&lit| trail.is_open(lit)) {
            self.linear_model.add_clause(&clause);
        }
        self.engine.add_clause(clause);
    }
}
