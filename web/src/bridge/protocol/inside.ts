// What goes on inside a network.
import type { Tiles } from "./common";

export interface Inside {
  /** How many networks the model has, and which of them this is, from 0. */
  networks: number;
  network: number;
  filters: Tiles;
  layers: { name: string; tiles: Tiles }[];
  evidence?: { ink: Tiles; supporting: Tiles; opposing: Tiles };
  /** How long these took to make. */
  seconds: number;
}

export interface InsideRequests {
  "inside.pictures": (
    run: string | undefined,
    image: Uint8Array | undefined,
    network: number,
  ) => Inside;
}
