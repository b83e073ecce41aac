// Every page works without these modules; each adds a convenience.
import "./arrange.js";
import "./back.js";
import "./busy.js";
import "./chart.js";
import "./draft.js";
import "./form.js";
import "./ime.js";
import "./import.js";
import "./nav.js";
import "./picker.js";
import "./querymenu.js";
import "./question.js";
import "./setup.js";
import "./visit.js";
