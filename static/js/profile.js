// The profile pages: their figures and their sliders.

import "./charts.js";
import "./sliders.js";
