package dev.redisrecipes.locks;

import dev.redisrecipes.spi.Meters;
import java.util.function.LongConsumer;

/** The meters of one kind of line. Names are no tags, since every order may have its own lock. */
final class LineMeters {
  final LongConsumer acquired;
  final LongConsumer gaveUp;
  final LongConsumer failed;
  final LongConsumer held;
  final LongConsumer lost;
  private final Meters meters;

  LineMeters(Meters meters, LineKind kind) {
    this.meters = meters;
    acquired = meters.timer("lock.wait", "kind", kind.inKeys, "outcome", "acquired");
    gaveUp = meters.timer("lock.wait", "kind", kind.inKeys, "outcome", "gave-up");
    failed = meters.timer("lock.wait", "kind", kind.inKeys, "outcome", "failed");
    held = meters.timer("lock.hold", "kind", kind.inKeys);
    lost = meters.counter("leases.lost", "kind", kind.inKeys);
  }

  long now() {
    return meters.now();
  }
}
