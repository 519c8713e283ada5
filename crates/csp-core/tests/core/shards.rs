//! `csp_core::shards`.
