//! How often real people's typing raises each flag.

use super::{EvaluationSet, compute_rate};
use crate::encoder::SAMPLE_KEYS;
use crate::profile::Profile;
use crate::trust::Reason;
use rayon::prelude::*;

/// The share of windows of 50 keys in which each flag was raised at any key.
#[derive(Clone, Debug)]
pub struct FlagRates {
    /// The number of windows.
    pub window_count: usize,
    /// Shares from 0 to 1, in the order of [`FlagRates::REASONS`].
    pub rates: [f64; Self::REASONS.len()],
}

impl FlagRates {
    /// The flags that real timings can raise. The others come from events that a recording does not have.
    pub const REASONS: [Reason; 5] = [
        Reason::MachineRegular,
        Reason::ReplayedTiming,
        Reason::CoarseClock,
        Reason::OtherKeyboard,
        Reason::UnusualText,
    ];

    /// Runs each typist of `set` through an authenticator of their own.
    pub fn measure(set: &EvaluationSet) -> Self {
        let windows = set.typists.par_iter().flat_map_iter(|strokes| {
            // Without a profile no probe is embedded, so a change of kind is counted instead of its flag.
            let mut session = set.open_session(Profile::default());
            let mut first_kind = None;
            strokes.chunks_exact(SAMPLE_KEYS).map(move |window| {
                let mut reasons = Vec::new();
                for stroke in window {
                    session.press(stroke);
                    reasons.extend(session.authenticator.assessment().reasons);
                }
                let kind = session.authenticator.get_input_kind();
                reasons.extend((*first_kind.get_or_insert(kind) != kind).then_some(Reason::OtherKeyboard));
                Self::REASONS.map(|reason| reasons.contains(&reason))
            })
        });
        let windows: Vec<_> = windows.collect();
        let rates = std::array::from_fn(|index| compute_rate(windows.iter().map(|flags| flags[index])));
        Self { window_count: windows.len(), rates }
    }
}
