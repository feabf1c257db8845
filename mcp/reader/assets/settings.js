// The two ways of showing a statute that a reader can switch on. The browser remembers them.
import { toDigits } from "./digits.js";

const settings = { fold: false, digits: false };
const originals = new WeakMap();

/** A bracket this short, such as （１）, is a label and is never folded. */
const longestLabel = 5;

function fold(bracket) {
  if (bracket.classList.contains("folded") || bracket.textContent.length <= longestLabel) return;
  const button = document.createElement("button");
  Object.assign(button, { type: "button", className: "unfold", textContent: "（…）", title: bracket.textContent, ariaLabel: "かっこ書きを開く" });
  bracket.before(button);
  bracket.classList.add("folded");
}

function unfold(button) {
  const bracket = button.nextElementSibling;
  bracket.classList.remove("folded");
  button.remove();
  return bracket;
}

function showFolded(root) {
  if (settings.fold) root.querySelectorAll(".bracket").forEach(fold);
  else root.querySelectorAll(".unfold").forEach(unfold);
}

function showDigits(root) {
  for (const text of root.querySelectorAll(".statute, .entries .words, .preview > .words, .law .text h2")) {
    const walker = document.createTreeWalker(text, NodeFilter.SHOW_TEXT);
    while (walker.nextNode()) {
      const node = walker.currentNode;
      const original = originals.get(node) ?? node.data;
      const shown = settings.digits ? toDigits(original) : original;
      if (shown === node.data) continue;
      originals.set(node, original);
      node.data = shown;
    }
  }
}

const show = { fold: showFolded, digits: showDigits };

/** Applies the settings that are on to a part of the page. */
export function applySettings(root) {
  for (const name in settings) if (settings[name]) show[name](root);
}

function storage() {
  try {
    return localStorage;
  } catch {
    return null; // the browser forbids it
  }
}

export function watchSettings() {
  for (const button of document.querySelectorAll("[data-setting]")) {
    const name = button.dataset.setting;
    button.ariaPressed = settings[name] = storage()?.getItem(name) === "true";
    button.addEventListener("click", () => {
      button.ariaPressed = settings[name] = !settings[name];
      show[name](document.body);
      storage()?.setItem(name, settings[name]);
    });
  }
  // One bracket is opened by its mark, and folded by a click on its opening （.
  document.addEventListener("click", (event) => {
    if (event.target.matches(".unfold")) {
      const bracket = unfold(event.target);
      bracket.tabIndex = -1;
      bracket.focus({ preventScroll: true });
    } else if (event.target.matches(".bracket") && getSelection().isCollapsed) {
      const start = event.target.getClientRects()[0];
      if (event.clientY <= start.bottom && event.clientX <= start.left + start.height) fold(event.target);
    }
  });
}
