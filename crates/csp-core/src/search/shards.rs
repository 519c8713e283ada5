//! Divides a search into shards.
