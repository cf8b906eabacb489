// Build and update the page. Strings only ever become text nodes or attribute values.

const SVG = "http://www.w3.org/2000/svg";

/** `h("p.note", {title}, "text", child)`. Attributes and children that are null or false are left out. */
export function h(selector, ...rest) {
  return build((tag) => document.createElement(tag), selector, rest);
}

export function svg(selector, ...rest) {
  return build((tag) => document.createElementNS(SVG, tag), selector, rest);
}

function build(create, selector, rest) {
  const [tag, ...classes] = selector.split(".").filter(Boolean);
  const element = create(tag);
  if (classes.length) element.classList.add(...classes);
  const attributes = rest[0]?.constructor === Object ? rest.shift() : {};
  for (const [name, value] of Object.entries(attributes)) {
    if (present(value)) element.setAttribute(name, value);
  }
  element.append(...rest.flat(Infinity).filter(present));
  element.normalize();
  return element;
}

function present(value) {
  return value !== null && value !== undefined && value !== false;
}

/** Make an element's children match these, keeping what it can so that focus and scrolling last. */
export function update(parent, children) {
  const spare = new Map();
  for (const child of parent.childNodes) {
    if (!spare.has(kind(child))) spare.set(kind(child), []);
    spare.get(kind(child)).push(child);
  }
  const kept = children.map((fresh) => {
    const old = spare.get(kind(fresh))?.shift();
    if (old && !old.isEqualNode(fresh)) align(old, fresh);
    return old ?? fresh;
  });
  for (const child of [...spare.values()].flat()) child.remove();
  kept.forEach((child, place) => {
    if (parent.childNodes[place] !== child) parent.insertBefore(child, parent.childNodes[place] ?? null);
  });
}

function kind(node) {
  return `${node.nodeName} ${node.dataset?.key ?? node.classList?.[0] ?? ""}`;
}

function align(old, fresh) {
  if (old.nodeType === Node.TEXT_NODE) {
    old.data = fresh.data;
    return;
  }
  // A field shows its attribute only until it is typed in. Text that is being typed is ahead of the address.
  const value = fresh.getAttribute("value");
  if (old.form && value !== old.getAttribute("value") && !(old === document.activeElement && old.type === "search")) old.value = value ?? "";
  for (const name of old.getAttributeNames()) {
    if (!fresh.hasAttribute(name)) old.removeAttribute(name);
  }
  for (const { name, value } of fresh.attributes) {
    if (old.getAttribute(name) !== value) old.setAttribute(name, value);
  }
  update(old, [...fresh.childNodes]);
}
