// Uploads a file as soon as it is chosen or dropped, shows how much has been sent, and keeps the preview in step with its form.

// The form is looked up at each use, since a refused upload brings a new one.
const inZone = (selector) => document.querySelector(`.drop ${selector}`);
let upload;

// The status element holds its sentences, with slots such as {file}.
function say(sentence, slots) {
  const status = inZone("[role=status]");
  status.textContent = status.dataset[sentence]?.replace(/\{(\w+)\}/g, (_, name) => slots[name]) ?? "";
  // A screen reader is not told of every step; it can ask the bar.
  status.ariaLive = sentence === "uploading" && slots.percent > 0 ? "off" : "polite";
  inZone("progress").hidden = !slots;
  inZone("progress").value = slots?.percent ?? 0;
}

function stop(sentence) {
  upload?.abort();
  upload = undefined;
  document.documentElement.classList.remove("working");
  if (inZone("input")) say(sentence);
}

function choose(input) {
  const [file] = input.files;
  if (!file) return;
  stop();
  // A browser that is refused in the middle of sending shows a broken connection, and not the reason.
  input.setCustomValidity(file.size > Number(input.dataset.limit) ? input.dataset.tooLarge : "");
  input.form.requestSubmit();
}

// Only XMLHttpRequest reports how much it has sent.
function send(form) {
  const file = inZone("input").files[0].name;
  upload = new XMLHttpRequest();
  upload.open("POST", form.action);
  upload.responseType = "document";
  upload.upload.addEventListener("progress", ({ loaded, total }) =>
    say(loaded < total ? "uploading" : "reading", { file, percent: Math.floor((100 * loaded) / total) }));
  upload.addEventListener("error", () => explainBreak(form));
  upload.addEventListener("load", () => showAnswer(upload, form));
  say("uploading", { file, percent: 0 });
  upload.send(new FormData(form));
}

// A browser takes a redirect in the middle of sending for a broken connection, so the form's page is asked whether the session has ended.
async function explainBreak(form) {
  const answer = await fetch(form.action).catch(() => null);
  if (answer?.redirected) location.assign(answer.url);
  else stop("broken");
}

// An upload leads to its preview, or to the login. Any other answer is a page that says what went wrong.
function showAnswer({ responseURL, response: page }, form) {
  if (responseURL !== form.action) return location.assign(responseURL);
  if (!page?.body) return stop("broken");
  stop();
  const part = page.querySelector("main#content") ? "main#content" : "body";
  document.querySelector(part).replaceWith(page.querySelector(part));
  document.title = page.title;
  document.querySelector("[aria-invalid], [autofocus]")?.focus();
}

if (inZone("input")) {
  document.addEventListener("change", ({ target }) => target === inZone("input") && choose(target));
  document.addEventListener("submit", (event) => {
    if (!event.target.contains(inZone("input"))) return;
    event.preventDefault();
    if (!upload) send(event.target);
  });
  addEventListener("pageshow", ({ persisted }) => persisted && stop());

  // The whole window takes the drop, since a near miss would open the file in place of the page.
  const hover = (on) => document.querySelector(".drop")?.classList.toggle("over", on);
  addEventListener("dragover", (event) => {
    event.preventDefault();
    hover(true);
  });
  addEventListener("dragleave", () => hover(false));
  addEventListener("drop", (event) => {
    event.preventDefault();
    hover(false);
    const input = inZone("input");
    if (!input) return;
    if (event.dataTransfer.files.length !== 1) return say("several");
    input.files = event.dataTransfer.files;
    choose(input);
  });
}

// form.js follows the menus, and Enter submits a text field.
for (const box of document.querySelectorAll("form[data-import] :is(.import-columns [type=checkbox], [type=radio])")) {
  // A click made by the keyboard has no detail, and a reload would lose its focus.
  box.addEventListener("click", (event) => event.detail && box.form.requestSubmit());
}
