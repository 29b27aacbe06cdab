//! One model's samples of one keyboard.

use super::log::{BoundedLog, Stamp};
use crate::encoder::{Embedding, Encoder};
use crate::keystroke::InputKind;
use serde::{Deserialize, Serialize};
use std::cmp::Ordering;

/// The number of samples in an enrolment.
pub const ENROLMENT_SAMPLES: usize = 5;

pub(super) type VouchedLog<T> = BoundedLog<T, 12>;
pub(super) type AdaptedLog<T> = BoundedLog<T, 48, 24>;

/// Identifies a gallery within a profile.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct GalleryId<'a> {
    pub model: &'a str,
    pub kind: InputKind,
    pub keyboard: u32,
}

/// When two copies of a gallery merge, the one with the greater status replaces the other, and equal ones are united.
/// A merge therefore neither restores a rejected sample nor adds an unchecked one to a complete gallery.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(super) enum GalleryStatus {
    /// `revision` counts the times that samples were rejected.
    Enrolling {
        revision: u32,
    },
    Complete,
}

/// One model's samples of one keyboard.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Gallery {
    pub(super) model: String,
    pub(super) kind: InputKind,
    pub(super) keyboard: u32,
    pub(super) status: GalleryStatus,
    /// Samples from enrolment, or from just after a second factor. Adaptation never evicts these.
    pub(super) vouched: VouchedLog<Embedding>,
    pub(super) adapted: AdaptedLog<Embedding>,
}

impl Gallery {
    pub(super) fn new(id: GalleryId) -> Self {
        Self {
            model: id.model.to_owned(),
            kind: id.kind,
            keyboard: id.keyboard,
            status: GalleryStatus::Enrolling { revision: 0 },
            vouched: VouchedLog::default(),
            adapted: AdaptedLog::default(),
        }
    }

    /// Returns the id of the encoder whose embeddings the gallery holds.
    pub fn model(&self) -> &str {
        &self.model
    }

    /// Returns the kind of input that the samples came from.
    pub fn kind(&self) -> InputKind {
        self.kind
    }

    /// Returns the number that distinguishes the galleries of one model and kind.
    pub(crate) fn keyboard(&self) -> u32 {
        self.keyboard
    }

    /// Returns the vouched samples, then the adapted ones, each oldest first.
    pub fn samples(&self) -> impl Iterator<Item = &Embedding> {
        self.vouched.iter().chain(self.adapted.iter())
    }

    /// Returns a copy of [`Gallery::samples`].
    pub fn embeddings(&self) -> Vec<Embedding> {
        self.samples().cloned().collect()
    }

    /// Returns whether the gallery has passed enrolment.
    pub fn is_complete(&self) -> bool {
        self.status == GalleryStatus::Complete
    }

    pub(crate) fn count_adapted_samples(&self) -> usize {
        self.adapted.iter().count()
    }

    /// Returns whether the gallery's embeddings are of `encoder`.
    pub(crate) fn is_compatible_with(&self, encoder: &Encoder) -> bool {
        self.model == encoder.id() && self.samples().all(|sample| sample.values.len() == encoder.dimensions())
    }

    pub(super) fn id(&self) -> GalleryId<'_> {
        GalleryId { model: &self.model, kind: self.kind, keyboard: self.keyboard }
    }

    pub(super) fn get_newest_stamp(&self) -> Option<Stamp> {
        self.vouched.get_newest_stamp().max(self.adapted.get_newest_stamp())
    }

    pub(super) fn insert(&mut self, stamp: Stamp, embedding: Embedding, is_vouched: bool) {
        if is_vouched { self.vouched.insert(stamp, embedding) } else { self.adapted.insert(stamp, embedding) }
    }

    pub(super) fn complete(&mut self) {
        self.status = GalleryStatus::Complete;
    }

    pub(super) fn truncate_enrolment(&mut self, sample_count: usize) {
        if let GalleryStatus::Enrolling { revision } = &mut self.status {
            *revision = revision.saturating_add(1);
            self.vouched.truncate(sample_count);
        }
    }

    pub(super) fn merge(&mut self, other: &Self) {
        match self.status.cmp(&other.status) {
            Ordering::Less => self.clone_from(other),
            Ordering::Equal => {
                self.vouched.merge(&other.vouched);
                self.adapted.merge(&other.adapted);
            }
            Ordering::Greater => {}
        }
    }
}
