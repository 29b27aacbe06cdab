import { load } from "keyprint";
import { useEffect, useRef, useState } from "react";

export function Message({ user }) {
  const field = useRef(null);
  const [state, setState] = useState("loading");

  useEffect(() => {
    const unmounted = new AbortController();
    load({ user }).then(async (keyprint) => {
      if (unmounted.signal.aborted) return keyprint.dispose();
      unmounted.signal.addEventListener("abort", () => keyprint.dispose());
      keyprint.watch(field.current);
      keyprint.addEventListener("statechange", ({ detail }) => setState(detail.state));
      await keyprint.enrol();
      setState(keyprint.assessment().state);
    });
    return () => unmounted.abort();
  }, [user]);

  return (
    <>
      <textarea ref={field} />
      <output>{state}</output>
    </>
  );
}
