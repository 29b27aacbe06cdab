//! Keyprint's engine: it tells whether the person typing is the person who enrolled.
//!
//! The engine has no DOM, no file system and no clock, so the browser, the command and training share all of it.
//!
//! [`comparator`] scores finished recordings by any method, [`encoder::recorded`] is its short form for the default
//! encoder, and [`trust::Authenticator`] assesses keys as they arrive. This scores two simulated typists against the
//! first one's gallery:
//!
//! ```
//! use keyprint::dataset::simulate::Typist;
//! use keyprint::encoder::Encoder;
//! use keyprint::encoder::recorded::{Gallery, Probe};
//!
//! let (owner, impostor) = (Typist::new(1), Typist::new(2));
//! let encoder = Encoder::shipped()?;
//! let gallery = Gallery::enrol(&encoder, &[&owner.type_keys(250, 0)])?;
//!
//! let probes = Probe::all(&encoder, &[&owner.type_keys(100, 1), &impostor.type_keys(100, 1)])?;
//! let evidence: Vec<_> = probes.iter().flatten().filter_map(|probe| gallery.evidence(probe)).collect();
//! assert!(evidence[0] > evidence[1]);
//! # Ok::<(), keyprint::encoder::EncoderError>(())
//! ```

#![warn(missing_docs)]

pub mod comparator;
pub mod context;
pub mod encoder;
pub mod keystroke;
pub mod profile;
pub mod quality;
pub mod trust;
mod units;

#[cfg(feature = "study")]
pub mod classifiers;
#[cfg(feature = "study")]
pub mod classroom;
#[cfg(feature = "study")]
pub mod dataset;
#[cfg(feature = "study")]
pub mod evaluation;
#[cfg(feature = "study")]
pub mod metrics;
#[cfg(feature = "study")]
pub mod pca;
#[cfg(feature = "study")]
pub mod table;
#[cfg(feature = "train")]
pub mod training;

pub use units::{Distance, Evidence, Millis};
