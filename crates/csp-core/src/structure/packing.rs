//! Items in bins, and rectangles on a plane.

use super::claims::{Claim, Claims};
use super::dataflow::Dataflow;
use crate::domain::Domain;
use crate::flat::{Flat, Global, Reification, Statement};
use crate::store::IntVar;

/// A variable of its own or a constant, with the values that it may show.
#[derive(Clone, Debug)]
pub(crate) struct Settable {
    pub(crate) view: IntVar,
    pub(crate) values: Domain,
}

/// A `bin_packing` with no negative size. The flattener keeps one whole only if its numbers are far from overflow.
#[derive(Debug)]
pub(crate) struct Bins {
    pub(crate) claim: Claim,
    /// By item. Each of its values is a bin.
    pub(crate) bin_of: Vec<Settable>,
    pub(crate) sizes: Vec<i64>,
    /// By bin.
    pub(crate) loads: Vec<Settable>,
    /// Whether the bins are alike, and must come into use in the order of the items.
    pub(crate) are_numbered_by_first_use: bool,
}

/// A `no_overlap` of rectangles whose sides are fixed. Those with no area are left out.
#[derive(Debug)]
pub(crate) struct Rectangles {
    pub(crate) claim: Claim,
    /// By rectangle and axis.
    pub(crate) corners: Vec<[Settable; 2]>,
    pub(crate) sides: Vec<[i64; 2]>,
}

fn required_global(flat: &Flat) -> Option<&Global<IntVar>> {
    match &flat.statement {
        Statement::Global(global) if flat.reification == Reification::Required => Some(global),
        _ => None,
    }
}

/// Claims the variables of a view one by one.
struct Claimant<'a> {
    dataflow: &'a Dataflow,
    is_available: Vec<bool>,
    claim: Claim,
}

impl<'a> Claimant<'a> {
    fn new(requirement: usize, dataflow: &'a Dataflow, claims: &Claims) -> Self {
        let claim = Claim { variables: Vec::new(), requirements: vec![requirement] };
        Self { dataflow, is_available: claims.is_available.clone(), claim }
    }

    /// `None` if the variable is taken, or is more than a view of a free one.
    fn take(&mut self, view: IntVar) -> Option<Settable> {
        let dataflow = self.dataflow;
        if let Some(value) = dataflow.constant_value(view) {
            return Some(Settable { view: value.into(), values: [value].into() });
        }
        let view = dataflow.as_view(&dataflow.form_of(view)?)?;
        if !std::mem::take(&mut self.is_available[view.index()]) {
            return None;
        }
        self.claim.variables.push(view.index());
        Some(Settable { view, values: dataflow.variables.values_of(view) })
    }
}

impl Bins {
    pub(crate) fn read(
        number: usize,
        flat: &Flat,
        dataflow: &Dataflow,
        claims: &Claims,
    ) -> Option<Self> {
        let Global::BinPacking { bins, sizes, loads } = required_global(flat)? else { return None };
        let mut claimant = Claimant::new(number, dataflow, claims);
        let no_bins = Domain::from(0..loads.len()).complement();
        let mut bin_of = Vec::new();
        for &bin in bins {
            let mut bin = claimant.take(bin)?;
            bin.values = bin.values.without(&no_bins);
            bin_of.push(bin);
        }
        let loads = loads.iter().map(|&load| claimant.take(load)).collect::<Option<Vec<_>>>()?;
        if bins.is_empty()
            || sizes.iter().any(|&size| size < 0)
            || bin_of.iter().any(|bin| bin.values.is_empty())
        {
            return None;
        }

        let are_alike = loads.iter().all(|load| load.values == loads[0].values)
            && bin_of.iter().all(|bin| bin.values.size() == loads.len() as u64);
        let precedence = dataflow.requirements().find(|(_, flat)| match required_global(flat) {
            Some(Global::ValuePrecedence { terms, values }) => {
                terms == bins && values.iter().copied().eq(0..loads.len() as i64)
            }
            _ => false,
        });
        let precedence = precedence.filter(|_| are_alike).map(|(number, _)| number);
        claimant.claim.requirements.extend(precedence);
        Some(Self {
            claim: claimant.claim,
            bin_of,
            sizes: sizes.to_vec(),
            loads,
            are_numbered_by_first_use: precedence.is_some(),
        })
    }
}

impl Rectangles {
    pub(crate) fn read(
        number: usize,
        flat: &Flat,
        dataflow: &Dataflow,
        claims: &Claims,
    ) -> Option<Self> {
        let Global::NoOverlap { xs, ys, widths, heights } = required_global(flat)? else {
            return None;
        };
        let mut claimant = Claimant::new(number, dataflow, claims);
        let mut corners = Vec::new();
        let mut all_sides = Vec::new();
        for rectangle in 0..xs.len() {
            let side = |view: IntVar| dataflow.constant_value(view).filter(|&side| side >= 0);
            let sides = [side(widths[rectangle])?, side(heights[rectangle])?];
            if !sides.contains(&0) {
                corners.push([claimant.take(xs[rectangle])?, claimant.take(ys[rectangle])?]);
                all_sides.push(sides);
            }
        }
        (corners.len() > 1).then_some(Self { claim: claimant.claim, corners, sides: all_sides })
    }
}
