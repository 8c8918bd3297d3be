// Loads the data, and says so if that fails.

/** A property of the window, where tests can reach it in any browser. */
var page = null;

/** Takes what makes the page from its data. */
async function load(make) {
  followSystemTheme();
  byId("status").textContent = "Loading…";
  try {
    const data = await readData();
    byId("status").hidden = true;
    byId("main").hidden = false;
    page = make(data);
    document.body.setAttribute("data-ready", "");
  } catch (failure) {
    byId("status").hidden = false;
    byId("status").textContent =
      `The report cannot be shown (${failure}). It may be cut short, or the browser older than 2023.`;
    throw failure;
  }
}
