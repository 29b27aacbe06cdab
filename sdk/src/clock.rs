//! Reports the passage of real time to the engine, which has no clock.

use js_sys::Date;
use keyprint::Millis;
use keyprint::trust::Authenticator;
use std::cell::{Cell, RefCell, RefMut};
use wasm_bindgen::prelude::*;

/// The wall clock and the monotonic clock agree to within this, unless one was set or has stopped.
const CLOCK_TOLERANCE_MS: f64 = 1000.0;
/// The time that counts as elapsed when the wall clock was set back. It outlasts a match and `addKeyboard()`.
const UNKNOWN_ELAPSED: Millis = Millis(120_000.0);

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_namespace = performance, js_name = now)]
    fn get_monotonic_time() -> f64;
}

/// An authenticator that is brought up to the present time whenever it is used.
pub(crate) struct ClockedAuthenticator {
    authenticator: RefCell<Authenticator>,
    last_wall_time: Cell<f64>,
    last_monotonic_time: Cell<f64>,
}

impl ClockedAuthenticator {
    pub fn new(authenticator: Authenticator) -> Self {
        Self {
            authenticator: RefCell::new(authenticator),
            last_wall_time: Cell::new(Date::now()),
            last_monotonic_time: Cell::new(get_monotonic_time()),
        }
    }

    pub fn borrow_mut(&self) -> RefMut<'_, Authenticator> {
        let (wall_time, monotonic_time) = (Date::now(), get_monotonic_time());
        let wall_elapsed = wall_time - self.last_wall_time.replace(wall_time);
        let monotonic_elapsed = monotonic_time - self.last_monotonic_time.replace(monotonic_time);
        // The monotonic clock may stop while the computer sleeps, and the wall clock may be set.
        let elapsed = if (wall_elapsed - monotonic_elapsed).abs() <= CLOCK_TOLERANCE_MS {
            monotonic_elapsed
        } else {
            monotonic_elapsed.max(interpret_wall_elapsed(wall_elapsed).0)
        };
        let mut authenticator = self.authenticator.borrow_mut();
        authenticator.advance_time(Millis(elapsed));
        authenticator
    }
}

/// Returns the time that has elapsed since `wall_time`, an earlier value of `Date.now()`.
pub(crate) fn compute_elapsed_since(wall_time: f64) -> Millis {
    interpret_wall_elapsed(Date::now() - wall_time)
}

fn interpret_wall_elapsed(wall_elapsed: f64) -> Millis {
    if wall_elapsed >= -CLOCK_TOLERANCE_MS { Millis(wall_elapsed) } else { UNKNOWN_ELAPSED }
}
