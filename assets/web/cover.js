// What is shown in place of the viewer: the loading screen, and the reason why it cannot run.

/** @param {string} id */
export function element(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

let hasFailed = false;

/** @param {string} step @param {number} [fraction] With none, the bar only shows that something is going on. */
export function showProgress(step, fraction) {
  const bar = /** @type {HTMLProgressElement} */ (document.querySelector("progress"));
  element("step").textContent = step;
  if (fraction === undefined) bar.removeAttribute("value");
  else bar.value = fraction;
}

export function showViewer() {
  if (hasFailed || element("cover").hidden) return;
  element("cover").hidden = true;
  element("view").focus();
}

export function showUnsupported() {
  element("loading").hidden = true;
  element("unsupported").hidden = false;
  element("insecure").hidden = isSecureContext;
}

/** Only the first failure is shown, since the others follow from it. @param {string} reason */
export function showFailure(reason) {
  if (hasFailed) return;
  hasFailed = true;
  element("reason").textContent = reason.charAt(0).toUpperCase() + reason.slice(1);
  element("loading").hidden = true;
  element("failure").hidden = element("cover").hidden = false;
  document.querySelector("button")?.addEventListener("click", () => location.reload());
}
