// Typing a roll: a tap copies a die into the tray, and a tap in the tray takes it out.

const MOST_DICE = 6;
const trayOf = (pad) => pad.querySelector(".tray");

function refresh(pad) {
  const count = trayOf(pad).children.length;
  pad.querySelector(".primary").disabled = count < 1 || count > MOST_DICE;
}

document.addEventListener("click", ({ target }) => {
  const key = target.closest("[data-face]");
  const pad = key?.closest("[data-pad]");
  if (!pad) return;
  if (key.closest(".tray")) key.remove();
  else if (trayOf(pad).children.length < MOST_DICE) trayOf(pad).append(key.cloneNode(true));
  refresh(pad);
});

document.addEventListener("tower:send", ({ target, detail: body }) => {
  if (!target.matches("[data-pad]")) return;
  body.dice = [...trayOf(target).children].map(({ dataset }) => ({ value: Number(dataset.face), kind: dataset.kind }));
});

document.addEventListener("tower:done", ({ target }) => {
  if (!target.matches("[data-pad]")) return;
  trayOf(target).replaceChildren();
  refresh(target);
});
