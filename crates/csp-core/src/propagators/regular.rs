//! A list spells a word that an automaton accepts, domain consistent.
//!
//! As in Pesant (2004), a value stays if it is on a path through the automaton unrolled over the list.

use crate::domain::bitmap::{self, WORD_BITS};
use crate::flat::automaton::{Automaton, Step};
use crate::propagation::{Conflict, Context, Event, Propagator, Setup, Status, Trailed};
use crate::store::IntVar;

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
        let [state_words, step_words] =
            [automaton.accepting.len(), automaton.steps.len()].map(|it| it.div_ceil(WORD_BITS));
        let (unset, ends) = (Trailed::default(), vec![0; 2 * state_words]);
        Self {
            vars,
            automaton,
            state_words,
            step_words,
            states: unset,
            steps: unset,
            sizes: unset,
            ends,
            values: Vec::new(),
            backlog: Vec::new(),
        }
    }

    /// Drops the steps that have lost their value or a state, and then the values and the states
    /// that have no step. Returns whether states were lost before the layer, and after it.
    fn revise(&mut self, context: &mut Context<'_>, layer: usize) -> Result<[bool; 2], Conflict> {
        let (var, words) = (self.vars[layer], self.state_words);
        let states = self.states.nth(layer * words);
        context.spend(self.automaton.steps.len())?;
        self.ends.fill(0);
        self.values.clear();
        for word in 0..self.step_words {
            let (cell, around) =
                (self.steps.nth(layer * self.step_words + word), context.words(states, 2 * words));
            let mut lost = 0;
            for bit in bitmap::ones(context.word(cell)) {
                let Step { value, from, to } = self.automaton.steps[word * WORD_BITS + bit];
                let to = words * WORD_BITS + to;
                if !(bitmap::contains(around, from)
                    & bitmap::contains(around, to)
                    & context.contains(var, value))
                {
                    lost |= bitmap::bit(bit);
                    continue;
                }
                self.ends[from / WORD_BITS] |= bitmap::bit(from);
                self.ends[to / WORD_BITS] |= bitmap::bit(to);
                if self.values.last() != Some(&value) {
                    self.values.push(value);
                }
            }
            if lost != 0 {
                context.set_word(cell, context.word(cell) ^ lost);
            }
        }
        if context.size(var) > self.values.len() as u64 {
            context.keep_ranges(var, self.values.iter().map(|&value| value..=value))?;
        }
        context.set_word(self.sizes.nth(layer), self.values.len() as u64);

        let mut has_lost = [false; 2];
        for (word, &left) in self.ends.iter().enumerate() {
            if context.word(states.nth(word)) != left {
                context.set_word(states.nth(word), left);
                has_lost[usize::from(word >= words)] = true;
            }
        }
        Ok(has_lost)
    }
}

impl Propagator for Regular {
    fn setup(&mut self, setup: &mut Setup<'_>) {
        let (Automaton { accepting, steps }, layers) = (&self.automaton, self.vars.len());
        let mut states = vec![0; (layers + 1) * self.state_words];
        for (layer, words) in states.chunks_mut(self.state_words).enumerate() {
            let last = if layer == 0 { 0 } else { accepting.len() - 1 };
            if layer < layers {
                bitmap::fill(words, 0, last);
            } else {
                (0..=last).filter(|&it| accepting[it]).for_each(|it| bitmap::fill(words, it, it));
            }
        }
        let all_steps =
            |_| steps.len().checked_sub(1).into_iter().flat_map(|last| bitmap::masks(0, last));
        self.states = setup.trailed_list(states);
        self.steps = setup.trailed_list((0..layers).flat_map(all_steps).map(|(_, bits)| bits));
        self.sizes = setup.trailed_list(vec![0; layers]);
        setup.watch_all(&self.vars, Event::Any);
    }

    /// Losses travel forwards, and then backwards. What goes on the way back led nowhere, so it
    /// takes nothing from the layers after it.
    fn propagate(&mut self, context: &mut Context<'_>) -> Result<Status, Conflict> {
        if self.vars.is_empty() && !self.automaton.accepting[0] {
            return Err(context.conflict());
        }
        context.spend(self.vars.len())?;
        let mut is_due = false;
        self.backlog.clear();
        for layer in 0..self.vars.len() {
            if is_due || context.word(self.sizes.nth(layer)) != context.size(self.vars[layer]) {
                let [before, after] = self.revise(context, layer)?;
                self.backlog.extend(layer.checked_sub(1).filter(|_| before));
                is_due = after;
            }
        }
        while let Some(layer) = self.backlog.pop() {
            let [before, after] = self.revise(context, layer)?;
            if after && layer + 1 < self.vars.len() {
                // Its variable has changed through another view, which brings another run.
                context.set_word(self.sizes.nth(layer + 1), 0);
            }
            let earlier =
                layer.checked_sub(1).filter(|it| before && self.backlog.last() != Some(it));
            self.backlog.extend(earlier);
        }
        Ok(Status::AtFixpoint)
    }
}
