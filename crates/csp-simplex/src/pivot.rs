//! One iteration of the dual simplex method, with the ratio test that flips bounds (Fourer, 1994).
//!
//! 1. Write the violated constraint as shares of the tight rows, plus a rest on the columns that are
//!    not basic. The rest is the *pivot row*.
//! 2. Let the constraint's multiplier rise from 0. The duals fall by the shares, and the reduced costs
//!    shift by the pivot row. Where one of them reaches 0 is a *breakpoint*.
//! 3. Pass each breakpoint whose column can flip to its other bound and still leave a violation. If
//!    all are passed, the multiplier can rise for ever, and there is no solution.
//! 4. *Release* the row or the column of the next breakpoint, and let the violated constraint hold
//!    with equality in its place.

use crate::basis::{add_multiple, work_of_adding};
use crate::program::{Program, RowMultiple};
use crate::rows::Nonzero;

/// The inverse is divided by the pivot, so a smaller one would blow up its rounding errors.
const SMALLEST_PIVOT: f64 = 1e-9;
/// An excess up to this is what rounding has left of 0.
const NEGLIGIBLE_EXCESS: f64 = 1e-9;
/// Breakpoints are tied if, at the first, the other's dual or reduced cost is within this of 0.
const TIE_TOLERANCE: f64 = 1e-13;

/// A constraint that the values violate.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Violated {
    Row(usize),
    /// A basic column's bound. The sign is 1 for the upper, and -1 for the lower.
    Bound {
        column: usize,
        sign: f64,
    },
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Infeasibility {
    pub(crate) violated: Violated,
    /// By how much the constraint is violated.
    pub(crate) excess: f64,
}

/// A constraint that ceases to hold with equality.
#[derive(Clone, Copy, Debug)]
enum Released {
    TightRow {
        place: usize,
    },
    /// The column leaves its bound, and becomes basic.
    Column(usize),
}

/// Where, as the multiplier rises, a dual or a reduced cost reaches 0.
#[derive(Clone, Copy, Debug)]
struct Breakpoint {
    multiplier: f64,
    /// The tight row's share, or the column's weight in the pivot row.
    pivot: f64,
    /// How much of the excess a flip of the column removes. Infinite for a row, which is never passed.
    relief: f64,
    released: Released,
}

impl Program {
    /// Makes the violated constraint hold with equality. An error is the proof that nothing can.
    pub(crate) fn pivot(&mut self, infeasibility: Infeasibility) -> Result<(), Vec<RowMultiple>> {
        let Infeasibility { violated, excess } = infeasibility;
        let terms = match violated {
            Violated::Row(row) => self.rows.all[row].terms.clone(),
            Violated::Bound { column, sign } => [Nonzero { column, weight: sign }].into(),
        };

        let shares = self.basis.shares_in(&terms);
        let most_basic_terms = terms.len().min(shares.len());
        self.work += 20 + (shares.len() * (2 + most_basic_terms)) as u64 / 2;
        let pivot_row = self.pivot_row(&terms, &shares);

        let Some(breakpoint) = self.ratio_test(&shares, &pivot_row, excess) else {
            return Err(self.dual_ray(violated, &shares));
        };

        for (dual, share) in self.duals.iter_mut().zip(&shares) {
            *dual = (*dual - breakpoint.multiplier * share).max(0.0);
        }
        for entry in &pivot_row {
            self.columns[entry.column].reduced_cost += breakpoint.multiplier * entry.weight;
        }
        self.change_basis(violated, breakpoint, shares);
        Ok(())
    }

    /// What is left of the terms, on the columns that are not basic, once the shares are taken off.
    fn pivot_row(&mut self, terms: &[Nonzero], shares: &[f64]) -> Vec<Nonzero> {
        let dense = &mut self.dense_pivot_row;
        let mut touched = Vec::new();
        for (&row, &share) in self.basis.rows.iter().zip(shares) {
            if share != 0.0 {
                let tight_terms = &self.rows.all[row].terms;
                scatter(dense, &mut touched, -share, tight_terms);
                self.work += tight_terms.len() as u64;
            }
        }
        scatter(dense, &mut touched, 1.0, terms);
        self.work += terms.len() as u64;

        let mut pivot_row = Vec::new();
        for column in touched {
            let weight = std::mem::take(&mut dense[column]);
            if weight != 0.0 && self.basis.places[column].is_none() {
                pivot_row.push(Nonzero { column, weight });
            }
        }
        pivot_row
    }

    /// Chooses the breakpoint to pivot on, and flips the columns of those that it passes.
    fn ratio_test(
        &mut self,
        shares: &[f64],
        pivot_row: &[Nonzero],
        excess: f64,
    ) -> Option<Breakpoint> {
        let mut breakpoints = self.breakpoints(shares, pivot_row);
        breakpoints.sort_by(|one, other| one.multiplier.total_cmp(&other.multiplier));
        self.work += 12 * breakpoints.len() as u64;

        let (passed, rest) = breakpoints.split_at(first_to_remove(excess, &breakpoints)?);
        for breakpoint in passed {
            if let Released::Column(column) = breakpoint.released {
                let state = self.columns[column];
                self.values[column] =
                    if breakpoint.pivot < 0.0 { state.upper } else { state.lower };
            }
        }

        // Of tied breakpoints, the one with the largest pivot is the safest.
        let first = rest[0].multiplier;
        let tied = rest
            .iter()
            .take_while(|later| later.multiplier <= first + TIE_TOLERANCE / later.pivot.abs());
        tied.max_by(|one, other| one.pivot.abs().total_cmp(&other.pivot.abs())).copied()
    }

    fn breakpoints(&self, shares: &[f64], pivot_row: &[Nonzero]) -> Vec<Breakpoint> {
        let mut breakpoints = Vec::new();
        for (place, &share) in shares.iter().enumerate() {
            if share > SMALLEST_PIVOT {
                breakpoints.push(Breakpoint {
                    multiplier: self.duals[place] / share,
                    pivot: share,
                    relief: f64::INFINITY,
                    released: Released::TightRow { place },
                });
            }
        }

        for &Nonzero { column, weight } in pivot_row {
            let state = self.columns[column];
            let value = self.values[column];
            // How far the column can move in the direction that lessens the excess.
            let room = if weight < 0.0 { state.upper - value } else { value - state.lower };
            if room > 0.0 && weight.abs() > SMALLEST_PIVOT {
                breakpoints.push(Breakpoint {
                    multiplier: (-state.reduced_cost / weight).max(0.0),
                    pivot: weight,
                    relief: room * weight.abs(),
                    released: Released::Column(column),
                });
            }
        }
        breakpoints
    }

    /// The violated constraint less its shares of the tight rows, which no values within the bounds
    /// satisfy. A bound needs no multiplier.
    fn dual_ray(&self, violated: Violated, shares: &[f64]) -> Vec<RowMultiple> {
        let mut ray = Vec::with_capacity(shares.len() + 1);
        for (&row, &share) in self.basis.rows.iter().zip(shares) {
            ray.push(RowMultiple { row, times: -share });
        }
        if let Violated::Row(row) = violated {
            ray.push(RowMultiple { row, times: 1.0 });
        }
        ray
    }

    /// The violated constraint takes the place of the released one.
    fn change_basis(&mut self, violated: Violated, breakpoint: Breakpoint, mut shares: Vec<f64>) {
        // How the basic columns move if the released constraint alone gives way.
        let mut direction = match breakpoint.released {
            Released::TightRow { place } => {
                shares.swap_remove(place);
                self.release_row(place)
            }
            Released::Column(column) => self.release_column(column),
        };
        for step in &mut direction {
            *step /= breakpoint.pivot;
        }
        self.basis.eliminate(&shares, &direction, &mut self.work);

        match violated {
            Violated::Row(row) => {
                self.rows.all[row].is_tight = true;
                self.basis.rows.push(row);
                self.basis.inverse.push(direction);
                self.duals.push(breakpoint.multiplier);
            }
            Violated::Bound { column, sign } => {
                self.basis.remove_column(column);
                let state = &mut self.columns[column];
                state.reduced_cost = -sign * breakpoint.multiplier;
                self.values[column] = if sign > 0.0 { state.upper } else { state.lower };
            }
        }
    }

    /// Takes a tight row out of the basis. Returns how the basic columns move as its sum rises.
    fn release_row(&mut self, place: usize) -> Vec<f64> {
        let row = self.basis.rows.swap_remove(place);
        self.rows.all[row].is_tight = false;
        self.duals.swap_remove(place);
        self.basis.inverse.swap_remove(place)
    }

    /// Makes a column basic. Returns how the basic columns, with this one last, move as it rises.
    fn release_column(&mut self, column: usize) -> Vec<f64> {
        let mut direction = vec![0.0; self.basis.columns.len()];
        for (&row, moves) in self.basis.rows.iter().zip(&self.basis.inverse) {
            let weight = self.rows.all[row].weight_of(column);
            self.work += 3;
            if weight != 0.0 {
                add_multiple(&mut direction, -weight, moves);
                self.work += work_of_adding(moves);
            }
        }

        self.columns[column].reduced_cost = 0.0;
        self.basis.add_column(column);
        direction.push(1.0);
        direction
    }
}

/// Adds a multiple of the terms to a dense vector, and lists each column that was 0 there.
#[inline]
fn scatter(dense: &mut [f64], touched: &mut Vec<usize>, factor: f64, terms: &[Nonzero]) {
    for &Nonzero { column, weight } in terms {
        if dense[column] == 0.0 {
            touched.push(column);
        }
        dense[column] += factor * weight;
    }
}

/// The position of the first breakpoint whose relief, with that of the earlier ones, removes the excess.
fn first_to_remove(mut excess: f64, breakpoints: &[Breakpoint]) -> Option<usize> {
    for (position, breakpoint) in breakpoints.iter().enumerate() {
        excess -= breakpoint.relief;
        if excess <= NEGLIGIBLE_EXCESS {
            return Some(position);
        }
    }
    None
}
