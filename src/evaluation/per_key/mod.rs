//! The study of de-Marcos et al. (2021): seven classifiers of single keys, and voting over windows of keys.
//!
//! Each protocol evaluates one user at a time, so a caller can run users in parallel or cancel between them.

mod analysis;
mod cross_validation;
mod dataset;
mod voting;

pub use analysis::{ClassifierComparison, get_paper_result};
pub use cross_validation::{ClassifierResult, CrossValidation, FoldStrategy, Metric, Protocol, UserResult};
pub use dataset::{MAX_KEYS_PER_USER, MIN_ROWS_PER_USER, PerKeyDataset, TooFewUsersError};
pub use voting::{VotingErrorRates, VotingTrials, tabulate_voting_errors};
