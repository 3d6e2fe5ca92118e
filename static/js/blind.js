// A match has one page for a rater at work, and another with its ranking. An open tab changes over by itself.

import "./correct/link.js";
import { byId } from "./dom.js";

const isBlind = () => Boolean(byId("blind"));
const wasBlind = isBlind();
document.addEventListener("redrawn", () => isBlind() === wasBlind || location.reload());
