//! Where a flag and an annotation disagree, the flag wins and the annotation gets a warning.

use csp_core::{Propagation, Restarts, Traversal};

use super::Options;
use crate::diagnostic::Diagnostic;
use crate::natives::Native;
use crate::predicate::BuiltinPredicate;
use crate::program::Program;

impl Program {
    /// Drops the annotations that the options leave no room for. Returns a warning for each that
    /// will not be followed in full.
    pub(super) fn give_way_to(&mut self, options: &Options) -> Vec<Diagnostic> {
        let warnings = [
            self.overrule_strengths(options),
            self.overrule_phases(options),
            self.overrule_restarts(options),
        ];
        warnings.into_iter().flatten().collect()
    }

    /// Linear equations get no warning, since MiniZinc itself annotates those.
    fn overrule_strengths(&self, options: &Options) -> Option<Diagnostic> {
        if options.propagation == Propagation::Full {
            return None;
        }
        let all_different = BuiltinPredicate::Native(Native::AllDifferent);
        let annotated = self
            .calls
            .iter()
            .find(|call| call.predicate == all_different && call.level.is_some())?;
        Some(annotated.at.says("--propagation overrules the strengths that annotations ask for"))
    }

    fn overrule_phases(&mut self, options: &Options) -> Option<Diagnostic> {
        let at = self.strategy.phases_at?;
        if options.free_search && (options.name_one_search() || options.lists(self.goal)) {
            self.strategy.phases.clear();
            let cause = if options.name_one_search() {
                "the other flags name the search"
            } else {
                "it lists solutions"
            };
            return Some(at.says(format!("-f ignores the search annotation, since {cause}")));
        }
        let message = match (&options.variable_order, &options.value_order) {
            (None, None) => return None,
            (Some(_), None) => "--var overrules the search annotation's order of variables",
            (None, Some(_)) => "--value overrules the search annotation's order of values",
            (Some(_), Some(_)) => "--var and --value overrule the search annotation's orders",
        };
        Some(at.says(message))
    }

    fn overrule_restarts(&mut self, options: &Options) -> Option<Diagnostic> {
        let at = self.strategy.restarts_at?;
        let annotated = self.strategy.restarts;
        let flag = if options.restarts == annotated {
            return None;
        } else if options.restarts.is_some() {
            "--restarts"
        } else if options.traversal != Traversal::DepthFirst && annotated != Some(Restarts::NEVER) {
            "--traversal"
        } else if options.free_search {
            "-f"
        } else {
            return None;
        };
        self.strategy.restarts = None;
        Some(at.says(format!("{flag} overrules the annotation's restarts")))
    }
}
