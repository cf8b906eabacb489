// What the buttons do. Each names its action in `data-action`, and its argument in `data-given`.

import { undo } from "./correct.js";
import { tell } from "./dialog.js";
import { judge } from "./judge.js";
import { deselect, merge, move, removePerson, removeSelected, select, separate } from "./moves.js";
import { skip } from "./review.js";
import { redraw } from "./screen.js";
import { editWatch, judgeWatch, tieToWatch, unwatch } from "./watches.js";

const ACTIONS = { deselect, editWatch, judge, judgeWatch, merge, move, removePerson, removeSelected, select, separate, skip, tieToWatch, undo, unwatch };
let busy = false;

/** One at a time, so that a second click or key does nothing until the first has been answered. */
export async function act({ dataset }) {
  if (busy) return;
  busy = true;
  try {
    await ACTIONS[dataset.action](JSON.parse(dataset.given));
  } catch (error) {
    if (!error.status) throw error;
    tell("bad", `${error.status < 500 ? "Refused" : "Not sent"}. ${error.message}`);
  } finally {
    busy = false;
  }
  redraw();
}
