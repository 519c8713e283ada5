//! The rows of a [linear model](LinearModel), less what the root has settled.
//!
//! A row that holds only under a condition gets a *big M* term. If its terms can exceed its limit
//! by at most M, then `terms + M * condition <= limit + M` says nothing when the condition is
//! false.

use csp_simplex::Program;
use rustc_hash::FxHashMap;

use super::linear_model::{Difference, LinearModel, MOST_TERMS};
use crate::learning::{Inequality, LearningEngine, Lit, Representation, Side, Trail};
use crate::sorting::merge_terms;

/// No weight or bound is larger than this, so that the exact sum of the rows fits 128 bits.
const LARGEST: i64 = 1 << 32;

/// Which constraints are relaxed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Linearization {
    /// Only the sums and differences that always hold. That is quick, and sees what several sums
    /// say together.
    Sums,
    /// Also those under a condition, the clauses, the links of integers to their literals, and
    /// cuts.
    Everything,
}

/// `terms <= limit`, where each term is a weight and a column.
#[derive(Debug)]
pub(super) struct LinearRow {
    pub(super) terms: Vec<(i64, usize)>,
    pub(super) limit: i64,
}

impl LinearRow {
    pub(super) fn add_to(&self, program: &mut Program) {
        let terms = self.terms.iter().map(|&(weight, column)| (column, weight as f64));
        program.add_row(terms, self.limit as f64);
    }
}

/// The number of the Boolean or the integer that a column stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum ColumnKey {
    Boolean(usize),
    Integer(usize),
}

impl ColumnKey {
    fn variable(self) -> Representation {
        match self {
            Self::Boolean(boolean) => {
                Representation::Boolean { lit: Lit::new(boolean, true), low: 0 }
            }
            Self::Integer(integer) => Representation::Integer(Side::of(integer)),
        }
    }
}

/// The column of each Boolean and integer that has one.
pub(super) type ColumnNumbers = FxHashMap<ColumnKey, usize>;

/// What a row may have a weight on.
#[derive(Clone, Copy, Debug)]
pub(super) enum Amount {
    Literal(Lit),
    Side(Side),
}

/// An amount as `constant + sign * column`.
#[derive(Clone, Copy, Debug)]
struct AmountByColumn {
    key: ColumnKey,
    sign: i64,
    constant: i64,
}

impl Amount {
    fn greatest(self, trail: &Trail) -> i64 {
        match self {
            Self::Literal(lit) => i64::from(!trail.is_false(lit)),
            Self::Side(side) => trail.high(side),
        }
    }

    /// The negation of a Boolean `b` is `1 - b`, and the mirrored side of an integer `x` is
    /// `-1 - x`.
    fn by_column(self) -> AmountByColumn {
        match self {
            Self::Literal(lit) => {
                let (constant, sign) = if lit.is_positive() { (0, 1) } else { (1, -1) };
                AmountByColumn { key: ColumnKey::Boolean(lit.boolean()), sign, constant }
            }
            Self::Side(side) => {
                let (constant, sign) = if side.is_mirrored() { (-1, -1) } else { (0, 1) };
                AmountByColumn { key: ColumnKey::Integer(side.integer()), sign, constant }
            }
        }
    }
}

#[derive(Debug)]
pub(super) struct Rows {
    pub(super) columns: Vec<Representation>,
    pub(super) rows: Vec<LinearRow>,
    pub(super) numbers: ColumnNumbers,
    /// How many more terms the rows may have.
    room: usize,
}

impl Rows {
    /// `None` if no sum is long enough for the rows to say more than their constraints.
    pub(super) fn of(
        model: &LinearModel,
        engine: &LearningEngine,
        linearization: Linearization,
    ) -> Option<Self> {
        let mut rows = Self {
            columns: Vec::new(),
            rows: Vec::new(),
            numbers: FxHashMap::default(),
            room: MOST_TERMS,
        };
        let trail = &engine.trail;
        let takes_everything = linearization == Linearization::Everything;
        let is_wanted = |condition: Lit| takes_everything || trail.is_true(condition);

        for (condition, sum) in &model.sums {
            if is_wanted(*condition) {
                rows.add_sum(*condition, sum, trail);
            }
        }
        if takes_everything {
            for sum in &model.implied {
                rows.add_sum(Lit::TRUE, sum, trail);
            }
        }
        if rows.rows.is_empty() {
            return None;
        }

        for &Difference { condition, earlier, later } in &model.differences {
            if is_wanted(condition) {
                // The other side of `later` is `-1 - later`.
                let terms = vec![(1, Amount::Side(earlier.side)), (1, Amount::Side(!later.side))];
                rows.add_if(condition, terms, later.offset - earlier.offset - 1, trail);
            }
        }
        if takes_everything {
            rows.add_logic(model, engine);
            rows.link(engine);
        }
        Some(rows)
    }

    fn add_sum(&mut self, condition: Lit, sum: &Inequality, trail: &Trail) {
        let sides = sum.sides.iter().map(|&(weight, side)| (weight, Amount::Side(side)));
        let literals = sum.literals.iter().map(|&(weight, lit)| (weight, Amount::Literal(lit)));
        self.add_if(condition, sides.chain(literals).collect(), sum.limit, trail);
    }

    /// The clauses and the at-most-ones. Clauses of two are grown into cliques first.
    fn add_logic(&mut self, model: &LinearModel, engine: &LearningEngine) {
        let trail = &engine.trail;
        let mut pairs = Vec::new();
        for number in 0..model.clauses.len() {
            let clause = model.clauses.get(number);
            if clause.iter().any(|&lit| trail.is_true(lit)) {
                continue;
            }
            // A clause says that the negations of its literals are not all true.
            let open = clause.iter().filter(|&&lit| trail.is_open(lit));
            let denials = Vec::from_iter(open.map(|&lit| !lit));
            match denials[..] {
                [one, other] => pairs.push([one, other]),
                _ => self.at_most(&denials, denials.len() as i64 - 1, trail),
            }
        }

        let cliques = super::cliques::covering(&pairs, &model.at_most_ones, engine);
        for group in model.at_most_ones.iter().chain(&cliques) {
            self.at_most(group, 1, trail);
        }
    }

    /// At most so many of the literals are true.
    pub(super) fn at_most(&mut self, literals: &[Lit], most: i64, trail: &Trail) {
        self.add(literals.iter().map(|&lit| (1, Amount::Literal(lit))), most.into(), trail);
    }

    /// If the condition is true, `terms <= limit`.
    fn add_if(&mut self, condition: Lit, mut terms: Vec<(i64, Amount)>, limit: i64, trail: &Trail) {
        if trail.is_true(condition) {
            return self.add(terms, limit.into(), trail);
        }

        let mut big_m = -i128::from(limit);
        for &(weight, amount) in &terms {
            big_m += i128::from(weight) * i128::from(amount.greatest(trail));
        }
        if (1..LARGEST.into()).contains(&big_m) && trail.is_open(condition) {
            terms.push((big_m as i64, Amount::Literal(condition)));
            self.add(terms, i128::from(limit) + big_m, trail);
        }
    }

    /// Adds the row `amounts <= limit`, unless its numbers are too large or there is no room for
    /// it.
    pub(super) fn add(
        &mut self,
        amounts: impl IntoIterator<Item = (i64, Amount)>,
        mut limit: i128,
        trail: &Trail,
    ) {
        let mut terms = Vec::new();
        for (weight, amount) in amounts {
            if let Amount::Literal(lit) = amount {
                assert!(!trail.is_transient(lit), "a column must keep its meaning");
            }
            let AmountByColumn { key, sign, constant } = amount.by_column();
            let (low, high) = key.variable().bounds(trail);
            if low < -LARGEST || high > LARGEST || weight.abs() > LARGEST {
                return;
            }

            limit -= i128::from(weight * constant);
            if low == high {
                limit -= i128::from(sign * weight) * i128::from(low);
            } else {
                terms.push((sign * weight, self.column_for(key)));
            }
        }
        let merged = merge_terms(&mut terms, |column| column);
        terms.truncate(merged);

        // A row of one term says no more than the bounds of its column.
        if let Ok(limit) = i64::try_from(limit)
            && (2..=self.room).contains(&terms.len())
        {
            self.room -= terms.len();
            self.rows.push(LinearRow { terms, limit });
        }
    }

    /// The column is made if there is none.
    fn column_for(&mut self, key: ColumnKey) -> usize {
        let column = *self.numbers.entry(key).or_insert(self.columns.len());
        if column == self.columns.len() {
            self.columns.push(key.variable());
        }
        column
    }
}
