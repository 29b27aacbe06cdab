//! A page's settings in the address bar, as in `#study?people=30`. Nothing personal belongs here.

use super::{El, window};
use gloo_events::EventListener;
use std::str::FromStr;
use wasm_bindgen::{JsValue, UnwrapThrowExt};
use web_sys::UrlSearchParams;

/// The page's link in the navigation. It holds the page's settings, also while another page shows.
fn link(view: &str) -> El {
    El::from(window().document().unwrap_throw().body().unwrap_throw()).find(&format!("nav a[data-view='{view}']"))
}

fn settings(link: &El) -> UrlSearchParams {
    let address = link.get_attribute("href").unwrap_or_default();
    UrlSearchParams::new_with_str(address.split_once('?').map_or("", |(_, query)| query)).unwrap_throw()
}

/// A setting of the page named `view`, or `None` if it is absent or makes no sense.
pub fn get<T: FromStr>(view: &str, key: &str) -> Option<T> {
    settings(&link(view)).get(key)?.parse().ok()
}

/// Sets or removes a setting, without adding to the history.
pub fn set(view: &str, key: &str, value: Option<&str>) {
    let link = link(view);
    let settings = settings(&link);
    match value {
        Some(value) => settings.set(key, value),
        None => settings.delete(key),
    }
    let query = String::from(settings.to_string());
    let address = if query.is_empty() { format!("#{view}") } else { format!("#{view}?{query}") };
    link.attr("href", &address);
    if link.has_attribute("aria-current") {
        // Safari refuses more than 100 of these in ten seconds; the link still has the settings.
        window().history().and_then(|past| past.replace_state_with_url(&JsValue::NULL, "", Some(&address))).ok();
    }
}

/// Calls `changed` when a link, the Back button or a pasted address leads to the page named `view`.
pub fn on_change(view: &str, mut changed: impl FnMut() + 'static) {
    let link = link(view);
    let listener = move |_: &_| {
        if link.has_attribute("aria-current") {
            changed();
        }
    };
    EventListener::new(&window(), "hashchange", listener).forget();
}
