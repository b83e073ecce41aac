// Offers the browser's time zone, which the server cannot know, and lists the others.
const offer = document.querySelector("[data-browser-zone]");
if (offer) {
  const field = offer.form.elements.timezone;
  const zone = Intl.DateTimeFormat().resolvedOptions().timeZone;
  field.list.append(...Intl.supportedValuesOf("timeZone").map((name) => new Option("", name)));
  offer.textContent = offer.dataset.browserZone.replace("{zone}", zone);
  offer.hidden = field.value === zone;
  offer.addEventListener("click", () => {
    field.value = zone;
    field.focus();
    offer.hidden = true;
  });
}
