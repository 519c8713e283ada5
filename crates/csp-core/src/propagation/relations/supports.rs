//! All the relations from one source, as a propagator.

use std::cmp::Reverse;
use std::sync::Arc;

use super::{BinaryRelation, RelationArc, unsupported};
use crate::domain::bitmap;
use crate::propagation::provenance::ConstraintId;
use crate::propagation::{Conflict, Context, Cost, Event, Propagator, Setup, Status};
use crate::sorting;

#[derive(Clone, Copy, Debug)]
struct Target {
    index: u32,
    /// As [`RelationArc::reach`].
    reach: u32,
    id: ConstraintId,
}

#[derive(Clone, Debug)]
pub(in crate::propagation) struct Supports {
    source: usize,
    /// The furthest reach first.
    targets: Arc<[Target]>,
    /// The [rows](RelationArc::rows) of each target in turn.
    rows: Arc<[u64]>,
    rows_per_target: usize,
}

impl Supports {
    /// One for each source. The ids are those of the relations.
    pub(in crate::propagation) fn all(
        relations: &[BinaryRelation],
        ids: &[ConstraintId],
    ) -> Vec<Self> {
        let mut arcs = Vec::with_capacity(2 * relations.len());
        for (relation, &id) in relations.iter().zip(ids) {
            for arc in relation.arcs() {
                arcs.push((
                    arc,
                    Target { index: arc.target() as u32, reach: arc.reach() as u32, id },
                ));
            }
        }
        sorting::sort_by_key(&mut arcs, |(arc, target)| (arc.source(), Reverse(target.reach)));
        arcs.chunk_by(|(arc, _), (next, _)| arc.source() == next.source()).map(Self::new).collect()
    }

    fn new(arcs: &[(RelationArc<'_>, Target)]) -> Self {
        let (first, _) = arcs[0];
        Self {
            source: first.source(),
            targets: arcs.iter().map(|&(_, target)| target).collect(),
            rows: arcs.iter().flat_map(|(arc, _)| arc.rows()).copied().collect(),
            rows_per_target: first.rows().len(),
        }
    }
}

impl Propagator for Supports {
    fn setup(&mut self, setup: &mut Setup<'_>) {
        setup.watch(setup.layouts.handle(self.source), Event::Any);
        for target in self.targets.iter() {
            setup.read(target.index as usize);
        }
        setup.skip_last_check();
        setup.cost(Cost::Constant);
    }

    fn propagate(&mut self, context: &mut Context<'_>) -> Result<Status, Conflict> {
        let values = context.word_at(self.source);
        let size = bitmap::size(values);
        for (target, rows) in self.targets.iter().zip(self.rows.chunks(self.rows_per_target)) {
            if size > target.reach.into() {
                break;
            }
            context.spend(2)?;
            let index = target.index as usize;
            let lost = unsupported(context.word_at(index), values, rows);
            context
                .keep_bits(index, !lost)
                .map_err(|conflict| context.blame(target.id, conflict))?;
        }
        Ok(Status::AtFixpoint)
    }
}
