//! The weights of the requirements. One that stays broken gains weight until mending it is worth breaking others, as in
//! the breakout method (Morris, 1993). Old troubles are forgotten.

use super::graph::ScoreGraph;

/// A weight grows by 1, and by itself over this, so that weights can make up for violations of different scales.
const GROWTH_DIVISOR: u32 = 32;
/// The weights are halved after so many raises, and so many more for each weight above 1. So a
/// halving takes constant time for each raise.
const RAISES_PER_HALVING: usize = 64;
const RAISES_PER_HEAVY: usize = 4;
/// The weights are also halved when one passes this, so that none overflows.
const GREATEST: u32 = 1 << 30;

#[derive(Debug, Default)]
pub(super) struct RequirementWeights {
    /// The requirements whose weight is above 1.
    heavy: Vec<usize>,
    /// How often a weight was raised since the weights were last halved.
    raises: usize,
}

impl RequirementWeights {
    pub(super) fn raise(&mut self, requirement: usize, graph: &mut ScoreGraph) {
        let old = graph.weight(requirement);
        let new = old + 1 + old / GROWTH_DIVISOR;
        graph.set_weight(requirement, new);
        if old == 1 {
            self.heavy.push(requirement);
        }

        self.raises += 1;
        let is_due = self.raises > RAISES_PER_HALVING + RAISES_PER_HEAVY * self.heavy.len();
        if is_due || new > GREATEST {
            self.halve(graph);
        }
    }

    fn halve(&mut self, graph: &mut ScoreGraph) {
        for &requirement in &self.heavy {
            graph.set_weight(requirement, graph.weight(requirement).div_ceil(2));
        }
        self.heavy.retain(|&requirement| graph.weight(requirement) > 1);
        self.raises = 0;
    }
}
