//! Finds the literals of half-reified constraints that no other constraint minds being true.

use super::DefinitionFinder;
use crate::flat::{Flat, Reification, Relation, Statement};
use crate::store::IntVar;

/// How many constraints a change of one variable could break.
#[derive(Clone, Copy, Debug, Default)]
struct Locks {
    against_rising: u32,
    against_falling: u32,
}

impl Locks {
    fn against_raising(&mut self, view: IntVar) -> &mut u32 {
        if view.is_negated() { &mut self.against_falling } else { &mut self.against_rising }
    }
}

impl DefinitionFinder<'_> {
    pub(super) fn find_half_reified(&mut self) {
        let mut candidates = Vec::new();
        for (position, flat) in self.model.constraints.iter().enumerate() {
            if let Reification::Implied(literal) = flat.reification {
                candidates.push((position, literal));
            }
        }
        // The flattener writes `literal -> connective` as a clause of two literals.
        for (position, flat) in self.model.constraints.iter().enumerate() {
            if let (Statement::Clause(literals), Reification::Required) =
                (&flat.statement, flat.reification)
                && let [one, other] = literals[..]
            {
                candidates.push((position, 1 - one));
                candidates.push((position, 1 - other));
            }
        }

        let mut locks = self.locks();
        for (position, literal) in candidates {
            if !self.is_definition[position]
                && !self.is_objective(literal)
                && *locks[literal.index()].against_raising(literal) == 1
            {
                self.offer(literal, position);
            }
        }
    }

    fn locks(&self) -> Vec<Locks> {
        let mut locks = vec![Locks::default(); self.uses.len()];
        for (position, flat) in self.model.constraints.iter().enumerate() {
            let Some(views) = self.views_better_low(position, flat) else {
                for &index in self.mentions.get(position) {
                    locks[index as usize].against_rising += 2;
                    locks[index as usize].against_falling += 2;
                }
                continue;
            };
            for view in views {
                *locks[view.index()].against_raising(view) += 1;
            }
        }
        locks
    }

    /// If a constraint is monotone, views of all its variables such that lowering one never does harm.
    fn views_better_low(&self, position: usize, flat: &Flat) -> Option<Vec<IntVar>> {
        let signed = |weight: i128, var: IntVar| if weight > 0 { var } else { -var };
        let mut views = match flat.reification {
            Reification::Required => Vec::new(),
            Reification::Implied(literal) => vec![literal],
            Reification::Reified(_) => return None,
        };
        match &flat.statement {
            Statement::Clause(literals) => views.extend(literals.iter().map(|&one| 1 - one)),
            Statement::Linear(sum, Relation::AtMost) => {
                views.extend(sum.terms.iter().map(|&(weight, var)| signed(weight, var)));
            }
            Statement::Linear(sum, Relation::Equal) if self.defines_the_cost(position) => {
                let cost = self.model.cost()?;
                let &(own, _) = sum.terms.iter().find(|(_, var)| var.index() == cost.index())?;
                let direction = if cost.is_negated() { own.signum() } else { -own.signum() };
                views
                    .extend(sum.terms.iter().map(|&(weight, var)| signed(direction * weight, var)));
            }
            // Whatever else is implied, its literal is still better false.
            _ if !views.is_empty() => {
                for var in flat.statement.views() {
                    views.extend([var.underlying(), -var.underlying()]);
                }
            }
            _ => return None,
        }
        Some(views)
    }

    /// Whether a constraint defines the objective, and nothing else reads that.
    fn defines_the_cost(&self, position: usize) -> bool {
        self.model.objective.is_some_and(|objective| {
            self.definers[objective.index()] == Some(position)
                && self.uses[objective.index()].mentions == 1
        })
    }
}
