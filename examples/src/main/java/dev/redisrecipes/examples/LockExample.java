package dev.redisrecipes.examples;

import dev.redisrecipes.Recipes;
import dev.redisrecipes.locks.DistributedLock;
import dev.redisrecipes.locks.Lease;
import java.time.Duration;
import java.util.Optional;

/** Only one instance at a time may settle an invoice. */
public final class LockExample {
  private LockExample() {}

  public static void main(String[] args) throws InterruptedException {
    try (Recipes recipes = Recipes.connect(args[0])) {
      DistributedLock lock = DistributedLock.of(recipes, "invoice:42");

      // Wait for a turn. The lease renews itself until it is closed.
      try (Lease lease = lock.acquire()) {
        lease.onLost(() -> System.err.println("Lost the lock: stop working"));
        System.out.println("Settling under token " + lease.token());

        // Give up if the lock stays busy, as it does here.
        Optional<Lease> second = lock.tryAcquire(Duration.ofMillis(50));
        System.out.println(second.isPresent() ? "Got it twice" : "Busy for everyone else");
        second.ifPresent(Lease::close);
      }

      // Or let the lock wrap the work. This form is reentrant.
      String receipt = lock.call(outer -> lock.call(inner -> "Settled again"));
      System.out.println(receipt);
    }
  }
}
