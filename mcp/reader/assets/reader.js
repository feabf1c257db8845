// What script adds to pages that can be read without it: previews, folding, digits, copying and keys.
import { applySettings, watchSettings } from "./settings.js";
import { watchPreviews } from "./preview.js";

const main = document.querySelector("main");

/** Returns the citation of the page, down to the paragraph or item that is selected or that the URL names. */
function citation() {
  const selection = getSelection();
  const selected = selection.isCollapsed ? null : selection.getRangeAt(0).commonAncestorContainer;
  const within = selected instanceof Element ? selected : selected?.parentElement;
  const part = within?.closest("#provision [data-part]") ?? document.querySelector("#provision [data-part]:target");
  let label = part?.dataset.part ?? "";
  if (!document.getElementById("p2")) label = label.replace(/^第1項/, ""); // an only paragraph is not cited
  return main.dataset.citation + label + main.dataset.citationEnd;
}

/** Returns the page's URL with its day, so that it shows the same text whenever it is opened. */
function permalink() {
  const url = new URL(location.href);
  url.searchParams.delete("was");
  if (!url.pathname.split("/")[2]?.includes("_")) url.searchParams.set("at", document.querySelector(".date [type=date]").defaultValue);
  return url.href;
}

async function copy(text) {
  if (navigator.clipboard) return navigator.clipboard.writeText(text);
  // Over plain HTTP, as on an intranet, browsers have only the older way.
  const put = (event) => {
    event.clipboardData.setData("text/plain", text);
    event.preventDefault();
  };
  document.addEventListener("copy", put, { once: true });
  if (!document.execCommand("copy")) throw new Error("not copied");
}

function watchCopying() {
  const status = document.getElementById("copied");
  for (const button of document.querySelectorAll("[data-copy]")) {
    button.addEventListener("click", () => {
      const text = button.dataset.copy === "link" ? permalink() : citation();
      copy(text).then(
        () => (status.textContent = `コピーしました: ${text}`),
        () => (status.textContent = `コピーできません。選択してコピーしてください: ${text}`),
      );
    });
  }
}

function watchKeys() {
  const links = { "[": "a[rel=prev]", "]": "a[rel=next]" };
  document.addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey || event.target.closest("input, textarea, select")) return;
    if (event.key === "/") {
      event.preventDefault();
      document.getElementById("q").select();
      document.getElementById("q").focus();
    } else if (links[event.key]) {
      document.querySelector(links[event.key])?.click();
    }
  });
}

/** Follows e-Gov's fragments (#Mp-Pa_3-Ch_5-At_709-Pr_2) to the article, which may be on another page. */
function followEGovFragment() {
  const [, number, paragraph] = location.hash.match(/^#Mp-(?:.*-)?At_([\d_]+)(?:-Pr_(\d+))?/) ?? [];
  if (!number || !main.classList.contains("law")) return;
  const here = document.getElementById(`Mp-At_${number}`);
  if (here) return here.scrollIntoView();
  const url = new URL(document.querySelector(".provision a.title, .provision a.own").href);
  url.pathname = url.pathname.replace(/[^/]*$/, number);
  url.hash = paragraph ? `p${paragraph}` : "";
  location.replace(url);
}

/** Closes the contents on a phone, where they stand above the text, and elsewhere scrolls them to the page. */
function placeContents() {
  const side = document.querySelector(".side");
  if (!side) return;
  if (getComputedStyle(side).position === "static") {
    side.querySelector(".contents").open = false;
    return;
  }
  const first = side.querySelector('.contents li > a[href^="#"]:not(.span)');
  if (first) side.scrollTop = first.offsetTop - side.clientHeight / 2;
}

watchSettings();
applySettings(main);
watchPreviews();
watchCopying();
watchKeys();
placeContents();
followEGovFragment();
document.documentElement.classList.add("ready");
