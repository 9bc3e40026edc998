import type { Diagnostic } from "@po-profiles/profile-runtime";
import { formatDiagnostic } from "@po-profiles/profile-runtime/adapter";
import type { Model } from "./transform-call.ts";

type Generated = Awaited<ReturnType<Model["doGenerate"]>>;
type Streamed = Awaited<ReturnType<Model["doStream"]>>;
type StreamPart = Streamed["stream"] extends ReadableStream<infer Part> ? Part : never;

/** What to add to the result of one model call, and what to learn from it. */
export interface Watcher {
  /** They join the provider's own warnings, which the AI SDK logs and returns. */
  readonly diagnostics: readonly Diagnostic[];
  /** Told the ids of the tool calls in the reply, once it is complete. */
  readonly onFinish: (toolCallIds: readonly string[]) => void;
}

export function watchGenerated(result: Generated, { diagnostics, onFinish }: Watcher): Generated {
  onFinish(result.content.flatMap(toolCallIdIn));
  return { ...result, warnings: [...warningsOf(diagnostics), ...(result.warnings ?? [])] };
}

export function watchStreamed(result: Streamed, { diagnostics, onFinish }: Watcher): Streamed {
  const toolCallIds: string[] = [];
  let untold = warningsOf(diagnostics);
  const watching = new TransformStream<StreamPart, StreamPart>({
    transform(part, output) {
      toolCallIds.push(...toolCallIdIn(part));
      if (part.type === "finish") onFinish(toolCallIds);
      // Warnings ride on the stream's first part, which a provider may leave out.
      if (part.type === "stream-start") output.enqueue({ ...part, warnings: [...untold, ...part.warnings] });
      else {
        if (untold.length > 0) output.enqueue({ type: "stream-start", warnings: untold });
        output.enqueue(part);
      }
      untold = [];
    },
  });
  return { ...result, stream: result.stream.pipeThrough(watching) };
}

function toolCallIdIn(part: StreamPart | Generated["content"][number]): string[] {
  return part.type === "tool-call" ? [part.toolCallId] : [];
}

function warningsOf(diagnostics: readonly Diagnostic[]): Generated["warnings"] {
  return diagnostics.map((diagnostic) => ({
    type: "other",
    message: `po-profiles: ${formatDiagnostic(diagnostic)}`,
  }));
}
