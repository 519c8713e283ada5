//! Compares settings of the search on one model.
