//! Settings that cannot go together.

use super::Solver;
use crate::search::{Learning, Traversal};

const DEPTH_FIRST: &str = "the depth-first traversal";
const UNOBSERVED: &str = "a search that no observer or tree records";

/// A setting that has no effect beside the others, from [`Solver::check_settings`].
///
/// It prints as the name of that setting, and then what it needs.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{setting} needs {need}")]
pub struct SettingsError {
    setting: String,
    need: &'static str,
}

impl Solver {
    /// Whether every setting takes effect. Where two cannot go together, a search prefers one and
    /// still gives the right answer, so ask this if the settings come from a user.
    ///
    /// ```
    /// use csp_core::{Learning, Model, Propagation};
    ///
    /// let solver = Model::new().solver()?.learning(Learning::Always);
    /// assert!(solver.check_settings().is_ok());
    ///
    /// let weaker = solver.propagation(Propagation::ForwardChecking);
    /// let clash = weaker.check_settings().unwrap_err();
    /// assert_eq!(clash.to_string(), "learning always needs full propagation");
    /// # Ok::<(), csp_core::ModelError>(())
    /// ```
    ///
    /// # Errors
    ///
    /// The first setting that gives way to another.
    pub fn check_settings(&self) -> Result<(), SettingsError> {
        let plan = &self.plan;
        let is_depth_first = plan.traversal == Traversal::DepthFirst;
        let is_observed = plan.observer.is_some();
        let refuse = |setting: &str, need| Err(SettingsError { setting: setting.into(), need });

        if let Some(need) = self.need_of_learning() {
            return refuse(&format!("learning {}", plan.learning), need);
        }
        if plan.learning == Learning::InTurns && is_observed {
            return refuse("learning in-turns", UNOBSERVED);
        }
        if plan.traversal == Traversal::Backjumping
            && plan.textbook.is_none()
            && plan.learning == Learning::Never
        {
            let need = "backtracking or forward checking, or else learning";
            return refuse("traversal backjumping", need);
        }
        if plan.restarts.as_ref().is_some_and(|policy| !policy.is_never()) && !is_depth_first {
            return refuse("restarts", DEPTH_FIRST);
        }
        if self.threads != 1 && !is_depth_first {
            return refuse("threads", DEPTH_FIRST);
        }
        if self.threads != 1 && is_observed {
            return refuse("threads", UNOBSERVED);
        }
        let has_portfolio = plan.is_free() && plan.may_learn() && !is_observed;
        if !plan.neighbourhoods.is_empty() && !has_portfolio {
            return refuse("neighbourhood", "a free search that learns");
        }
        Ok(())
    }

    /// What the strength and the traversal lack for the learning that was asked for.
    fn need_of_learning(&self) -> Option<&'static str> {
        let plan = &self.plan;
        match (plan.learning, plan.traversal) {
            (Learning::Auto | Learning::Never, _) => None,
            _ if plan.textbook.is_some() => Some("full propagation"),
            (_, Traversal::DepthFirst) | (Learning::Always, Traversal::Backjumping) => None,
            (Learning::Always, _) => Some("the depth-first traversal or backjumping"),
            (Learning::InTurns, _) => Some(DEPTH_FIRST),
        }
    }
}
