//! The error rates of a study, and their table.

use super::Method;
use crate::context::Channel;
use crate::dataset::Dataset;
use crate::metrics::Eer;
use crate::row;
use crate::table::{Cell, Table};
use serde::{Deserialize, Serialize};

/// The error rate of one method on one channel, for one number of enrolment sessions.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct ChannelResult {
    /// The scoring method.
    pub method: Method,
    /// The channel, or `None` for the fusion of all channels.
    pub channel: Option<Channel>,
    /// The number of enrolment sessions per user.
    pub enrolment_size: usize,
    /// The number of claimed users with at least one scored trial.
    pub user_count: usize,
    /// The global EER, with a bootstrap interval over users.
    pub eer: Eer,
    /// The log-likelihood-ratio cost in bits, or `None` if the scores are not log-likelihood ratios.
    pub cllr: Option<f64>,
}

impl ChannelResult {
    /// The channel's identifier in tables, or `fused`.
    pub fn channel_name(&self) -> &'static str {
        self.channel.map_or("fused", Channel::name)
    }
}

/// The provenance of a study's data: the `data` column of [`tabulate_results`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DataOrigin {
    /// Any part of the data is simulated.
    Simulated,
    /// Two recorded data sets combined by [`pair_datasets`](super::pair_datasets).
    Paired,
    /// One recorded data set.
    Recorded,
}

impl DataOrigin {
    /// The origin of one unpaired data set, from its [`Dataset::simulated`] flag.
    pub fn from_simulated_flag(is_simulated: bool) -> Self {
        if is_simulated { Self::Simulated } else { Self::Recorded }
    }

    /// The origin of `context` paired with `typing`.
    pub fn from_pair(context: &Dataset, typing: &Dataset) -> Self {
        if context.simulated || typing.simulated { Self::Simulated } else { Self::Paired }
    }

    fn code(self) -> &'static str {
        match self {
            Self::Simulated => "simulated",
            Self::Paired => "paired",
            Self::Recorded => "as read",
        }
    }
}

/// Returns one row per element of `results`, sorted by method, channel and enrolment size, and labelled with `origin`.
pub fn tabulate_results(results: &[ChannelResult], origin: DataOrigin) -> Table {
    let mut table = Table::new(
        "method channel sessions eer_percent low_percent high_percent threshold cllr genuine impostor users data"
            .split(' '),
    );
    let mut results = results.to_vec();
    results.sort_by_key(|result| (result.method, result.channel.is_none(), result.channel, result.enrolment_size));
    let format_percent = |rate: f64| Cell::fixed(100.0 * rate, 2);
    for result in results {
        let eer = result.eer;
        table.push(row![
            result.method.name(),
            result.channel_name(),
            result.enrolment_size,
            format_percent(eer.rate),
            format_percent(eer.interval.low),
            format_percent(eer.interval.high),
            Cell::fixed(eer.threshold, 3),
            result.cllr.map(|cllr| Cell::fixed(cllr, 3)),
            eer.genuine_count,
            eer.impostor_count,
            result.user_count,
            origin.code(),
        ]);
    }
    table
}
