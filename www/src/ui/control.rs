//! Labelled inputs, whose values can live in the address bar.

use super::{El, address, el};
use std::ops::RangeInclusive;
use std::rc::Rc;
use std::str::FromStr;
use wasm_bindgen::JsCast;
use web_sys::HtmlInputElement;

/// A labelled input that holds a `T`. Clones are handles on the same one.
#[derive(Clone)]
pub struct Control<T> {
    /// What to put in the page.
    pub el: El,
    read: Rc<dyn Fn() -> T>,
    write: Rc<dyn Fn(&T)>,
}

fn field(label: &str, input: &El) -> El {
    el("label.field").child(&el("span").text(label)).child(input)
}

fn input(kind: &str) -> El {
    el("input").attr("type", kind)
}

fn tickable(input: &El) -> &HtmlInputElement {
    input.unchecked_ref()
}

impl Control<f64> {
    /// A slider. `describe` words its value, with the unit.
    pub fn slider(
        label: &str,
        range: RangeInclusive<f64>,
        step: f64,
        initial: f64,
        describe: impl Fn(f64) -> String + 'static,
    ) -> Self {
        let input = input("range").attr("step", &step.to_string());
        input.attr("min", &range.start().to_string()).attr("max", &range.end().to_string());
        let shown = el("b").attr("aria-hidden", "true");
        let el = field(label, &input).class("slider", true).child(&shown);
        let read = Rc::new({
            let input = input.clone();
            move || input.value().parse().unwrap_or(initial)
        });
        let show = Rc::new({
            let (input, read) = (input.clone(), read.clone());
            move || {
                let words = describe(read());
                shown.text(&words);
                input.attr("aria-valuetext", &words);
            }
        });
        let moved = show.clone();
        input.on("input", move |_| moved());
        let write = move |value: &f64| {
            input.set_value(&value.to_string());
            show();
        };
        write(&initial);
        Self { el, read, write: Rc::new(write) }
    }
}

impl Control<bool> {
    /// An on-off switch.
    pub fn switch(label: &str, initial: bool) -> Self {
        let input = input("checkbox").attr("role", "switch").flag("checked", initial);
        let el = el("label.switch").child(&input).child(&el("span").text(label));
        let written = input.clone();
        let write = Rc::new(move |&on: &bool| tickable(&written).set_checked(on));
        Self { el, read: Rc::new(move || tickable(&input).checked()), write }
    }
}

impl Control<String> {
    /// A line of text.
    pub fn text(label: &str) -> Self {
        Self::holding_text(label, input("text").attr("autocomplete", "off"))
    }

    /// A drop-down list of `(value, words)`, with the first chosen.
    pub fn select(label: &str, options: &[(impl AsRef<str>, impl AsRef<str>)]) -> Self {
        let control = Self::holding_text(label, el("select"));
        control.set_options(options);
        control
    }

    /// Replaces a drop-down list's options, and keeps the choice if it is still among them.
    pub fn set_options(&self, options: &[(impl AsRef<str>, impl AsRef<str>)]) {
        let chosen = self.value();
        self.el.find("select").clear().children(options.iter().map(|(value, words)| {
            el("option").attr("value", value.as_ref()).flag("selected", value.as_ref() == chosen).text(words.as_ref())
        }));
    }

    /// A few `(value, words)` side by side, with the first chosen.
    pub fn segments(label: &str, options: &[(&str, &str)]) -> Self {
        // The site's two binaries share one document, so a counter in each would give two groups one name.
        let group = format!("segments-{}", js_sys::Math::random());
        let radio = |value| input("radio").attr("name", &group).attr("value", value);
        let radios: Vec<El> = options.iter().map(|(value, _)| radio(value)).collect();
        radios[0].flag("checked", true);
        let labels = radios.iter().zip(options).map(|(radio, (_, words))| el("label").text(words).child(radio));
        let el = el("fieldset.segments").child(&el("legend").text(label)).child(&el("div").children(labels));
        let write = move |value: &String| {
            if let Some(radio) = radios.iter().find(|radio| radio.value() == *value) {
                tickable(radio).set_checked(true);
            }
        };
        Self { el: el.clone(), read: Rc::new(move || el.find(":checked").value()), write: Rc::new(write) }
    }

    fn holding_text(label: &str, input: El) -> Self {
        let (el, written) = (field(label, &input), input.clone());
        let write = move |value: &String| {
            let before = written.value();
            // A list that lacks the value would be left with nothing chosen.
            if written.set_value(value).value() != *value {
                written.set_value(&before);
            }
        };
        Self { el, read: Rc::new(move || input.value()), write: Rc::new(write) }
    }
}

impl<T: Clone + PartialEq + FromStr + ToString + 'static> Control<T> {
    /// The value now.
    pub fn value(&self) -> T {
        (self.read)()
    }

    /// Sets the value, and calls no listener.
    pub fn set(&self, value: T) {
        (self.write)(&value);
        self.el.fire("set");
    }

    /// Calls `changed` once the user has settled on a value. Use it to start long work.
    pub fn on_change(&self, changed: impl FnMut(T) + 'static) -> Self {
        self.listen("change", changed)
    }

    /// Calls `changed` with every value that a slider passes through.
    pub fn on_input(&self, changed: impl FnMut(T) + 'static) -> Self {
        self.listen("input", changed)
    }

    /// Keeps the value in the address of the page named `view`. The value that it has now is its default.
    pub fn in_address(self, view: &'static str, key: &'static str) -> Self {
        let default = self.value();
        for event in ["change", "set"] {
            let default = default.clone();
            self.listen(event, move |value| {
                address::set(view, key, (value != default).then(|| value.to_string()).as_deref());
            });
        }
        let control = self.clone();
        let follow = move || {
            let before = control.value();
            (control.write)(&address::get(view, key).unwrap_or_else(|| default.clone()));
            if control.value() != before {
                control.el.fire("input");
                control.el.fire("change");
            }
        };
        follow();
        address::on_change(view, follow);
        self
    }

    fn listen(&self, event: &'static str, mut listener: impl FnMut(T) + 'static) -> Self {
        let read = self.read.clone();
        self.el.on(event, move |_| listener(read()));
        self.clone()
    }
}
