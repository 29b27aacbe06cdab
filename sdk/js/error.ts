/** Why a call failed. These codes are stable; the messages are not. */
export type ErrorCode =
  | "invalid-argument"
  | "wasm-blocked"
  | "wasm-unavailable"
  | "storage-unavailable"
  | "not-enrolled"
  | "profile-damaged"
  | "profile-too-new"
  | "disposed"
  | "internal-error";

/** The only kind of error that Keyprint throws or rejects with. */
export class KeyprintError extends Error {
  override readonly name = "KeyprintError";
  readonly code: ErrorCode;

  constructor(code: ErrorCode, message: string, options?: ErrorOptions) {
    super(message, options);
    this.code = code;
  }
}

/** Throws `error` as a `KeyprintError`. The engine throws `[code, message]`; anything else from it is a bug. */
export function throwKeyprintError(error: unknown): never {
  if (error instanceof KeyprintError) throw error;
  if (Array.isArray(error)) throw new KeyprintError(error[0], error[1]);
  throw new KeyprintError("internal-error", "Keyprint stopped on an internal error.", { cause: error });
}

/** Throws `invalid-argument` with `message` unless `condition` holds. */
export function checkArgument(condition: boolean, message: string): asserts condition {
  if (!condition) throw new KeyprintError("invalid-argument", message);
}
