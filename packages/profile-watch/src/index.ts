export { type Watch, type Watched, watchReads } from "./watch-reads.ts";
export { LastGood } from "./last-good.ts";
export { type Load, reloading } from "./reloading.ts";
