//! Words of an automaton, and dictionary order.

use std::collections::BTreeMap;

use super::encoder::Encoder;
use crate::domain::Domain;
use crate::flat::automaton::{Automaton, AutomatonStep};
use crate::learning::Lit;
use crate::store::IntVar;

impl Encoder {
    pub(super) fn lexicographic(
        &mut self,
        on: Lit,
        first: &[IntVar],
        second: &[IntVar],
        is_strict: bool,
    ) {
        // While this is true, no earlier pair has settled it.
        let mut is_open = on;
        for (&x, &y) in first.iter().zip(second) {
            self.in_order(is_open, x, 0, y);
            let is_less = self.add_literal();
            let stays_open = self.add_literal();
            self.in_order(is_less, x, 1, y);
            self.clause(is_open, [is_less, stays_open]);
            self.clause(stays_open, [is_open]);
            self.clause(is_less, [is_open]);
            self.clause(is_less, [!stays_open]);
            is_open = stays_open;
        }
        self.clause(is_open, [Lit::constant(!is_strict)]);
    }

    /// Unrolls the automaton, with a literal for each state and each step that some word can use at
    /// each place. It is domain consistent. Returns whether there was room for it.
    pub(super) fn regular(&mut self, on: Lit, word: &[IntVar], automaton: &Automaton) -> bool {
        let size = automaton.steps.len() + automaton.accepting.len();
        if !self.affords(word.len().saturating_mul(size)) {
            return false;
        }
        let layers = self.usable_steps(word, automaton);
        if !self.affords(8 * layers.iter().map(Vec::len).sum::<usize>()) {
            return false;
        }

        if word.is_empty() {
            self.clause(on, [Lit::constant(automaton.accepting[0])]);
        }
        let mut states = BTreeMap::from([(0, on)]);
        for (&var, steps) in word.iter().zip(layers) {
            states = self.layer(on, var, steps, &states);
        }
        true
    }

    /// States one place of a word. It takes the literals of the states before, and returns those after.
    fn layer(
        &mut self,
        on: Lit,
        var: IntVar,
        steps: Vec<AutomatonStep>,
        before: &BTreeMap<usize, Lit>,
    ) -> BTreeMap<usize, Lit> {
        self.member(on, var, &Domain::from_iter(steps.iter().map(|step| step.value)));

        // A step implies its state before, its value and its state after. Each of those needs a step.
        let mut after = BTreeMap::new();
        let mut supports: [BTreeMap<Lit, Vec<Lit>>; 3] = Default::default();
        for AutomatonStep { value, from, to } in steps {
            let step = self.add_literal();
            let taken = self.equals(var, value);
            let reached = *after.entry(to).or_insert_with(|| self.add_literal());
            for (lit, supports) in [before[&from], taken, reached].into_iter().zip(&mut supports) {
                self.clause(step, [lit]);
                supports.entry(lit).or_default().push(step);
            }
        }
        for (lit, steps) in supports.into_iter().flatten() {
            self.clause(on, steps.into_iter().chain([!lit]));
        }
        after
    }

    /// For each place, the steps on some path from the start to an accepting state.
    fn usable_steps(&self, word: &[IntVar], automaton: &Automaton) -> Vec<Vec<AutomatonStep>> {
        let mut layers = Vec::new();
        let mut is_reached = vec![false; automaton.accepting.len()];
        is_reached[0] = true;
        for &var in word {
            let is_usable =
                |step: &AutomatonStep| is_reached[step.from] && self.may_be(var, step.value);
            let steps = Vec::from_iter(automaton.steps.iter().copied().filter(is_usable));
            is_reached.fill(false);
            for step in &steps {
                is_reached[step.to] = true;
            }
            layers.push(steps);
        }

        let mut can_finish = automaton.accepting.to_vec();
        for steps in layers.iter_mut().rev() {
            steps.retain(|step| can_finish[step.to]);
            can_finish.fill(false);
            for step in steps {
                can_finish[step.from] = true;
            }
        }
        layers
    }
}
