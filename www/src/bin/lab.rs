//! Every page but the first, and the worker that they share.

use keyprint_www::{pages, worker};
use wasm_bindgen::prelude::*;
use web_sys::HtmlElement;

/// Builds the page named `view` inside `root`.
#[wasm_bindgen]
pub fn mount(root: HtmlElement, view: &str) -> Result<(), JsError> {
    let (_, mount) = pages::ROUTES.iter().find(|(name, _)| *name == view).ok_or(JsError::new("no such page"))?;
    mount(&root.into());
    Ok(())
}

/// Handles a message that a page has sent to the worker.
#[wasm_bindgen]
pub async fn serve(message: JsValue) -> Result<(), JsError> {
    Ok(worker::serve(message, pages::JOBS).await?)
}

fn main() {
    keyprint_www::log_panics();
}
