//! Puts views of some variables in the place of others.

use smallvec::smallvec;

use crate::flat::{Flat, Reification, Relation, Statement, Sum, Variables};
use crate::store::IntVar;

/// By variable, what is to be read in its place.
#[derive(Debug)]
pub(super) struct Substitution(Vec<Option<IntVar>>);

impl Substitution {
    pub(super) fn new(variables: &Variables) -> Self {
        Self(vec![None; variables.len()])
    }

    /// The replacement must have no replacement of its own.
    pub(super) fn replace(&mut self, variable: usize, replacement: IntVar) {
        self.0[variable] = Some(replacement);
    }

    pub(super) fn replaces(&self, view: IntVar) -> bool {
        self.0[view.index()].is_some()
    }

    /// `None` if the view would overflow.
    pub(super) fn view(&self, view: IntVar, variables: &Variables) -> Option<IntVar> {
        let Some(replacement) = self.0[view.index()] else { return Some(view) };
        let signed = if view.is_negated() { -replacement } else { replacement };
        variables.checked(signed + view.offset()).ok()
    }

    /// `None` if the constraint names no variable that is replaced, or a number would overflow.
    pub(super) fn applied_to(&self, flat: &Flat, variables: &Variables) -> Option<Flat> {
        let mut is_named = flat.reification.literal().is_some_and(|literal| self.replaces(literal));
        flat.statement.visit_views(&mut |view| is_named |= self.replaces(view));
        if !is_named {
            return None;
        }

        let view = |view: &IntVar| self.view(*view, variables);
        let statement = match &flat.statement {
            Statement::Clause(literals) => {
                Statement::Clause(literals.iter().map(view).collect::<Option<_>>()?)
            }
            Statement::Parity(literals) => {
                Statement::Parity(literals.iter().map(view).collect::<Option<_>>()?)
            }
            Statement::Member(var, values) => Statement::Member(view(var)?, values.clone()),
            Statement::Linear(old, relation) => {
                let mut sum = Sum::constant(old.constant);
                for (weight, var) in &old.terms {
                    sum.add(*weight, view(var)?).ok()?;
                }
                sum.merge();
                variables.magnitude(&sum).ok()?;
                let is_definition =
                    flat.defines.is_some() && flat.reification == Reification::Required;
                if is_definition && sum.terms.len() < 2 {
                    return None;
                }
                comparison(sum, *relation)
            }
            Statement::Function { function, operands, result } => Statement::Function {
                function: *function,
                operands: operands.iter().map(view).collect::<Option<_>>()?,
                result: view(result)?,
            },
            Statement::Global(global) => {
                Statement::Global(global.try_map(&mut |term| view(term).ok_or(())).ok()?)
            }
            Statement::Propagator(_) => flat.statement.clone(),
        };
        let reification = match flat.reification {
            Reification::Required => Reification::Required,
            Reification::Implied(literal) => Reification::Implied(view(&literal)?),
            Reification::Reified(literal) => Reification::Reified(view(&literal)?),
        };
        Some(Flat { statement, reification, ..*flat })
    }
}

/// With one variable a comparison is a membership, and with none a clause that is plainly true or false.
pub(super) fn comparison(sum: Sum, relation: Relation) -> Statement {
    match sum.terms[..] {
        [] => Statement::Clause(smallvec![i64::from(relation.holds_for(sum.constant)).into()]),
        [(weight, var)] => Statement::Member(var, relation.solutions(weight, sum.constant)),
        _ => Statement::Linear(sum, relation),
    }
}
