// Every page works without these modules; each adds a convenience.
// Those of share links come first: in another site's frame, a browser may refuse the storage that the others begin with.
import "./chart.js";
import "./visit.js";

import "./arrange.js";
import "./back.js";
import "./busy.js";
import "./draft.js";
import "./form.js";
import "./ime.js";
import "./import.js";
import "./nav.js";
import "./picker.js";
import "./querymenu.js";
import "./question.js";
import "./setup.js";
