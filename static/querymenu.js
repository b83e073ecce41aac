// Swaps a menu of queries for a text field, and back. Only the one in sight is the form's field.
const fieldAttributes = ["id", "name", "placeholder", "aria-label", "aria-invalid", "aria-describedby"];

for (const control of document.querySelectorAll(".query-menu")) {
  const [menu, text, button] = control.children;
  const served = menu.hidden ? text : menu;
  const typedOptions = [];

  const swapTo = (to) => {
    const from = to === menu ? text : menu;
    for (const name of fieldAttributes.filter((name) => from.hasAttribute(name))) {
      to.setAttributeNode(from.removeAttributeNode(from.getAttributeNode(name)));
    }
    from.hidden = from.disabled = true;
    to.hidden = to.disabled = false;
    button.ariaPressed = String(to === text);
  };

  button.addEventListener("click", () => {
    const [from, to] = menu.hidden ? [text, menu] : [menu, text];
    // What was typed becomes a choice, so that going back to the menu loses nothing.
    if (to === menu && ![...menu.options].some((option) => option.value === text.value)) {
      typedOptions.push(new Option(text.value, text.value));
      menu.add(typedOptions.at(-1), 0);
    }
    to.value = from.value;
    swapTo(to);
    to.focus();
  });

  menu.form.addEventListener("reset", () => {
    for (const option of typedOptions.splice(0)) option.remove();
    swapTo(served);
  });
}
