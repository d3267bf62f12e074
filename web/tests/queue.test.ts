import { expect, test } from "vitest";
import { Queue } from "../src/queue";

const aMoment = () => new Promise((resume) => setTimeout(resume));

test("a slow task ends before the next begins", async () => {
  const [queue, log] = [new Queue(), [] as string[]];
  const task = (name: string, moments: number) => async () => {
    log.push(`${name} begins`);
    for (let left = moments; left > 0; left--) await aMoment();
    return log.push(`${name} ends`);
  };
  expect(await Promise.all([queue.run(task("slow", 3)), queue.run(task("quick", 0))])).toEqual([
    2, 4,
  ]);
  expect(log).toEqual(["slow begins", "slow ends", "quick begins", "quick ends"]);
});

test("a failure reaches its own caller and no other", async () => {
  const queue = new Queue();
  const failing = queue.run(() => Promise.reject(new Error("damaged")));
  const following = queue.run(() => Promise.resolve("fine"));
  await expect(failing).rejects.toThrow("damaged");
  expect(await following).toBe("fine");
  expect(queue.busy.value).toBe(false);
});

test("it is busy at once, and without a gap until the last task is over", async () => {
  const [queue, seen] = [new Queue(), [] as boolean[]];
  queue.busy.subscribe((busy) => seen.push(busy));
  const tasks = [queue.run(aMoment), queue.run(aMoment)];
  expect(seen).toEqual([false, true]);
  await Promise.all(tasks);
  expect(seen).toEqual([false, true, false]);
});
