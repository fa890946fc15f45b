// A filter picked by touch or mouse applies at once. Arrow keys change a list at every step, so they wait.

const form = document.getElementById("filters");
let byKeyboard = false;

form.addEventListener("keydown", () => { byKeyboard = true; });
form.addEventListener("pointerdown", () => { byKeyboard = false; });
form.addEventListener("change", () => byKeyboard || form.requestSubmit());
