//! The part of an authenticator that outlasts a page, besides the profile.

use super::enrolment::Enrolment;
use super::flags::Flags;
use super::session::Session;
use super::template_update::TemplateUpdater;
use crate::comparator::AdaptiveFeatures;
use crate::encoder::{Embedding, Encoder};
use crate::keystroke::InputKind;
use crate::profile::is_valid_embedding;
use crate::quality::ReplayTrace;
use serde::{Deserialize, Serialize};
use std::collections::VecDeque;

/// The number of traces that a session keeps of typing that the profile does not store.
const MAX_RECENT_TRACES: usize = 64;

/// A session as it passes from one page or tab to the next. It holds no text and no key order.
///
/// Its serialised form belongs to one release. Nothing in it is needed to open a profile.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct SessionSnapshot {
    pub(super) model: String,
    pub(super) session: Session,
    pub(super) enrolment: Enrolment,
    pub(super) updater: TemplateUpdater,
    pub(super) flags: Flags,
    /// The kind of input in use, once there have been enough keys to tell.
    pub(super) kind: Option<InputKind>,
    /// The part of the present sample that was typed on earlier pages.
    pub(super) partial_sample: Option<Embedding>,
    /// The samples of a keyboard that is being added. They enter the profile together or not at all.
    pub(super) keyboard_samples: Vec<AdaptiveFeatures>,
    /// The traces that the profile does not store, the newest first.
    pub(super) recent_traces: VecDeque<ReplayTrace>,
}

impl SessionSnapshot {
    /// Adds `trace`, and evicts the oldest one beyond `MAX_RECENT_TRACES`.
    pub(super) fn add_recent_trace(&mut self, trace: ReplayTrace) {
        self.recent_traces.push_front(trace);
        self.recent_traces.truncate(MAX_RECENT_TRACES);
    }

    /// Returns whether the snapshot's embeddings can be used with `encoder`.
    pub(super) fn is_compatible_with(&self, encoder: &Encoder) -> bool {
        let keyboard_embeddings = self.keyboard_samples.iter().map(|sample| &sample.embedding);
        let mut embeddings =
            self.partial_sample.iter().chain(keyboard_embeddings).chain(self.updater.iter_embeddings());
        self.model == encoder.id() && embeddings.all(|embedding| is_valid_embedding(embedding, encoder.dimensions()))
    }
}
