//! Decides which fields may be listened to. Those that hold secrets never may.

use super::add_capture_listener;
use super::dom_event::{get_event_path, get_property};
use super::secret_names::is_secret_description;
use gloo_events::EventListener;
use js_sys::{Array, WeakSet};
use std::cell::RefCell;
use std::collections::BTreeSet;
use std::rc::{Rc, Weak};
use wasm_bindgen::prelude::*;
use web_sys::{Document, Element, Event, MutationObserver, MutationObserverInit, MutationRecord, Node, NodeList};

const TEXT_INPUT_TYPES: [&str; 6] = ["text", "search", "email", "url", "tel", "number"];
/// Attributes in which a page states the purpose of a field.
const PURPOSE_ATTRIBUTES: [&str; 3] = ["autocomplete", "name", "id"];
/// Attributes that label an `input`. The labels of larger fields are often prose, which may use any word.
const LABEL_ATTRIBUTES: [&str; 2] = ["aria-label", "placeholder"];
const IGNORE_ATTRIBUTE: &str = "data-keyprint-ignore";

/// Filters events by their field, and remembers every field that has been masked.
pub(super) struct FieldFilter {
    masked_fields: Rc<MaskedFields>,
    observer: MutationObserver,
    _on_mutation: Closure<dyn FnMut(Array)>,
    listeners: RefCell<Vec<EventListener>>,
}

/// "Show password" changes a field's type or style, or replaces the field with one of the same name.
#[derive(Default)]
struct MaskedFields {
    elements: WeakSet,
    names: RefCell<BTreeSet<String>>,
}

impl MaskedFields {
    fn insert(&self, field: &Element) {
        self.elements.add(field);
        self.names.borrow_mut().extend(iter_names(field));
    }

    fn contains(&self, field: &Element) -> bool {
        self.elements.has(field) || iter_names(field).any(|name| self.names.borrow().contains(&name))
    }
}

impl FieldFilter {
    /// Returns the page's one filter, which lasts while anything holds it, or `None` where there is no page.
    pub fn get_shared() -> Option<Rc<Self>> {
        thread_local!(static SHARED: RefCell<Weak<FieldFilter>> = const { RefCell::new(Weak::new()) });
        SHARED.with_borrow_mut(|shared| {
            let filter = shared.upgrade().or_else(Self::new)?;
            *shared = Rc::downgrade(&filter);
            Some(filter)
        })
    }

    fn new() -> Option<Rc<Self>> {
        let page = web_sys::window()?.document()?.document_element()?;
        let masked_fields = Rc::<MaskedFields>::default();
        let on_mutation = Closure::new({
            let masked_fields = Rc::clone(&masked_fields);
            move |records: Array| {
                for record in records.iter().map(MutationRecord::unchecked_from_js) {
                    let was_password = record.old_value().is_some_and(|value| value.eq_ignore_ascii_case("password"));
                    if let Some(field) = record.target().filter(|_| was_password) {
                        masked_fields.insert(field.unchecked_ref());
                    }
                }
            }
        });
        let observer = MutationObserver::new(on_mutation.as_ref().unchecked_ref()).ok()?;
        let filter =
            Rc::new(Self { masked_fields, observer, _on_mutation: on_mutation, listeners: RefCell::default() });
        filter.scan_subtree(&page);

        // An observer does not see into shadow trees, and a change of style is no mutation of the field. So the tree
        // that the user reaches into is scanned then, before a "show password" button in it can act.
        let listeners = ["focusin", "pointerdown"].map(|event_type| {
            let filter = Rc::downgrade(&filter);
            add_capture_listener(&page, event_type, move |event| {
                if let Some((filter, target)) = filter.upgrade().zip(get_event_path(event).first()) {
                    filter.observe_types(&target.get_root_node());
                    filter.record_if_masked(target);
                    target.parent_element().inspect(|parent| filter.scan_inputs(parent));
                }
            })
        });
        filter.listeners.replace(listeners.into());
        Some(filter)
    }

    /// Records the masked fields in `root`, and observes it for any that stops being a password field.
    pub fn scan_subtree(&self, root: &Element) {
        self.observe_types(root);
        self.record_if_masked(root);
        self.scan_inputs(root);
    }

    /// Returns whether `event` comes from a text field that holds no secret, with no ignored element around it.
    pub fn allows_event(&self, event: &Event) -> bool {
        let path = get_event_path(event);
        let Some(field) = path.first() else { return false };
        let accepts_text = match get_input_type(field) {
            Some(input_type) => TEXT_INPUT_TYPES.contains(&input_type.as_str()) && !has_secret_label(field),
            None => field.local_name() == "textarea" || get_property(field, "isContentEditable").is_truthy(),
        };
        self.record_if_masked(field);
        accepts_text
            && !self.masked_fields.contains(field)
            && !has_secret_attribute(field, &PURPOSE_ATTRIBUTES)
            && !path.iter().any(|element| element.has_attribute(IGNORE_ATTRIBUTE))
    }

    fn scan_inputs(&self, root: &Element) {
        if let Ok(inputs) = root.query_selector_all("input") {
            iter_nodes(&inputs).for_each(|input| self.record_if_masked(input.unchecked_ref()));
        }
    }

    fn record_if_masked(&self, element: &Element) {
        if get_input_type(element).is_some_and(|input_type| input_type == "password") || has_text_security(element) {
            self.masked_fields.insert(element);
        }
    }

    fn observe_types(&self, root: &Node) {
        let options = MutationObserverInit::new();
        options.set_subtree(true);
        options.set_attribute_old_value(true);
        options.set_attribute_filter(&Array::of1(&"type".into()));
        self.observer.observe_with_options(root, &options).expect_throw("the options are valid");
    }
}

impl Drop for FieldFilter {
    fn drop(&mut self) {
        self.observer.disconnect();
    }
}

/// Tests the tag, since `instanceof` fails for an element of another frame.
fn get_input_type(element: &Element) -> Option<String> {
    (element.local_name() == "input").then(|| get_property(element, "type").as_string().unwrap_or_default())
}

fn iter_names(field: &Element) -> impl Iterator<Item = String> {
    ["name", "id"].into_iter().filter_map(|attribute| field.get_attribute(attribute)).filter(|name| !name.is_empty())
}

fn iter_nodes(list: &NodeList) -> impl Iterator<Item = Node> {
    (0..list.length()).filter_map(|index| list.get(index))
}

/// Returns whether CSS masks the text of `element`, as it does a password's.
fn has_text_security(element: &Element) -> bool {
    let style = web_sys::window().and_then(|window| window.get_computed_style(element).ok().flatten());
    let value = style.and_then(|style| style.get_property_value("-webkit-text-security").ok());
    value.is_some_and(|value| !matches!(value.as_str(), "" | "none"))
}

fn has_secret_attribute(field: &Element, attributes: &[&str]) -> bool {
    attributes.iter().filter_map(|attribute| field.get_attribute(attribute)).any(|text| is_secret_description(&text))
}

/// Returns whether an attribute, a `label` element or the target of `aria-labelledby` describes `input` as a secret.
fn has_secret_label(input: &Element) -> bool {
    let labels = get_property(input, "labels");
    let mut label_nodes: Vec<Node> =
        if labels.is_object() { iter_nodes(labels.unchecked_ref()).collect() } else { Vec::new() };
    if let Some(ids) = input.get_attribute("aria-labelledby").filter(|_| input.is_connected()) {
        // A shadow root has `getElementById` too.
        let root: Document = input.get_root_node().unchecked_into();
        label_nodes.extend(ids.split_ascii_whitespace().filter_map(|id| root.get_element_by_id(id)).map(Node::from));
    }
    has_secret_attribute(input, &LABEL_ATTRIBUTES)
        || label_nodes.iter().filter_map(Node::text_content).any(|text| is_secret_description(&text))
}
