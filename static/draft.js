// Puts back what was typed into a posted form when Back returns to it. No page is cached, so the browser fetches
// it again and would show the form empty.

const prefix = "draft:";
const key = prefix + location.pathname + location.search;

const isPassword = ({ name, type }) => type === "password" || name === "password";
// These hidden fields say what the text was typed over, so that saving it still notices someone else's change.
const isVersion = ({ name }) => name === "version" || name.startsWith("opened.");
const isKept = (control) =>
  control.name && !isPassword(control) && control.type !== "file" && (control.type !== "hidden" || isVersion(control));
const isTick = ({ type }) => type === "checkbox" || type === "radio";

// Yields each control of a form under a name that it has on the next load too.
function* controlsOf(form) {
  const seen = new Map();
  for (const control of form.querySelectorAll("input, textarea, select")) {
    if (!isKept(control)) continue;
    const name = isTick(control) ? `${control.name}=${control.value}` : control.name;
    seen.set(name, (seen.get(name) ?? 0) + 1);
    yield [`${form.getAttribute("action")} ${name} ${seen.get(name)}`, control];
  }
}

const forms = [...document.querySelectorAll("form[method=post]")];
const stateOf = (control) => (isTick(control) ? "checked" : "value");
const edited = new Set();

function restore() {
  const draft = new Map(JSON.parse(sessionStorage.getItem(key)));
  for (const form of forms) {
    for (const [name, control] of controlsOf(form)) {
      if (!draft.has(name)) continue;
      control[stateOf(control)] = draft.get(name);
      edited.add(form);
    }
  }
}

function keep() {
  sessionStorage.removeItem(key);
  const draft = forms.filter((form) => edited.has(form)).flatMap((form) => [...controlsOf(form)]);
  if (draft.length === 0) return;
  try {
    sessionStorage.setItem(key, JSON.stringify(draft.map(([name, control]) => [name, control[stateOf(control)]])));
  } catch {
    // The browser has no room for it.
  }
}

if (document.querySelector("[data-forget-drafts]")) {
  for (const name of Object.keys(sessionStorage)) if (name.startsWith(prefix)) sessionStorage.removeItem(name);
} else if (forms.length > 0) {
  if (performance.getEntriesByType("navigation")[0]?.type === "back_forward") restore();
  addEventListener("input", ({ target }) => edited.add(target.form));
  addEventListener("pagehide", keep);
}
