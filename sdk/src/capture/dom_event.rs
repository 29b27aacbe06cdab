//! Reads DOM events.
//!
//! Autofill dispatches plain events under the names of key and input events, and a page can dispatch events with any
//! getters. Every property may therefore be missing or throw, and an exception must not unwind through WebAssembly.

use js_sys::{Array, Reflect};
use keyprint::Millis;
use keyprint::keystroke::{BrowserEvent, KeyEvent, TextEvent};
use wasm_bindgen::prelude::*;
use web_sys::{Element, Event};

#[wasm_bindgen]
extern "C" {
    type UncheckedObject;
    #[wasm_bindgen(method, catch, js_name = composedPath)]
    fn get_composed_path(this: &UncheckedObject) -> Result<JsValue, JsValue>;
    #[wasm_bindgen(method, catch, js_name = getData)]
    fn get_data(this: &UncheckedObject, format: &str) -> Result<JsValue, JsValue>;
}

/// Returns the property `name` of `object`, or `undefined` if reading it throws.
pub(super) fn get_property(object: &JsValue, name: &str) -> JsValue {
    Reflect::get(object, &name.into()).unwrap_or_default()
}

/// Returns the elements that `event` passes through, innermost first, across the boundaries of open shadow trees.
pub(super) fn get_event_path(event: &Event) -> Vec<Element> {
    let path = event.unchecked_ref::<UncheckedObject>().get_composed_path().ok().filter(Array::is_array);
    // `instanceof` fails for an element of another frame.
    let is_element = |node: &JsValue| get_property(node, "nodeType") == 1;
    let nodes = path.into_iter().flat_map(|path| path.unchecked_into::<Array>());
    nodes.filter(is_element).map(JsCast::unchecked_into).collect()
}

/// Calls `callback` with the engine's form of `event`, whose type is `event_type`.
pub(super) fn convert_event(event_type: &str, event: &Event, callback: &dyn Fn(BrowserEvent)) {
    let get_string = |name| get_property(event, name).as_string().unwrap_or_default();
    let get_flag = |name| get_property(event, name).is_truthy();
    let time = Millis(get_property(event, "timeStamp").as_f64().unwrap_or(f64::NAN));
    let trusted = get_flag("isTrusted");
    match event_type {
        "keydown" | "keyup" => {
            let (code, key) = (&get_string("code"), &get_string("key"));
            let [repeat, ctrl, alt, meta] = ["repeat", "ctrlKey", "altKey", "metaKey"].map(get_flag);
            let key = KeyEvent { code, key, time, trusted, repeat, ctrl, alt, meta };
            callback(if event_type == "keydown" { BrowserEvent::KeyDown(key) } else { BrowserEvent::KeyUp(key) });
        }
        "beforeinput" | "input" => {
            let text = TextEvent { input_type: &get_string("inputType"), data: &get_string("data"), time, trusted };
            callback(if event_type == "input" { BrowserEvent::Input(text) } else { BrowserEvent::BeforeInput(text) });
        }
        "paste" => callback(BrowserEvent::Paste { character_count: measure_transfer(event, "clipboardData") }),
        "drop" => callback(BrowserEvent::Paste { character_count: measure_transfer(event, "dataTransfer") }),
        _ => callback(BrowserEvent::Blur),
    }
}

/// Returns the length of the text in the `DataTransfer` at `property`. The text itself stays in JavaScript.
fn measure_transfer(event: &Event, property: &str) -> usize {
    let text =
        get_property(event, property).unchecked_ref::<UncheckedObject>().get_data("text/plain").unwrap_or_default();
    text.dyn_ref::<js_sys::JsString>().map_or(0, |text| text.length() as usize)
}
