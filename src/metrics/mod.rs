//! Biometric error rates, classification metrics and significance tests.

mod classification;
mod descriptive;
mod export;
mod interval;
mod logistic;
mod significance;
mod trials;
mod users;

pub use classification::ConfusionMatrix;
pub use descriptive::Summary;
pub(crate) use descriptive::{compute_mean_and_variance, compute_quantile};
pub use export::ScoreFile;
pub use interval::Interval;
pub(crate) use logistic::logistic;
pub use significance::{Anova, TukeyContrast};
pub use trials::{Eer, Rates, Trials, TrialsError};
pub use users::{UserScores, compute_global_eer, compute_mean_user_eer};
