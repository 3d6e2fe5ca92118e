// The page of one reel.

import "./choice.js";
import "./files.js";
import "./preview.js";
import "./suggestions.js";
