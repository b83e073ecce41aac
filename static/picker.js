// Makes a text field a combobox that searches its choices as one types. The field's text is always
// its value, so whatever is typed can be sent, also when the search fails.

const typingPause = 120; // milliseconds

const element = (tag, properties) => Object.assign(document.createElement(tag), properties);

for (const picker of document.querySelectorAll(".picker")) enhance(picker);

function enhance(picker) {
  const input = picker.querySelector("input");
  const list = element("div", { id: `${input.id}-choices`, role: "listbox", ariaLabel: `${input.ariaLabel}…`, hidden: true, tabIndex: -1 });
  const status = element("div", { role: "status" });
  const popup = element("div", { className: "popup" });
  const whole = element("small", { className: "whole", ariaHidden: "true" });
  popup.append(list, status);
  picker.querySelector("datalist").replaceWith(popup, whole);
  input.removeAttribute("list");
  Object.assign(input, { role: "combobox", ariaAutoComplete: "list", ariaExpanded: "false" });
  input.setAttribute("aria-controls", list.id);

  let chosen = input.defaultValue;
  let searching; // the AbortController of a search that has not been answered
  let enterWaits = false;

  const options = () => [...list.querySelectorAll("[role=option]")];
  const active = () => list.querySelector("[aria-selected=true]");
  const isOpen = () => picker.classList.contains("open");

  function activate(option) {
    active()?.setAttribute("aria-selected", "false");
    input.removeAttribute("aria-activedescendant");
    if (!option) return;
    option.ariaSelected = "true";
    input.setAttribute("aria-activedescendant", option.id);
    option.scrollIntoView({ block: "nearest" });
  }

  function show(groups, words) {
    activate();
    list.replaceChildren(...groups.map(drawGroup));
    options().forEach((option, i) => (option.id = `${list.id}-${i}`));
    list.hidden = groups.length === 0;
    list.scrollTop = 0;
    input.ariaExpanded = String(!list.hidden);
    status.textContent = words;
    if (picker.classList.toggle("open", words !== "")) keepInWindow(popup);
  }

  function cancel() {
    searching?.abort();
    searching = undefined;
    enterWaits = false;
  }

  function close() {
    cancel();
    show([], "");
  }

  async function search(text, pause = 0) {
    cancel();
    activate();
    const { signal } = (searching = new AbortController());
    await new Promise((resolve) => setTimeout(resolve, pause));
    const found = await fetchChoices(picker, text, chosen, signal);
    if (signal.aborted) return;
    searching = undefined;
    const blank = text === "" && chosen !== "" && input.placeholder ? [{ Options: [{ Value: "", Label: input.placeholder }] }] : [];
    show([...blank, ...(found.Groups ?? [])], found.Status);
    if (found.Best) activate(options().find((option) => option.dataset.value === found.Best));
    if (!enterWaits) return;
    // Enter came before the choices, so it takes none that the reader has not typed out in full.
    const best = active();
    if (!best) submit();
    else if (found.Exact) choose(best);
  }

  function submit() {
    close();
    input.form.requestSubmit();
  }

  function choose(option) {
    input.value = chosen = option.dataset.value;
    close();
    input.select();
    input.dispatchEvent(new Event("change", { bubbles: true }));
    if (input.form.matches("[data-live]")) input.form.requestSubmit();
  }

  function move(step) {
    const all = options();
    const at = all.indexOf(active());
    activate(all.at(at < 0 ? Math.min(step, 0) : (at + step) % all.length));
  }

  // Long names often differ only at their ends, which the field hides.
  function spellOut() {
    whole.textContent = input.scrollWidth > input.clientWidth + 1 ? input.value : "";
  }

  const browse = () => search(input.value === chosen ? "" : input.value);

  input.addEventListener("click", () => {
    if (isOpen()) return;
    if (input.value === chosen && input.selectionStart === input.selectionEnd) input.select();
    browse();
  });
  input.addEventListener("input", (event) => {
    event.stopPropagation(); // a search edits nothing yet; choosing or leaving the field tells the form of a change
    if (event.isComposing) close();
    else search(input.value, typingPause);
  });
  input.addEventListener("compositionend", () => search(input.value, typingPause));
  input.addEventListener("keydown", (event) => {
    // These keys belong to an input method. Safari ends the composition first, and tells only by the code.
    if (event.isComposing || event.keyCode === 229) return;
    if (event.key === "ArrowDown" || event.key === "ArrowUp") {
      if (isOpen()) move(event.key === "ArrowDown" ? 1 : -1);
      else browse();
    } else if (event.key === "Enter" && searching) {
      enterWaits = true;
    } else if (event.key === "Enter" && active()) {
      choose(active());
    } else if (event.key === "Enter" && isOpen()) {
      submit();
    } else if (event.key === "Escape" && (isOpen() || searching)) {
      close();
    } else if (event.key === "Escape" && input.value !== chosen) {
      input.value = chosen;
      input.dispatchEvent(new Event("change", { bubbles: true }));
    } else {
      return;
    }
    event.preventDefault();
  });
  input.addEventListener("blur", close);
  input.addEventListener("change", spellOut);
  popup.addEventListener("mousedown", (event) => event.preventDefault()); // the field keeps the focus
  list.addEventListener("click", ({ target }) => target.role === "option" && choose(target));
  input.form.addEventListener("submit", close);
  input.form.addEventListener("reset", () => {
    input.value = chosen = input.defaultValue;
    close();
    spellOut();
  });
  addEventListener("resize", spellOut);
  spellOut();
}

async function fetchChoices(picker, text, chosen, signal) {
  try {
    const reply = await fetch(`${picker.dataset.search}&${new URLSearchParams({ text, chosen })}`, { signal });
    return await reply.json(); // a refusal is a page, and not JSON
  } catch {
    return { Status: picker.dataset.failed };
  }
}

function drawGroup({ Label, Options }) {
  const group = element("div", { role: "group" });
  if (Label) {
    group.ariaLabel = Label;
    group.append(element("div", { className: "heading", ariaHidden: "true", textContent: Label }));
  }
  for (const { Value, Label } of Options) {
    const option = element("div", { role: "option", ariaSelected: "false", textContent: Label });
    option.dataset.value = Value;
    group.append(option);
  }
  return group;
}

function keepInWindow(popup) {
  const margin = 12;
  popup.style.left = "0";
  const excess = popup.getBoundingClientRect().right + margin - document.documentElement.clientWidth;
  popup.style.left = `${-Math.max(0, excess)}px`;
  popup.scrollIntoView({ block: "nearest" });
}
