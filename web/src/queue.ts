import { computed, signal } from "@preact/signals";

/** Runs tasks one at a time, in the order asked. One that fails doesn't hold up the rest. */
export class Queue {
  readonly #length = signal(0);
  #last: Promise<unknown> = Promise.resolve();

  /** True from the moment that a task is asked for until the last one is over. */
  readonly busy = computed(() => this.#length.value > 0);

  run<Result>(task: () => Promise<Result>): Promise<Result> {
    const result = this.#last.then(task).finally(() => this.#count(-1));
    this.#last = Promise.allSettled([result]);
    this.#count(+1);
    return result;
  }

  #count(step: number): void {
    this.#length.value = this.#length.peek() + step;
  }
}
