//! Multimodal verification from keystrokes, WiFi, GPS and apps: the experiments of Acien et al. (2019), section 4.
//!
//! Each user is enrolled on their first M sessions. Their later sessions are genuine probes, other users' later
//! sessions are impostor probes, and each probe is scored independently.
//!
//! [`KeystrokeFeatures`] embeds every session once. A [`Study`] then produces a [`TrialSet`] for a method and
//! an M, which gives a [`ChannelResult`] for each channel and for their fusion.

mod group_templates;
mod heat_map;
mod keystroke_features;
mod protocol;
mod replay;
mod result;
mod segmentation;
mod trial_set;

pub use heat_map::HeatMap;
pub use keystroke_features::{KeystrokeFeatures, KeystrokeFeaturesError};
pub use protocol::{Method, Protocol, Study, StudyError};
pub use replay::{ChannelGains, Replay, ReplayStep, ScoredSession, UserSwitch};
pub use result::{ChannelResult, DataOrigin, tabulate_results};
pub use segmentation::{needs_segmentation, pair_datasets, segment_into_sessions};
pub use trial_set::TrialSet;

/// Yields `min(max_count, len)` evenly spaced indices below `len`, in ascending order.
fn sample_indices_evenly(len: usize, max_count: usize) -> impl Iterator<Item = usize> {
    let count = max_count.min(len) as u64;
    (0..count).map(move |index| ((2 * index + 1) * len as u64 / (2 * count)) as usize)
}
