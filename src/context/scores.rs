//! The per-channel comparison scores of one session.

use super::Channel;
use serde::{Deserialize, Serialize};
use std::ops::{Index, IndexMut};

/// One similarity score per channel, or `None` for a channel with no data.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Scores(
    /// Indexed by [`Channel::index`].
    pub [Option<f64>; Channel::ALL.len()],
);

impl Scores {
    /// Yields each channel that has a score, with that score.
    #[cfg(feature = "study")]
    pub(crate) fn iter_present(self) -> impl Iterator<Item = (Channel, f64)> {
        Channel::ALL.into_iter().filter_map(move |channel| Some((channel, self[channel]?)))
    }
}

impl Index<Channel> for Scores {
    type Output = Option<f64>;
    fn index(&self, channel: Channel) -> &Option<f64> {
        &self.0[channel.index()]
    }
}

impl IndexMut<Channel> for Scores {
    fn index_mut(&mut self, channel: Channel) -> &mut Option<f64> {
        &mut self.0[channel.index()]
    }
}
