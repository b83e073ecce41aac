// Every page works without these modules; each adds a convenience.
import "./busy.js";
import "./chart.js";
import "./form.js";
import "./import.js";
import "./nav.js";
import "./querymenu.js";
import "./setup.js";
