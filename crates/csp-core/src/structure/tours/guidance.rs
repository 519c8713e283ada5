//! What comparisons of one quantity at two nodes say of the paths. That only guides the moves, so it covers no requirement.
//!
//! | A comparison | Is |
//! |---|---|
//! | An equation at two stops, of a quantity that is the same all along a path | Partners, such as a pickup and its delivery |
//! | An inequality at two partners | Their order |
//! | An inequality at two anchors | A limit on a path's span |

use rustc_hash::{FxHashMap, FxHashSet};

use super::links::Link;
use super::{Partner, Tours};

/// `comparisons` are those of two variables that name no arc.
pub(super) fn read(comparisons: &[Link], tours: &mut Tours) {
    // By variable, the position of its quantity and its node.
    let mut places = FxHashMap::default();
    for (number, quantity) in tours.quantities.iter().enumerate() {
        for (node, view) in quantity.views.iter().enumerate() {
            if let Some(view) = view.filter(|view| !view.is_negated()) {
                places.insert(view.index(), (number, node));
            }
        }
    }

    let mut together = Vec::new();
    let mut in_order = FxHashSet::default();
    for link in comparisons {
        let [one, other] = [link.added, link.subtracted].map(|variable| places.get(&variable?));
        let (Some(&(number, one)), Some(&(same, other))) = (one, other) else { continue };
        if number != same {
            continue;
        }
        let quantity = &mut tours.quantities[number];
        if tours.is_anchor[one] || tours.is_anchor[other] {
            let is_span = tours.is_anchor[one]
                && quantity.is_arrived_at[one]
                && !quantity.is_arrived_at[other];
            if is_span && !link.is_exact {
                quantity.spans[other] = link.constant.checked_neg();
            }
            continue;
        }
        let keeps_its_value = |from: usize, to: usize| {
            let is_exact = quantity.is_exact.as_ref().is_some_and(|exact| exact.at(from, to) == 1);
            is_exact && quantity.step(from, to) == 0
        };
        let is_label = keeps_its_value(one, other) || keeps_its_value(other, one);
        if is_label && link.is_exact && link.constant == 0 {
            together.push([one, other]);
        } else if !is_label && !link.is_exact && link.constant >= 0 {
            in_order.insert([one, other]);
        }
    }

    tours.partners = vec![Vec::new(); tours.nodes()];
    for [own, stop] in together.into_iter().flat_map(|[one, other]| [[one, other], [other, one]]) {
        let [is_earlier, is_later] =
            [[stop, own], [own, stop]].map(|pair| in_order.contains(&pair));
        tours.partners[own].push(Partner { stop, is_earlier, is_later });
    }
}
