//! Starting from a hint: it is assumed as a whole, and loses the values that stand in the way.

use fastrand::Rng;

use super::{ConflictDriven, Verdict};
use crate::learning::Fact;
use crate::propagation::limits::StopReason;
use crate::store::Decision;

/// The conflicts for the first try. Each that runs out of them drops a tenth of the hint, and gets more.
const FIRST_PATIENCE: u64 = 200;
const MOST_TRIES: usize = 200;

impl ConflictDriven {
    /// It is out of work if nothing near the hint was found. `hint` has each variable's value at its index.
    pub(super) fn repair(
        &mut self,
        hint: &[Option<i64>],
        seed: u64,
    ) -> Result<Verdict, StopReason> {
        let each =
            self.variables.iter().zip(hint).filter_map(|(own, value)| {
                own.facts(Decision::Equal((*value)?), &self.engine.values)
            });
        let (mut kept, mut rng) =
            (Vec::from_iter(each.flatten().filter(|&it| it != Fact::ALWAYS)), Rng::with_seed(seed));
        for &fact in &kept {
            if let Fact::True(lit) = fact {
                self.activity.prefer(lit);
            }
        }
        let mut patience = FIRST_PATIENCE;
        for tries in 1..=MOST_TRIES {
            match self.try_keeping(kept.clone(), patience)? {
                Verdict::Refuted if !self.engine.is_refuted => {
                    // The first tries give up one value each, and later ones ever more.
                    let core = Vec::from_iter(
                        self.core().iter().map(|&it| self.engine.trail.meaning_of(it)),
                    );
                    let dropped = &core[..core.len().min(1 + tries * tries / 100)];
                    kept.retain(|&it| {
                        !dropped.iter().any(|&own| self.engine.trail.meaning_of(it).implies(own))
                    });
                }
                Verdict::OutOfWork if patience < 8 * FIRST_PATIENCE => {
                    kept.retain(|_| rng.u8(..10) > 0);
                    patience += patience / 4;
                }
                verdict => return Ok(verdict),
            }
        }
        Ok(Verdict::OutOfWork)
    }
}
