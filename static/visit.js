// A share link may be revoked, or its password's pass run out, while the browser holds its page for Back.

if (document.querySelector("main.visit")) {
  addEventListener("pagehide", () => (document.body.hidden = true));
  addEventListener("pageshow", ({ persisted }) => persisted && location.reload());
}
