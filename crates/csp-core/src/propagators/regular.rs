//! A list spells a word that an automaton accepts, domain consistent.
//!
//! This is the layered graph of Pesant (2004):
//!
//! 1. Unroll the automaton over the list, with a copy of its steps for each variable.
//! 2. A step stays while its variable has its value, and the states at both its ends stay.
//! 3. A value or a state stays while some step has it.

use super::bit_view::full_words;
use crate::domain::bitmap::{self, WORD_BITS};
use crate::flat::automaton::{Automaton, AutomatonStep};
use crate::propagation::{Conflict, Context, Cost, Event, Propagator, Setup, Status, Trailed};
use crate::store::IntVar;

/// On which sides of a layer its revision has removed states.
#[derive(Clone, Copy, Debug, Default)]
struct LostStates {
    before: bool,
    after: bool,
}

/// A *layer* is a variable with the steps that it can still take, between two sets of states.
#[derive(Clone, Debug)]
pub(crate) struct Regular {
    vars: Vec<IntVar>,
    automaton: Automaton,
    /// Words in a set of states, and in a set of steps.
    state_words: usize,
    step_words: usize,
    /// A set before each layer, and one after the last.
    states: Trailed,
    steps: Trailed,
    /// Each variable's size when its layer was last revised, and 0 before that.
    sizes: Trailed,
    /// Scratch: the states that a layer's steps leave and reach, then the values that they take.
    ends: Vec<u64>,
    values: Vec<i64>,
    /// Scratch: the layers that have lost states after them, ascending.
    backlog: Vec<usize>,
}

impl Regular {
    pub(crate) fn new(vars: Vec<IntVar>, automaton: Automaton) -> Self {
        let state_words = automaton.accepting.len().div_ceil(WORD_BITS);
        let step_words = automaton.steps.len().div_ceil(WORD_BITS);
        Self {
            vars,
            automaton,
            state_words,
            step_words,
            states: Trailed::default(),
            steps: Trailed::default(),
            sizes: Trailed::default(),
            ends: vec![0; 2 * state_words],
            values: Vec::new(),
            backlog: Vec::new(),
        }
    }

    /// The sets of states before any run: the start first, the accepting states last, and all
    /// states in between.
    fn initial_states(&self) -> Vec<u64> {
        let accepting = &self.automaton.accepting;
        let layers = self.vars.len();
        let mut states = vec![0; (layers + 1) * self.state_words];
        for (layer, words) in states.chunks_mut(self.state_words).enumerate() {
            let last = if layer == 0 { 0 } else { accepting.len() - 1 };
            if layer < layers {
                bitmap::fill(words, 0, last);
            } else {
                for state in (0..=last).filter(|&state| accepting[state]) {
                    bitmap::fill(words, state, state);
                }
            }
        }
        states
    }

    /// Drops the steps that have lost their value or a state, and then the values and the states
    /// that have no step.
    fn revise(&mut self, context: &mut Context<'_>, layer: usize) -> Result<LostStates, Conflict> {
        context.spend(self.automaton.steps.len())?;
        match self.state_words {
            1 => self.drop_steps(context, layer, 1),
            words => self.drop_steps(context, layer, words),
        }

        let var = self.vars[layer];
        if context.size(var) > self.values.len() as u64 {
            context.keep_ranges(var, self.values.iter().map(|&value| value..=value))?;
        }
        context.set_word(self.sizes.nth(layer), self.values.len() as u64);

        let states = self.states.nth(layer * self.state_words);
        let mut lost = LostStates::default();
        for (word, &left) in self.ends.iter().enumerate() {
            if context.word(states.nth(word)) != left {
                context.set_word(states.nth(word), left);
                lost.before |= word < self.state_words;
                lost.after |= word >= self.state_words;
            }
        }
        Ok(lost)
    }

    /// Step 2 for one layer. It fills `ends` and `values` from the steps that stay. `state_words` is
    /// constant for the commonest automata, whose states fit one.
    #[inline(always)]
    fn drop_steps(&mut self, context: &mut Context<'_>, layer: usize, state_words: usize) {
        let var = self.vars[layer];
        let states = self.states.nth(layer * state_words);
        let word_of = |state: usize| if state_words == 1 { 0 } else { state / WORD_BITS };
        let (leaving, reaching) = self.ends[..2 * state_words].split_at_mut(state_words);
        leaving.fill(0);
        reaching.fill(0);
        self.values.clear();

        // The steps ascend by value, so each value is looked up once.
        let mut latest = None;
        let mut has_latest = false;
        for (word, steps) in self.automaton.steps.chunks(WORD_BITS).enumerate() {
            let cell = self.steps.nth(layer * self.step_words + word);
            let (before, after) = context.words(states, 2 * state_words).split_at(state_words);
            let mut lost = 0;
            for bit in bitmap::ones(context.word(cell)) {
                let AutomatonStep { value, from, to } = steps[bit];
                if latest != Some(value) {
                    latest = Some(value);
                    has_latest = context.contains(var, value);
                }
                let stays = has_latest
                    && before[word_of(from)] & bitmap::bit(from) != 0
                    && after[word_of(to)] & bitmap::bit(to) != 0;
                if !stays {
                    lost |= bitmap::bit(bit);
                    continue;
                }
                leaving[word_of(from)] |= bitmap::bit(from);
                reaching[word_of(to)] |= bitmap::bit(to);
                if self.values.last() != Some(&value) {
                    self.values.push(value);
                }
            }
            if lost != 0 {
                context.set_word(cell, context.word(cell) ^ lost);
            }
        }
    }
}

impl Propagator for Regular {
    fn setup(&mut self, setup: &mut Setup<'_>) {
        let layers = self.vars.len();
        let steps = self.automaton.steps.len();
        self.states = setup.trailed_list(self.initial_states());
        self.steps = setup.trailed_list((0..layers).flat_map(|_| full_words(steps)));
        self.sizes = setup.trailed_list(vec![0; layers]);
        setup.watch_all(&self.vars, Event::Any);
        setup.cost(Cost::High);
    }

    /// Losses travel forwards, and then backwards. What goes on the way back led nowhere, so it
    /// takes nothing from the layers after it.
    fn propagate(&mut self, context: &mut Context<'_>) -> Result<Status, Conflict> {
        if self.vars.is_empty() && !self.automaton.accepting[0] {
            return Err(context.conflict());
        }
        context.spend(self.vars.len())?;

        let mut has_lost_states = false;
        self.backlog.clear();
        for layer in 0..self.vars.len() {
            if has_lost_states
                || context.word(self.sizes.nth(layer)) != context.size(self.vars[layer])
            {
                let lost = self.revise(context, layer)?;
                if lost.before && layer > 0 {
                    self.backlog.push(layer - 1);
                }
                has_lost_states = lost.after;
            }
        }

        while let Some(layer) = self.backlog.pop() {
            let lost = self.revise(context, layer)?;
            if lost.after && layer + 1 < self.vars.len() {
                // The layer's variable has changed through another view, which brings another run.
                context.set_word(self.sizes.nth(layer + 1), 0);
            }
            if lost.before && layer > 0 && self.backlog.last() != Some(&(layer - 1)) {
                self.backlog.push(layer - 1);
            }
        }
        Ok(Status::AtFixpoint)
    }
}
