// Light or dark: as the system says, until the user chooses.

const THEME_COLORS = ["page", "bar", "line", "grid", "text", "muted", "accent", "picked", "density", "bad"];
const JVM_COLORS = ["wait", "pause", "running", "preempted", "blocked", "allocation"];

/** The present theme's colors by name, for the canvases. */
const colors = {};

function setTheme(dark) {
  document.documentElement.setAttribute("data-theme", dark ? "dark" : "light");
  const style = window.getComputedStyle(document.documentElement);
  [...THEME_COLORS, ...JVM_COLORS].forEach((name) => (colors[name] = style.getPropertyValue(`--${name}`)));
  window.dispatchEvent(new Event("themechange"));
}

function toggleTheme() {
  setTheme(document.documentElement.getAttribute("data-theme") !== "dark");
}

function followSystemTheme() {
  const dark = window.matchMedia("(prefers-color-scheme: dark)");
  dark.addEventListener("change", () => setTheme(dark.matches));
  setTheme(dark.matches);
}
