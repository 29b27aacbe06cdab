import type { WasmSource } from "./wasm.js";

/** The verdict. Only `match` is evidence of the owner. */
export type State = "unenrolled" | "enrolling" | "undecided" | "match" | "mismatch";

/** A condition that affects the verdict. These codes are stable, and later releases may add to them. */
export type Reason =
  | "scripted-events"
  | "replayed-timing"
  | "machine-regular"
  | "encoder-failed"
  | "profile-damaged"
  | "profile-too-new"
  | "storage-unavailable"
  | "wrong-time-unit"
  | "release-before-press"
  | "coarse-clock"
  | "inconsistent-enrolment"
  | "enrolment-expired"
  | "model-changed"
  | "other-keyboard"
  | "input-method"
  | "pasted-text"
  | "unknown-keys"
  | "unusual-text"
  | "unfamiliar-context"
  | "idle"
  | "too-few-keys"
  | "disposed"
  | "internal-error";

/** The verdict on the present typist. It holds no text and no key order. */
export interface Assessment {
  state: State;
  /** From 0 (the owner) to 1 (someone or something else), and 0.5 when nothing is known. */
  risk: number;
  /** From 0 to 1: how much recent typing the risk rests on. */
  confidence: number;
  /** The session's decision statistic: above zero speaks for the owner. It is bounded, and no calibrated ratio. */
  evidence: number;
  /** The keys seen since the profile was loaded, imported or forgotten. Modifiers don't count. */
  keys: number;
  /** In order of priority. */
  reasons: Reason[];
  /** Names the model. Evidence compares only between assessments of one model. */
  model: string;
  /** From 0 to 1: how much of enrolment is done. */
  progress: number;
}

export interface Options {
  /** Your own name for the signed-in person. Each user has a profile of their own. */
  user: string;
  /** The share of impostors who may ever reach `match`, from 0.0001 to 0.1. Lower needs more keys. The default is 0.01. */
  falseMatchRate?: number;
  /** Whether the profile and the session are stored, or kept only in memory. The default is true, except in Node. */
  persist?: boolean;
  /** Only for a host that serves `engine.wasm` from somewhere else than beside the package's scripts. */
  wasm?: WasmSource;
}

/** One recorded key. Times are in milliseconds, on any clock. */
export interface Stroke {
  /** A `KeyboardEvent.code`, a key name or a character. */
  key: string;
  press: number;
  /** Left out where the keyboard gives none. */
  release?: number | null | undefined;
}

export interface Recordings extends Pick<Options, "wasm"> {
  /** The owner's typing. About 250 keys make a good gallery. */
  enrol: readonly Stroke[];
  /** The typing in question. */
  probe: readonly Stroke[];
}

export interface Score {
  /** A natural log-likelihood ratio. Undefined if a recording is too short, or from another kind of keyboard. */
  score: number | undefined;
  /** Whether the score reaches the default threshold. */
  match: boolean;
  /** Why a recording failed the quality gate. With any reason, `match` is false. */
  reasons: Reason[];
}

/** Where the user is, in the host's own words. Any kind of event may be named. */
export type Context = Partial<Record<"place" | "network" | "route" | (string & {}), string | undefined>>;
