// Turns the <title> of each mark into a tooltip, and makes a chart one tab stop
// whose marks are reached with the arrow keys: sideways along a series, up and down between series.
for (const chart of document.querySelectorAll(".chart")) {
  const tooltip = chart.querySelector(".tooltip");
  for (const mark of chart.querySelectorAll(".mark, .note-flag")) addTooltip(chart, mark, tooltip);
  addArrowKeys(chart, tooltip);
}

function addTooltip(chart, mark, tooltip) {
  const title = mark.querySelector("title");
  const lines = title.textContent.split("\n");
  title.remove();
  if (mark.matches("a")) mark.setAttribute("aria-label", lines.join(", "));

  const show = () => {
    tooltip.replaceChildren(...lines.map((textContent) => Object.assign(document.createElement("div"), { textContent })));
    tooltip.classList.toggle("of-notes", mark.matches(".note-flag"));
    tooltip.hidden = false;
    const frame = chart.getBoundingClientRect();
    const anchor = mark.lastElementChild.getBoundingClientRect();
    const right = anchor.right - frame.left + 10;
    const fits = right + tooltip.offsetWidth <= frame.width;
    const left = fits ? right : anchor.left - frame.left - 10 - tooltip.offsetWidth;
    tooltip.style.left = `${Math.max(0, left)}px`;
    tooltip.style.top = `${Math.max(0, anchor.top - frame.top - tooltip.offsetHeight / 2)}px`;
  };
  const hide = () => (tooltip.hidden = true);
  mark.addEventListener("pointerenter", show);
  mark.addEventListener("focus", show);
  mark.addEventListener("pointerleave", hide);
  mark.addEventListener("blur", hide);
}

// In a horizontal chart, it is a series that runs down the page.
function inSeries(links, mark, step) {
  const series = links.filter((link) => link.classList.value === mark.classList.value);
  return series[series.indexOf(mark) + step];
}

// The mark that is drawn next above or below another.
function inSlot(links, mark, step) {
  const top = (link) => link.lastElementChild.getBoundingClientRect().top;
  const column = links.filter((link) => link.dataset.slot === mark.dataset.slot).sort((a, b) => top(a) - top(b));
  return column[column.indexOf(mark) + step];
}

function addArrowKeys(chart, tooltip) {
  const links = [...chart.querySelectorAll("a.mark")];
  const makeTabStop = (stop) => links.forEach((link) => (link.tabIndex = link === stop ? 0 : -1));
  makeTabStop(links[0]);

  chart.addEventListener("keydown", (event) => {
    if (event.key === "Escape") tooltip.hidden = true;
    const at = links.indexOf(event.target);
    if (at < 0) return;
    const rise = { ArrowUp: -1, ArrowDown: 1 }[event.key];
    const above = () => (chart.matches(".horizontal") ? inSeries(links, event.target, rise) : inSlot(links, event.target, rise));
    const next = rise ? above() : links[{ ArrowLeft: at - 1, ArrowRight: at + 1, Home: 0, End: links.length - 1 }[event.key]];
    if (!next || event.altKey || event.metaKey) return;
    event.preventDefault();
    makeTabStop(next);
    next.focus();
  });
}
