//! Locking that outlives a panic.

use std::sync::{Mutex, MutexGuard, PoisonError};

/// A panic under a lock reaches the caller by its own way, so the other threads need not panic too.
pub(crate) fn locked<T: ?Sized>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Working space that a method on `&self` may use. Each clone has its own, so no thread ever waits for it.
#[derive(Debug)]
pub(crate) struct Scratch<T>(Mutex<T>);

impl<T> Scratch<T> {
    pub(crate) fn new(space: T) -> Self {
        Self(Mutex::new(space))
    }

    #[inline]
    pub(crate) fn get(&self) -> MutexGuard<'_, T> {
        locked(&self.0)
    }

    #[inline]
    pub(crate) fn get_mut(&mut self) -> &mut T {
        self.0.get_mut().unwrap_or_else(PoisonError::into_inner)
    }
}

impl<T: Clone> Clone for Scratch<T> {
    fn clone(&self) -> Self {
        Self::new(self.get().clone())
    }
}
