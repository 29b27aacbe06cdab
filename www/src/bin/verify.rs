//! The first page, linked alone so that it carries no readers or classifiers.

use keyprint_www::pages::verify;
use wasm_bindgen::prelude::*;
use web_sys::HtmlElement;

/// Builds the first page inside `root`.
#[wasm_bindgen]
pub async fn mount(root: HtmlElement) -> Result<(), JsError> {
    verify::mount(&root.into()).await
}

fn main() {
    keyprint_www::log_panics();
}
