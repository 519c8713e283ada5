//! Records a search as a tree.

fn main() {}
