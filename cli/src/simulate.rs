//! `keyprint simulate`: a simulated population as the plain keystroke or context CSV.

use crate::convert;
use crate::output::Format;
use anyhow::{Result, ensure};
use keyprint::dataset::simulate::Population;

/// Limit on strokes and events, since the whole population is held in memory.
const MAX_RECORD_COUNT: usize = 50_000_000;
/// Upper bound on the context events in one session.
const MAX_EVENTS_PER_SESSION: usize = 10;

#[derive(clap::Args)]
pub struct Args {
    /// Number of users
    #[arg(long, default_value_t = 16)]
    users: usize,
    /// Number of sessions for each user
    #[arg(long, default_value_t = 20)]
    sessions: usize,
    /// Number of keys in each session
    #[arg(long, default_value_t = 50)]
    keys: usize,
    /// Similarity of the users: 0.5 as in the real sets, 0 twice as distinct, 1 identical
    #[arg(long, default_value_t = Population::default().likeness)]
    likeness: f64,
    /// Random seed. The same seed gives the same users
    #[arg(long, default_value_t = Population::default().seed)]
    seed: u64,
    /// Print the same sessions' WiFi, GPS and app events instead of the keystrokes
    #[arg(long)]
    context: bool,
}

pub fn run(Args { users, sessions, keys, likeness, seed, context }: Args, format: Format) -> Result<()> {
    ensure!((0.0..=1.0).contains(&likeness), "--likeness must be from 0 to 1, found {likeness}");
    ensure!(users.min(sessions).min(keys) > 0, "--users, --sessions and --keys must be at least 1");
    let record_count = users.saturating_mul(sessions).saturating_mul(keys.saturating_add(MAX_EVENTS_PER_SESSION));
    ensure!(
        record_count <= MAX_RECORD_COUNT,
        "the population exceeds {MAX_RECORD_COUNT} keys and events: reduce --users, --sessions or --keys"
    );
    let population = Population { likeness, ..Population::with_typing_in_all_sessions(users, sessions, keys, seed) };
    convert::print_plain_table(&population.generate(), context, format)
}
