// A channel that speaks the text protocol, one line to a message.

import { Channel } from "./channel.js";

/**
 * It closes once `quit` or the end of the input is answered.
 * @param {Platform} platform
 * @param {(line: string) => void} say
 * @param {(error?: Error) => void} onEnd
 */
export function openProtocol(platform, say, onEnd) {
  const channel = new Channel(platform);
  channel.onReply = (text) => text.split("\n").forEach((line) => say(line));
  channel.onFailure = (reason) => {
    say(`info string error: ${reason.replaceAll("\n", " ")}`);
    onEnd(new Error(reason));
  };
  channel.onIdle = () => {
    if (!channel.isFinished) return;
    channel.close();
    onEnd();
  };
  channel.open({ service: "uci" });
  return channel;
}
