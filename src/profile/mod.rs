//! What is kept of a user, and its stored formats.

mod format;
mod format_1;
mod gallery;
mod log;
mod validation;

pub use format::ProfileError;
pub(crate) use gallery::GalleryId;
pub use gallery::{ENROLMENT_SAMPLES, Gallery};
pub(crate) use validation::is_valid_embedding;

use crate::context::HostEvent;
use crate::encoder::Embedding;
use crate::quality::ReplayTrace;
use log::{BoundedLog, Stamp};
use serde::{Deserialize, Serialize};
use std::cmp::Reverse;

/// The number of galleries of one model and kind, such as a laptop's own keyboard and an external one.
const MAX_KEYBOARDS: usize = 3;
const MAX_GALLERIES: usize = 12;
/// The number of kinds of event in one visit.
pub(crate) const MAX_VISIT_EVENTS: usize = 8;

type TraceLog<T> = BoundedLog<T, 256>;
type VisitLog = BoundedLog<Vec<HostEvent>, 128>;

/// Everything learned about one user. It holds no text and no key order, and its size is bounded.
///
/// The order of the fields, here and in the types within, is the stored format.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Profile {
    /// A logical clock: the number of samples and visits that were added.
    clock: u32,
    galleries: Vec<Gallery>,
    traces: TraceLog<ReplayTrace>,
    visits: VisitLog,
}

impl Profile {
    /// Returns the galleries of every model, the most recently updated first.
    pub fn galleries(&self) -> &[Gallery] {
        &self.galleries
    }

    /// Returns whether an enrolment was ever completed, with any model and on any kind of input.
    pub fn is_enrolled(&self) -> bool {
        self.galleries.iter().any(Gallery::is_complete)
    }

    /// Adds what `other`, a copy of this profile, has learned. Order and repetition make no difference, so concurrent
    /// tabs lose no update.
    pub fn merge(&mut self, other: &Self) {
        self.clock = self.clock.max(other.clock);
        for gallery in &other.galleries {
            self.get_or_insert_gallery(gallery.id()).merge(gallery);
        }
        self.traces.merge(&other.traces);
        self.visits.merge(&other.visits);
        self.evict_galleries();
    }

    /// Adds `embedding` to the gallery `id`. A sample that `is_vouched` is never evicted by one that is not.
    pub(crate) fn add_sample(&mut self, id: GalleryId, embedding: Embedding, is_vouched: bool) {
        let stamp = self.create_stamp(&embedding);
        self.get_or_insert_gallery(id).insert(stamp, embedding, is_vouched);
        self.sort_galleries();
    }

    /// Marks the gallery `id` as having passed enrolment, so that it is compared from now on.
    pub(crate) fn complete_gallery(&mut self, id: GalleryId) {
        self.get_or_insert_gallery(id).complete();
        self.evict_galleries();
    }

    /// Keeps only the first `sample_count` samples of the unfinished gallery `id`.
    pub(crate) fn truncate_enrolment(&mut self, id: GalleryId, sample_count: usize) {
        self.get_or_insert_gallery(id).truncate_enrolment(sample_count);
        self.sort_galleries();
    }

    /// Returns a keyboard number that no gallery has.
    pub(crate) fn find_unused_keyboard(&self) -> u32 {
        self.galleries.iter().map(|gallery| gallery.keyboard().saturating_add(1)).max().unwrap_or(0)
    }

    pub(crate) fn iter_traces(&self) -> impl Iterator<Item = &ReplayTrace> {
        self.traces.iter()
    }

    pub(crate) fn add_trace(&mut self, trace: ReplayTrace) {
        // Traces do not advance the clock, by which the galleries' samples age.
        self.traces.insert(Stamp { serial: self.clock, id: trace.compute_checksum() }, trace);
    }

    /// Returns the host's context for each time that the owner was recognised in a new one, oldest first.
    pub(crate) fn iter_visits(&self) -> impl Iterator<Item = &[HostEvent]> {
        self.visits.iter().map(Vec::as_slice)
    }

    /// Adds a visit. `sample` distinguishes it from one that another tab adds at the same logical time.
    pub(crate) fn add_visit(&mut self, events: Vec<HostEvent>, sample: &Embedding) {
        let stamp = self.create_stamp(sample);
        self.visits.insert(stamp, events);
    }

    fn create_stamp(&mut self, sample: &Embedding) -> Stamp {
        self.clock = self.clock.saturating_add(1);
        Stamp { serial: self.clock, id: crc32fast::hash(bytemuck::cast_slice(&sample.values)) }
    }

    fn get_or_insert_gallery(&mut self, id: GalleryId) -> &mut Gallery {
        let index = self.galleries.iter().position(|gallery| gallery.id() == id).unwrap_or_else(|| {
            self.galleries.push(Gallery::new(id));
            self.galleries.len() - 1
        });
        &mut self.galleries[index]
    }

    fn sort_galleries(&mut self) {
        self.galleries
            .sort_by_key(|gallery| (Reverse(gallery.get_newest_stamp()), gallery.kind() as u8, gallery.keyboard()));
    }

    /// Enforces the bounds: the least recently updated galleries go, unfinished ones before complete ones.
    fn evict_galleries(&mut self) {
        self.sort_galleries();
        self.galleries.sort_by_key(|gallery| !gallery.is_complete());
        let mut retained: Vec<Gallery> = Vec::new();
        for gallery in self.galleries.drain(..) {
            let is_sibling = |other: &&Gallery| other.model() == gallery.model() && other.kind() == gallery.kind();
            if retained.iter().filter(is_sibling).count() < MAX_KEYBOARDS && retained.len() < MAX_GALLERIES {
                retained.push(gallery);
            }
        }
        self.galleries = retained;
        self.sort_galleries();
    }
}
