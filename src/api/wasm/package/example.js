import { Engine } from "anyply";

const engine = new Engine();
engine.onmessage = ({ data }) => {
  if (data.startsWith("bestmove")) console.log(data);
};
engine.postMessage("setoption name Game value othello");
engine.postMessage("position startpos moves f5 d6 c3");
engine.postMessage("go movetime 500");
