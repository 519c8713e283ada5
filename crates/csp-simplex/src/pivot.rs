//! One step of the dual simplex method, with the ratio test that flips bounds (Fourer, 1994).
//!
//! The broken constraint gets a multiplier, which rises from 0. That shifts the duals of the tight rows
//! and the reduced costs. One of those that reach 0 is *released*, to make way for it.

use crate::basis::add_multiple;
use crate::program::{Breach, Program};

const SMALLEST_PIVOT: f64 = 1e-9;

#[derive(Clone, Copy, Debug)]
enum Released {
    /// A tight row, by its place.
    Row(usize),
    Column(usize),
}

/// Where, as the multiplier rises, something would have to be released.
#[derive(Clone, Copy, Debug)]
struct Turn {
    at: f64,
    rate: f64,
    /// How much of the breach it mends to flip it instead.
    relief: f64,
    released: Released,
}

impl Program {
    /// Returns false if nothing can mend the breach.
    pub(crate) fn pivot(&mut self, breach: Breach, excess: f64) -> bool {
        let terms = match breach {
            Breach::Row(row) => self.rows.all[row].terms.clone(),
            Breach::Column(column, sign) => [(column, sign)].into(),
        };
        let shares = self.basis.express(&terms);
        self.work += 20 + (shares.len() * (2 + terms.len().min(shares.len()))) as u64 / 2;
        let rates = self.rates_of(&terms, &shares);
        let Some(turn) = self.choose_turn(&shares, &rates, excess) else {
            let own = if let Breach::Row(row) = breach { Some((row, 1.0)) } else { None };
            self.ray = Some(
                self.basis
                    .rows
                    .iter()
                    .zip(shares)
                    .map(|(&row, it)| (row, -it))
                    .chain(own)
                    .collect(),
            );
            return false;
        };
        self.duals
            .iter_mut()
            .zip(&shares)
            .for_each(|(dual, share)| *dual = (*dual - turn.at * share).max(0.0));
        rates
            .iter()
            .for_each(|&(column, rate)| self.columns[column].reduced_cost += turn.at * rate);
        self.exchange(breach, turn, shares);
        true
    }

    /// What is left of the terms, on the columns that are not basic, once the shares are taken off.
    fn rates_of(&mut self, terms: &[(usize, f64)], shares: &[f64]) -> Vec<(usize, f64)> {
        let tight = self.basis.rows.iter().zip(shares).filter(|it| *it.1 != 0.0);
        let parts =
            tight.map(|(&row, share)| (&*self.rows.all[row].terms, -share)).chain([(terms, 1.0)]);
        let mut touched = Vec::new();
        for (terms, factor) in parts {
            for &(column, weight) in terms {
                touched.extend((self.rates[column] == 0.0).then_some(column));
                self.rates[column] += factor * weight;
            }
            self.work += terms.len() as u64;
        }
        let taken =
            touched.into_iter().map(|column| (column, std::mem::take(&mut self.rates[column])));
        taken.filter(|&(column, rate)| rate != 0.0 && self.basis.places[column].is_none()).collect()
    }

    /// Flips the columns that it passes.
    fn choose_turn(
        &mut self,
        shares: &[f64],
        rates: &[(usize, f64)],
        mut excess: f64,
    ) -> Option<Turn> {
        let of_rows =
            (0..shares.len()).filter(|&it| shares[it] > SMALLEST_PIVOT).map(|place| Turn {
                at: self.duals[place] / shares[place],
                rate: shares[place],
                relief: f64::INFINITY,
                released: Released::Row(place),
            });
        let of_columns = rates.iter().filter_map(|&(column, rate)| {
            let (it, value) = (self.columns[column], self.values[column]);
            let room = if rate < 0.0 { it.upper - value } else { value - it.lower };
            let at = (-it.reduced_cost / rate).max(0.0);
            (room > 0.0 && rate.abs() > SMALLEST_PIVOT).then_some(Turn {
                at,
                rate,
                relief: room * rate.abs(),
                released: Released::Column(column),
            })
        });
        let mut turns = Vec::from_iter(of_rows.chain(of_columns));
        turns.sort_by(|one, other| one.at.total_cmp(&other.at));
        self.work += 12 * turns.len() as u64;
        let passed = turns.iter().position(|turn| {
            excess -= turn.relief;
            excess <= 1e-9
        })?;
        for turn in &turns[..passed] {
            if let Released::Column(column) = turn.released {
                let it = self.columns[column];
                self.values[column] = if turn.rate < 0.0 { it.upper } else { it.lower };
            }
        }
        // Of those that come about together, the largest pivot is the safest.
        let together = turns[passed..]
            .iter()
            .take_while(|it| it.at <= turns[passed].at + 1e-13 / it.rate.abs());
        together.max_by(|one, other| one.rate.abs().total_cmp(&other.rate.abs())).copied()
    }

    /// The constraint of the breach takes the place of that which is released.
    fn exchange(&mut self, breach: Breach, turn: Turn, mut shares: Vec<f64>) {
        let Self { basis, rows, duals, work, .. } = self;
        // How the basic columns move if the released constraint alone gives way.
        let mut moves = match turn.released {
            Released::Row(place) => {
                rows.all[basis.rows.swap_remove(place)].is_tight = false;
                shares.swap_remove(place);
                duals.swap_remove(place);
                basis.inverse.swap_remove(place)
            }
            Released::Column(column) => {
                let mut moves = vec![0.0; basis.columns.len()];
                for (&row, inverse) in basis.rows.iter().zip(&basis.inverse) {
                    let weight = rows.all[row].weight_of(column);
                    *work += 3;
                    if weight != 0.0 {
                        add_multiple(&mut moves, -weight, inverse);
                        *work += inverse.len() as u64 / 4;
                    }
                }
                self.columns[column].reduced_cost = 0.0;
                basis.add_column(column);
                moves.push(1.0);
                moves
            }
        };
        moves.iter_mut().for_each(|it| *it /= turn.rate);
        basis.eliminate(&shares, &moves, work);
        match breach {
            Breach::Row(row) => {
                rows.all[row].is_tight = true;
                basis.rows.push(row);
                basis.inverse.push(moves);
                duals.push(turn.at);
            }
            Breach::Column(column, sign) => {
                basis.remove_column(basis.places[column].expect("it is basic"));
                let it = &mut self.columns[column];
                it.reduced_cost = -sign * turn.at;
                self.values[column] = if sign > 0.0 { it.upper } else { it.lower };
            }
        }
    }
}
