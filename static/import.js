// Uploads a file as soon as it is chosen or dropped, and keeps the preview in step with its form.

const zone = document.querySelector(".drop");
if (zone) {
  const input = zone.querySelector("input");
  const status = zone.querySelector("[data-uploading]");
  const send = () => {
    const [file] = input.files;
    if (!file) return;
    // A browser that is refused in the middle of sending shows a broken connection, and not the reason.
    input.setCustomValidity(file.size > Number(input.dataset.limit) ? input.dataset.tooLarge : "");
    input.form.requestSubmit();
  };
  input.addEventListener("change", send);
  input.form.addEventListener("submit", () => (status.textContent = `Uploading ${input.files[0].name}…`));
  addEventListener("pageshow", () => (status.textContent = ""));

  // The whole window takes the drop, since a near miss would open the file in place of the page.
  addEventListener("dragover", (event) => {
    event.preventDefault();
    zone.classList.add("over");
  });
  addEventListener("dragleave", () => zone.classList.remove("over"));
  addEventListener("drop", (event) => {
    event.preventDefault();
    zone.classList.remove("over");
    if (event.dataTransfer.files.length !== 1) {
      status.textContent = "Drop one file at a time.";
      return;
    }
    input.files = event.dataTransfer.files;
    send();
  });
}

// form.js follows the menus, and Enter submits a text field.
for (const box of document.querySelectorAll("form[data-import] [name=dimension]")) {
  // A click made by the keyboard has no detail, and a reload would lose its focus.
  box.addEventListener("click", (event) => event.detail && box.form.requestSubmit());
}
