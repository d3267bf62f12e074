import { computed, signal } from "@preact/signals";
import { Interrupted } from "../bridge/python";
import { change } from "./change";

/** What an error is about. Whoever sees that its cause has gone withdraws it by this name. */
export type Topic = "start" | "data" | "settings" | "run" | "pad" | "test" | "review";

const shown = signal<{ message: string; topic?: Topic }>();

/** The one error on show. */
export const errorMessage = computed(() => shown.value?.message ?? "");

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** An interruption is no error: either the user asked for it, or the crash has been reported. */
export function report(error: unknown, topic?: Topic): void {
  if (error instanceof Interrupted) return;
  change(() => (shown.value = { message: messageOf(error), topic }));
}

export function withdraw(topic: Topic): void {
  if (shown.peek()?.topic === topic) dismissError();
}

export function dismissError(): void {
  shown.value = undefined;
}

/** Do what the user asked for: the last error goes, and a new one is shown. */
export function attempt(action: () => Promise<unknown>): void {
  change(dismissError);
  action().catch(report);
}
