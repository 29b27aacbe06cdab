//! The WebAssembly exports. They are private to the TypeScript front, which validates and copies every argument: an
//! exception from a host's getter must not unwind through WebAssembly.

use js_sys::{Array, Function, Promise, Uint8Array};
use keyprint::comparator::{ComparisonFailure, verify_recording};
use keyprint::context::HostEvent;
use keyprint::keystroke::{Key, Stroke};
use keyprint::profile::Profile;
use keyprint::trust::{Assessment, Reason, Strictness};
use keyprint::{Evidence, Millis};
use keyprint_sdk::{Capture, Error, Event, Keyprint, Options, Subscription, load_shipped_encoder};
use serde::Serialize;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::future_to_promise;
use web_sys::Element;

/// Nothing runs until the front calls an export.
fn main() {}

#[wasm_bindgen]
pub struct Engine {
    keyprint: Keyprint,
    subscription: Option<Subscription>,
}

/// Freeing it stops the watch.
#[wasm_bindgen]
pub struct WatchHandle {
    _capture: Capture,
}

#[wasm_bindgen]
impl Engine {
    pub async fn load(user: String, false_match_rate: Option<f64>, persist: bool) -> Result<Engine, JsValue> {
        let strictness =
            false_match_rate.map_or_else(|| Ok(Strictness::default()), Strictness::new).map_err(to_js_error)?;
        let keyprint = Keyprint::load(Options { user, strictness, persist }).await.map_err(to_js_error)?;
        Ok(Self { keyprint, subscription: None })
    }

    /// Calls `callback` with the assessment when more than its key count has changed. It must not call the engine.
    pub fn subscribe(&mut self, callback: Function) {
        let mut last_assessment = self.keyprint.assessment();
        self.subscription = Some(self.keyprint.subscribe(move |event| {
            let Event::Assessment(assessment) = event else { return };
            let previous = std::mem::replace(&mut last_assessment, assessment.clone());
            if *assessment != (Assessment { keys: assessment.keys, ..previous }) {
                drop(callback.call1(&JsValue::NULL, &to_js_value(assessment)));
            }
        }));
    }

    pub fn watch(&self, root: &Element) -> WatchHandle {
        WatchHandle { _capture: self.keyprint.watch(root) }
    }

    pub fn feed(&self, keys: Vec<String>, times: &[f64]) {
        self.keyprint.feed(&decode_strokes(&keys, times));
    }

    pub fn enrol(&self) {
        self.keyprint.enrol();
    }

    #[wasm_bindgen(js_name = addKeyboard)]
    pub fn add_keyboard(&self) {
        self.keyprint.add_keyboard();
    }

    #[wasm_bindgen(js_name = cancelEnrolment)]
    pub fn cancel_enrolment(&self) {
        self.keyprint.cancel_enrolment();
    }

    pub fn vouch(&self) {
        self.keyprint.vouch();
    }

    #[wasm_bindgen(js_name = endSession)]
    pub fn end_session(&self) {
        self.keyprint.end_session();
    }

    #[wasm_bindgen(js_name = setContext)]
    pub fn set_context(&self, kind: &str, value: &str) {
        self.keyprint.set_context(HostEvent::new(kind, value));
    }

    pub fn assessment(&self) -> JsValue {
        to_js_value(&self.keyprint.assessment())
    }

    #[wasm_bindgen(js_name = exportProfile)]
    pub fn export(&self) -> Promise {
        self.spawn(async |keyprint| Ok(Uint8Array::from(&keyprint.export().await?[..]).into()))
    }

    #[wasm_bindgen(js_name = importProfile)]
    pub fn import(&self, bytes: &Uint8Array) -> Promise {
        // WebAssembly's memory never shrinks, so copy only enough of an oversized file to have it refused.
        let bytes = bytes.subarray(0, Profile::MAX_BYTES as u32 + 1).to_vec();
        self.spawn(async move |keyprint| keyprint.import(&bytes).await.map(|()| JsValue::UNDEFINED))
    }

    pub fn forget(&self) -> Promise {
        self.spawn(async |keyprint| keyprint.forget().await.map(|()| JsValue::UNDEFINED))
    }

    /// Runs `task` on a clone of the `Keyprint`, so that it finishes even if this engine is freed first.
    fn spawn(&self, task: impl AsyncFnOnce(Keyprint) -> Result<JsValue, Error> + 'static) -> Promise {
        let keyprint = self.keyprint.clone();
        future_to_promise(async { task(keyprint).await.map_err(to_js_error) })
    }
}

#[derive(Serialize)]
struct Score {
    score: Option<Evidence>,
    r#match: bool,
    reasons: Vec<Reason>,
}

/// Scores one recorded session against another, as `keyprint score` does.
#[wasm_bindgen]
pub fn score(
    enrol_keys: Vec<String>,
    enrol_times: &[f64],
    probe_keys: Vec<String>,
    probe_times: &[f64],
) -> Result<JsValue, JsValue> {
    let (enrolment, probe) = (decode_strokes(&enrol_keys, enrol_times), decode_strokes(&probe_keys, probe_times));
    let encoder = load_shipped_encoder().map_err(to_js_error)?;
    let result = verify_recording(&*encoder, &[&enrolment], &probe).map_err(to_js_error)?;
    let mut reasons: Vec<_> = result.iter_issues().map(Reason::from).collect();
    reasons.extend(result.failure.map(|failure| match failure {
        ComparisonFailure::EnrolmentTooShort | ComparisonFailure::ProbeTooShort => Reason::TooFewKeys,
        ComparisonFailure::KeyboardMismatch => Reason::OtherKeyboard,
    }));
    reasons.sort_unstable();
    reasons.dedup();
    Ok(to_js_value(&Score { score: result.score, r#match: result.is_match, reasons }))
}

/// `times` has a press and a release for each of `keys`. A missing release is NaN.
fn decode_strokes(keys: &[String], times: &[f64]) -> Vec<Stroke> {
    let decode_stroke = |(name, &[press, release]): (&String, &[f64; 2])| {
        Some(Stroke::new(Key::from_name(name)?, Millis(press), release.is_finite().then_some(Millis(release))))
    };
    keys.iter().zip(times.as_chunks().0).filter_map(decode_stroke).collect()
}

fn to_js_value(value: &impl Serialize) -> JsValue {
    serde_wasm_bindgen::to_value(value).expect_throw("every field has a form in JavaScript")
}

/// The front makes a `KeyprintError` of `[code, message]`.
fn to_js_error(error: impl Into<Error>) -> JsValue {
    let error = error.into();
    Array::of2(&error.code().into(), &error.to_string().into()).into()
}
