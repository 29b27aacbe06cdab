//! The voting rules of de-Marcos et al. (2021, sections 4 and 5): across models, and across recent keys.

/// One model's vote and its weight.
#[cfg(any(feature = "study", test))]
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct WeightedVote {
    /// Tᵢ, from 0 (impostor) to 1 (genuine).
    pub trust: f64,
    /// Pᵢ, the fraction of keys that the model classifies correctly.
    pub accuracy: f64,
}

/// Returns T = Σ(Tᵢ·Pᵢ) / ΣPᵢ over `votes`, or 0 if their total weight is 0.
#[cfg(any(feature = "study", test))]
pub(crate) fn compute_weighted_trust(votes: impl IntoIterator<Item = WeightedVote>) -> f64 {
    let (mut weighted_sum, mut total_weight) = (0.0, 0.0);
    for vote in votes {
        weighted_sum += vote.trust * vote.accuracy;
        total_weight += vote.accuracy;
    }
    if total_weight > 0.0 { weighted_sum / total_weight } else { 0.0 }
}

/// A rule that rejects the typist from the ensemble's decisions on recent keys.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum RejectionRule {
    /// Rejects if this many of the most recent keys all failed the vote.
    ConsecutiveFailures(usize),
    /// Rejects if the fraction of failed keys in a window reaches a threshold.
    FailureRate {
        /// The number of most recent keys in the window.
        window_keys: usize,
        /// The threshold, from 0 to 1.
        min_failure_rate: f64,
    },
}

impl RejectionRule {
    /// Whether the rule rejects the typist. `accepted` has the decision on each key, oldest first. Returns `None` if
    /// it is shorter than the rule's window, or the window is empty.
    pub fn should_reject(self, accepted: &[bool]) -> Option<bool> {
        let (window_keys, min_failure_rate) = match self {
            Self::ConsecutiveFailures(window_keys) => (window_keys, 1.0),
            Self::FailureRate { window_keys, min_failure_rate } => (window_keys, min_failure_rate),
        };
        let window = &accepted[accepted.len().checked_sub(window_keys)?..];
        let failure_count = window.iter().filter(|&&is_accepted| !is_accepted).count();
        (window_keys > 0).then(|| failure_count as f64 / window_keys as f64 >= min_failure_rate)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn trust_is_weighted_by_accuracy_and_is_zero_without_votes() {
        let votes = [WeightedVote { trust: 1.0, accuracy: 0.75 }, WeightedVote { trust: 0.0, accuracy: 0.5 }];
        assert_eq!(compute_weighted_trust(votes), 0.6);
        assert_eq!(compute_weighted_trust([]), 0.0);
    }

    #[test]
    fn rules_use_only_the_last_window_and_require_it_to_be_full() {
        let accepted = [false, false, false, true, true, false, false];
        let apply_consecutive_rule = |key_count| RejectionRule::ConsecutiveFailures(key_count).should_reject(&accepted);
        assert_eq!([2, 3, 8].map(apply_consecutive_rule), [Some(true), Some(false), None]);
        let apply_rate_rule =
            |min_failure_rate| RejectionRule::FailureRate { window_keys: 4, min_failure_rate }.should_reject(&accepted);
        assert_eq!([0.5, 0.6].map(apply_rate_rule), [Some(true), Some(false)]);
    }
}
