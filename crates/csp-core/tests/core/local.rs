//! `csp_core::local`.
