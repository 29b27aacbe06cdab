//! The context that the host has reported on this page.

use crate::Evidence;
use crate::context::{HostContextModel, HostEvent};
use crate::profile::{MAX_VISIT_EVENTS, Profile};

/// The latest event of each kind.
#[derive(Clone, Default)]
pub(super) struct HostContext {
    events: Vec<HostEvent>,
    evidence: Option<Evidence>,
    is_learned: bool,
}

impl HostContext {
    /// Replaces the event of the same kind with `event`, and scores all events against `profile`.
    pub(crate) fn set_event(&mut self, event: HostEvent, profile: &Profile) {
        if self.events.contains(&event) {
            return;
        }
        self.events.retain(|known| !known.has_same_kind(event));
        if self.events.len() == MAX_VISIT_EVENTS {
            self.events.remove(0);
        }
        self.events.push(event);
        self.update_evidence(profile);
    }

    /// Scores the events against the visits in `profile`, as if they had just been reported.
    pub(crate) fn update_evidence(&mut self, profile: &Profile) {
        let mut model = HostContextModel::default();
        profile.iter_visits().for_each(|visit| model.update(visit));
        self.evidence = model.compute_evidence(&self.events);
        self.is_learned = false;
    }

    /// Returns the score that the events had when they were reported. Learning them does not change it.
    pub(crate) fn evidence(&self) -> Option<Evidence> {
        self.evidence
    }

    /// Returns the events to store as a visit of the owner, once for each change of context.
    pub(crate) fn take_visit(&mut self) -> Option<Vec<HostEvent>> {
        let was_learned = std::mem::replace(&mut self.is_learned, true);
        (!was_learned && !self.events.is_empty()).then(|| self.events.clone())
    }
}
