// The questions before work is left that has not been saved.

import { confirmed } from "./question.js";
import { table } from "./table.js";
import { mayLeaveTournament } from "./tournament.js";

export const mayDropDraft = async () =>
  !table.draft?.changes.length || confirmed("Drop the position that you are setting up?", "Drop it");

export async function mayLeaveGames() {
  const { file, isUnsaved } = table.collection;
  const question = file
    ? `Leave ${file.name} without saving your changes?`
    : "Leave this game without saving it?";
  return !isUnsaved || confirmed(question, "Leave it");
}

/** Whether something else may be put on the table. */
export const mayClearTable = async () =>
  (await mayDropDraft()) && (await mayLeaveGames()) && mayLeaveTournament();
