//! A relaxation's solution, in the user's variables.

use super::Relaxation;
use super::columns::Amount;
use super::columns::INTEGER_TOLERANCE;
use crate::learning::{LearningEngine, Representation};

#[derive(Debug)]
pub(crate) struct Leanings {
    /// It is `None` for a variable of which the relaxation says nothing.
    pub(crate) by_variable: Vec<Option<Leaning>>,
    /// From 0 to 1, how much the relaxation is likely to know of the best solution.
    pub(crate) promise: f64,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Leaning {
    /// The value that the solution has most of, and how much, up to 1.
    value: i64,
    share: f64,
    /// About how much the bound would rise with another value.
    pub(crate) firmness: f64,
}

impl Leaning {
    pub(crate) fn is_sure_of(self, value: i64) -> bool {
        self.value == value && self.share > 1.0 - INTEGER_TOLERANCE
    }
}

impl Relaxation {
    /// By variable. `None` unless it has been solved.
    pub(crate) fn leanings(
        &self,
        variables: &[Representation],
        engine: &mut LearningEngine,
    ) -> Option<Vec<Option<Leaning>>> {
        self.solved_for?;
        engine.budget.charge(8 * (variables.len() + self.columns.len()));
        Some(variables.iter().map(|&variable| self.leaning(variable, engine)).collect())
    }

    fn leaning(&self, variable: Representation, engine: &LearningEngine) -> Option<Leaning> {
        let side = match variable {
            Representation::Boolean { lit, low } => {
                return self.rounded(Amount::Literal(lit), low, engine);
            }
            Representation::Integer(side) => side,
        };

        // The mean of some choices may be none of them, so the literals of values come first.
        let mut choices = Vec::new();
        for choice in engine.values.literals_from(side, i64::MIN) {
            let amount = Amount::Literal(choice.lit);
            if let Some(column) = self.columns.find(amount) {
                let share = self.value_of(amount, engine)?;
                choices.push(Leaning {
                    value: choice.value,
                    share,
                    firmness: self.program.reduced_cost(column).abs(),
                });
            }
        }
        let likeliest =
            choices.iter().copied().max_by(|one, other| one.share.total_cmp(&other.share));
        let Some(likeliest) = likeliest.filter(|likeliest| likeliest.share > INTEGER_TOLERANCE)
        else {
            return self.rounded(Amount::Side(side), 0, engine);
        };
        let others = choices.iter().filter(|choice| choice.value != likeliest.value);
        let cheapest_other = others.map(|choice| choice.firmness).reduce(f64::min).unwrap_or(0.0);
        Some(Leaning { firmness: likeliest.firmness + cheapest_other, ..likeliest })
    }

    fn rounded(&self, amount: Amount, offset: i64, engine: &LearningEngine) -> Option<Leaning> {
        let value = self.value_of(amount, engine)?;
        Some(Leaning {
            value: offset.saturating_add(value.round() as i64),
            share: 1.0 - (value - value.round()).abs(),
            firmness: self
                .columns
                .find(amount)
                .map_or(f64::MAX, |column| self.program.reduced_cost(column).abs()),
        })
    }

    fn value_of(&self, amount: Amount, engine: &LearningEngine) -> Option<f64> {
        self.columns.value(amount, |column| self.program.value(column), &engine.trail)
    }
}
