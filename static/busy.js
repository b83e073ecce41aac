// A button that starts long work says so, counts the seconds, and cannot be pressed twice.

addEventListener("submit", ({ submitter: button }) => {
  if (!button?.dataset.busy) return;
  const label = button.textContent;
  const began = Date.now();
  button.textContent = button.dataset.busy;
  button.disabled = true;
  const clock = setInterval(() => {
    button.ariaLive = "off";
    button.textContent = button.dataset.waited.replace("{seconds}", Math.round((Date.now() - began) / 1000));
  }, 1000);
  // The Back button restores the page as it was left.
  addEventListener("pageshow", () => {
    clearInterval(clock);
    button.textContent = label;
    button.disabled = false;
  }, { once: true });
});

// A posted form ignores a second press. It listens again after Back, an edit or a wait, since its request may have
// been stopped; the server then tells a repeat by the form's key.
const pressed = new Set();
const patience = 10_000;
let release;
addEventListener("submit", (event) => {
  if (!pressed.has(event.target)) return;
  event.preventDefault();
  event.stopImmediatePropagation();
}, true);
addEventListener("submit", ({ target: form, submitter, defaultPrevented }) => {
  if (defaultPrevented || (submitter?.formMethod || form.method) !== "post") return;
  pressed.add(form);
  clearTimeout(release);
  release = setTimeout(() => pressed.clear(), patience);
});
for (const type of ["pageshow", "input"]) addEventListener(type, () => pressed.clear());

// The second half of a double click may land on the next page, where another button stands in the same place.
// Without scripts, a rule in the style sheet does this.
addEventListener("click", (event) => {
  if (event.detail > 1 && event.target.closest("button")?.type === "submit") event.preventDefault();
}, true);
