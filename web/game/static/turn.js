// On a player's page: following one's turn, and claiming a roll.

// Brings a new pool, roll or scar of one's own into view, unless the player is in the middle of something.
const keyOf = (element) => `${element.id}:${element.dataset.attend}`;
const attending = () => [...document.querySelectorAll("[data-attend]")];
let seen = new Set(attending().map(keyOf));

document.addEventListener("tower:update", () => {
  const fresh = attending().find((element) => !seen.has(keyOf(element)));
  seen = new Set(attending().map(keyOf));
  if (!fresh || document.activeElement.matches("input, textarea, select")) return;
  fresh.scrollIntoView({ block: "nearest" });
});

// One dialog serves every roll. It acts on the roll as it stood when tapped, so a rival claim is not overridden.
let claimed;

function claim(opener) {
  const dialog = document.getElementById("claim");
  const own = "own" in opener.dataset;
  const shown = opener.closest(".roll, .item, #claim-on-arrival").querySelector(".dice");
  claimed = { roll_id: Number(opener.dataset.claim), revision: Number(document.body.dataset.revision) };
  document.getElementById("claimed-dice").replaceChildren(...[...shown.querySelectorAll(".die")].map((die) => die.cloneNode()));
  dialog.querySelector("[name=reroll_only]").disabled = own || !("resisted" in opener.dataset);
  dialog.classList.toggle("own-roll", own);
  dialog.showModal();
}

document.addEventListener("click", ({ target }) => {
  const opener = target.closest("[data-claim]");
  if (opener) claim(opener);
});

document.getElementById("claim-form").addEventListener("tower:send", ({ detail }) => Object.assign(detail, claimed));

const arrival = document.getElementById("claim-on-arrival");
if (arrival) {
  claim(arrival);
  history.replaceState(null, "", location.pathname);
}
