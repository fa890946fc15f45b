// The live view, and the tray's outline that is dragged over it.

// Generous, because dice outside the outline go uncounted, and some people save it undragged.
const FIRST_GUESS = [[0.05, 0.05], [0.95, 0.05], [0.95, 0.95], [0.05, 0.95]];
const NUDGES = { ArrowLeft: [-0.01, 0], ArrowRight: [0.01, 0], ArrowUp: [0, -0.01], ArrowDown: [0, 0.01] };
const FRAME_MS = 250;
const RETRY_MS = 1000;

const form = document.getElementById("outline");
const view = form.querySelector(".view");
const picture = view.querySelector("img");
const corners = JSON.parse(form.dataset.corners) ?? FIRST_GUESS;
const handles = corners.map(addHandle);

function addHandle(_, index) {
  const handle = Object.assign(document.createElement("button"), { type: "button", className: "handle" });
  handle.setAttribute("aria-label", `Corner ${index + 1}: drag it, or use the arrow keys`);
  handle.onpointerdown = (grab) => {
    const [x, y] = corners[index];
    const { width, height } = view.getBoundingClientRect();
    handle.setPointerCapture(grab.pointerId);
    handle.onpointermove = (drag) =>
      move(index, x + (drag.clientX - grab.clientX) / width, y + (drag.clientY - grab.clientY) / height);
  };
  handle.onlostpointercapture = () => { handle.onpointermove = null; };
  handle.onkeydown = (event) => {
    const nudge = NUDGES[event.key];
    if (!nudge) return;
    event.preventDefault();
    move(index, corners[index][0] + nudge[0], corners[index][1] + nudge[1]);
  };
  return view.appendChild(handle);
}

function move(index, ...place) {
  corners[index] = place.map((part) => Math.round(1000 * Math.min(1, Math.max(0, part))) / 1000);
  draw();
}

function draw() {
  view.querySelector("polygon").setAttribute("points", corners.join(" "));
  view.querySelector("path").setAttribute("d", `M0,0H1V1H0Z M${corners.join(" ")}Z`);
  corners.forEach(([x, y], index) => Object.assign(handles[index].style, { left: `${100 * x}%`, top: `${100 * y}%` }));
}

// The next picture is asked for only once the last has come, so a slow network just lowers the rate.
async function watch() {
  const answer = !document.hidden && await fetch("/api/camera/view").catch(() => null);
  const jpeg = answer?.ok && await answer.blob().catch(() => null);
  if (jpeg) {
    URL.revokeObjectURL(picture.src);
    picture.src = URL.createObjectURL(jpeg);
  }
  view.classList.toggle("dark", !jpeg);
  setTimeout(watch, jpeg ? FRAME_MS : RETRY_MS);
}

form.addEventListener("tower:send", ({ target, detail: body }) => {
  if (target === form) body.corners = corners;
});
form.addEventListener("tower:done", () => { document.getElementById("unset").hidden = true; });
draw();
watch();
