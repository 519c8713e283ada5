//! The program, and the loop that solves it.

use crate::basis::{Basis, add_multiple};
use crate::rows::{Row, Rows};

/// The inverse takes memory and time by the square of this.
const MOST_TIGHT: usize = 2500;
/// After so many pivots the basis is dropped, since rounding errors add up.
const MOST_PIVOTS: u64 = 200_000;

/// How [`Program::solve`] has ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    /// The values break no row, and the multipliers prove that none are cheaper.
    Optimal,
    /// The multipliers add up to a row that no values within the bounds satisfy.
    Infeasible,
    /// The multipliers prove a cost above the cutoff.
    TooDear,
    /// It is out of work. Another call goes on from there.
    Unfinished,
    /// More rows would be tight than it can handle.
    TooLarge,
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Column {
    pub(crate) lower: f64,
    pub(crate) upper: f64,
    pub(crate) reduced_cost: f64,
}

/// What is out of bounds, and so enters the constraints that hold with equality.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Breach {
    Row(usize),
    /// A basic column, with 1 if it is too high and -1 if it is too low.
    Column(usize, f64),
}

/// A linear program, with the basis of its last solution.
#[derive(Clone, Debug)]
pub struct Program {
    /// Those that are not 0.
    costs: Vec<(usize, f64)>,
    pub(crate) columns: Vec<Column>,
    pub(crate) rows: Rows,
    pub(crate) basis: Basis,
    pub(crate) values: Vec<f64>,
    /// For each tight row.
    pub(crate) duals: Vec<f64>,
    /// The proof that there is no solution, if that is how the last run ended.
    pub(crate) ray: Option<Vec<(usize, f64)>>,
    /// Scratch: all 0 between pivots.
    pub(crate) rates: Vec<f64>,
    pivots: u64,
    pub(crate) work: u64,
}

impl Program {
    /// It has a column for each cost, whose bounds are 0 until they are set.
    pub fn new(costs: Vec<f64>) -> Self {
        let count = costs.len();
        Self {
            costs: costs.into_iter().enumerate().filter(|it| it.1 != 0.0).collect(),
            columns: vec![Column::default(); count],
            rows: Rows::default(),
            basis: Basis::new(count),
            values: vec![0.0; count],
            duals: Vec::new(),
            ray: None,
            rates: vec![0.0; count],
            pivots: 0,
            work: 0,
        }
    }

    /// Rows are numbered from 0. No column may be in one twice.
    pub fn add_row(&mut self, terms: impl IntoIterator<Item = (usize, f64)>, limit: f64) {
        self.rows.all.push(Row::new(terms.into_iter().collect(), limit));
    }

    /// Both are finite.
    #[inline]
    pub fn set_bounds(&mut self, column: usize, lower: f64, upper: f64) {
        (self.columns[column].lower, self.columns[column].upper) = (lower, upper);
    }

    /// Each column's value.
    pub fn values(&self) -> &[f64] {
        &self.values
    }

    /// The columns that need not be at a bound.
    pub fn basic_columns(&self) -> &[usize] {
        &self.basis.columns
    }

    /// Some rows, each with a positive multiplier.
    pub fn multipliers(&self) -> impl Iterator<Item = (usize, f64)> {
        let duals = self.basis.rows.iter().copied().zip(self.duals.iter().copied());
        let all = self.ray.iter().flatten().copied().chain(duals.filter(|_| self.ray.is_none()));
        all.filter(|it| it.1 > 0.0).map(|(row, times)| (row, times * self.rows.all[row].scale))
    }

    /// The steps of all runs so far, of a few nanoseconds each.
    pub fn work(&self) -> u64 {
        self.work
    }

    /// Pivots until it has a [`Status`], or has done about so much more work.
    pub fn solve(&mut self, cutoff: f64, work: u64) -> Status {
        let until = self.work.saturating_add(work);
        self.ray = None;
        self.price();
        loop {
            if !self.settle() || self.pivots >= MOST_PIVOTS {
                self.start_afresh();
            }
            self.work += self.costs.len() as u64 / 2;
            if self.costs.iter().map(|&(column, cost)| cost * self.values[column]).sum::<f64>()
                > cutoff
            {
                return Status::TooDear;
            }
            let Some((breach, excess)) = self.find_breach() else { return Status::Optimal };
            if self.basis.rows.len() >= MOST_TIGHT {
                return Status::TooLarge;
            } else if !self.pivot(breach, excess) {
                return Status::Infeasible;
            }
            self.pivots += 1;
            if self.work >= until {
                return Status::Unfinished;
            }
        }
    }

    fn start_afresh(&mut self) {
        self.basis.rows.iter().for_each(|&row| self.rows.all[row].is_tight = false);
        (self.basis, self.pivots) = (Basis::new(self.columns.len()), 0);
        self.duals.clear();
        self.price();
    }

    /// Works out the reduced costs, and puts each column that is not basic at its cheaper bound.
    fn price(&mut self) {
        self.columns.iter_mut().for_each(|it| it.reduced_cost = 0.0);
        self.costs.iter().for_each(|&(column, cost)| self.columns[column].reduced_cost = cost);
        for (&row, dual) in self.basis.rows.iter().zip(&self.duals) {
            let terms = &self.rows.all[row].terms;
            terms
                .iter()
                .for_each(|&(column, weight)| self.columns[column].reduced_cost += dual * weight);
            self.work += terms.len() as u64 / 2;
        }
        let each = self.columns.iter().zip(&mut self.values).zip(&self.basis.places);
        for ((it, value), _) in each.filter(|it| it.1.is_none()) {
            let is_high = if it.reduced_cost.abs() > 1e-12 {
                it.reduced_cost < 0.0
            } else {
                *value >= it.upper
            };
            *value = if is_high { it.upper } else { it.lower };
        }
        self.work += self.columns.len() as u64;
    }

    /// Moves the basic columns so that the tight rows hold with equality. Each pass also mends the rounding
    /// of the one before. Returns false if the inverse is too far off for that.
    fn settle(&mut self) -> bool {
        let Self { basis, rows, values, work, .. } = self;
        (0..4).any(|_| {
            let mut moves = Vec::new();
            for (&row, inverse) in basis.rows.iter().zip(&basis.inverse) {
                let (row, excess) = (&rows.all[row], rows.all[row].excess(values));
                *work += 2 + row.terms.len() as u64 / 2;
                if excess.abs() > 1e-7 * row.scale + 1e-10 * (1.0 + row.limit.abs())
                    || excess.is_nan()
                {
                    moves.resize(inverse.len(), 0.0);
                    add_multiple(&mut moves, -excess, inverse);
                    *work += inverse.len() as u64 / 4;
                }
            }
            basis.columns.iter().zip(&moves).for_each(|(&column, step)| values[column] += step);
            moves.is_empty()
        })
    }

    fn find_breach(&mut self) -> Option<(Breach, f64)> {
        let of_columns = self.basis.columns.iter().filter_map(|&column| {
            let (Column { lower, upper, .. }, value) = (self.columns[column], self.values[column]);
            let (sign, excess) =
                if value > upper { (1.0, value - upper) } else { (-1.0, lower - value) };
            (excess > 1e-7 + 1e-10 * value.abs()).then_some((Breach::Column(column, sign), excess))
        });
        let of_columns = of_columns.max_by(|one, other| one.1.total_cmp(&other.1));
        loop {
            let of_rows = self.rows.most_broken(&self.values, &mut self.work);
            let both = of_rows
                .map(|(row, excess)| (Breach::Row(row), excess))
                .into_iter()
                .chain(of_columns);
            let worst = both.max_by(|one, other| one.1.total_cmp(&other.1));
            if worst.is_some() || !self.rows.watch_more(&self.values, &mut self.work) {
                return worst;
            }
        }
    }
}
