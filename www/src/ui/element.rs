//! A chainable handle on an element. Only markup compiled into the site is parsed as HTML; all else stays text.

use gloo_events::{EventListener, EventListenerOptions};
use js_sys::Reflect;
use std::ops::Deref;
use wasm_bindgen::{JsCast, JsValue, UnwrapThrowExt};
use web_sys::{Element, Event, HtmlElement, Window};

/// The page's window. The worker has none.
pub fn window() -> Window {
    web_sys::window().expect_throw("pages run in a window")
}

/// Makes an element from its tag and classes, as in `el("p.note")`.
pub fn el(tag_and_classes: &'static str) -> El {
    let mut parts = tag_and_classes.split('.');
    let element = window().document().unwrap_throw().create_element(parts.next().unwrap_throw()).unwrap_throw();
    parts.fold(El::from(element), |element, class| element.class(class, true))
}

/// Makes an element of an SVG drawing.
pub fn svg(tag: &'static str) -> El {
    window().document().unwrap_throw().create_element_ns(Some("http://www.w3.org/2000/svg"), tag).unwrap_throw().into()
}

/// An element. Clones are handles on the same one.
#[derive(Clone, PartialEq)]
pub struct El(HtmlElement);

impl El {
    /// Replaces the content with text. Equal text is left alone, so that screen readers don't repeat it.
    pub fn text(&self, text: &str) -> Self {
        if self.text_content().as_deref() != Some(text) {
            self.set_text_content(Some(text));
        }
        self.clone()
    }

    /// Appends markup that is part of the site, usually from `include_str!`.
    pub fn markup(&self, html: &'static str) -> Self {
        self.insert_adjacent_html("beforeend", html).unwrap_throw();
        self.clone()
    }

    /// Appends an element.
    pub fn child(&self, child: &El) -> Self {
        self.append_child(child).unwrap_throw();
        self.clone()
    }

    /// Appends elements.
    pub fn children(&self, children: impl IntoIterator<Item = El>) -> Self {
        children.into_iter().fold(self.clone(), |parent, child| parent.child(&child))
    }

    /// Puts an element just before this one.
    pub fn before(&self, sibling: &El) -> Self {
        self.before_with_node_1(sibling).unwrap_throw();
        self.clone()
    }

    /// Removes the content.
    pub fn clear(&self) -> Self {
        self.set_text_content(None);
        self.clone()
    }

    /// Sets an attribute.
    pub fn attr(&self, name: &'static str, value: &str) -> Self {
        self.set_attribute(name, value).unwrap_throw();
        self.clone()
    }

    /// Adds or removes an attribute that has no value, such as `disabled`.
    pub fn flag(&self, name: &'static str, on: bool) -> Self {
        self.toggle_attribute_with_force(name, on).unwrap_throw();
        self.clone()
    }

    /// Adds or removes a class.
    pub fn class(&self, name: &'static str, on: bool) -> Self {
        self.class_list().toggle_with_force(name, on).unwrap_throw();
        self.clone()
    }

    /// Shows or hides the element.
    pub fn visible(&self, visible: bool) -> Self {
        self.flag("hidden", !visible)
    }

    /// Sets a CSS property. The content security policy forbids `style` attributes, but allows this.
    pub fn css(&self, property: &'static str, value: &str) -> Self {
        self.style().set_property(property, value).unwrap_throw();
        self.clone()
    }

    /// Listens to an event for as long as the page is open.
    pub fn on(&self, event: &'static str, listener: impl FnMut(&Event) + 'static) -> Self {
        EventListener::new_with_options(self, event, EventListenerOptions::enable_prevent_default(), listener).forget();
        self.clone()
    }

    /// Sends the element an event.
    pub fn fire(&self, event: &'static str) {
        self.dispatch_event(&Event::new(event).unwrap_throw()).unwrap_throw();
    }

    /// The first descendant that matches `selector`, which the page's own markup must have.
    pub fn find(&self, selector: &str) -> Self {
        self.query_selector(selector).ok().flatten().unwrap_or_else(|| panic!("the markup has no {selector}")).into()
    }

    /// What an `input`, `select` or `textarea` holds.
    pub fn value(&self) -> String {
        Reflect::get(self, &"value".into()).ok().and_then(|value| value.as_string()).unwrap_or_default()
    }

    /// Sets what an `input`, `select` or `textarea` holds.
    pub fn set_value(&self, value: &str) -> Self {
        Reflect::set(self, &"value".into(), &JsValue::from_str(value)).unwrap_throw();
        self.clone()
    }
}

impl From<HtmlElement> for El {
    fn from(element: HtmlElement) -> Self {
        Self(element)
    }
}

/// SVG elements pass too: they have every member that [`El`] uses.
impl From<Element> for El {
    fn from(element: Element) -> Self {
        Self(element.unchecked_into())
    }
}

impl Deref for El {
    type Target = HtmlElement;
    fn deref(&self) -> &HtmlElement {
        &self.0
    }
}
