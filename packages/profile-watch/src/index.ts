export { type Watch, type Watched, watchReads } from "./watch-reads.ts";
