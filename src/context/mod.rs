//! WiFi, GPS and app templates, and the model of host-reported context.

#[cfg(feature = "study")]
mod adaptive_template;
mod event;
mod host;
mod scores;
#[cfg(feature = "study")]
mod slot_template;

#[cfg(feature = "study")]
pub(crate) use adaptive_template::{ContextFeatures, ContextTemplate};
pub use event::{Channel, Event, LocalTime, NameHash, NameTable, Observation, Position};
pub(crate) use host::HostContextModel;
pub use host::HostEvent;
pub use scores::Scores;
#[cfg(feature = "study")]
pub(crate) use slot_template::SlotTemplate;
#[cfg(feature = "study")]
pub use slot_template::{Grid, GridError};
