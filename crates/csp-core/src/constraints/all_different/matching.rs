//! The domain level, after Régin (1994).
//!
//! Match each variable to a value of its own. A variable can take another's value just when a
//! chain of moves then frees its old one or ends on a free value.

use crate::constraints::graph::Graph;
use crate::propagation::{Conflict, Context};
use crate::store::IntVar;

const NONE: usize = usize::MAX;

#[derive(Clone, Debug, Default)]
pub(super) struct Matching {
    /// The values of the narrow variables, ascending. Elsewhere a value is its position here.
    values: Vec<i64>,
    /// For each variable, its values. A wide one has none: it always finds a free value.
    options: Graph,
    holder: Vec<usize>,
    held: Vec<usize>,
    /// For each value that the current augmenting search has met, the variable that wants it.
    wanted_by: Vec<usize>,
    frontier: Vec<usize>,
    /// From each variable to the holders of its values. The last node stands for free values.
    moves: Graph,
}

impl Matching {
    pub(super) fn prune(
        &mut self,
        context: &mut Context<'_>,
        vars: &[IntVar],
    ) -> Result<(), Conflict> {
        let count = vars.len();
        self.list_options(context, vars);
        if !(0..count).all(|var| self.options.targets(var).is_empty() || self.augment(var)) {
            return Err(context.conflict());
        }

        self.moves.clear();
        for var in 0..count {
            let values = self.options.targets(var);
            let holders = values.iter().map(|&value| self.holder[value].min(count));
            self.moves.push(holders.chain(values.is_empty().then_some(count)));
        }
        self.moves.push(0..count);
        let component = self.moves.components();

        for holder in (0..count).filter(|&var| component[var] != component[count]) {
            let value = self.values[self.held[holder]];
            for (&var, _) in vars.iter().zip(component).filter(|&(_, &it)| it != component[holder])
            {
                context.remove(var, value)?;
            }
        }
        Ok(())
    }

    fn list_options(&mut self, context: &Context<'_>, vars: &[IntVar]) {
        let narrow_values = |&var: &IntVar| {
            (context.size(var) <= vars.len() as u64)
                .then(|| context.values(var))
                .into_iter()
                .flatten()
        };
        self.values.clear();
        self.values.extend(vars.iter().flat_map(narrow_values));
        self.values.sort_unstable();
        self.values.dedup();
        self.options.clear();
        for var in vars {
            self.options.push(
                narrow_values(var).map(|value| self.values.partition_point(|&it| it < value)),
            );
        }
        for (list, length) in [(&mut self.holder, self.values.len()), (&mut self.held, vars.len())]
        {
            list.clear();
            list.resize(length, NONE);
        }
    }

    /// Finds the variable a value by the shortest chain of moves.
    fn augment(&mut self, start: usize) -> bool {
        self.wanted_by.clear();
        self.wanted_by.resize(self.values.len(), NONE);
        self.frontier.clear();
        self.frontier.push(start);
        let mut visited = 0;
        while let Some(&var) = self.frontier.get(visited) {
            visited += 1;
            for &value in self.options.targets(var) {
                if self.wanted_by[value] != NONE {
                    continue;
                }
                self.wanted_by[value] = var;
                if self.holder[value] != NONE {
                    self.frontier.push(self.holder[value]);
                    continue;
                }
                let mut freed = value;
                while freed != NONE {
                    self.holder[freed] = self.wanted_by[freed];
                    freed = std::mem::replace(&mut self.held[self.wanted_by[freed]], freed);
                }
                return true;
            }
        }
        false
    }
}
