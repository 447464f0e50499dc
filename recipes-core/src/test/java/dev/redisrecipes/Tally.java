package dev.redisrecipes;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.redisrecipes.spi.Backend;
import dev.redisrecipes.spi.Call;
import dev.redisrecipes.spi.Effect;
import dev.redisrecipes.spi.Key;
import dev.redisrecipes.spi.Reply;
import dev.redisrecipes.spi.Script;

/** The smallest recipe, for testing the core through the interface that recipes use. */
record Tally(Backend backend, Key key) {
  static final Script ADD = Script.load(Tally.class, "add", Effect.ONCE);
  private static final Script GET = Script.load(Tally.class, "get", Effect.READ);

  static Tally of(Recipes recipes) {
    return of(recipes, "n");
  }

  static Tally of(Recipes recipes, String name) {
    return new Tally(recipes.backend(), recipes.backend().key("tally", name));
  }

  @CanIgnoreReturnValue
  long add() {
    return backend.run(ADD.call(key).arg(1)).get(0).asLong();
  }

  @CanIgnoreReturnValue
  long addWithoutReceipt() {
    return backend.run(Call.command(Effect.WRITE, "INCR").key(key)).asLong();
  }

  @CanIgnoreReturnValue
  long get() {
    Reply count = backend.run(GET.call(key));
    return count.isNil() ? 0 : count.asLong();
  }
}
