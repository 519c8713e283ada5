//! What search annotations ask for, in terms of csp-core's heuristics.

use csp_core::heuristics::{
    Decision, MaxValue, Median, MinValue, NamedVariableOrder, Random, SearchState, SplitHigh,
    SplitLow, ValueOrder,
};
use csp_core::{IntVar, Restarts};

use crate::diagnostic::Location;
use crate::value::Value;

#[derive(Clone, Debug, Default)]
pub(crate) struct SearchStrategy {
    pub(crate) phases: Vec<SearchPhase>,
    pub(crate) restarts: Option<Restarts>,
    /// What the warm starts say, in the order of the file.
    pub(crate) hints: Vec<Hint>,
    /// Where the first search annotation is, for a warning about it.
    pub(crate) phases_at: Option<Location>,
    /// Where the annotation of the restarts is.
    pub(crate) restarts_at: Option<Location>,
}

/// A value to try first.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Hint {
    pub(crate) variable: Value,
    pub(crate) value: i64,
}

#[derive(Clone, Debug)]
pub(crate) struct SearchPhase {
    pub(crate) variables: Vec<Value>,
    pub(crate) selection: VariableSelection,
    pub(crate) choice: ValueSelection,
}

/// A variable order, by its name in csp-core.
#[derive(Clone, Copy, Debug)]
pub(crate) struct VariableSelection {
    name: &'static str,
}

impl VariableSelection {
    pub(crate) const INPUT_ORDER: Self = Self { name: "input" };

    pub(crate) fn named(name: &str) -> Option<Self> {
        let name = match name {
            "input_order" => "input",
            "first_fail" => "first-fail",
            "anti_first_fail" => "anti-first-fail",
            "smallest" => "smallest",
            "largest" => "largest",
            "occurrence" => "degree",
            "most_constrained" => "first-fail-degree",
            "max_regret" => "max-regret",
            "dom_w_deg" => "dom-wdeg",
            "random_order" => "random",
            _ => return None,
        };
        Some(Self { name })
    }

    pub(crate) fn order(self) -> NamedVariableOrder {
        self.name.parse().expect("csp-core has each of these orders")
    }
}

impl Default for VariableSelection {
    fn default() -> Self {
        Self { name: "dom-wdeg" }
    }
}

/// A value order.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) enum ValueSelection {
    #[default]
    Min,
    Max,
    /// The nearest to the mean of the current bounds, and the lesser of two.
    Middle,
    Median,
    Random,
    Split,
    ReverseSplit,
    RandomSplit,
    /// The first run of values, or the lower half if there is just one.
    Interval,
    NotMin,
    NotMax,
    NotMedian,
    NotRandom,
}

impl ValueSelection {
    pub(crate) fn named(name: &str) -> Option<Self> {
        Some(match name {
            "indomain" | "indomain_min" => Self::Min,
            "indomain_max" => Self::Max,
            "indomain_middle" => Self::Middle,
            "indomain_median" => Self::Median,
            "indomain_random" => Self::Random,
            "indomain_split" => Self::Split,
            "indomain_reverse_split" => Self::ReverseSplit,
            "indomain_split_random" => Self::RandomSplit,
            "indomain_interval" => Self::Interval,
            "outdomain_min" => Self::NotMin,
            "outdomain_max" => Self::NotMax,
            "outdomain_median" => Self::NotMedian,
            "outdomain_random" => Self::NotRandom,
            _ => return None,
        })
    }
}

impl ValueOrder for ValueSelection {
    fn decide(&mut self, var: IntVar, state: &mut SearchState<'_>) -> Decision {
        match self {
            Self::Min => MinValue.decide(var, state),
            Self::Max => MaxValue.decide(var, state),
            Self::Middle => Decision::Equal(middle(var, state)),
            Self::Median => Median.decide(var, state),
            Self::Random => Random.decide(var, state),
            Self::Split => SplitLow.decide(var, state),
            Self::ReverseSplit => SplitHigh.decide(var, state),
            Self::RandomSplit if state.random(1) == 0 => SplitLow.decide(var, state),
            Self::RandomSplit => SplitHigh.decide(var, state),
            Self::Interval => {
                let first_end = state.ranges(var).next().map(|run| *run.end());
                match first_end {
                    Some(end) if end < state.max(var) => Decision::AtMost(end),
                    _ => SplitLow.decide(var, state),
                }
            }
            Self::NotMin => Decision::NotEqual(state.min(var)),
            Self::NotMax => Decision::NotEqual(state.max(var)),
            Self::NotMedian => excluding(Median.decide(var, state)),
            Self::NotRandom => excluding(Random.decide(var, state)),
        }
    }
}

/// Turns the decision for a value into the decision against it.
fn excluding(decision: Decision) -> Decision {
    match decision {
        Decision::Equal(value) => Decision::NotEqual(value),
        other => other,
    }
}

/// The value that is nearest to the mean of the bounds.
fn middle(var: IntVar, state: &SearchState<'_>) -> i64 {
    // Doubled, because the mean may fall between two integers.
    let twice_mean = i128::from(state.min(var)) + i128::from(state.max(var));
    let mean = twice_mean.div_euclid(2) as i64;
    let nearest = [state.at_or_below(var, mean), state.at_or_above(var, mean.saturating_add(1))];
    let distance = |&value: &i64| (2 * i128::from(value) - twice_mean).abs();
    nearest.into_iter().flatten().min_by_key(distance).unwrap_or(mean)
}
