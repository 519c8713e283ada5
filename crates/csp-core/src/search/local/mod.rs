//! Min-conflicts local search.
