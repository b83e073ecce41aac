// In a short window the menu scrolls, and the current page should not be out of sight.

const current = document.querySelector(".nav [aria-current]");
if (current) {
  const menu = current.closest(".nav");
  menu.scrollTop = current.getBoundingClientRect().bottom - menu.getBoundingClientRect().bottom + 2 * current.offsetHeight;
}
