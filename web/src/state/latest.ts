import { Interrupted } from "../bridge/python";
import { messageOf } from "./notices";

/** A reply, or why Python gave none. */
export interface Outcome<Reply> {
  reply?: Reply;
  refusal?: string;
}

/** Gives a function that asks again. While one request is out, any number of calls make one more. */
export function oneAtATime<Reply>(
  request: () => Promise<Reply | undefined>,
  show: (outcome: Outcome<Reply>) => void,
): () => void {
  let [out, again] = [false, false];
  const send = () => {
    again = out;
    if (out) return;
    out = true;
    request()
      .then(
        (reply) => show({ reply }),
        (error: unknown) => error instanceof Interrupted || show({ refusal: messageOf(error) }),
      )
      .finally(() => {
        out = false;
        if (again) send();
      });
  };
  return send;
}
