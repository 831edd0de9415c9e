// The exact figures that show on hover. The browser's own tips come late, and
// never for a finger.

import { find } from "./dom.js";

const tip = find("tip", HTMLElement);

/**
 * Takes over the tips of a figure's cells and of its chart.
 * @param {Element} figure
 */
export function takeTips(figure) {
  for (const cell of figure.querySelectorAll("[title]")) {
    cell.setAttribute("data-tip", cell.getAttribute("title") ?? "");
    cell.removeAttribute("title");
  }
  for (const title of figure.querySelectorAll("title")) {
    title.parentElement?.setAttribute("data-tip", title.textContent);
    title.remove();
  }
}

/** @param {PointerEvent} event */
function follow({ target, clientX, clientY }) {
  tip.textContent = target instanceof Element ? target.getAttribute("data-tip") : null;
  tip.hidden = !tip.textContent;
  if (tip.hidden) return;
  const gap = 14;
  const x = Math.min(clientX + gap, document.documentElement.clientWidth - tip.offsetWidth - gap);
  const above = clientY - gap - tip.offsetHeight;
  tip.style.translate = `${Math.max(x, 0)}px ${above > 0 ? above : clientY + gap}px`;
}

addEventListener("pointermove", follow);
addEventListener("pointerdown", follow);
for (const type of ["scroll", "keydown"]) addEventListener(type, () => (tip.hidden = true), { capture: true });
