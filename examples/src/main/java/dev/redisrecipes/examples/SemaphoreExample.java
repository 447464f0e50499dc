package dev.redisrecipes.examples;

import dev.redisrecipes.Recipes;
import dev.redisrecipes.locks.FairSemaphore;
import dev.redisrecipes.locks.Lease;
import java.time.Duration;
import java.util.Optional;

/** All instances share four GPUs. */
public final class SemaphoreExample {
  private SemaphoreExample() {}

  public static void main(String[] args) throws InterruptedException {
    try (Recipes recipes = Recipes.connect(args[0])) {
      FairSemaphore gpus = FairSemaphore.of(recipes, "gpus", 4);

      try (Lease three = gpus.acquire(3)) {
        three.onLost(() -> System.err.println("Lost the GPUs: stop training"));
        System.out.println("Training on 3 GPUs, " + gpus.available() + " free");
        System.out.println("Two more: " + tryForTwo(gpus));

        // An operator adds a GPU, for every instance and without a deploy.
        gpus.setLimit(5);
        System.out.println("Two more after adding one: " + tryForTwo(gpus));
        gpus.clearLimit();
      }
    }
  }

  private static String tryForTwo(FairSemaphore gpus) throws InterruptedException {
    Optional<Lease> two = gpus.tryAcquire(2, Duration.ofMillis(50));
    two.ifPresent(Lease::close);
    return two.isPresent() ? "yes" : "not now";
  }
}
