//! The FlatZinc front end of csp-core, and its MiniZinc back end fzn-csp.
