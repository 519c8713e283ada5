//! A recorded search.

use csp_core::{Goal, IntVar, Model, StopReason};
use rustc_hash::FxHashMap;

use crate::entry::{NodeEntry, NodeOutcome, Step};
use crate::method::SearchMethod;
use crate::optimization::Optimization;

/// The nodes that a search visited. Make one with [`record`](Self::record), or with a
/// [`Recorder`](crate::Recorder).
#[derive(Clone, Debug)]
pub struct Tree {
    pub(crate) model: Model,
    title: String,
    /// `None` until the search has begun.
    pub(crate) method: Option<SearchMethod>,
    /// Each variable's position in the model.
    pub(crate) numbers: FxHashMap<IntVar, usize>,
    /// In the order of the search, so a node comes before all that is below it.
    pub(crate) entries: Vec<NodeEntry>,
    pub(crate) cut: Option<Cut>,
    pub(crate) stopped: Option<StopReason>,
    /// False for a search that was left paused at a solution.
    pub(crate) has_ended: bool,
    /// Why the search proves nothing, in the caller's words.
    doubt: Option<String>,
    pub(crate) has_later_search: bool,
    pub(crate) optimization: Option<Optimization>,
}

/// The limit that ended the recording.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Cut {
    Nodes,
    Removals,
}

/// How many nodes of each kind were recorded.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct NodeCounts {
    pub(crate) decisions: usize,
    pub(crate) failures: usize,
    pub(crate) solutions: usize,
}

impl Tree {
    pub(crate) fn of_root(model: &Model) -> Self {
        Self {
            model: model.clone(),
            title: "Search tree".into(),
            method: None,
            numbers: model.variables().zip(0..).collect(),
            entries: vec![NodeEntry::new(None, 0, Step::Start)],
            cut: None,
            stopped: None,
            has_ended: false,
            doubt: None,
            has_later_search: false,
            optimization: None,
        }
    }

    /// Sets the heading of the page and of the graph. If the search learns or has another traversal
    /// than depth-first, `by` and its [method](Self::method) are added, unless the title has that.
    #[must_use]
    pub fn titled(self, title: impl Into<String>) -> Self {
        Self { title: title.into(), ..self }
    }

    /// Sets what the objective of an optimisation is called, such as `cost` for `100 - x`.
    #[must_use]
    pub fn with_objective_name(mut self, name: impl Into<String>) -> Self {
        if let Some(optimization) = &mut self.optimization {
            optimization.name = name.into();
        }
        self
    }

    /// The kind of search that ran, such as `forward checking with backjumping`. `None` if it was
    /// stopped before it began.
    pub fn method(&self) -> Option<String> {
        self.method.map(|method| method.to_string())
    }

    /// Says that the search proves nothing even if it ran to its end, as when the model was only a
    /// part of the problem. `why` is a sentence, and joins the [notice](Self::notice).
    ///
    /// ```
    /// use csp_tree::Recorder;
    ///
    /// let mut model = csp_core::Model::new();
    /// let x = model.int("x", 0..=100);
    /// let (solver, recorder) = Recorder::attach(model.solver()?, 1000);
    /// assert_eq!(solver.maximize(x)?.last().map(|best| best.value(x)), Some(100));
    ///
    /// let tree = recorder.finish(None);
    /// assert!(tree.is_proved_optimal());
    /// assert!(!tree.inconclusive("Only values up to 100 were tried.").is_proved_optimal());
    /// # Ok::<(), csp_core::ModelError>(())
    /// ```
    #[must_use]
    pub fn inconclusive(self, why: impl Into<String>) -> Self {
        Self { doubt: Some(why.into()), ..self }
    }

    /// Whether the search went on past the nodes that were recorded.
    pub fn is_cut(&self) -> bool {
        self.cut.is_some()
    }

    /// Why the search ended early, if it did.
    pub fn stopped(&self) -> Option<StopReason> {
        self.stopped
    }

    /// In an optimisation, the objective's best value, even if it was found after the cut.
    pub fn best(&self) -> Option<i64> {
        self.optimization.as_ref()?.best
    }

    /// Whether the search proved that nothing beats [`best`](Self::best), even if after the cut.
    pub fn is_proved_optimal(&self) -> bool {
        self.best().is_some() && self.is_complete()
    }

    /// A few words for the reader, if the tree was cut, or the search ended early or proves nothing.
    /// Every format includes them.
    pub fn notice(&self) -> Option<String> {
        let mut sentences = Vec::new();
        sentences.extend(self.cut_notice());
        sentences.extend(self.stop_notice());
        sentences.extend(self.doubt.clone());
        if self.has_later_search {
            sentences.push("Only the first search was recorded.".into());
        }
        if sentences.is_empty() { None } else { Some(sentences.join(" ")) }
    }

    fn cut_notice(&self) -> Option<String> {
        let nodes = counted(self.entries.len() - 1, "node");
        Some(match self.cut? {
            Cut::Nodes => format!("The tree was cut at its limit of {nodes}: the search has more."),
            Cut::Removals => format!(
                "The tree was cut at {nodes}, whose removed values fill the room that the node \
                 limit allows: the search has more."
            ),
        })
    }

    fn stop_notice(&self) -> Option<String> {
        match self.stopped {
            Some(StopReason::SolutionLimit) if !self.is_cut() => {
                let solutions = counted(self.counts().solutions, "solution");
                Some(format!("The search stopped early, as asked, after {solutions}."))
            }
            Some(reason) => Some(format!("The search stopped early: {reason}.")),
            None if self.has_ended => None,
            None => Some("The search was not run to its end.".into()),
        }
    }

    pub(crate) fn heading(&self) -> String {
        match self.method {
            Some(method)
                if !method.is_chronological() && !self.title.contains(&method.to_string()) =>
            {
                format!("{} by {method}", self.title)
            }
            _ => self.title.clone(),
        }
    }

    /// Whether the search ran to its end.
    pub(crate) fn is_exhaustive(&self) -> bool {
        self.has_ended && self.stopped.is_none()
    }

    /// Whether the search covered the whole problem.
    pub(crate) fn is_complete(&self) -> bool {
        self.is_exhaustive() && self.doubt.is_none()
    }

    pub(crate) fn objective_name(&self) -> Option<&str> {
        Some(&self.optimization.as_ref()?.name)
    }

    pub(crate) fn goal(&self) -> Option<&Goal> {
        Some(&self.optimization.as_ref()?.goal)
    }

    /// How an optimisation came out.
    pub(crate) fn conclusion(&self) -> Option<String> {
        Some(self.optimization.as_ref()?.conclusion(self.is_complete(), self.is_cut()))
    }

    pub(crate) fn counts(&self) -> NodeCounts {
        let mut counts = NodeCounts::default();
        for entry in &self.entries {
            if matches!(entry.step, Step::Decide(..) | Step::Probe(_)) && !entry.is_asserted {
                counts.decisions += 1;
            }
            match entry.outcome {
                NodeOutcome::Open => {}
                NodeOutcome::Failure => counts.failures += 1,
                NodeOutcome::Solution => counts.solutions += 1,
            }
        }
        counts
    }

    /// The counts in words, then any notice and conclusion.
    pub(crate) fn closing_lines(&self) -> Vec<String> {
        let counts = self.counts();
        let decisions = counted(counts.decisions, "decision");
        let failures = counted(counts.failures, "failure");
        let solutions = counted(counts.solutions, "solution");

        let mut lines = vec![format!("{decisions}, {failures}, {solutions}")];
        lines.extend(self.notice());
        lines.extend(self.conclusion());
        lines
    }
}

/// Such as `1 node` or `2 nodes`.
fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
