// Each button that arranges a dashboard loads its form again. The server says which button gets the focus;
// this puts the page back where it was.

const form = document.querySelector("form[data-arrange]");
if (form) {
  const key = "arrange:scroll";
  const scrolled = sessionStorage.getItem(key);
  sessionStorage.removeItem(key);
  const focused = form.querySelector("button[autofocus]");
  if (focused && scrolled) {
    scrollTo(0, Number(scrolled));
    focused.scrollIntoView({ block: "nearest" });
  }
  form.addEventListener("submit", () => sessionStorage.setItem(key, scrollY));
}
