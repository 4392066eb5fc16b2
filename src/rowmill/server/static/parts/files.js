// Files in and out of the browser, and the clipboard.
import { element } from "./dom.js";

/** @param {Blob} blob @param {string} name */
export function download(blob, name) {
  const href = URL.createObjectURL(blob);
  element("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** @param {object} content @param {string} name */
export const downloadJson = (content, name) =>
  download(new Blob([`${JSON.stringify(content, null, 2)}\n`], { type: "application/json" }), name);

/**
 * The text is handed over as a promise, since a browser lets a page copy only just after a press. False where it
 * may not copy at all, as over plain HTTP from another machine.
 * @param {Promise<string>} text
 */
export async function copy(text) {
  const blob = text.then((made) => new Blob([made], { type: "text/plain" }));
  blob.catch(() => {});
  try {
    await navigator.clipboard.write([new ClipboardItem({ "text/plain": blob })]);
    return true;
  } catch {
    await text;
    return false;
  }
}
