//! A seeded simulation of users' keystrokes, locations and apps.
//!
//! ```
//! use keyprint::dataset::simulate::{Population, Typist};
//!
//! assert_eq!(Typist::new(7).type_keys(250, 1).len(), 250);
//! assert!(Population { users: 3, sessions: 10, ..Population::default() }.generate().simulated);
//! ```

mod prose;
mod town;
mod typist;

pub use typist::Typist;

use super::{Dataset, Session, User};
use crate::Millis;
use crate::context::NameTable;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rand_distr::StandardNormal;
use serde::{Deserialize, Serialize};
use town::Town;

/// Every simulated user's name starts with this, so the label survives in exported files.
pub(super) const USER_NAME_PREFIX: &str = "simulated-";

/// Parameters of a simulated population with all four channels. Increasing `users` leaves the first users unchanged.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Population {
    /// Number of users.
    pub users: usize,
    /// Number of sessions for each user.
    pub sessions: usize,
    /// Number of strokes in each session that has typing.
    pub keys_per_session: usize,
    /// Probability that a session has typing, from 0 to 1.
    pub typing_probability: f64,
    /// Similarity of the users, from 0 to 1. The between-user deviation is that of the real sets at 0.5, twice that at 0,
    /// and zero at 1.
    pub likeness: f64,
    /// Seed of all random draws.
    pub seed: u64,
}

impl Default for Population {
    fn default() -> Self {
        Self { users: 16, sessions: 240, keys_per_session: 20, typing_probability: 0.5, likeness: 0.5, seed: 1 }
    }
}

impl Population {
    /// A population of `users` users with `sessions` sessions each, all of which have `keys_per_session` strokes.
    pub fn with_typing_in_all_sessions(users: usize, sessions: usize, keys_per_session: usize, seed: u64) -> Self {
        Self { users, sessions, keys_per_session, seed, typing_probability: 1.0, ..Self::default() }
    }

    /// Generates the data set, which is a deterministic function of the parameters.
    pub fn generate(&self) -> Dataset {
        let deviation_scale = 2.0 * (1.0 - self.likeness).clamp(0.0, 1.0);
        let mut names = NameTable::default();
        let town = Town::new(&mut create_rng(self.seed, 0), &mut names);
        let generate_user = |user_number: u64| {
            let mut rng = create_rng(self.seed, user_number);
            let typist = Typist::with_deviation_scale(rng.random(), deviation_scale);
            let mut resident = town.create_resident(deviation_scale, &mut rng);
            let generate_session = |session_number: usize| {
                let (start, events) = resident.generate_next_session(&mut rng);
                let key_count = if rng.random::<f64>() < self.typing_probability { self.keys_per_session } else { 0 };
                let mut strokes = typist.type_keys(key_count, rng.random());
                let offset = Millis(start.0 as f64 * 1e3);
                for stroke in &mut strokes {
                    stroke.press = stroke.press + offset;
                    stroke.release = stroke.release.map(|time| time + offset);
                }
                Session { name: session_number.to_string(), start, strokes, events }
            };
            User {
                name: format!("{USER_NAME_PREFIX}{user_number}"),
                sessions: (1..=self.sessions).map(generate_session).collect(),
            }
        };
        let users = (1..=self.users as u64).map(generate_user).filter(|user| !user.sessions.is_empty()).collect();
        Dataset { users, names, simulated: true, ..Dataset::default() }
    }
}

/// A generator for the independent stream `stream_index` of `seed`.
fn create_rng(seed: u64, stream_index: u64) -> ChaCha8Rng {
    let mut rng = ChaCha8Rng::seed_from_u64(seed);
    rng.set_stream(stream_index);
    rng
}

/// Samples the normal distribution with mean zero and standard deviation `std_dev`.
fn sample_normal(rng: &mut impl Rng, std_dev: f64) -> f64 {
    std_dev * rng.sample::<f64, _>(StandardNormal)
}
