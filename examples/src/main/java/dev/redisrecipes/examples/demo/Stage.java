package dev.redisrecipes.examples.demo;

import dev.redisrecipes.Recipes;
import java.io.PrintStream;

/** What a scene plays on: a server, a namespace of its own, and the output. */
record Stage(String uri, String namespace, PrintStream out) {
  /** A client, as another instance of a service would have. */
  Recipes.Builder client() {
    return Recipes.builder().namespace(namespace);
  }

  Recipes connect() {
    return client().connect(uri);
  }

  void say(String who, String what) {
    out.printf("  %-10s %s%n", who, what);
  }

  /** Removes every key of the namespace, from each node if it is a cluster. */
  void clear() {
    try (Recipes recipes = connect()) {
      recipes.backend().sweeper().deleteEverything();
    }
  }
}
