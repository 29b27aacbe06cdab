//! The empty, loading and error states of a part of a page.

use super::{El, el};

/// A line that says why there is nothing to see yet. It takes no room while it is clear.
#[derive(Clone)]
pub struct Status {
    /// What to put in the page.
    pub el: El,
}

impl Default for Status {
    fn default() -> Self {
        let message = el("p").attr("role", "status");
        Self { el: el("div.status").child(&message).child(&el("progress").attr("aria-label", "Progress")) }
    }
}

impl Status {
    /// Says nothing.
    pub fn clear(&self) {
        self.show("", "");
    }

    /// Says what the user can do to fill this part.
    pub fn empty(&self, message: &str) {
        self.show("empty", message);
    }

    /// Says what is under way, and what share of it is done if that is known.
    pub fn loading(&self, message: &str, done: Option<f64>) {
        self.show("loading", message);
        let bar = self.el.find("progress");
        match done {
            Some(done) => bar.attr("value", &done.to_string()),
            None => bar.flag("value", false),
        };
    }

    /// Says what has happened.
    pub fn notice(&self, message: &str) {
        self.show("notice", message);
    }

    /// Says what went wrong, and why.
    pub fn error(&self, message: &str) {
        self.show("error", message);
    }

    fn show(&self, kind: &str, message: &str) {
        self.el.attr("data-kind", kind).find("p").text(message);
    }
}
