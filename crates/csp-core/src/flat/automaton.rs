//! The automaton of a `regular` constraint.

use crate::sorting;
use std::collections::BTreeMap;
use std::sync::Arc;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct AutomatonStep {
    pub(crate) value: i64,
    pub(crate) from: usize,
    pub(crate) to: usize,
}

/// A finite automaton over integers, for [`regular`](crate::regular). It need not be deterministic.
#[derive(Clone, Debug)]
pub struct Automaton {
    /// For each state, whether it accepts. State 0 is the start.
    pub(crate) accepting: Arc<[bool]>,
    /// Ascending by value.
    pub(crate) steps: Arc<[AutomatonStep]>,
}

impl Automaton {
    /// Whether no state has two steps for one value.
    pub(crate) fn is_deterministic(&self) -> bool {
        self.steps
            .windows(2)
            .all(|pair| (pair[0].value, pair[0].from) != (pair[1].value, pair[1].from))
    }

    /// Each step is a state, a value, and the state that it leads to. States are of any ordered
    /// type, and a value with no step from a state is forbidden there.
    pub fn new<S: Ord>(
        start: S,
        steps: impl IntoIterator<Item = (S, i64, S)>,
        accepting: impl IntoIterator<Item = S>,
    ) -> Self {
        let mut numbers = BTreeMap::from([(start, 0)]);
        let mut number_or_add = |state| {
            let next = numbers.len();
            *numbers.entry(state).or_insert(next)
        };
        let mut numbered = Vec::new();
        for (from, value, to) in steps {
            numbered.push(AutomatonStep {
                value,
                from: number_or_add(from),
                to: number_or_add(to),
            });
        }
        sorting::sort_by(&mut numbered, Ord::cmp);
        numbered.dedup();

        let mut accepts = vec![false; numbers.len()];
        for state in accepting.into_iter().filter_map(|state| numbers.get(&state)) {
            accepts[*state] = true;
        }
        Self { accepting: accepts.into(), steps: numbered.into() }
    }
}
