export { codeOf, failureOf } from "./failures.ts";
export {
  DISKS,
  FIFO,
  FOLDER,
  link,
  makeLink,
  memoryTree,
  realTree,
  skipOnWindows,
  slashed,
  type Tree,
  type TreeSpec,
} from "./tree.ts";
export { spyOn } from "./spy-on.ts";
export { example, PNG } from "./samples.ts";
export { loopbackServer, type LoopbackServer, type Responder, type SeenRequest } from "./loopback-server.ts";
export { anthropicReply, openaiReply, type StreamEvent, writeEvents } from "./model-replies.ts";
export { BUILT, DATA, type Ended, placesIn, runCommand, runProcess, STATE } from "./run-process.ts";
export { blocksIn, followBlocks, isRunnable } from "./doc-blocks.ts";
export { type Upstream, upstreamIn } from "./upstream.ts";
