//! Numbered lists that the clones of an engine share, and that each can still add to.

use std::sync::Arc;

#[derive(Clone, Copy, Debug)]
enum ListPlace {
    Frozen { start: u32, end: u32 },
    Own(u32),
}

const EMPTY: ListPlace = ListPlace::Frozen { start: 0, end: 0 };

/// The *frozen* lists lie end to end, and are kept once for all clones. To add to one, a clone makes that list its own.
#[derive(Clone, Debug)]
pub(super) struct SharedLists<T> {
    places: Vec<ListPlace>,
    frozen: Arc<[T]>,
    own: Vec<Vec<T>>,
}

impl<T> Default for SharedLists<T> {
    fn default() -> Self {
        Self { places: Vec::new(), frozen: Arc::default(), own: Vec::new() }
    }
}

impl<T: Copy> SharedLists<T> {
    /// A list that nothing has been added to is empty.
    #[inline]
    pub(super) fn get(&self, list: usize) -> &[T] {
        match self.places.get(list) {
            Some(&ListPlace::Frozen { start, end }) => &self.frozen[start as usize..end as usize],
            Some(&ListPlace::Own(number)) => &self.own[number as usize],
            None => &[],
        }
    }

    pub(super) fn push(&mut self, list: usize, item: T) {
        if self.places.len() <= list {
            self.places.resize(list + 1, EMPTY);
        }
        if let ListPlace::Own(number) = self.places[list] {
            self.own[number as usize].push(item);
        } else {
            let items = [self.get(list), &[item]].concat();
            self.places[list] = ListPlace::Own(self.own.len() as u32);
            self.own.push(items);
        }
    }

    pub(super) fn freeze(&mut self) {
        let mut places = Vec::with_capacity(self.places.len());
        let mut items = Vec::new();
        for list in 0..self.places.len() {
            let start = items.len() as u32;
            items.extend_from_slice(self.get(list));
            let Ok(end) = u32::try_from(items.len()) else { return };
            places.push(ListPlace::Frozen { start, end });
        }
        self.places = places;
        self.own = Vec::new();
        self.frozen = items.into();
    }
}

#[test]
fn a_clone_adds_to_its_own_lists_alone() {
    let mut original = SharedLists::default();
    original.push(2, 'a');
    original.push(0, 'b');
    original.push(2, 'c');
    original.freeze();

    let mut clone = original.clone();
    clone.push(2, 'd');
    clone.push(5, 'e');
    assert!(Arc::ptr_eq(&clone.frozen, &original.frozen));
    let spelled =
        |lists: &SharedLists<char>| [0, 1, 2, 5].map(|list| String::from_iter(lists.get(list)));
    assert_eq!(spelled(&original), ["b", "", "ac", ""]);
    assert_eq!(spelled(&clone), ["b", "", "acd", "e"]);
}
