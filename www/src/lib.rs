//! The site. Its [`pages`] are built from [`ui`] and [`plot`], and hand long work to the [`worker`].
//!
//! Two binaries link it: `verify` is the first page alone, and `lab` is the other pages and the worker.

pub mod import;
pub mod pages;
pub mod plot;
mod reasons;
pub mod ui;
pub mod worker;

/// Sends a panic's message to the console, which otherwise shows only "unreachable".
pub fn log_panics() {
    std::panic::set_hook(Box::new(|panic| web_sys::console::error_1(&panic.to_string().into())));
}
