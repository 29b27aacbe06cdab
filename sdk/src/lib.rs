//! The embeddable authenticator: Keyprint's engine, with capture from the DOM and storage in the browser.

#![warn(missing_docs)]

mod capture;
mod clock;
mod error;
mod events;
mod handle;
mod storage;

pub use capture::{Capture, Captured};
pub use error::Error;
pub use events::{Event, Subscription};
pub use handle::{Keyprint, Options, load_shipped_encoder};
