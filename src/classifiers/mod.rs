//! The per-key classifiers of de-Marcos et al. (2021), and the session-level SVM baseline of Acien et al. (2019).

mod baseline;
mod column_matrix;
mod ensemble;
mod model;
mod naive_bayes;
mod nearest_neighbours;
mod row;
mod scaler;
mod svm;
mod tree;

pub(crate) use baseline::{SessionStatistics, SvmBaseline};
pub use ensemble::{Vote, VotingEnsemble};
pub use model::{Classifier, FeatureScaling, TrainedClassifier, TrainingConfig};
pub use row::{FEATURE_COUNT, KeyRow, LabelledRows, extract_key_rows};
pub(crate) use row::{FEATURE_NAMES, TIMING_FEATURES};
pub use svm::Kernel;
