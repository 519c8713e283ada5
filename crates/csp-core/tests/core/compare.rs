//! `csp_core::compare`.
