//! The users of a per-key study, and the sampling of impostor rows from them.

use crate::classifiers::{
    FEATURE_NAMES, FeatureScaling, KeyRow, TIMING_FEATURES, TrainingConfig, VotingEnsemble, extract_key_rows,
};
use crate::dataset::Dataset;
use crate::keystroke::{InputKind, Stroke};
use crate::metrics::Summary;
use crate::row;
use crate::table::{Cell, Table};
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

/// The minimum row count for five folds. A user with fewer rows is excluded.
pub const MIN_ROWS_PER_USER: usize = 20;
/// A user's keys are truncated to this count, because SVM training time is quadratic in the row count. The paper's
/// maximum is 11,917.
pub const MAX_KEYS_PER_USER: usize = 12_000;

/// A data set has fewer than two users with [`MIN_ROWS_PER_USER`] rows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the classifiers require two or more people with more than {MIN_ROWS_PER_USER} keys each: found {user_count}")]
pub struct TooFewUsersError {
    /// The number of users with enough rows.
    pub user_count: usize,
}

#[derive(Clone, Debug)]
pub(super) struct UserKeys {
    pub name: String,
    /// Excludes modifier keys.
    strokes: Vec<Stroke>,
    rows: Vec<KeyRow>,
}

/// The key rows of two or more users. Each user is evaluated as the owner, with the others as impostors.
#[derive(Clone, Debug)]
pub struct PerKeyDataset {
    pub(super) users: Vec<UserKeys>,
    excluded_user_count: usize,
    truncated_user_count: usize,
}

impl PerKeyDataset {
    /// Extracts the rows of the first `max_users` users of `dataset` who have at least [`MIN_ROWS_PER_USER`] rows.
    ///
    /// # Errors
    ///
    /// Returns [`TooFewUsersError`] if that selects fewer than two users.
    pub fn from_dataset(dataset: &Dataset, max_users: usize) -> Result<Self, TooFewUsersError> {
        let mut users = Vec::new();
        let (mut excluded_user_count, mut truncated_user_count) = (0, 0);
        for user in &dataset.users {
            if users.len() == max_users {
                break;
            }
            let mut remaining_strokes = remove_modifiers(user.strokes());
            let strokes: Vec<Stroke> = remaining_strokes.by_ref().take(MAX_KEYS_PER_USER).collect();
            let rows: Vec<KeyRow> = extract_key_rows(&strokes).collect();
            if rows.len() < MIN_ROWS_PER_USER {
                excluded_user_count += 1;
                continue;
            }
            truncated_user_count += usize::from(remaining_strokes.next().is_some());
            users.push(UserKeys { name: user.name.clone(), strokes, rows });
        }
        if users.len() < 2 {
            return Err(TooFewUsersError { user_count: users.len() });
        }
        Ok(Self { users, excluded_user_count, truncated_user_count })
    }

    /// The number of users included.
    pub fn user_count(&self) -> usize {
        self.users.len()
    }

    /// The number of users excluded for having fewer than [`MIN_ROWS_PER_USER`] rows.
    pub fn excluded_user_count(&self) -> usize {
        self.excluded_user_count
    }

    /// The number of users whose keys were truncated to [`MAX_KEYS_PER_USER`].
    pub fn truncated_user_count(&self) -> usize {
        self.truncated_user_count
    }

    /// Returns the paper's table 1: statistics of each latency feature over all users' rows, in milliseconds.
    pub fn tabulate_timings(&self) -> Table {
        let mut table = Table::new(["feature", "keys", "mean_ms", "standard_error_ms", "deviation_ms", "median_ms"]);
        for feature in TIMING_FEATURES {
            let rows = self.users.iter().flat_map(|user| &user.rows);
            let latencies_ms: Vec<f64> = rows.map(|row| f64::from(row[feature])).collect();
            let Some(summary) = Summary::from_values(&latencies_ms) else { continue };
            let statistics = [summary.mean, summary.standard_error(), summary.std_dev, summary.median()];
            let mut row = row![FEATURE_NAMES[feature], summary.count];
            row.extend(statistics.map(|value_ms| Cell::fixed(value_ms, 2)));
            table.push(row);
        }
        table
    }

    /// Trains an ensemble, with scaled features, for an owner who is not in this data set and whose keyboard is
    /// `input_kind`. The most recent `genuine` rows are balanced with impostor rows sampled from this data set.
    /// Returns `None` if `genuine` has fewer than two rows.
    pub fn train_ensemble(&self, genuine: &[KeyRow], input_kind: InputKind) -> Option<VotingEnsemble> {
        let config = TrainingConfig { scaling: FeatureScaling::Scaled, ..TrainingConfig::default() };
        let pools: Vec<_> = self.users.iter().map(|user| &user.rows[..]).collect();
        let impostor = sample_rows(&pools, genuine.len(), &mut create_user_rng(pools.len(), config.seed));
        VotingEnsemble::train(&genuine[genuine.len() - impostor.len()..], &impostor, input_kind, config)
    }

    /// Returns equal numbers of `(genuine, impostor)` rows, all from the first `fraction` of each user's rows.
    pub(super) fn sample_balanced_rows(
        &self,
        owner_index: usize,
        fraction: f64,
        rng: &mut impl Rng,
    ) -> (Vec<KeyRow>, Vec<KeyRow>) {
        let mut pools: Vec<_> = self.users.iter().map(|user| user.get_leading_rows(fraction)).collect();
        let genuine = pools.remove(owner_index);
        let impostor = sample_rows(&pools, genuine.len(), rng);
        (genuine[..impostor.len()].to_vec(), impostor)
    }
}

impl UserKeys {
    fn get_leading_rows(&self, fraction: f64) -> &[KeyRow] {
        &self.rows[..(self.rows.len() as f64 * fraction) as usize]
    }

    /// Splits the strokes into those that produce the first `fraction` of the rows, and the remainder.
    pub(crate) fn split_strokes(&self, fraction: f64) -> (&[Stroke], &[Stroke]) {
        let leading_row_count = self.get_leading_rows(fraction).len();
        let (mut row_count, mut stroke_count) = (0, 1);
        for pair in self.strokes.windows(2) {
            if row_count >= leading_row_count {
                break;
            }
            row_count += extract_key_rows(pair).count();
            stroke_count += 1;
        }
        self.strokes.split_at(stroke_count)
    }
}

/// Each user has a separate random stream, so results do not depend on the order in which users are evaluated.
pub(super) fn create_user_rng(user_index: usize, seed: u64) -> ChaCha8Rng {
    let mut rng = ChaCha8Rng::seed_from_u64(seed);
    rng.set_stream(user_index as u64);
    rng
}

/// Removes modifier keys from `strokes`, and moves a modifier's `after_break` flag to the next remaining key.
fn remove_modifiers<'a>(strokes: impl Iterator<Item = &'a Stroke>) -> impl Iterator<Item = Stroke> {
    let mut has_pending_break = false;
    strokes.filter_map(move |&stroke| {
        has_pending_break |= stroke.after_break;
        (!stroke.key.is_modifier()).then(|| Stroke { after_break: std::mem::take(&mut has_pending_break), ..stroke })
    })
}

/// Samples up to `count` rows from `pools` without replacement, sorted by relative position within their pool.
/// Consecutive parts of the result therefore come from disjoint time segments of every user's typing.
fn sample_rows(pools: &[&[KeyRow]], count: usize, rng: &mut impl Rng) -> Vec<KeyRow> {
    let mut pool_offsets = Vec::with_capacity(pools.len());
    let mut total_count = 0;
    for pool in pools {
        pool_offsets.push(total_count);
        total_count += pool.len();
    }
    let locate_row = |global_index: usize| {
        let pool_index = pool_offsets.partition_point(|&offset| offset <= global_index) - 1;
        let (pool, row_index) = (pools[pool_index], global_index - pool_offsets[pool_index]);
        (row_index as f64 / pool.len() as f64, pool[row_index])
    };
    let indices = rand::seq::index::sample(rng, total_count, count.min(total_count));
    let mut sample: Vec<_> = indices.into_iter().map(locate_row).collect();
    sample.sort_by(|(position_a, _), (position_b, _)| position_a.total_cmp(position_b));
    sample.into_iter().map(|(_, row)| row).collect()
}
