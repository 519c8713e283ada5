//! What a model keeps of the last time that its possible values were found, for a setter who changes one clue.

use std::fmt;
use std::sync::{Arc, Mutex, Weak};

use rustc_hash::FxHashSet;

use super::constraints::{ConstraintIdentity, Constraints};
use super::declaration::Declaration;
use crate::domain::Domain;
use crate::locks::locked;
use crate::store::IntVar;

/// What was found under some constraints.
#[derive(Clone, Debug, Default)]
pub(crate) struct PossibleValues {
    /// Each has the value of every variable, at its index.
    pub(crate) solutions: Vec<Arc<[i64]>>,
    /// Every solution has these variables within these domains.
    pub(crate) restrictions: Vec<(IntVar, Domain)>,
    /// Whether the search needed to learn.
    pub(crate) was_hard: bool,
}

/// It keeps no constraint alive, so a closure may hold a clone of its own model.
struct Remembered {
    declarations: Weak<Vec<Declaration>>,
    constraints: FxHashSet<ConstraintIdentity>,
    found: PossibleValues,
}

/// A model shares it with its clones, and so with its solvers.
#[derive(Clone, Default)]
pub(super) struct Memory(Arc<Mutex<Option<Arc<Remembered>>>>);

impl fmt::Debug for Memory {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Memory")
    }
}

impl Memory {
    pub(super) fn keep(
        &self,
        declarations: &Arc<Vec<Declaration>>,
        constraints: &Constraints,
        found: PossibleValues,
    ) {
        let declarations = Arc::downgrade(declarations);
        let constraints = constraints.identities().collect();
        *locked(&self.0) = Some(Arc::new(Remembered { declarations, constraints, found }));
    }

    /// Nothing is recalled for other variables, and no restriction if a constraint has been dropped since.
    pub(super) fn recall(
        &self,
        declarations: &Arc<Vec<Declaration>>,
        constraints: &Constraints,
    ) -> Option<(PossibleValues, Constraints)> {
        let remembered = locked(&self.0).clone()?;
        if remembered.declarations.as_ptr() != Arc::as_ptr(declarations) {
            return None;
        }

        let mut found = remembered.found.clone();
        if !remembered.constraints.is_subset(&constraints.identities().collect()) {
            found.restrictions.clear();
        }
        Some((found, constraints.without(&remembered.constraints)))
    }
}
