//! Weighted score-level fusion of several channels.

use crate::context::{Channel, Scores};
use serde::{Deserialize, Serialize};

pub(super) const CHANNEL_COUNT: usize = Channel::ALL.len();

/// A weighted sum of per-channel scores, each normalised by an affine transform. A missing channel contributes 0.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Fusion {
    pub(super) transforms: [AffineTransform; CHANNEL_COUNT],
    /// The channel weights, indexed by [`compute_channel_mask`]. Correlated channels, such as WiFi and GPS, each get
    /// less weight together than alone.
    pub(super) weights: [[f64; CHANNEL_COUNT]; 1 << CHANNEL_COUNT],
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct AffineTransform {
    pub slope: f64,
    pub offset: f64,
}

impl AffineTransform {
    pub const IDENTITY: Self = Self { slope: 1.0, offset: 0.0 };

    fn apply(self, score: f64) -> f64 {
        self.slope * score + self.offset
    }
}

impl Default for Fusion {
    /// The unweighted sum of raw scores.
    fn default() -> Self {
        Self {
            transforms: [AffineTransform::IDENTITY; CHANNEL_COUNT],
            weights: [[1.0; CHANNEL_COUNT]; 1 << CHANNEL_COUNT],
        }
    }
}

impl Fusion {
    /// Transforms each of `raw_scores` to the common scale.
    pub(crate) fn normalise(&self, raw_scores: Scores) -> Scores {
        Scores(std::array::from_fn(|index| raw_scores.0[index].map(|score| self.transforms[index].apply(score))))
    }

    /// Returns the weighted sum of `normalised_scores`, or `None` if no channel has a score.
    pub(crate) fn combine(&self, normalised_scores: Scores) -> Option<f64> {
        let weights = &self.weights[compute_channel_mask(normalised_scores)];
        let terms = normalised_scores.iter_present().map(|(channel, score)| weights[channel.index()] * score);
        terms.reduce(|sum, term| sum + term)
    }

    /// Normalises and combines `raw_scores`. Returns `None` if no channel has a score.
    pub(crate) fn fuse(&self, raw_scores: Scores) -> Option<f64> {
        self.combine(self.normalise(raw_scores))
    }
}

/// Returns a bit mask with bit [`Channel::index`] set for each channel that has a score.
pub(super) fn compute_channel_mask(scores: Scores) -> usize {
    scores.iter_present().map(|(channel, _)| 1 << channel.index()).sum()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn missing_channel_contributes_zero() {
        assert_eq!(Fusion::default().fuse(Scores([Some(2.0), None, Some(-0.5), None])), Some(1.5));
        assert_eq!(Fusion::default().fuse(Scores::default()), None);
    }
}
