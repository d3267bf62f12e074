// Everything that crosses between the page and Python. A request "data.read" is the function
// `read` in py/inkling/page/data.py, and Python's None is `undefined`.
import type { DataRequests } from "./data";
import type { DrawingRequests } from "./drawing";
import type { InsideRequests } from "./inside";
import type { ScriptRequests } from "./scripts";
import type { TrainingRequests } from "./training";

export type * from "./common";
export type * from "./data";
export type * from "./drawing";
export type * from "./inside";
export type * from "./scripts";
export type * from "./training";
export type * from "./workers";

/**
 * A request that makes a dataset or a model only stages it. It takes effect with `activate`, which
 * the page sends in the very task that shows it, so the two always agree. One model is staged at a
 * time: only a task in the page's queue of model changes may stage one.
 */
export type Requests = DataRequests &
  DrawingRequests &
  InsideRequests &
  ScriptRequests &
  TrainingRequests;
