// Submits menus as they are chosen, opens calendars, copies text, and shows
// that a question is being answered.

// Arrow keys change a closed menu at every press, so keyboard users submit for themselves.
let usingKeyboard = false;
addEventListener("keydown", () => (usingKeyboard = true));
addEventListener("pointerdown", () => (usingKeyboard = false));
addEventListener("change", ({ target }) => {
  if (target.matches("form[data-live] select") && !usingKeyboard) target.form.requestSubmit();
});

// Such a form reloads its page at every choice, which must not throw the reader back to the top, nor
// take the keyboard from its field.
// A button that asks for the answer does lead there, and a mistake goes before both.
const placeKey = `place:${location.pathname}`;
const place = JSON.parse(sessionStorage.getItem(placeKey));
sessionStorage.removeItem(placeKey);
const mistake = document.querySelector(".mistake, .alert[autofocus]");
if (mistake) {
  // The browser focuses a blamed control by itself, but a mistake may have none.
  if (!document.querySelector("[autofocus]")) Object.assign(mistake, { tabIndex: -1 }).focus();
  mistake.scrollIntoView({ block: "nearest" });
} else if (place) {
  scrollTo(0, place.top);
  const field = document.getElementById(place.field);
  field?.focus({ preventScroll: true });
  field?.select?.();
}
addEventListener("submit", ({ target, submitter }) => {
  const stays = !submitter || submitter.matches("[data-stay], [name=remove], .views *, [data-import] *");
  if (!stays || !target.matches("[data-live], #question")) return;
  // After a tap, the focus would only bring up a phone's keyboard.
  sessionStorage.setItem(placeKey, JSON.stringify({ top: scrollY, field: usingKeyboard ? document.activeElement.id : "" }));
});

// A date field is text, since it also takes "today-7d"; its button borrows the browser's calendar.
for (const field of document.querySelectorAll(".date")) {
  const [text, calendar] = field.querySelectorAll("input");
  field.querySelector("button").addEventListener("click", () => {
    const parts = (text.value || text.placeholder).match(/^(\d{4})[-年](\d\d?)[-月](\d\d?)[日号]?$/) ?? [];
    calendar.value = parts.slice(1).map((part) => part.padStart(2, "0")).join("-");
    calendar.showPicker();
  });
  calendar.addEventListener("change", () => (text.value = calendar.value));
}

for (const button of document.querySelectorAll("[data-copy]")) {
  const label = button.textContent;
  button.hidden = !navigator.clipboard; // browsers have none on plain http, except at localhost
  button.addEventListener("click", async () => {
    await navigator.clipboard.writeText(button.dataset.copy);
    button.textContent = button.dataset.copied;
    setTimeout(() => (button.textContent = label), 1500);
  });
}

// Blank fields mean their defaults, and would only lengthen the URL.
addEventListener("formdata", ({ formData }) => {
  for (const name of new Set(formData.keys())) {
    if (formData.getAll(name).every((value) => value === "")) formData.delete(name);
  }
}, true);

const working = (on) => document.documentElement.classList.toggle("working", on);
addEventListener("submit", () => working(true));
addEventListener("click", (event) => {
  const link = event.target.closest("a[href]:not([download], [href^='#'])");
  if (link && !event.defaultPrevented && !event.ctrlKey && !event.metaKey && !event.shiftKey && !event.altKey) working(true);
});
addEventListener("pageshow", () => working(false));
