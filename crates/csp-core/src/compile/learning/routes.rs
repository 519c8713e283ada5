//! Routes: each stop has one way in, and its load is more than that of the stop before, which also rules out cycles.

use std::collections::HashMap;

use super::encoder::Encoder;
use crate::domain::interval::Interval;
use crate::flat::{Flat, Fleet, Function, Global, Reification, Statement, Sum};
use crate::learning::{Lit, Network};
use crate::propagation::limits::StopReason;
use crate::store::IntVar;

/// The greatest total demand, and the greatest price of an arc.
const LARGEST: i64 = 1 << 36;

impl Encoder {
    /// Returns whether there was room for it.
    pub(super) fn routes(
        &mut self,
        on: Lit,
        next: &[IntVar],
        is_first: &[IntVar],
        fleet: &Fleet,
    ) -> bool {
        let stops = next.len();
        next.iter().for_each(|&var| self.member(on, var, &(0..=stops).into()));
        is_first.iter().for_each(|&var| self.member(on, var, &(0..=1).into()));
        let total = fleet.demands.iter().fold(0_i64, |total, &it| total.saturating_add(it));
        if total > LARGEST || !self.affords(stops * stops) || !self.affords_values(next, 3) {
            return false;
        }
        let steps = |from: usize, to: usize| match (from, to) {
            (0, 0) => (0.into(), 1),
            (0, _) => (is_first[to - 1], 1),
            _ => (next[from - 1], to as i64),
        };
        next.iter().for_each(|&var| _ = self.encode(var));
        let arcs = self.arcs(on, fleet, steps);
        let least = if stops == 0 { 0 } else { fleet.needed_for(total) };
        self.count(on, &arcs[0], least.into(), (fleet.vehicles as i64).into());

        // Each stop counts for a little, so that a cycle without demand is too heavy too.
        let scale = if fleet.demands[1..].contains(&0) { stops as i64 + 1 } else { 1 };
        let weight = |stop: usize| fleet.demands[stop] * scale + i64::from(scale > 1);
        let most = fleet.capacity.clamp(-1, total) * scale + scale - 1;
        if (1..=stops).any(|it| weight(it) > most) {
            self.clause(on, []);
            return true;
        }
        let loads = Vec::from_iter(
            (1..=stops).map(|it| self.add_variable(Interval::new(weight(it), most))),
        );
        for (to, &load) in (1..).zip(&loads) {
            let ways_in = Vec::from_iter(arcs.iter().map(|it| it[to]));
            self.count(on, &ways_in, 1.into(), 1.into());
            self.clause(on, [!ways_in[to]]);
            for (&arc, &before) in ways_in[1..].iter().zip(&loads).filter(|it| *it.1 != load) {
                let on_both = self.both(on, arc);
                self.in_order(on_both, before, weight(to), load);
            }
        }
        true
    }

    /// The literal of each arc. `step` gives the variable and the value that say that it is taken. The engine is told
    /// of them if they cost anything.
    pub(super) fn arcs(
        &mut self,
        on: Lit,
        fleet: &Fleet,
        step: impl Fn(usize, usize) -> (IntVar, i64),
    ) -> Vec<Vec<Lit>> {
        let (places, step) = (0..fleet.demands.len(), &step);
        let rows = places.clone().map(|from| places.clone().map(move |to| step(from, to)));
        let price = |(var, value): (IntVar, i64)| {
            self.prices.get(&(var.index(), var.try_raw(value)?)).copied()
        };
        let prices = Vec::from_iter(
            rows.clone().map(|row| Vec::from_iter(row.map(|it| price(it).unwrap_or(0)))),
        );
        let arcs = Vec::from_iter(
            rows.map(|row| Vec::from_iter(row.map(|(var, value)| self.equals(var, value)))),
        );
        if on == Lit::TRUE && prices.iter().flatten().any(|&it| it != 0) {
            self.engine.networks.push(Network { fleet: fleet.clone(), arcs: arcs.clone(), prices });
        }
        arcs
    }

    /// What each value of each variable adds to the cost, directly, through a look-up or through a membership. It is only
    /// worked out for a model with routes or a circuit.
    pub(super) fn note_prices(&mut self, flats: &[Flat], cost: &Sum) -> Result<(), StopReason> {
        if !flats.iter().any(|it| {
            matches!(it.statement, Statement::Global(Global::Routes(_) | Global::Circuit, _))
        }) {
            return Ok(());
        }
        let weights: HashMap<usize, i128> =
            cost.terms.iter().map(|&(weight, var)| (var.index(), weight)).collect();
        let weight = |var: IntVar| {
            weights.get(&var.index()).map(|&it| if var.is_negated() { -it } else { it })
        };
        let mut prices = HashMap::new();
        let mut add = |var: IntVar, value: i64, price: i128| {
            for raw in var.try_raw(value).into_iter() {
                let total: &mut i64 = prices.entry((var.index(), raw)).or_default();
                *total =
                    (i128::from(*total) + price).clamp((-LARGEST).into(), LARGEST.into()) as i64;
            }
        };
        for &(weight, var) in cost.terms.iter().filter(|it| self.variables.width(it.1) == 1) {
            add(var, self.variables.bounds(var).high as i64, weight);
        }
        for flat in flats {
            self.spend(64 * flat.size())?;
            match (&flat.statement, flat.reification) {
                (Statement::Function { function: Function::Element, operands, result }, _) => {
                    let items = (0..).zip(&operands[1..]).filter(|it| it.1.is_constant());
                    for (weight, (at, item)) in weight(*result).into_iter().cycle().zip(items) {
                        add(operands[0], at, weight * i128::from(item.offset()));
                    }
                }
                (Statement::Member(var, values), Reification::Reified(truth))
                    if values.size() == 1 =>
                {
                    weight(truth).into_iter().for_each(|it| add(*var, values.bounds().0, it));
                }
                _ => {}
            }
        }
        self.prices = prices;
        Ok(())
    }
}
