//! Lays out the relations and the disequalities of up to 64 variables for
//! [one loop](crate::store::Domains::revise_in_chain), which needs no queue and no call for each relation.

use super::{BinaryRelation, RelationArc};
use crate::domain::bitmap;
use crate::propagation::arcs::DisequalityArcs;
use crate::store::{Clashes, Layouts, SourceClashes};

/// The disequalities must [fit a square](DisequalityArcs::fits_square).
pub(in crate::propagation) fn lay_out(
    relations: &[BinaryRelation],
    disequalities: &DisequalityArcs,
    layouts: &Layouts,
) -> Vec<SourceClashes> {
    let width = layouts.len();
    let mut square = Vec::with_capacity(width);
    for source in 0..width {
        // A wide variable has no targets.
        let bits = layouts.word_base(source).map_or(0, |_| layouts.width(source) as usize + 1);
        let mut merged = Clashes { targets: 0, reach: 1, rows: vec![0; bits * width] };
        for (bit, row) in merged.rows.chunks_mut(width).enumerate() {
            for (target, forbidden) in disequalities.removals(source, bit as u32) {
                merged.targets |= bitmap::bit(target);
                row[target] = forbidden;
            }
        }
        square.push(SourceClashes { merged, layers: Vec::new() });
    }

    for arc in relations.iter().flat_map(BinaryRelation::arcs) {
        let SourceClashes { merged, layers } = &mut square[arc.source()];
        add(arc, merged, width);

        let reach = arc.reach();
        if reach > 1 {
            let has_room = |layer: &Clashes| layer.targets & bitmap::bit(arc.target()) == 0;
            let number = layers.iter().position(has_room).unwrap_or(layers.len());
            if number == layers.len() {
                layers.push(Clashes { targets: 0, reach, rows: vec![0; merged.rows.len()] });
            }
            layers[number].reach = layers[number].reach.max(reach);
            add(arc, &mut layers[number], width);
        }
    }
    square
}

fn add(arc: RelationArc<'_>, clashes: &mut Clashes, width: usize) {
    clashes.targets |= bitmap::bit(arc.target());
    for (row, &forbidden) in clashes.rows.chunks_mut(width).zip(arc.rows()) {
        row[arc.target()] |= forbidden;
    }
}
