import { signal } from "@preact/signals";
import { Interrupted } from "../bridge/python";
import { change } from "./change";

/** The one error on show. */
export const errorMessage = signal("");

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

export function report(error: unknown): void {
  if (error instanceof Interrupted) return;
  change(() => (errorMessage.value = messageOf(error)));
}

export function dismissError(): void {
  errorMessage.value = "";
}

/** Do what the user asked for: the last error goes, and a new one is shown. */
export function attempt(action: () => Promise<unknown>): void {
  change(dismissError);
  action().catch(report);
}
