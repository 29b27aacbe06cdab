//! A user's `paper` template as a matrix of events by time slot.

use crate::context::{Channel, Grid, NameTable, Observation, SlotTemplate};
use crate::dataset::Session;
use serde::{Deserialize, Serialize};
use std::cmp::Reverse;
use std::collections::BTreeMap;

const MAX_ROWS: usize = 12;

/// The session counts of the most frequent events in one channel of a `paper` template, by time slot.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct HeatMap {
    /// The label of each row's event, in descending order of frequency.
    pub event_labels: Vec<String>,
    /// The number of sessions, indexed by row and then by time slot.
    pub session_counts: Vec<Vec<u32>>,
    /// The number of distinct events in the channel, including those with no row.
    pub distinct_event_count: usize,
}

impl HeatMap {
    /// Builds the template of `sessions` on `grid`, and extracts `channel`. `names` supplies the labels.
    pub fn from_sessions(sessions: &[Session], channel: Channel, grid: Grid, names: &NameTable) -> Self {
        let mut template = SlotTemplate::default();
        sessions.iter().for_each(|session| template.update(&grid.quantise_events(&session.events)));
        let mut totals = BTreeMap::<Observation, u32>::new();
        template.iter_counts(channel).for_each(|(event, count)| *totals.entry(event.observation).or_default() += count);
        let mut observations: Vec<_> = totals.keys().copied().collect();
        observations.sort_by_key(|observation| Reverse(totals[observation]));
        observations.truncate(MAX_ROWS);

        let mut session_counts = vec![vec![0; grid.slot_count()]; observations.len()];
        for (event, count) in template.iter_counts(channel) {
            if let Some(row_index) = observations.iter().position(|&observation| observation == event.observation) {
                session_counts[row_index][event.slot_index] = count;
            }
        }
        let event_labels = observations.iter().map(|&observation| names.format_observation(observation)).collect();
        Self { event_labels, session_counts, distinct_event_count: totals.len() }
    }
}
