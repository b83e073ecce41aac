// The Enter that confirms a word of an input method must not also send the form. Safari ends the composition
// first, and tells only by the key's code; Windows calls the key "Process".
addEventListener("keydown", (event) => {
  const isEnter = event.key === "Enter" || event.code?.endsWith("Enter");
  if (isEnter && (event.isComposing || event.keyCode === 229) && event.target.matches("input")) event.preventDefault();
}, true);
