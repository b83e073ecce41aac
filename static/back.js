// No page is cached, so Back onto one that answered a posted form would be the browser's offer to post it again.
// Replacing its entry in the history, as the reader leaves, has Back fetch its address like any other.

const forgetPost = () => history.replaceState(history.state, "", location.href);
addEventListener("submit", forgetPost);
addEventListener("click", ({ target }) => target.closest("a[href]:not([download], [href^='#'])") && forgetPost());
