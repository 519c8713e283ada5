//! A list spells a word that an automaton accepts, domain consistent.
//!
//! As in Pesant (2004), a value stays if it is on a path through the automaton unrolled over the list.

use std::sync::Arc;

use crate::propagation::{Conflict, Context, Cost, Event, Propagator, Setup, Status};
use crate::store::IntVar;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Step {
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
    pub(crate) steps: Arc<[Step]>,
}

impl Automaton {
    /// Each step is a state, a value, and the state that it leads to. States are of any ordered
    /// type, and a value with no step from a state is forbidden there.
    pub fn new<S: Ord>(
        start: S,
        steps: impl IntoIterator<Item = (S, i64, S)>,
        accepting: impl IntoIterator<Item = S>,
    ) -> Self {
        let mut numbers = std::collections::BTreeMap::from([(start, 0)]);
        let mut number = |state| {
            let next = numbers.len();
            *numbers.entry(state).or_insert(next)
        };
        let mut steps: Vec<Step> = steps
            .into_iter()
            .map(|(from, value, to)| Step { value, from: number(from), to: number(to) })
            .collect();
        steps.sort_unstable();
        let mut accepts = vec![false; numbers.len()];
        for state in accepting.into_iter().filter_map(|state| numbers.get(&state)) {
            accepts[*state] = true;
        }
        Self { accepting: accepts.into(), steps: steps.into() }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Regular {
    vars: Vec<IntVar>,
    automaton: Automaton,
    /// A layer of states before each variable, and one after the last.
    on_path: Vec<bool>,
    reached: Vec<bool>,
}

impl Regular {
    pub(crate) fn new(vars: Vec<IntVar>, automaton: Automaton) -> Self {
        let layers = vec![false; (vars.len() + 1) * automaton.accepting.len()];
        Self { vars, automaton, on_path: layers.clone(), reached: layers }
    }
}

impl Propagator for Regular {
    fn setup(&mut self, setup: &mut Setup<'_>) {
        setup.watch_all(&self.vars, Event::Any);
        setup.cost(Cost::High);
    }

    fn propagate(&mut self, context: &mut Context<'_>) -> Result<Status, Conflict> {
        let Self { vars, automaton: Automaton { accepting, steps }, on_path, reached } = self;
        let states = accepting.len();
        let by_value = || steps.chunk_by(|a, b| a.value == b.value);

        reached.fill(false);
        reached[0] = true;
        for (layer, &var) in vars.iter().enumerate() {
            let (before, after) = reached[layer * states..].split_at_mut(states);
            for step in by_value().filter(|it| context.contains(var, it[0].value)).flatten() {
                after[step.to] |= before[step.from];
            }
        }

        on_path.fill(false);
        on_path[vars.len() * states..].copy_from_slice(accepting);
        let mut supported = smallvec::SmallVec::<[i64; 32]>::new();
        for (layer, &var) in vars.iter().enumerate().rev() {
            let (before, after) = on_path[layer * states..].split_at_mut(states);
            for step in by_value().filter(|it| context.contains(var, it[0].value)).flatten() {
                if after[step.to] && reached[layer * states + step.from] {
                    before[step.from] = true;
                    if supported.last() != Some(&step.value) {
                        supported.push(step.value);
                    }
                }
            }
            context.keep_ranges(var, supported.drain(..).map(|value| value..=value))?;
        }
        if on_path[0] { Ok(Status::AtFixpoint) } else { Err(context.conflict()) }
    }
}
