// Keeps the controls of a page that asks by its address in step with that address, and with the answer.

// The Back button may restore a page as it was left, with the choice that led away from it.
// A posted form is left alone, since what was typed there is in no address.
addEventListener("pageshow", ({ persisted }) => {
  if (!persisted && performance.getEntriesByType("navigation")[0]?.type === "navigate") return;
  for (const form of document.querySelectorAll("form:not([method=post])")) form.reset();
});

// An edit makes the answer old until it is run or undone.
const question = document.querySelector("form#question");
if (question && document.querySelector(".old-answer")) {
  const choices = (form) => JSON.stringify([...new FormData(form)].filter(([, value]) => value !== ""));
  const served = question.cloneNode(true);
  served.reset(); // typing may have begun before this script
  const answered = choices(served);
  const markOld = (old) => {
    document.documentElement.classList.toggle("edited", old);
    for (const link of document.querySelectorAll(":is(main > .asked ~ *, .answered, .heading .actions) a")) {
      if (old) link.setAttribute("aria-disabled", "true");
      else link.removeAttribute("aria-disabled");
    }
  };
  const compare = () => markOld(choices(question) !== answered);
  question.addEventListener("input", compare);
  question.addEventListener("change", compare);
  question.addEventListener("reset", () => markOld(false));
  // The stylesheet keeps the pointer off these links, but not the keyboard.
  addEventListener("click", (event) => event.target.closest("a[aria-disabled]") && event.preventDefault(), true);
  compare();
}
