// Making and finding elements. Text only ever enters the page as a text node.

function byId(id) {
  return document.getElementById(id);
}

function element(tag, className, ...children) {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children);
  return made;
}

function button(label, action, className = "") {
  const made = element("button", className, ...[label].flat());
  made.addEventListener("click", action);
  return made;
}

function swatch(color) {
  const made = element("span", "swatch");
  made.style.background = color;
  return made;
}

/** Takes pairs of a theme's color and its meaning. */
function legend(entries) {
  return entries.map(([color, meaning]) => element("span", "legend", swatch(`var(--${color})`), meaning));
}

/** Fills a list of choices from pairs of a value and a label. */
function fillSelect(select, choices) {
  const option = ([value, label]) => Object.assign(element("option", "", shortened(label, 120)), { value });
  select.replaceChildren(...choices.map(option));
}

/** Calls the handler that has the key's name, if any, in place of what else the key does. */
function onKeys(target, handlers) {
  target.addEventListener("keydown", (event) => {
    if (event.target === target && Object.hasOwn(handlers, event.key) && !event.altKey && !event.metaKey) {
      event.preventDefault();
      event.stopPropagation();
      handlers[event.key]();
    }
  });
}

/** Shows lines beside the pointer, or hides them if there are none. A line is a text or a list of nodes. */
function showTooltip(event, lines) {
  const tooltip = byId("tooltip");
  tooltip.hidden = lines.length === 0;
  tooltip.replaceChildren(...lines.map((line) => element("div", "", ...[line].flat())));
  const beside = (at, size, room) => Math.max(0, at + 14 + size > room ? at - 14 - size : at + 14);
  tooltip.style.left = "0";
  tooltip.style.left = `${beside(event.clientX, tooltip.offsetWidth, window.innerWidth)}px`;
  tooltip.style.top = `${beside(event.clientY, tooltip.offsetHeight, window.innerHeight)}px`;
}

let toastTimer = 0;

function showToast(text) {
  const toast = byId("toast");
  toast.textContent = text;
  toast.hidden = false;
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => (toast.hidden = true), 8000);
}

/** Runs the action once calls have paused. */
function debounced(action, delayMs) {
  let timer = 0;
  return () => {
    clearTimeout(timer);
    timer = setTimeout(action, delayMs);
  };
}
