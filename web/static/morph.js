// Brings a live part up to date in place, so that focus, open sheets and half-typed text survive.

const isOpenable = (element) => element.matches("details, dialog");

function sameThing(old, fresh) {
  return old.nodeName === fresh.nodeName && old.getAttribute?.("id") === fresh.getAttribute?.("id");
}

function copyAttributes(old, fresh) {
  const theirs = (name) => name === "open" && isOpenable(old);
  for (const name of old.getAttributeNames()) {
    if (!fresh.hasAttribute(name) && !theirs(name)) old.removeAttribute(name);
  }
  for (const { name, value } of fresh.attributes) {
    if (old.getAttribute(name) === value || theirs(name)) continue;
    old.setAttribute(name, value);
    if (name === "value" && old !== document.activeElement) old.value = value;
  }
}

function update(old, fresh) {
  if (old.nodeType !== Node.ELEMENT_NODE) {
    if (old.nodeValue !== fresh.nodeValue) old.nodeValue = fresh.nodeValue;
    return;
  }
  // A control that was touched stops following its attributes, so a change from the tower is set directly.
  if (old.defaultChecked !== fresh.defaultChecked) old.checked = fresh.defaultChecked;
  if (old.defaultSelected !== fresh.defaultSelected) old.selected = fresh.defaultSelected;
  copyAttributes(old, fresh);
  updateChildren(old, fresh);
}

function updateChildren(parent, freshParent) {
  const wanted = [...freshParent.childNodes];
  const wantedIds = new Set(wanted.map((node) => node.getAttribute?.("id")));
  for (const child of [...parent.children]) {
    if (child.hasAttribute("id") && !wantedIds.has(child.getAttribute("id"))) child.remove();
  }
  let old = parent.firstChild;
  for (const fresh of wanted) {
    // Moving an open dialog would close it, so what stands before a node with an id gives way instead.
    let twin = fresh.getAttribute?.("id") && old;
    while (twin && !sameThing(twin, fresh)) twin = twin.nextSibling;
    while (twin && old !== twin) {
      const next = old.nextSibling;
      old.remove();
      old = next;
    }
    if (old && sameThing(old, fresh)) {
      update(old, fresh);
      old = old.nextSibling;
    } else {
      parent.insertBefore(fresh, old);
    }
  }
  while (old) {
    const next = old.nextSibling;
    old.remove();
    old = next;
  }
}

export function morph(element, html) {
  const template = document.createElement("template");
  template.innerHTML = html;
  updateChildren(element, template.content);
}
