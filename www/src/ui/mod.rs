//! The parts that pages are built from. Their looks are in `styles/components.css`.

pub mod address;
mod control;
pub mod download;
mod drop;
mod element;
mod prompt;
mod status;
mod table;

pub use control::Control;
pub use drop::{Dropped, drop_zone};
pub use element::{El, el, svg, window};
pub use prompt::prompt;
pub use status::Status;
pub use table::{number, table};

/// A page's title, and the sentence under it.
pub fn page_head(title: &str, lead: &str) -> El {
    el("div.page-head").child(&el("h1").text(title)).child(&el("p").text(lead))
}

/// A titled card. Add its content with [`El::child`].
pub fn card(title: &str) -> El {
    el("section.card").child(&el("h2").text(title))
}

/// A button. The classes `primary`, `quiet` and `danger` change its weight.
pub fn button(label: &str, mut pressed: impl FnMut() + 'static) -> El {
    el("button").attr("type", "button").text(label).on("click", move |_| pressed())
}

/// A large figure under its label. Set the figure with `find("dd").text(..)`.
pub fn stat(label: &str, figure: &str) -> El {
    el("dl.stat").child(&el("dt").text(label)).child(&el("dd").text(figure))
}

/// The mark of anything that comes from generated people.
pub fn simulated_badge() -> El {
    el("span.badge.simulated").text("Simulated")
}
