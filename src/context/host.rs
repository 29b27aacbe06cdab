//! Context that the host application reports, scored without a background population.

use super::NameHash;
use crate::Evidence;
use serde::{Deserialize, Serialize};

/// Maximum number of event kinds in a model. Further kinds are ignored.
const MAX_KINDS: usize = 8;
/// Maximum number of values per kind. Above it, the least recently seen value is evicted.
const MAX_VALUES: usize = 64;
/// Total count at which a kind's counts are halved, so that they track changes in behaviour.
const COUNT_HALVING_THRESHOLD: u16 = 100;
/// Assumed probability that an impostor reports a value that the model contains. It is high because the most likely
/// impostor uses the owner's device.
const IMPOSTOR_KNOWN_PROBABILITY: f64 = 0.5;

/// A key-value pair that the host reports about a visit, such as the network or the page's route.
///
/// It stores a 16-bit hash of each string: enough to distinguish a few dozen values, and too short to identify one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct HostEvent {
    kind: u16,
    value: u16,
}

impl HostEvent {
    /// Hashes `kind` and `value`, for example `("network", "office")`. The host defines both strings.
    pub fn new(kind: &str, value: &str) -> Self {
        Self { kind: hash_to_u16(kind), value: hash_to_u16(value) }
    }

    /// Whether `self` and `other` have the same kind, in which case the later event replaces the earlier.
    pub(crate) fn has_same_kind(self, other: Self) -> bool {
        self.kind == other.kind
    }
}

/// XOR-folds the 64-bit hash of `text`. Profiles store the result, so it must never change.
fn hash_to_u16(text: &str) -> u16 {
    let hash = NameHash::from_text(text).0;
    (hash ^ (hash >> 16) ^ (hash >> 32) ^ (hash >> 48)) as u16
}

/// For each event kind, the values seen in genuine visits and the rate of new values. Its size is bounded.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct HostContextModel {
    kinds: Vec<KindStatistics>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
struct KindStatistics {
    kind: u16,
    /// Ordered from least to most recently seen.
    values: Vec<u16>,
    /// Number of observations, excluding the first, whose value was already in `values`.
    known_count: u16,
    /// Number of observations, excluding the first, whose value was not in `values`.
    novel_count: u16,
}

impl HostContextModel {
    /// Updates the model with the `events` of one genuine visit.
    pub(crate) fn update(&mut self, events: &[HostEvent]) {
        for HostEvent { kind, value } in deduplicate_events(events) {
            if let Some(statistics) = self.kinds.iter_mut().find(|statistics| statistics.kind == kind) {
                statistics.update(value);
            } else if self.kinds.len() < MAX_KINDS {
                self.kinds.push(KindStatistics { kind, values: vec![value], known_count: 0, novel_count: 0 });
            }
        }
    }

    /// Returns the log-likelihood ratio of a visit's `events`, or `None` if the model contains none of their kinds.
    ///
    /// Events are correlated (a new location implies a new network), so their ratios are averaged, not summed.
    pub(crate) fn compute_evidence(&self, events: &[HostEvent]) -> Option<Evidence> {
        let score_event = |event: HostEvent| {
            let statistics = self.kinds.iter().find(|statistics| statistics.kind == event.kind)?;
            Some(statistics.compute_log_likelihood_ratio(event.value))
        };
        let ratios: Vec<f64> = deduplicate_events(events).into_iter().filter_map(score_event).collect();
        (!ratios.is_empty()).then(|| Evidence(ratios.iter().sum::<f64>() / ratios.len() as f64))
    }
}

impl KindStatistics {
    fn update(&mut self, value: u16) {
        if self.known_count.saturating_add(self.novel_count) >= COUNT_HALVING_THRESHOLD {
            self.known_count /= 2;
            self.novel_count /= 2;
        }
        if self.values.contains(&value) {
            self.known_count += 1;
        } else {
            self.novel_count += 1;
        }
        self.values.retain(|&known_value| known_value != value);
        self.values.push(value);
        self.values.drain(..self.values.len().saturating_sub(MAX_VALUES));
    }

    /// The log-likelihood ratio of `value` being known or novel. The genuine probability follows Laplace's rule of
    /// succession, floored at the impostor probability, so that a highly variable owner yields a ratio of 0.
    fn compute_log_likelihood_ratio(&self, value: u16) -> f64 {
        let (known_count, novel_count) = (f64::from(self.known_count), f64::from(self.novel_count));
        let smoothed_probability = (known_count + 1.0) / (known_count + novel_count + 2.0);
        let genuine_known_probability = smoothed_probability.max(IMPOSTOR_KNOWN_PROBABILITY);
        if self.values.contains(&value) {
            (genuine_known_probability / IMPOSTOR_KNOWN_PROBABILITY).ln()
        } else {
            ((1.0 - genuine_known_probability) / (1.0 - IMPOSTOR_KNOWN_PROBABILITY)).ln()
        }
    }
}

fn deduplicate_events(events: &[HostEvent]) -> Vec<HostEvent> {
    let mut distinct_events = events.to_vec();
    distinct_events.sort_unstable();
    distinct_events.dedup();
    distinct_events
}

#[cfg(test)]
mod tests {
    use super::*;

    fn create_visit(network: &str) -> [HostEvent; 1] {
        [HostEvent::new("network", network)]
    }

    fn train_model(networks: impl IntoIterator<Item = String>) -> HostContextModel {
        let mut model = HostContextModel::default();
        networks.into_iter().for_each(|network| model.update(&create_visit(&network)));
        model
    }

    #[test]
    fn hash_is_the_xor_of_the_fnv_1a_words() {
        // The published 64-bit FNV-1a hash of "a" is 0xaf63_dc4c_8601_ec8c.
        assert_eq!(hash_to_u16("a"), 0xaf63 ^ 0xdc4c ^ 0x8601 ^ 0xec8c);
    }

    #[test]
    fn novel_value_scores_lower_after_more_consistent_visits() {
        let [early, late] = [3, 30].map(|visit_count| train_model(vec!["home".into(); visit_count]));
        assert!(late.compute_evidence(&create_visit("home")) > Some(Evidence(0.0)));
        assert!(early.compute_evidence(&create_visit("cafe")) < Some(Evidence(0.0)));
        assert!(late.compute_evidence(&create_visit("cafe")) < early.compute_evidence(&create_visit("cafe")));
    }

    #[test]
    fn always_novel_values_give_zero_evidence_and_a_bounded_model() {
        let model = train_model((0..5_000).map(|index| format!("hotel {index}")));
        assert_eq!(model.compute_evidence(&create_visit("cafe")), Some(Evidence(0.0)));
        assert_eq!(model.kinds[0].values.len(), MAX_VALUES);
    }

    #[test]
    fn unknown_kind_gives_no_evidence() {
        let model = train_model(vec!["home".into(); 5]);
        assert_eq!(model.compute_evidence(&[HostEvent::new("route", "/pay")]), None);
        assert_eq!(model.compute_evidence(&[]), None);
    }

    #[test]
    fn duplicate_events_do_not_change_the_evidence() {
        let model = train_model(vec!["home".into(); 20]);
        let distinct_events = [create_visit("home"), create_visit("cafe")].concat();
        let repeated_events = [create_visit("home").repeat(50), distinct_events.clone()].concat();
        assert_eq!(model.compute_evidence(&repeated_events), model.compute_evidence(&distinct_events));
    }
}
