// A blocking script, not a module, so that the chosen theme is set before the first paint.
{
  const root = document.documentElement;
  root.classList.add("js");
  if (localStorage.theme) root.dataset.theme = localStorage.theme;

  document.addEventListener("click", (event) => {
    if (!event.target.closest("[data-theme-toggle]")) return;
    const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
    const next = (root.dataset.theme ?? system) === "dark" ? "light" : "dark";
    root.dataset.theme = next;
    // Choosing the system's own theme goes back to following the system.
    if (next === system) localStorage.removeItem("theme");
    else localStorage.theme = next;
  });
}
