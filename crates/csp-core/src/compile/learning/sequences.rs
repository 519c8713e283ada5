//! Words of an automaton, and dictionary order.

use std::collections::BTreeMap;

use super::encoder::Encoder;
use crate::domain::Domain;
use crate::flat::automaton::{Automaton, Step};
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
            let [is_less, stays_open] = [(); 2].map(|()| self.add_literal());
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
        if !self
            .affords(word.len().saturating_mul(automaton.steps.len() + automaton.accepting.len()))
        {
            return false;
        }
        let layers = self.usable_steps(word, automaton);
        if !self.affords(8 * layers.iter().map(Vec::len).sum::<usize>()) {
            return false;
        } else if word.is_empty() {
            self.clause(on, [Lit::constant(automaton.accepting[0])]);
        }
        let mut states = BTreeMap::from([(0, on)]);
        for (&var, steps) in word.iter().zip(layers) {
            let mut next = BTreeMap::new();
            // Each literal, with the steps of which it needs one.
            let mut supports = [(); 3].map(|()| BTreeMap::<Lit, Vec<Lit>>::new());
            self.member(on, var, &Domain::from_iter(steps.iter().map(|it| it.value)));
            for Step { value, from, to } in steps {
                let (step, taken) = (self.add_literal(), self.equals(var, value));
                let ends =
                    [states[&from], taken, *next.entry(to).or_insert_with(|| self.add_literal())];
                for (lit, supports) in ends.into_iter().zip(&mut supports) {
                    self.clause(step, [lit]);
                    supports.entry(lit).or_default().push(step);
                }
            }
            for (lit, steps) in supports.into_iter().flatten() {
                self.clause(on, steps.into_iter().chain([!lit]));
            }
            states = next;
        }
        true
    }

    /// For each place, the steps on some path from the start to an accepting state.
    fn usable_steps(&self, word: &[IntVar], automaton: &Automaton) -> Vec<Vec<Step>> {
        let marked = |states: &mut dyn Iterator<Item = usize>| {
            let mut marks = vec![false; automaton.accepting.len()];
            states.for_each(|state| marks[state] = true);
            marks
        };
        let (mut layers, mut is_reached) = (Vec::new(), marked(&mut [0].into_iter()));
        for &var in word {
            let steps = automaton
                .steps
                .iter()
                .filter(|it| is_reached[it.from] && self.may_be(var, it.value));
            let steps = Vec::from_iter(steps.copied());
            is_reached = marked(&mut steps.iter().map(|it| it.to));
            layers.push(steps);
        }
        let mut can_finish = automaton.accepting.to_vec();
        for steps in layers.iter_mut().rev() {
            steps.retain(|it| can_finish[it.to]);
            can_finish = marked(&mut steps.iter().map(|it| it.from));
        }
        layers
    }
}
