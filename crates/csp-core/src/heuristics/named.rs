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

/// A built-in order in the list of those that have a name.
struct OrderEntry<O: ?Sized> {
    name: &'static str,
    description: &'static str,
    make: fn() -> Box<O>,
}

const VARIABLE_ORDERS: &[OrderEntry<dyn AnyVariableOrder>] = &[
    OrderEntry { name: "input", description: "In the order given", make: || Box::new(InputOrder) },
    OrderEntry {
        name: "first-fail",
        description: "The fewest values (or mrv)",
        make: || Box::new(FirstFail),
    },
    OrderEntry {
        name: "anti-first-fail",
        description: "The most values",
        make: || Box::new(AntiFirstFail),
    },
    OrderEntry {
        name: "smallest",
        description: "The least value of all",
        make: || Box::new(Smallest),
    },
    OrderEntry {
        name: "largest",
        description: "The greatest value of all",
        make: || Box::new(Largest),
    },
    OrderEntry { name: "degree", description: "The most constraints", make: || Box::new(Degree) },
    OrderEntry {
        name: "dynamic-degree",
        description: "The most constraints on undecided variables",
        make: || Box::new(DynamicDegree),
    },
    OrderEntry {
        name: "first-fail-degree",
        description: "The fewest values, then the most constraints",
        make: || Box::new(FirstFail.then(Degree)),
    },
    OrderEntry {
        name: "first-fail-dynamic-degree",
        description: "The fewest values, then dynamic-degree (or mrv-degree)",
        make: || Box::new(FirstFail.then(DynamicDegree)),
    },
    OrderEntry {
        name: "dom-wdeg",
        description: "The fewest values for its failures",
        make: || Box::new(DomWdeg),
    },
    OrderEntry {
        name: "activity",
        description: "The fewest values for its recent changes",
        make: || Box::new(Activity),
    },
    OrderEntry {
        name: "vsids",
        description: "The most part in recent failures",
        make: || Box::new(Vsids),
    },
    OrderEntry {
        name: "max-regret",
        description: "The widest gap between its two least values",
        make: || Box::new(MaxRegret),
    },
    OrderEntry { name: "random", description: "In a shuffled order", make: || Box::new(Random) },
    OrderEntry {
        name: "last-conflict",
        description: "The one that failed last, or else dom-wdeg",
        make: || Box::new(LastConflict::new(DomWdeg)),
    },
    OrderEntry {
        name: "recent-failures",
        description: "Those that failed most recently, or else first-fail",
        make: || Box::new(RecentFailures::default()),
    },
];

const VALUE_ORDERS: &[OrderEntry<dyn AnyValueOrder>] = &[
    OrderEntry { name: "min", description: "The least", make: || Box::new(MinValue) },
    OrderEntry { name: "max", description: "The greatest", make: || Box::new(MaxValue) },
    OrderEntry {
        name: "middle",
        description: "From the middle outwards",
        make: || Box::new(MiddleOut),
    },
    OrderEntry {
        name: "median",
        description: "The middle one of those left",
        make: || Box::new(Median),
    },
    OrderEntry { name: "random", description: "Any, by chance", make: || Box::new(Random) },
    OrderEntry {
        name: "least-constraining",
        description: "The one that leaves the others most (or lcv)",
        make: || Box::new(LeastConstraining),
    },
    OrderEntry { name: "split-low", description: "The lower half", make: || Box::new(SplitLow) },
    OrderEntry { name: "split-high", description: "The upper half", make: || Box::new(SplitHigh) },
    OrderEntry {
        name: "min-then-split",
        description: "The least at first, and later the lower half",
        make: || Box::new(MinThenSplit::default()),
    },
    OrderEntry {
        name: "last-solution",
        description: "As in the last solution, or else min-then-split",
        make: || Box::new(LastSolution::new(MinThenSplit::default())),
    },
];

/// Our name for one of the textbook's words. Any other name is returned as it is.
fn resolve_alias(name: &str) -> &str {
    match name {
        "mrv" => "first-fail",
        "mrv-degree" => "first-fail-dynamic-degree",
        "lcv" => "least-constraining",
        other => other,
    }
}

macro_rules! named {
    ($(#[$doc:meta])* $name:ident, $any:ident, $entries:ident, $kind:literal) => {
        $(#[$doc])*
        ///
        /// Parsing ignores letter case, and takes `_` for `-`. It also takes `mrv`, `mrv-degree`
        /// and `lcv`.
        #[derive(Clone)]
        pub struct $name {
            position: usize,
            order: Box<dyn $any>,
        }

        impl $name {
            /// Every one that has a name. Later releases may add more.
            pub fn all() -> impl Iterator<Item = Self> {
                let entries = $entries.iter().enumerate();
                entries.map(|(position, entry)| Self { position, order: (entry.make)() })
            }

            /// Boxes any order. A named one gives up its own box, which saves a call at each
            /// choice.
            pub(crate) fn unwrapped(order: impl $any + 'static) -> Box<dyn $any> {
                match (&order as &dyn Any).downcast_ref::<Self>() {
                    Some(named) => named.order.clone(),
                    None => Box::new(order),
                }
            }

            /// What it prints as, and is parsed from.
            pub fn name(&self) -> &'static str {
                $entries[self.position].name
            }

            /// A few words on what it tries first.
            pub fn description(&self) -> &'static str {
                $entries[self.position].description
            }
        }

        impl FromStr for $name {
            type Err = ParseOrderError;

            fn from_str(name: &str) -> Result<Self, ParseOrderError> {
                let wanted = name.trim().to_ascii_lowercase().replace('_', "-");
                let wanted = resolve_alias(&wanted);
                Self::all().find(|order| order.name() == wanted).ok_or_else(|| ParseOrderError {
                    kind: $kind,
                    name: name.into(),
                    known: $entries.iter().map(|entry| entry.name).collect(),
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
