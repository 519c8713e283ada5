//! Reads a constraint as tours: its nodes, the prices of its arcs, and then what [`links`](super::links) and
//! [`skips`] add.

use super::links::TourLinks;
use super::matrix::{BARRED, LARGEST, Matrix};
use super::{ArcChooser, Depot, MOST_NODES, TourQuantity, Tours, guidance, quantities, skips};
use crate::flat::{Flat, Fleet, Global, Reification, Statement};
use crate::propagation::budget::Budget;
use crate::propagation::limits::StopReason;
use crate::store::IntVar;
use crate::structure::claims::{Claim, Claims};
use crate::structure::dataflow::{Dataflow, Form};

/// With fewer nodes there is hardly an order to choose.
const FEWEST_NODES: usize = 4;

impl Tours {
    /// `None` if the requirement is no such constraint, or its terms are not variables of their own.
    pub(crate) fn read(
        number: usize,
        flat: &Flat,
        dataflow: &Dataflow,
        claims: &Claims,
        budget: &mut Budget,
    ) -> Result<Option<Self>, StopReason> {
        let Some(mut tours) = Self::stated_by(flat, dataflow) else { return Ok(None) };
        let Some(choosers) = tours.claim_choosers(dataflow, claims) else { return Ok(None) };
        tours.claim.requirements.push(number);
        tours.claim_predecessors(&choosers, dataflow, claims);

        let cost = dataflow.cost().unwrap_or_default();
        tours.set_prices(&cost, dataflow, budget)?;
        let may_skip = matches!(flat.statement, Statement::Global(Global::Subcircuit { .. }));
        if !may_skip {
            for node in 0..tours.nodes() {
                tours.prices.set(node, node, BARRED);
            }
        }

        let mut links = TourLinks::read(&mut tours, &choosers, dataflow, claims, budget)?;
        quantities::add_those_of(&mut links, &mut tours, dataflow, budget)?;
        guidance::read(&links.unplaced, &mut tours);
        tours.skip_prices =
            (0..tours.nodes()).map(|node| tours.allowed_price(node, node)).collect();
        skips::read(&mut tours, &choosers, &cost, dataflow, claims, budget)?;
        if !tours.has_prices {
            tours.price_by_steps(&cost);
        }
        Ok(Some(tours))
    }

    fn stated_by(flat: &Flat, dataflow: &Dataflow) -> Option<Self> {
        let (Statement::Global(global), Reification::Required) =
            (&flat.statement, flat.reification)
        else {
            return None;
        };
        let each = |views: &[IntVar]| plain_views(views, dataflow);
        let between_depots = |views: Vec<IntVar>| {
            [None].into_iter().chain(views.into_iter().map(Some)).chain([None]).collect::<Vec<_>>()
        };

        let (successors, depot, quantities) = match global {
            Global::Circuit { next } | Global::Subcircuit { next } => {
                (each(next)?.into_iter().map(Some).collect(), None, Vec::new())
            }
            Global::Routes { next, is_first, fleet } if is_tame(fleet) => {
                let is_first = between_depots(each(is_first)?);
                let is_skipped = vec![None; is_first.len()];
                let depot = Depot { vehicles: fleet.vehicles, is_first, is_skipped };
                (between_depots(each(next)?), Some(depot), vec![TourQuantity::load_of(fleet)])
            }
            _ => return None,
        };
        let nodes = successors.len();
        (FEWEST_NODES..=MOST_NODES).contains(&nodes).then(|| Self {
            claim: Claim::default(),
            is_anchor: successors.iter().map(Option::is_none).collect(),
            successors,
            predecessors: Vec::new(),
            depot,
            prices: Matrix::new(nodes, BARRED),
            has_prices: false,
            skip_prices: Vec::new(),
            partners: Vec::new(),
            quantities,
        })
    }

    /// By variable. `None` if one is not available, or is there twice.
    fn claim_choosers(
        &mut self,
        dataflow: &Dataflow,
        claims: &Claims,
    ) -> Option<Vec<Option<ArcChooser>>> {
        let mut choosers = vec![None; dataflow.variables.len()];
        for node in 0..self.nodes() {
            let is_first = self.depot.as_ref().and_then(|depot| depot.is_first[node]);
            for (view, chooser) in [
                (self.successors[node], ArcChooser::Successor(node)),
                (is_first, ArcChooser::IsFirst(node)),
            ] {
                let Some(view) = view.filter(|view| !view.is_constant()) else { continue };
                let earlier = choosers[view.index()].replace(chooser);
                if earlier.is_some() || !claims.is_available[view.index()] {
                    return None;
                }
                self.claim.variables.push(view.index());
            }
        }
        Some(choosers)
    }

    /// They follow from the successors, so the moves set them too.
    fn claim_predecessors(
        &mut self,
        choosers: &[Option<ArcChooser>],
        dataflow: &Dataflow,
        claims: &Claims,
    ) {
        let are_successors =
            |views: &[IntVar]| views.iter().copied().map(Some).eq(self.successors.iter().copied());
        for (number, flat) in dataflow.requirements() {
            let (Statement::Global(Global::Inverse { forward, backward }), Reification::Required) =
                (&flat.statement, flat.reification)
            else {
                continue;
            };
            let Some((forward, backward)) =
                plain_views(forward, dataflow).zip(plain_views(backward, dataflow))
            else {
                continue;
            };
            let predecessors = match (are_successors(&forward), are_successors(&backward)) {
                (true, _) => backward,
                (_, true) => forward,
                _ => continue,
            };

            let mut indices = Vec::from_iter(
                predecessors.iter().filter(|view| !view.is_constant()).map(|view| view.index()),
            );
            indices.sort_unstable();
            let are_own = indices
                .iter()
                .all(|&index| claims.is_available[index] && choosers[index].is_none());
            if are_own && indices.is_sorted_by(|one, next| one < next) {
                self.claim.variables.extend(indices);
                self.claim.requirements.push(number);
                self.predecessors = predecessors;
                return;
            }
        }
    }

    /// Whether the node before has the value for an arc.
    fn may_precede(&self, from: usize, to: usize, dataflow: &Dataflow) -> bool {
        self.predecessors.get(to).is_none_or(|&view| dataflow.variables.contains(view, from as i64))
    }

    fn set_prices(
        &mut self,
        cost: &Form,
        dataflow: &Dataflow,
        budget: &mut Budget,
    ) -> Result<(), StopReason> {
        let variables = &dataflow.variables;
        let price = |view: IntVar, value: i64| {
            let raw = view.try_raw(value).filter(|_| variables.contains(view, value))?;
            Some(cost.part_of(view.index(), raw).clamp(-LARGEST, LARGEST))
        };
        for from in 0..self.nodes() {
            budget.spend(8 * self.nodes())?;
            for to in 0..self.nodes() {
                let Some((view, value)) = self.arc(from, to) else { continue };
                let Some(mut own) =
                    price(view, value).filter(|_| self.may_precede(from, to, dataflow))
                else {
                    continue;
                };
                own += self
                    .predecessors
                    .get(to)
                    .and_then(|&view| price(view, from as i64))
                    .unwrap_or(0);
                // An arc from a stop also says that the next is not the first of a route.
                let is_first = self.depot.as_ref().and_then(|depot| depot.is_first[to]);
                match is_first.map(|is_first| price(is_first, 0)) {
                    Some(None) if from != 0 => continue,
                    Some(Some(otherwise)) if from == 0 => own -= otherwise,
                    _ => {}
                }
                self.prices.set(from, to, own);
                self.has_prices |= own != 0 && from != 0;
            }
        }
        if self.depot.is_some() {
            self.prices.set(0, self.nodes() - 1, 0);
        }
        Ok(())
    }

    /// Where the cost is a time or a load, short steps are the best guess at a low cost.
    fn price_by_steps(&mut self, cost: &Form) {
        let is_in_cost =
            |view: &IntVar| cost.terms.iter().any(|term| term.variable == view.index());
        let with_steps = self.quantities.iter().filter(|quantity| quantity.has_variables());
        let costly =
            with_steps.clone().find(|quantity| quantity.views.iter().flatten().any(is_in_cost));
        let Some(steps) =
            costly.or(with_steps.clone().next()).and_then(|quantity| quantity.steps.as_ref())
        else {
            return;
        };
        for from in 0..self.successors.len() {
            for to in 0..self.successors.len() {
                let price = self.prices.at(from, to);
                if price < BARRED {
                    self.prices.set(from, to, price + steps.at(from, to).max(0));
                }
            }
        }
    }
}

/// `None` unless each is a constant, or a view of a variable that nothing is written out for.
fn plain_views(views: &[IntVar], dataflow: &Dataflow) -> Option<Vec<IntVar>> {
    let plain = |view: &IntVar| match dataflow.constant_value(*view) {
        Some(value) => Some(IntVar::from(value)),
        None => dataflow.as_view(&dataflow.form_of(*view)?),
    };
    views.iter().map(plain).collect()
}

fn is_tame(fleet: &Fleet) -> bool {
    fleet.total_demand() <= LARGEST && fleet.capacity >= 0
}
