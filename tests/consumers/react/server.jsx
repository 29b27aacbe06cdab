import { renderToString } from "react-dom/server";
import { Message } from "./message.jsx";

console.log(renderToString(<Message user="u_123" />));
