package dev.redisrecipes.proof.format;

import dev.redisrecipes.Recipes;

/**
 * Data that one family of recipes stores, and what must be found in it. Once a format is released,
 * its checks may follow the API, and may not ask for less.
 */
interface Exhibit {
  /** Leaves leases held and jobs running, as a process that is killed would. */
  void write(Recipes recipes) throws Exception;

  void open(Recipes recipes) throws Exception;

  /** What must hold an hour later, when the writer's leases have run out. */
  default void openLater(Recipes recipes) throws Exception {}
}
