//! Key events, strokes and their latencies.

mod capture;
mod event;
mod key;
mod latency;
mod layout;
mod names;
mod pairing;
mod stroke;

pub use capture::Capture;
pub use event::{BrowserEvent, KeyEvent, NonTypingInput, TextEvent};
pub use key::Key;
pub use latency::{Latencies, concatenate, latencies, samples};
pub use pairing::{Pairing, Switch};
pub use stroke::{InputKind, Stroke};
