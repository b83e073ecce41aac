// No page is cached, so Back onto one that answered a posted form would be the browser's offer to post it again.
// As the reader leaves, its entry in the history gets the address at which the form was opened, for Back to fetch.

const addressOf = ({ pathname, search }) => pathname + search;
const targetOf = (form) => addressOf(new URL(form.getAttribute("action") ?? "", location));

const posted = JSON.parse(sessionStorage.getItem("posted"));
sessionStorage.removeItem("posted");
const isAnswer = posted?.to === addressOf(location) && !performance.getEntriesByType("navigation")[0]?.redirectCount;

// Where Back will find this page.
export const address = isAnswer ? posted.from : addressOf(location);
// Whether this page is the answer to a form that it shows again.
export const cameBack = (form) => isAnswer && targetOf(form) === posted.to;

const forgetPost = () => history.replaceState(history.state, "", address + location.hash);
addEventListener("submit", ({ target: form }) => {
  if (form.method === "post") sessionStorage.setItem("posted", JSON.stringify({ from: address, to: targetOf(form) }));
  forgetPost();
});
addEventListener("click", ({ target }) => target.closest("a[href]:not([download], [href^='#'])") && forgetPost());
