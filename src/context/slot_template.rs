//! The `paper` context templates: Acien et al. (2019), section 3.2.

use super::{Channel, Event, Observation, Scores};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

/// One slot per minute.
const MAX_SLOT_COUNT: usize = 1440;
const MIN_CELL_DEGREES: f64 = 1e-6;
const MAX_CELL_DEGREES: f64 = 10.0;

/// An error from [`Grid::new`].
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
pub enum GridError {
    /// The number of time slots is out of range.
    #[error("the number of time slots per day must be from 1 to {MAX_SLOT_COUNT}: found {slot_count}")]
    InvalidSlotCount {
        /// The rejected value.
        slot_count: usize,
    },
    /// The GPS cell size is out of range or NaN.
    #[error("the GPS cell size must be from {MIN_CELL_DEGREES} to {MAX_CELL_DEGREES} degrees: found {cell_degrees}")]
    InvalidCellSize {
        /// The rejected value, in degrees.
        cell_degrees: f64,
    },
}

/// The quantisation of time of day and of GPS positions.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Grid {
    slot_count: usize,
    cell_microdegrees: i32,
}

impl Default for Grid {
    /// Slots of 30 minutes, and cells of 0.001 degrees (about 100 m).
    fn default() -> Self {
        Self { slot_count: 48, cell_microdegrees: 1_000 }
    }
}

impl Grid {
    /// Creates a grid with `slot_count` equal time slots per day, and square GPS cells with side `cell_degrees`.
    ///
    /// # Errors
    ///
    /// Returns a [`GridError`] unless `slot_count` is from 1 to 1440 and `cell_degrees` is from 0.000001 to 10.
    pub fn new(slot_count: usize, cell_degrees: f64) -> Result<Self, GridError> {
        if !(1..=MAX_SLOT_COUNT).contains(&slot_count) {
            return Err(GridError::InvalidSlotCount { slot_count });
        }
        if !(MIN_CELL_DEGREES..=MAX_CELL_DEGREES).contains(&cell_degrees) {
            return Err(GridError::InvalidCellSize { cell_degrees });
        }
        Ok(Self { slot_count, cell_microdegrees: (cell_degrees * 1e6).round() as i32 })
    }

    /// The number of time slots per day.
    pub fn slot_count(self) -> usize {
        self.slot_count
    }

    /// The side of a GPS cell, in degrees.
    pub fn cell_degrees(self) -> f64 {
        f64::from(self.cell_microdegrees) / 1e6
    }

    /// Quantises one session's `events`, and returns the distinct results in ascending order.
    pub(crate) fn quantise_events(self, events: &[Event]) -> Vec<QuantisedEvent> {
        let quantise_event = |event: &Event| QuantisedEvent {
            slot_index: event.time.slot(self.slot_count),
            observation: match event.observation {
                Observation::Gps(position) => Observation::Gps(position.floor_to_cell(self.cell_microdegrees)),
                observation => observation,
            },
        };
        let mut quantised_events: Vec<_> = events.iter().map(quantise_event).collect();
        quantised_events.sort_unstable();
        quantised_events.dedup();
        quantised_events
    }
}

/// An event whose time is reduced to a slot, and whose position, if any, to the corner of its cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct QuantisedEvent {
    pub slot_index: usize,
    pub observation: Observation,
}

/// For each quantised event, the number of enrolment sessions that contain it.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct SlotTemplate {
    session_counts: FxHashMap<QuantisedEvent, u32>,
    has_channel: [bool; Channel::ALL.len()],
}

impl SlotTemplate {
    /// Updates the template with one session's distinct `events`, from [`Grid::marks`].
    pub(crate) fn update(&mut self, events: &[QuantisedEvent]) {
        for &event in events {
            *self.session_counts.entry(event).or_default() += 1;
            self.has_channel[event.observation.channel().index()] = true;
        }
    }

    /// Returns Σ fᵢ² over the session counts fᵢ of the events in `probe` (equation 3), for each channel that both the
    /// probe and the template have.
    pub(crate) fn score_probe(&self, probe: &[QuantisedEvent]) -> Scores {
        let mut scores = Scores::default();
        for event in probe.iter().filter(|event| self.has_channel[event.observation.channel().index()]) {
            let frequency = f64::from(self.session_counts.get(event).copied().unwrap_or(0));
            *scores[event.observation.channel()].get_or_insert(0.0) += frequency * frequency;
        }
        scores
    }

    /// Yields each event of `channel` with its session count, in arbitrary order.
    pub(crate) fn iter_counts(&self, channel: Channel) -> impl Iterator<Item = (QuantisedEvent, u32)> + '_ {
        let entries = self.session_counts.iter().map(|(&event, &session_count)| (event, session_count));
        entries.filter(move |(event, _)| event.observation.channel() == channel)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::context::{LocalTime, NameHash, Position};

    fn create_session(day: i64, slot_index: i64, networks: &[&str]) -> Vec<QuantisedEvent> {
        let time = LocalTime(day * LocalTime::SECONDS_PER_DAY + slot_index * 1800);
        let create_event =
            |network: &&str| Event { time, observation: Observation::Wifi(NameHash::from_text(network)) };
        Grid::default().quantise_events(&networks.iter().map(create_event).collect::<Vec<_>>())
    }

    #[test]
    fn worked_example_from_the_paper_scores_ten() {
        let mut template = SlotTemplate::default();
        template.update(&create_session(0, 10, &["Network 2", "Network 3", "Network 3"]));
        template.update(&create_session(1, 10, &["Network 3"]));
        template.update(&create_session(2, 10, &["Network 3", "Network 1"]));
        template.update(&create_session(2, 11, &["Network 2"]));

        let scores = template.score_probe(&create_session(7, 10, &["Network 2", "Network 3"]));
        assert_eq!((scores[Channel::Wifi], scores[Channel::Gps]), (Some(10.0), None));
        assert_eq!(template.score_probe(&create_session(7, 12, &["Network 3"]))[Channel::Wifi], Some(0.0));
    }

    #[test]
    fn cells_do_not_span_the_equator() {
        let quantise_latitude = |latitude| {
            let observation = Observation::Gps(Position::from_degrees(latitude, 3.0).unwrap());
            Grid::default().quantise_events(&[Event { time: LocalTime(0), observation }])
        };
        assert_eq!(quantise_latitude(0.0001), quantise_latitude(0.0009));
        assert_ne!(quantise_latitude(0.0001), quantise_latitude(-0.0001));
    }

    #[test]
    fn invalid_slot_count_or_cell_size_is_rejected() {
        assert_eq!(Grid::new(0, 0.001), Err(GridError::InvalidSlotCount { slot_count: 0 }));
        assert!(matches!(Grid::new(48, f64::NAN), Err(GridError::InvalidCellSize { .. })));
    }
}
