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
        let is_deterministic = automaton.is_deterministic();
        let mut states = BTreeMap::from([(0, on)]);
        for (&var, steps) in word.iter().zip(layers) {
            states = self.layer(on, var, steps, &states, is_deterministic);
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
        is_deterministic: bool,
    ) -> BTreeMap<usize, Lit> {
        self.member(on, var, &Domain::from_iter(steps.iter().map(|step| step.value)));

        // Each state before, each value and each state after holds just if one of its steps is taken. So a state
        // with only one step shares its literal.
        let mut ways_out = BTreeMap::<usize, usize>::new();
        for step in &steps {
            *ways_out.entry(step.from).or_default() += 1;
        }
        let mut leaving = BTreeMap::<usize, Vec<Lit>>::new();
        let mut reading = BTreeMap::<i64, Vec<Lit>>::new();
        let mut arriving = BTreeMap::<usize, Vec<Lit>>::new();
        for AutomatonStep { value, from, to } in steps {
            let is_taken = if ways_out[&from] == 1 { before[&from] } else { self.add_literal() };
            leaving.entry(from).or_default().push(is_taken);
            reading.entry(value).or_default().push(is_taken);
            arriving.entry(to).or_default().push(is_taken);
        }

        for (from, steps) in leaving {
            self.union(on, before[&from], &steps, is_deterministic);
        }
        for (value, steps) in reading {
            let is_read = self.equals(var, value);
            self.union(on, is_read, &steps, is_deterministic);
        }
        let mut after = BTreeMap::new();
        for (to, steps) in arriving {
            let is_reached = if let [only] = steps[..] { only } else { self.add_literal() };
            self.union(on, is_reached, &steps, is_deterministic);
            after.insert(to, is_reached);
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
