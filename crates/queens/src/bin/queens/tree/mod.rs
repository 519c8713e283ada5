//! `queens tree`.

use crate::exit::{Ended, Exit};

#[derive(Debug, clap::Args)]
pub(crate) struct TreeArguments {}

pub(crate) fn run(_: &TreeArguments) -> Ended {
    Err(Exit::error("this command is not built yet"))
}
