// Shows what a reference cites, or what a term means, beside the link. It opens under the pointer, at the
// keyboard's focus and at a first touch, and Escape closes it.
import { applySettings } from "./settings.js";

const LINKS = 'a.ref[href^="/law/"], a.term';
const DELAY = 250;
const fetched = new Map();

let box = null;
let owner = null;
let timer = 0;

function close() {
  clearTimeout(timer);
  box?.remove();
  owner?.removeAttribute("aria-details");
  box = owner = null;
}

function later(action) {
  clearTimeout(timer);
  timer = setTimeout(action, DELAY);
}

/** Returns the nodes to show for a link. They are the server's own HTML. */
async function content(link) {
  if (link.dataset.definition) return document.getElementById(link.dataset.definition).cloneNode(true).childNodes;
  const url = new URL(link.href);
  url.hash = "";
  url.searchParams.set("preview", "1");
  if (!fetched.has(url.href)) fetched.set(url.href, fetch(url).then((response) => response.text()));
  try {
    return new DOMParser().parseFromString(await fetched.get(url.href), "text/html").body.childNodes;
  } catch {
    fetched.delete(url.href);
    return ["サーバーに接続できません。"];
  }
}

function place(link) {
  const margin = 8;
  const at = link.getBoundingClientRect();
  const below = innerHeight - at.bottom;
  const under = below >= Math.min(box.offsetHeight + 2 * margin, 320) || below >= at.top;
  box.style.maxHeight = `${Math.min((under ? below : at.top) - 2 * margin, 440)}px`;
  // It stays over the text, and so leaves what is beside that in sight.
  const right = link.closest(".text")?.getBoundingClientRect().right ?? document.documentElement.clientWidth - margin;
  box.style.left = `${Math.max(margin, Math.min(at.left, right - box.offsetWidth))}px`;
  box.style.top = `${under ? at.bottom + 4 : at.top - box.offsetHeight - 4}px`;
}

async function open(link) {
  if (link === owner) return;
  close();
  owner = link;
  const nodes = await content(link);
  if (owner !== link || box) return;
  box = Object.assign(document.createElement("aside"), { id: "preview", className: "preview", ariaLabel: "リンク先の内容", tabIndex: 0 });
  box.append(...nodes);
  const aimed = link.hash && [...box.querySelectorAll("[id]")].find((part) => `#${part.id}` === link.hash);
  for (const part of box.querySelectorAll("[id]")) part.removeAttribute("id");
  document.body.append(box);
  link.setAttribute("aria-details", box.id);
  applySettings(box);
  place(link);
  if (aimed) {
    aimed.classList.add("aimed");
    box.scrollTop = aimed.offsetTop - 72;
  }
}

export function watchPreviews() {
  const linkAt = (event) => (box?.contains(event.target) ? null : event.target.closest?.(LINKS));
  let touched = false;
  document.addEventListener("pointerdown", (event) => (touched = event.pointerType === "touch"));
  document.addEventListener("pointerover", (event) => {
    if (event.pointerType === "touch") return;
    const link = linkAt(event);
    if (link) later(() => open(link));
    else if (box?.contains(event.target)) clearTimeout(timer);
    else later(close);
  });
  document.addEventListener("focusin", (event) => {
    const link = linkAt(event);
    if (link?.matches(":focus-visible")) later(() => open(link));
    else if (!box?.contains(event.target) && link !== owner) close();
  });
  document.addEventListener("click", (event) => {
    const link = linkAt(event);
    if (link && touched && link !== owner) {
      event.preventDefault();
      open(link);
    } else if (!box?.contains(event.target) || event.target.closest("a")) {
      setTimeout(close); // a link that is removed at once is not followed
    }
  });
  document.addEventListener("keydown", (event) => {
    touched = false;
    const step = { ArrowDown: 60, ArrowUp: -60 }[event.key];
    if (event.key === "Escape") {
      close();
    } else if (step && box && document.activeElement === owner && box.scrollHeight > box.clientHeight) {
      event.preventDefault();
      box.scrollTop += step;
    }
  });
  addEventListener("scroll", () => box && close());
}
