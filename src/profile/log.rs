//! A bounded set whose copies merge in any order.

use serde::{Deserialize, Serialize};

/// Orders the entries of a log.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(super) struct Stamp {
    /// The profile's logical clock when the entry was added.
    pub serial: u32,
    /// A checksum of the entry, which breaks ties.
    pub id: u32,
}

/// The `CAPACITY` entries that expire last, oldest first.
///
/// An entry's expiry is a function of its stamp, so a merge is commutative, associative and idempotent. Half of the
/// entries expire `EXTENSION` ticks later than their serial, a quarter twice that, and so on: a full log is dense in the
/// recent past and sparse before it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct BoundedLog<T, const CAPACITY: usize, const EXTENSION: u64 = 0>(Vec<(Stamp, T)>);

impl<T, const CAPACITY: usize, const EXTENSION: u64> Default for BoundedLog<T, CAPACITY, EXTENSION> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T: Clone, const CAPACITY: usize, const EXTENSION: u64> BoundedLog<T, CAPACITY, EXTENSION> {
    pub(crate) fn iter(&self) -> impl Iterator<Item = &T> {
        self.0.iter().map(|(_, entry)| entry)
    }

    pub(crate) fn get_newest_stamp(&self) -> Option<Stamp> {
        self.0.last().map(|&(stamp, _)| stamp)
    }

    pub(crate) fn insert(&mut self, stamp: Stamp, entry: T) {
        if let Err(index) = self.0.binary_search_by_key(&stamp, |&(stamp, _)| stamp) {
            self.0.insert(index, (stamp, entry));
        }
        if self.0.len() > CAPACITY {
            let first_expiry = self.0.iter().map(|&(stamp, _)| Self::compute_expiry(stamp)).min();
            self.0.retain(|&(stamp, _)| Some(Self::compute_expiry(stamp)) != first_expiry);
        }
    }

    pub(crate) fn merge(&mut self, other: &Self) {
        for (stamp, entry) in &other.0 {
            self.insert(*stamp, entry.clone());
        }
    }

    /// Keeps the oldest `entry_count` entries.
    pub(crate) fn truncate(&mut self, entry_count: usize) {
        self.0.truncate(entry_count);
    }

    /// Converts each entry, and keeps its stamp.
    pub(crate) fn map<U>(self, mut convert: impl FnMut(T) -> U) -> BoundedLog<U, CAPACITY, EXTENSION> {
        BoundedLog(self.0.into_iter().map(|(stamp, entry)| (stamp, convert(entry))).collect())
    }

    /// Returns whether a deserialised log is in order, within its capacity, and no newer than `clock`.
    pub(crate) fn is_valid(&self, clock: u32) -> bool {
        self.0.len() <= CAPACITY
            && self.0.is_sorted_by(|(earlier, _), (later, _)| earlier < later)
            && self.get_newest_stamp().is_none_or(|stamp| stamp.serial <= clock)
    }

    fn compute_expiry(stamp: Stamp) -> (u64, Stamp) {
        (u64::from(stamp.serial) + EXTENSION * u64::from(stamp.id.trailing_zeros()), stamp)
    }
}
