//! Evaluation protocols, which combine data sets, methods and metrics.

pub mod continuous;
pub mod datasets;
pub mod layout;
pub mod multimodal;
pub mod per_key;
pub mod split;
pub mod text_leak;
pub mod verification;
