//! Which of the cuts that were found are worth a row.
//!
//! A cut's *efficacy* is the distance from the relaxation's values to it. The best are taken first, but for any that is
//! nearly parallel to one that has been.

use crate::propagation::budget::Budget;
use crate::relaxation::row::LinearRow;
use crate::sorting::sort_by;

/// The most cuts at once. More would save rounds, but add rows that the first few make idle.
const MOST_CUTS: usize = 100;
/// A smaller efficacy may be rounding error, and would hardly move the bound.
const LEAST_EFFICACY: f64 = 1e-3;
/// The cosine above which two cuts say much the same.
const PARALLEL: f64 = 0.9;

struct RankedCut {
    row: LinearRow,
    norm: f64,
    efficacy: f64,
}

pub(super) fn best(cuts: Vec<LinearRow>, values: &[f64], budget: &mut Budget) -> Vec<LinearRow> {
    let mut ranked = Vec::new();
    for row in cuts {
        let squares = row.terms.iter().map(|term| term.weight as f64 * term.weight as f64);
        let norm = squares.sum::<f64>().sqrt();
        let efficacy = -row.slack(row.total(values), row.upper.is_some()) / norm;
        if efficacy > LEAST_EFFICACY {
            ranked.push(RankedCut { row, norm, efficacy });
        }
    }
    if ranked.is_empty() {
        return Vec::new();
    }
    sort_by(&mut ranked, |one, other| other.efficacy.total_cmp(&one.efficacy));

    let mut chosen = Vec::<RankedCut>::new();
    let mut chosen_terms = 0;
    let mut weights = vec![0.0; values.len()];
    for cut in ranked {
        for term in &cut.row.terms {
            weights[term.column] = term.weight as f64;
        }
        let is_parallel =
            |other: &RankedCut| other.row.total(&weights).abs() > PARALLEL * cut.norm * other.norm;
        let is_new = !chosen.iter().any(is_parallel);
        for term in &cut.row.terms {
            weights[term.column] = 0.0;
        }
        budget.charge(chosen_terms / 2 + cut.row.terms.len());

        if is_new {
            chosen_terms += cut.row.terms.len();
            chosen.push(cut);
        }
        if chosen.len() == MOST_CUTS {
            break;
        }
    }
    chosen.into_iter().map(|cut| cut.row).collect()
}
