import { StrictMode } from "react";
import { createRoot } from "react-dom/client";
import { Message } from "./message.jsx";

createRoot(document.querySelector("#root")).render(
  <StrictMode>
    <Message user="u_123" />
  </StrictMode>,
);
