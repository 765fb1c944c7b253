// Puts the page together: what follows each change on the table, and the first game.

import { drawAdvice, watchAdvice } from "./advice.js";
import { cueAnalyst, watchAnalysis } from "./analysis.js";
import { catalogue } from "./catalogue.js";
import { drawChrome, watchChrome } from "./chrome.js";
import { cueClock, watchClock } from "./clock.js";
import { watchDetails } from "./details.js";
import { watchEarlier } from "./earlier.js";
import { drawEditor, watchEditor } from "./editor.js";
import { drawExtras } from "./extras.js";
import { drawGraph, watchGraph } from "./graph.js";
import { watchRepeats } from "./guard.js";
import { followEntry, watchHistory } from "./keeper.js";
import { restoreCursor, watchKeys } from "./keys.js";
import { drawLife, watchLife } from "./life.js";
import { endPreview, watchLines } from "./lines.js";
import { drawMoves, markMove, watchMoves } from "./moves.js";
import { cueOpponent } from "./opponent.js";
import { openPicker, watchPicker } from "./picker.js";
import { drawPlayers, watchSeats } from "./players.js";
import { previewUnderMouse, watchPointer } from "./pointer.js";
import { drawRecord, openGivenFile, watchRecords } from "./records.js";
import { cueReview, onReview, watchReview } from "./review.js";
import { describeSeat } from "./seats.js";
import { show } from "./stage.js";
import { buildToolbar, drawStatus, endingOf, showStatus } from "./status.js";
import { table } from "./table.js";
import { layTargets } from "./targets.js";
import { complain } from "./toast.js";
import { endTour } from "./tour.js";
import { cueTournament, watchTournament } from "./tournament.js";
import { drawWorst, watchWorst } from "./worst.js";

function drawReview() {
  drawAdvice();
  drawGraph();
  drawWorst();
}

/** @param {Scene} scene */
function draw(scene) {
  if (cueTournament(scene)) return;
  endTour();
  endPreview();
  show(scene);
  drawChrome(scene);
  const isFixed = table.mode === "tournament";
  const captions = table.seats.map(
    (seat, side) => (seat.human && table.game.names[side]) || describeSeat(seat),
  );
  drawPlayers(scene, { captions: isFixed ? [] : captions, ending: endingOf(scene), isFixed });
  cueClock();
  if (scene.editor) drawEditor(scene, scene.editor);
  else drawStatus(scene);
  if (isFixed)
    showStatus(
      "Tournament",
      scene.sides.length < 2 ? "It needs a game for two." : "Pick the engines, and start.",
      [],
    );
  drawExtras(scene);
  drawLife(scene);
  drawRecord();
  layTargets(scene);
  previewUnderMouse();
  restoreCursor();
  cueOpponent(scene);
  cueAnalyst(scene);
  cueReview();
  drawReview();
  drawMoves();
}

watchRepeats();
buildToolbar();
watchAdvice();
watchAnalysis();
watchChrome();
watchClock();
watchDetails();
watchEarlier();
watchEditor();
watchGraph();
watchKeys();
watchLife();
watchLines();
watchMoves();
watchPicker();
watchPointer();
watchRecords();
watchReview();
watchSeats();
watchTournament();
watchWorst();
table.onChange(draw);
onReview((node) => {
  drawReview();
  if (node) markMove(node);
  else drawMoves();
});
watchHistory();

const failure = await followEntry();
if (!table.scene) {
  await table.load({ spec: catalogue.given ?? catalogue.usual, start: null, moves: [] });
  if (failure) complain(`This link cannot be opened: ${failure}`);
  else if (catalogue.file) await openGivenFile();
  else if (!catalogue.given) openPicker();
}
