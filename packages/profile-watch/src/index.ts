export { watchReads } from "./watch-reads.ts";
