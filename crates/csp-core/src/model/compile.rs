//! Checks a model and turns it into an engine.

use super::{Declaration, Model, ModelError};
use crate::propagation::engine::Engine;
use crate::propagation::network::NetworkBuilder;
use crate::store::{Domains, IntVar, Misuse};

impl Model {
    pub(crate) fn compile(&self) -> Result<Engine, ModelError> {
        self.declarations.iter().try_for_each(Declaration::check)?;
        let variables = self.declarations.iter().flat_map(|declaration| {
            declaration.indices.clone().map(|_| (declaration.owner, &declaration.domain))
        });
        let mut network = NetworkBuilder::new(Domains::new(variables));
        for (position, constraint) in self.constraints.iter().enumerate() {
            (network.add(constraint.propagator.clone()))
                .map_err(|(var, misuse)| self.describe(position, var, misuse))?;
        }
        Ok(Engine::new(network))
    }

    fn describe(&self, position: usize, var: IntVar, misuse: Misuse) -> ModelError {
        let name = self.constraints[position].name.as_deref();
        let constraint = name.map_or_else(|| format!("#{}", position + 1), String::from);
        let declaration = self.declarations.iter().find(|it| it.indices.contains(&var.index()));
        match (misuse, declaration) {
            (Misuse::Overflow, Some(declaration)) => {
                ModelError::Overflow { constraint, variable: declaration.name_of(var.index()) }
            }
            (Misuse::Overflow, None) if var.index() == IntVar::ZERO_INDEX => {
                ModelError::Overflow { constraint, variable: format!("{var:?}") }
            }
            _ => ModelError::ForeignVariable { constraint },
        }
    }
}

impl Declaration {
    fn check(&self) -> Result<(), ModelError> {
        let variable = || self.name_of(self.indices.start);
        if self.domain.overflowed() {
            Err(ModelError::ValueTooLarge { variable: variable() })
        } else if self.domain.runs().is_empty() {
            Err(ModelError::EmptyDomain { variable: variable() })
        } else {
            Ok(())
        }
    }

    fn name_of(&self, index: usize) -> String {
        if self.is_list {
            format!("{}[{}]", self.name, index - self.indices.start)
        } else {
            self.name.clone()
        }
    }
}
