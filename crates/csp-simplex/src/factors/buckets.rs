//! Rows or columns, listed by how many entries they have.

const NONE: u32 = u32::MAX;

/// A doubly linked list for each count.
#[derive(Debug)]
pub(super) struct Buckets {
    /// By count.
    firsts: Vec<u32>,
    /// By line.
    links: Vec<Link>,
}

#[derive(Clone, Copy, Debug)]
struct Link {
    /// It is 0 for a line that is in no list.
    count: u32,
    previous: u32,
    next: u32,
}

impl Buckets {
    /// Of a square matrix of this size. No line is listed yet.
    pub(super) fn new(size: usize) -> Self {
        let unlisted = Link { count: 0, previous: NONE, next: NONE };
        Self { firsts: vec![NONE; size + 1], links: vec![unlisted; size] }
    }

    /// A count of 0 takes the line out.
    pub(super) fn set_count(&mut self, line: usize, count: usize) {
        let old = self.links[line];
        if old.count as usize == count {
            return;
        }
        if old.count > 0 {
            match old.previous {
                NONE => self.firsts[old.count as usize] = old.next,
                previous => self.links[previous as usize].next = old.next,
            }
            if old.next != NONE {
                self.links[old.next as usize].previous = old.previous;
            }
        }

        let next = self.firsts[count];
        self.links[line] = Link { count: count as u32, previous: NONE, next };
        if count > 0 {
            self.firsts[count] = line as u32;
            if next != NONE {
                self.links[next as usize].previous = line as u32;
            }
        }
    }

    pub(super) fn lines_with(&self, count: usize) -> impl Iterator<Item = usize> {
        let listed = |line: u32| (line != NONE).then_some(line as usize);
        std::iter::successors(listed(self.firsts[count]), move |&line| {
            listed(self.links[line].next)
        })
    }
}
