//! The `adaptive` context templates: the likelihood ratio of an event for the owner against a background population.
//!
//! A session's score is the mean over its events of `ln(1 - w + w * (p_owner + ε) / (p_population + ε))`. An event seen
//! only for other users scores below 0, and an event seen for no user scores 0.

use super::{Channel, Event, NameHash, Observation, Position, Scores};
use rustc_hash::FxHashMap;

/// `w` above: the mixture weight of the owner's template, against the population.
const TEMPLATE_WEIGHT: f32 = 0.8;
/// The number of equal time-of-day bins.
const TIME_BIN_COUNT: usize = 8;
/// A session's weight in the bins at circular distance 0 to 4 from its own. The decay is slow, so that one session
/// makes a location known at every hour, with the highest weight at the observed hour.
const TIME_KERNEL: [f32; TIME_BIN_COUNT / 2 + 1] = [1.0, 0.8, 0.5, 0.35, 0.3];
/// The side of a GPS cell in microdegrees of latitude: 45 m, about the size of a building.
const CELL_MICRODEGREES: f64 = 400.0;
/// The `(north, east)` offsets of three grids, in cells. Two nearby positions share a cell in at least one grid.
const GRID_OFFSETS: [(f64, f64); 3] = [(0.0, 0.0), (1.0 / 3.0, 2.0 / 3.0), (2.0 / 3.0, 1.0 / 3.0)];

type TimeHistogram = [f32; TIME_BIN_COUNT];

/// The context features of one session, for enrolment or as a probe.
#[derive(Clone, Debug, PartialEq)]
pub struct ContextFeatures {
    time_bin: usize,
    /// For each channel, its distinct events and their relative frequencies, which sum to 1.
    frequencies: [Vec<(NameHash, f32)>; Channel::ALL.len()],
}

impl ContextFeatures {
    /// Extracts the features of one session's `events`. The time bin is that of the middle event.
    pub(crate) fn from_events(events: &[Event]) -> Self {
        let mut channel_names: [Vec<NameHash>; Channel::ALL.len()] = Default::default();
        for event in events {
            let names = &mut channel_names[event.observation.channel().index()];
            match event.observation {
                Observation::Wifi(name) | Observation::App(name) => names.push(name),
                Observation::Gps(position) => names.extend(compute_cell_ids(position)),
            }
        }
        let frequencies = channel_names.map(|mut names| {
            names.sort_unstable();
            names.chunk_by(|a, b| a == b).map(|group| (group[0], group.len() as f32 / names.len() as f32)).collect()
        });
        Self { time_bin: events.get(events.len() / 2).map_or(0, |event| event.time.slot(TIME_BIN_COUNT)), frequencies }
    }
}

/// Returns the identifier of the cell that contains `position` in each grid. Cell width in metres is independent of
/// latitude.
fn compute_cell_ids(position: Position) -> impl Iterator<Item = NameHash> {
    GRID_OFFSETS.into_iter().zip(0_i64..).map(move |((north_offset, east_offset), grid_index)| {
        let row = (f64::from(position.latitude) / CELL_MICRODEGREES + north_offset).floor();
        let longitude_scale = (row * CELL_MICRODEGREES / 1e6).round().to_radians().cos();
        let column = (f64::from(position.longitude) * longitude_scale / CELL_MICRODEGREES + east_offset).floor();
        // There are fewer than 2²⁴ rows and columns, so identifiers are unique.
        NameHash((((grid_index << 24) + row as i64) * (1 << 24) + column as i64) as u64)
    })
}

/// One user's event frequencies, by channel and time of day.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ContextTemplate {
    channels: [ChannelCounts; Channel::ALL.len()],
}

/// Session counts for one channel, smoothed by [`TIME_KERNEL`].
#[derive(Clone, Debug, Default, PartialEq)]
struct ChannelCounts {
    event_counts: FxHashMap<NameHash, TimeHistogram>,
    session_counts: TimeHistogram,
}

impl ContextTemplate {
    /// Updates the template with the `features` of one genuine session.
    pub(crate) fn update(&mut self, features: &ContextFeatures) {
        let accumulate = |histogram: &mut TimeHistogram, weight: f32| {
            for (time_bin, count) in histogram.iter_mut().enumerate() {
                let distance = time_bin.abs_diff(features.time_bin);
                *count += weight * TIME_KERNEL[distance.min(TIME_BIN_COUNT - distance)];
            }
        };
        for (counts, frequencies) in self.channels.iter_mut().zip(&features.frequencies) {
            if !frequencies.is_empty() {
                accumulate(&mut counts.session_counts, 1.0);
            }
            for &(name, frequency) in frequencies {
                accumulate(counts.event_counts.entry(name).or_default(), frequency);
            }
        }
    }

    /// Scores `probe` against each of `templates`, which together form the population. The template at
    /// `excluded_index` is excluded from the population for every comparison but its own. A channel that the probe or
    /// a template lacks has no score.
    pub(crate) fn score_probe(
        templates: &[Self],
        probe: &ContextFeatures,
        excluded_index: Option<usize>,
    ) -> Vec<Scores> {
        let mut scores = vec![Scores::default(); templates.len()];
        for channel in Channel::CONTEXT {
            let all_counts = templates.iter().map(|template| &template.channels[channel.index()]).enumerate();
            let enrolled: Vec<_> =
                all_counts.filter(|(_, counts)| counts.session_counts[probe.time_bin] > 0.0).collect();
            // ε is the probability of one session among all users' sessions.
            let epsilon = enrolled.iter().map(|(_, counts)| counts.session_counts[probe.time_bin]).sum::<f32>().recip();
            let compute_log_ratio = |owner_probability: f32, population_probability: f32| {
                (TEMPLATE_WEIGHT * ((owner_probability + epsilon) / (population_probability + epsilon) - 1.0)).ln_1p()
            };
            let excluded_position = enrolled.iter().position(|&(index, _)| Some(index) == excluded_index);
            let mut probabilities = Vec::with_capacity(enrolled.len());
            for &(name, frequency) in &probe.frequencies[channel.index()] {
                probabilities.clear();
                probabilities
                    .extend(enrolled.iter().map(|(_, counts)| counts.compute_probability(name, probe.time_bin)));
                let full_mean = compute_mean_excluding(&probabilities, None);
                let reduced_mean = compute_mean_excluding(&probabilities, excluded_position);
                // Most templates lack the event, so their common score is computed once.
                let unseen_log_ratio = compute_log_ratio(0.0, reduced_mean);
                for (&(index, _), &probability) in enrolled.iter().zip(&probabilities) {
                    let log_ratio = if Some(index) == excluded_index {
                        compute_log_ratio(probability, full_mean)
                    } else if probability > 0.0 {
                        compute_log_ratio(probability, reduced_mean)
                    } else {
                        unseen_log_ratio
                    };
                    *scores[index][channel].get_or_insert(0.0) += f64::from(frequency * log_ratio);
                }
            }
        }
        scores
    }
}

/// Returns the mean of `values` without the one at `excluded_index`, or 0 if none remains.
fn compute_mean_excluding(values: &[f32], excluded_index: Option<usize>) -> f32 {
    let included = values.iter().enumerate().filter(|&(index, _)| Some(index) != excluded_index);
    let count = values.len() - usize::from(excluded_index.is_some());
    included.map(|(_, value)| value).sum::<f32>() / count.max(1) as f32
}

impl ChannelCounts {
    fn compute_probability(&self, name: NameHash, time_bin: usize) -> f32 {
        self.event_counts.get(&name).map_or(0.0, |counts| counts[time_bin] / self.session_counts[time_bin])
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::context::LocalTime;

    fn create_features(hour: i64, observation: Observation) -> ContextFeatures {
        ContextFeatures::from_events(&[Event { time: LocalTime(hour * 3600), observation }])
    }

    fn observe_wifi(network: &str) -> Observation {
        Observation::Wifi(NameHash::from_text(network))
    }

    fn create_template(sessions: &[(i64, Observation)]) -> ContextTemplate {
        let mut template = ContextTemplate::default();
        sessions.iter().for_each(|&(hour, observation)| template.update(&create_features(hour, observation)));
        template
    }

    fn score_first_template(templates: &[ContextTemplate], hour: i64, observation: Observation) -> Option<f64> {
        ContextTemplate::score_probe(templates, &create_features(hour, observation), None)[0][observation.channel()]
    }

    #[test]
    fn score_is_positive_for_owner_events_negative_for_impostor_events_and_zero_for_shared_or_unknown_events() {
        let templates =
            ["home 0", "home 1"].map(|home| create_template(&[(9, observe_wifi(home)), (9, observe_wifi("library"))]));
        let score_network = |network| score_first_template(&templates, 21, observe_wifi(network)).unwrap();
        assert!(score_network("home 0") > 0.0 && score_network("home 1") < 0.0);
        assert_eq!((score_network("library"), score_network("airport")), (0.0, 0.0));
    }

    #[test]
    fn event_scores_highest_at_its_enrolled_hour() {
        let (gym, office) = (observe_wifi("gym"), observe_wifi("office"));
        let templates = [create_template(&[(8, gym), (20, office)]), create_template(&[(20, gym), (8, office)])];
        assert!(score_first_template(&templates, 8, gym) > score_first_template(&templates, 20, gym));
    }

    #[test]
    fn position_ten_metres_from_an_enrolled_one_matches_across_cell_boundaries() {
        let observe_gps = |latitude, longitude| Observation::Gps(Position::from_degrees(latitude, longitude).unwrap());
        for step in 0..40 {
            let latitude = -0.001 + f64::from(step) * 0.00005;
            let templates =
                [observe_gps(latitude, -70.0), observe_gps(1.0, 1.0)].map(|home| create_template(&[(9, home)]));
            assert!(score_first_template(&templates, 9, observe_gps(latitude + 0.00009, -70.0)) > Some(0.0));
        }
    }

    #[test]
    fn channel_missing_from_the_template_has_no_score() {
        let app = Observation::App(NameHash::from_text("mail"));
        let templates = [create_template(&[(9, observe_wifi("home"))]), create_template(&[(9, app)])];
        assert_eq!(score_first_template(&templates, 9, app), None);
    }

    #[test]
    fn event_of_an_excluded_user_scores_zero_against_other_templates() {
        let templates = ["home 0", "home 1", "home 2"].map(|home| create_template(&[(9, observe_wifi(home))]));
        let scores = ContextTemplate::score_probe(&templates, &create_features(9, observe_wifi("home 2")), Some(2));
        assert_eq!(scores[0][Channel::Wifi], Some(0.0));
        assert!(scores[2][Channel::Wifi] > Some(0.0));
    }
}
