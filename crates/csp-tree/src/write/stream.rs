//! JSON that is written as it is made, so that a large tree is never held twice in memory.
//!
//! `serde_json` writes every name and value. Its own objects sort their members and must be whole
//! before they are written, so the brackets and commas between them are written here.

use std::io::{self, Write};

use serde_json::Value;

/// Writes an object's members in the order in which they are given.
pub(super) struct ObjectWriter<'a, W> {
    out: &'a mut W,
    is_empty: bool,
}

impl<'a, W: Write> ObjectWriter<'a, W> {
    pub(super) fn begin(out: &'a mut W) -> io::Result<Self> {
        out.write_all(b"{")?;
        Ok(Self::without_braces(out))
    }

    /// For the first members of an object that the caller begins and ends.
    pub(super) fn without_braces(out: &'a mut W) -> Self {
        Self { out, is_empty: true }
    }

    pub(super) fn member(&mut self, name: &str, value: impl Into<Value>) -> io::Result<()> {
        write_value(self.begin_member(name)?, value)
    }

    /// Returns where to write the member's value.
    pub(super) fn begin_member(&mut self, name: &str) -> io::Result<&mut W> {
        self.begin_member_after(b"", name)
    }

    pub(super) fn begin_member_on_new_line(&mut self, name: &str) -> io::Result<&mut W> {
        self.begin_member_after(b"\n", name)
    }

    fn begin_member_after(&mut self, space: &[u8], name: &str) -> io::Result<&mut W> {
        if !self.is_empty {
            self.out.write_all(b",")?;
        }
        self.is_empty = false;

        self.out.write_all(space)?;
        serde_json::to_writer(&mut *self.out, name)?;
        self.out.write_all(b":")?;
        Ok(self.out)
    }

    pub(super) fn end(self) -> io::Result<()> {
        self.out.write_all(b"}")
    }
}

pub(super) fn write_value(out: &mut impl Write, value: impl Into<Value>) -> io::Result<()> {
    Ok(serde_json::to_writer(out, &value.into())?)
}

pub(super) fn write_array<W: Write, T>(
    out: &mut W,
    items: impl IntoIterator<Item = T>,
    mut write_item: impl FnMut(&mut W, T) -> io::Result<()>,
) -> io::Result<()> {
    out.write_all(b"[")?;
    for (position, item) in items.into_iter().enumerate() {
        if position > 0 {
            out.write_all(b",")?;
        }
        write_item(out, item)?;
    }
    out.write_all(b"]")
}
