//! The coordinates of the map of typists: the cohort's first two principal components.

use keyprint::pca::Pca;

/// A point on the map, in standard deviations of the cohort.
pub type Point = (f64, f64);

pub struct Projection(Pca<2>);

impl Projection {
    pub fn fit(cohort: &[&[f32]]) -> Self {
        Self(Pca::fit(cohort))
    }

    pub fn project(&self, embedding: &[f32]) -> Point {
        self.0.transform(embedding).map(f64::from).into()
    }
}
