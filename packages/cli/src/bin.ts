#!/usr/bin/env node
import { main } from "./main.ts";
import { surviveClosedOutputs } from "./terminal/print.ts";

surviveClosedOutputs();
await main(process.argv.slice(2));
