//! The built-in orders by name, for a command line or a settings file.

use std::any::Any;
use std::fmt;
use std::str::FromStr;

use super::boxed::{AnyValueOrder, AnyVariableOrder};
use super::*;
use crate::store::{Domains, IntVar};

/// No built-in order has this name. The message lists those that there are.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("there is no {kind} order `{name}`; choose from {}", known.join(", "))]
pub struct ParseOrderError {
    kind: &'static str,
    name: String,
    known: Vec<&'static str>,
}

/// A name, a description, and the order itself.
type Entry<O> = (&'static str, &'static str, fn() -> Box<O>);

const VARIABLE_ORDERS: &[Entry<dyn AnyVariableOrder>] = &[
    ("input", "In the order given", || Box::new(InputOrder)),
    ("first-fail", "The fewest values (or mrv)", || Box::new(FirstFail)),
    ("anti-first-fail", "The most values", || Box::new(AntiFirstFail)),
    ("smallest", "The least value of all", || Box::new(Smallest)),
    ("largest", "The greatest value of all", || Box::new(Largest)),
    ("degree", "The most constraints", || Box::new(Degree)),
    ("dynamic-degree", "The most constraints on undecided variables", || Box::new(DynamicDegree)),
    ("first-fail-degree", "The fewest values, then the most constraints", || {
        Box::new(FirstFail.then(Degree))
    }),
    ("first-fail-dynamic-degree", "The fewest values, then dynamic-degree (or mrv-degree)", || {
        Box::new(FirstFail.then(DynamicDegree))
    }),
    ("dom-wdeg", "The fewest values for its failures", || Box::new(DomWdeg)),
    ("activity", "The fewest values for its recent changes", || Box::new(Activity)),
    ("vsids", "The most part in recent failures", || Box::new(Vsids)),
    ("max-regret", "The widest gap between its two least values", || Box::new(MaxRegret)),
    ("random", "In a shuffled order", || Box::new(Random)),
    ("last-conflict", "The one that failed last, or else dom-wdeg", || {
        Box::new(LastConflict::new(DomWdeg))
    }),
    ("recent-failures", "Those that failed most recently, or else first-fail", || {
        Box::new(RecentFailures::default())
    }),
];

const VALUE_ORDERS: &[Entry<dyn AnyValueOrder>] = &[
    ("min", "The least", || Box::new(MinValue)),
    ("max", "The greatest", || Box::new(MaxValue)),
    ("middle", "From the middle outwards", || Box::new(MiddleOut)),
    ("median", "The middle one of those left", || Box::new(Median)),
    ("random", "Any, by chance", || Box::new(Random)),
    ("least-constraining", "The one that leaves the others most (or lcv)", || {
        Box::new(LeastConstraining)
    }),
    ("split-low", "The lower half", || Box::new(SplitLow)),
    ("split-high", "The upper half", || Box::new(SplitHigh)),
    ("min-then-split", "The least at first, and later the lower half", || {
        Box::new(MinThenSplit::default())
    }),
    ("last-solution", "As in the last solution, or else min-then-split", || {
        Box::new(LastSolution::new(MinThenSplit::default()))
    }),
];

/// The textbook's words, each with our name.
const ALIASES: [(&str, &str); 3] = [
    ("mrv", "first-fail"),
    ("mrv-degree", "first-fail-dynamic-degree"),
    ("lcv", "least-constraining"),
];

macro_rules! named {
    ($(#[$doc:meta])* $name:ident, $any:ident, $entries:ident, $kind:literal) => {
        $(#[$doc])*
        ///
        /// Parsing ignores letter case, and takes `_` for `-`. It also takes `mrv`, `mrv-degree` and `lcv`.
        #[derive(Clone)]
        pub struct $name {
            position: usize,
            order: Box<dyn $any>,
        }

        impl $name {
            /// Every one that has a name. Later releases may add more.
            pub fn all() -> impl Iterator<Item = Self> {
                (0..$entries.len()).map(|position| Self { position, order: $entries[position].2() })
            }

            /// Boxes any order, and one of these without a second call through it.
            pub(crate) fn unwrapped(order: impl $any + 'static) -> Box<dyn $any> {
                match (&order as &dyn Any).downcast_ref::<Self>() {
                    Some(named) => named.order.clone(),
                    None => Box::new(order),
                }
            }

            /// What it prints as, and is parsed from.
            pub fn name(&self) -> &'static str {
                $entries[self.position].0
            }

            /// A few words on what it tries first.
            pub fn description(&self) -> &'static str {
                $entries[self.position].1
            }
        }

        impl FromStr for $name {
            type Err = ParseOrderError;

            fn from_str(name: &str) -> Result<Self, ParseOrderError> {
                let wanted = name.trim().to_ascii_lowercase().replace('_', "-");
                let wanted = ALIASES.iter().find(|it| it.0 == wanted).map_or(&*wanted, |it| it.1);
                Self::all().find(|order| order.name() == wanted).ok_or_else(|| ParseOrderError {
                    kind: $kind,
                    name: name.into(),
                    known: $entries.iter().map(|entry| entry.0).collect(),
                })
            }
        }

        impl PartialEq for $name {
            fn eq(&self, other: &Self) -> bool {
                self.position == other.position
            }
        }

        impl Eq for $name {}

        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.pad(self.name())
            }
        }

        impl fmt::Debug for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.debug_tuple(stringify!($name)).field(&self.name()).finish()
            }
        }
    };
}

named! {
    /// A built-in [`VariableOrder`], chosen at run time.
    ///
    /// ```
    /// use csp_core::Model;
    /// use csp_core::heuristics::NamedVariableOrder;
    ///
    /// let order: NamedVariableOrder = "dom-wdeg".parse()?;
    /// let solver = Model::new().solver()?.variable_order(order);
    /// assert!(NamedVariableOrder::all().any(|order| order.name() == "first-fail"));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    NamedVariableOrder, AnyVariableOrder, VARIABLE_ORDERS, "variable"
}

named! {
    /// A built-in [`ValueOrder`], chosen at run time.
    NamedValueOrder, AnyValueOrder, VALUE_ORDERS, "value"
}

impl VariableOrder for NamedVariableOrder {
    fn select(&mut self, state: &mut SearchState<'_>) -> Option<IntVar> {
        self.order.select(state)
    }

    fn on_failure(&mut self, failure: &Failure<'_>) {
        self.order.on_failure(failure);
    }

    fn on_restart(&mut self) {
        self.order.on_restart();
    }
}

impl ValueOrder for NamedValueOrder {
    fn decide(&mut self, var: IntVar, state: &mut SearchState<'_>) -> Decision {
        self.order.decide(var, state)
    }

    fn on_solution(&mut self, solution: &Domains) {
        self.order.on_solution(solution);
    }

    fn on_restart(&mut self) {
        self.order.on_restart();
    }
}
