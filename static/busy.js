// A button that starts long work says so, counts the seconds, and cannot be pressed twice.

addEventListener("submit", ({ submitter: button }) => {
  if (!button?.dataset.busy) return;
  const label = button.textContent;
  const began = Date.now();
  button.textContent = button.dataset.busy;
  button.disabled = true;
  const clock = setInterval(() => {
    button.ariaLive = "off";
    button.textContent = `${button.dataset.busy} ${Math.round((Date.now() - began) / 1000)} s`;
  }, 1000);
  // The Back button restores the page as it was left.
  addEventListener("pageshow", () => {
    clearInterval(clock);
    button.textContent = label;
    button.disabled = false;
  }, { once: true });
});
