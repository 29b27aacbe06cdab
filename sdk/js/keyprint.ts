import type { Engine } from "./engine.js";
import { checkArgument, KeyprintError, throwKeyprintError } from "./error.js";
import { encodeStrokes } from "./strokes.js";
import type { Assessment, Context, Reason, Stroke } from "./types.js";

/** The events of a `Keyprint`. */
export interface KeyprintEventMap {
  /** Fires once for each change of `state`. */
  statechange: CustomEvent<Assessment>;
  /** Fires whenever more than `keys` has changed, so it repeats within a state. */
  assessment: CustomEvent<Assessment>;
}

/** Judges one user's typing. The session continues across the pages and tabs that load the same `user`. */
export interface Keyprint extends EventTarget {
  /**
   * Listens to a field, or to all fields inside `element`, including those added later. Password, card and
   * one-time-code fields are left out. Returns a function that stops it.
   */
  watch(element: Element | null): () => void;
  /** Starts or continues a first enrolment. It does nothing to a complete profile, so it is safe on every page. */
  enrol(): Promise<void>;
  /** Reports a passed second factor. It ends a mismatch and lets matching typing be learned. It never makes a match. */
  vouch(): Promise<void>;
  /**
   * Enrols the next 250 keys as another keyboard, whether or not they match the profile. Call it only after a second
   * factor. The permission expires after 60 seconds without a key.
   */
  addKeyboard(): Promise<void>;
  /** Withdraws the permission of `addKeyboard` or `enrol`. */
  cancelEnrolment(): Promise<void>;
  /** For sign-out: drops the evidence for the owner and any permission to enrol. The profile and a mismatch stay. */
  endSession(): Promise<void>;
  /** Returns the verdict on the present typist. It never throws. */
  assessment(): Assessment;
  /** Reports where the user is. Unfamiliar context raises the risk; familiar context never makes a match. */
  setContext(context: Context): void;
  /** Processes recorded `strokes` as if they had just been typed. */
  feed(strokes: readonly Stroke[]): void;
  /** Returns the profile as bytes for `import`. It holds no text, but it is biometric data. */
  export(): Promise<Uint8Array<ArrayBuffer>>;
  /** Validates all of an exported `profile`, and only then replaces the present one. */
  import(profile: Uint8Array | ArrayBuffer): Promise<void>;
  /** Removes the profile and the session from memory, from storage and from other tabs. */
  forget(): Promise<void>;
  /** Stops all watching and frees the memory. The stored profile and session stay. */
  dispose(): void;

  addEventListener<Type extends keyof KeyprintEventMap>(
    type: Type,
    listener: (event: KeyprintEventMap[Type]) => void,
    options?: AddEventListenerOptions | boolean,
  ): void;
  addEventListener(...args: Parameters<EventTarget["addEventListener"]>): void;
  removeEventListener<Type extends keyof KeyprintEventMap>(
    type: Type,
    listener: (event: KeyprintEventMap[Type]) => void,
    options?: EventListenerOptions | boolean,
  ): void;
  removeEventListener(...args: Parameters<EventTarget["removeEventListener"]>): void;
}

function createFallbackAssessment(reason: Reason, model: string): Assessment {
  return { state: "undecided", risk: 0.5, confidence: 0, evidence: 0, keys: 0, reasons: [reason], model, progress: 0 };
}

/** Returns a plain view of `profile`, so that no getter of the host's runs inside WebAssembly. */
function toByteView(profile: Uint8Array | ArrayBuffer): Uint8Array {
  if (profile instanceof ArrayBuffer) return new Uint8Array(profile);
  checkArgument(
    ArrayBuffer.isView(profile) && profile.BYTES_PER_ELEMENT === 1,
    "import needs a Uint8Array or an ArrayBuffer",
  );
  return new Uint8Array(profile.buffer, profile.byteOffset, profile.byteLength);
}

/** @internal */
export function createKeyprint(engine: Engine): Keyprint {
  const target = new EventTarget();
  const stopFunctions = new Set<() => void>();
  const initialAssessment: Assessment = engine.assessment();
  let lastState = initialAssessment.state;
  let isDisposed = false;

  function callEngine<T>(operation: () => T): T {
    if (isDisposed) throw new KeyprintError("disposed", "this Keyprint has been disposed of");
    try {
      return operation();
    } catch (error) {
      throwKeyprintError(error);
    }
  }

  async function callEngineAsync<T>(operation: () => T | Promise<T>): Promise<T> {
    return Promise.resolve(callEngine(operation)).catch(throwKeyprintError);
  }

  function dispatchEvent(type: keyof KeyprintEventMap, detail: Assessment): void {
    if (!isDisposed) target.dispatchEvent(new CustomEvent(type, { detail }));
  }

  // Listeners run after the engine has returned, so they are free to call it.
  engine.subscribe((assessment: Assessment) =>
    queueMicrotask(() => {
      const hasStateChanged = assessment.state !== lastState;
      lastState = assessment.state;
      dispatchEvent("assessment", assessment);
      if (hasStateChanged) dispatchEvent("statechange", assessment);
    }),
  );

  const methods: Omit<Keyprint, keyof EventTarget> = {
    watch(element) {
      checkArgument(element?.nodeType === 1 && typeof element.getRootNode === "function", "watch needs an element");
      const handle = callEngine(() => engine.watch(element));
      const stop = (): void => {
        if (stopFunctions.delete(stop)) handle.free();
      };
      stopFunctions.add(stop);
      return stop;
    },
    enrol: () => callEngineAsync(() => engine.enrol()),
    vouch: () => callEngineAsync(() => engine.vouch()),
    addKeyboard: () => callEngineAsync(() => engine.addKeyboard()),
    cancelEnrolment: () => callEngineAsync(() => engine.cancelEnrolment()),
    endSession: () => callEngineAsync(() => engine.endSession()),
    assessment() {
      try {
        return callEngine(() => engine.assessment());
      } catch {
        return createFallbackAssessment(isDisposed ? "disposed" : "internal-error", initialAssessment.model);
      }
    },
    setContext(context) {
      checkArgument(typeof context === "object" && context !== null, "setContext needs an object");
      const events = Object.entries(context).filter((event): event is [string, string] => event[1] !== undefined);
      for (const [kind, value] of events)
        checkArgument(typeof value === "string", `the context's ${kind} must be a string`);
      for (const [kind, value] of events) callEngine(() => engine.setContext(kind, value));
    },
    feed(strokes) {
      const encoded = encodeStrokes(strokes, "strokes");
      callEngine(() => engine.feed(...encoded));
    },
    export: () => callEngineAsync(() => engine.exportProfile()),
    import: (profile) => callEngineAsync(() => engine.importProfile(toByteView(profile))),
    forget: () => callEngineAsync(() => engine.forget()),
    dispose() {
      if (isDisposed) return;
      isDisposed = true;
      for (const stop of stopFunctions) stop();
      engine.free();
    },
  };
  return Object.assign(target, methods) as Keyprint;
}
