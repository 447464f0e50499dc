package dev.redisrecipes.examples;

import dev.redisrecipes.Recipes;
import dev.redisrecipes.locks.DistributedReadWriteLock;
import dev.redisrecipes.locks.Lease;

/** Many may read the catalog, but nobody while it is rebuilt. */
public final class ReadWriteLockExample {
  private ReadWriteLockExample() {}

  public static void main(String[] args) throws InterruptedException {
    try (Recipes recipes = Recipes.connect(args[0])) {
      DistributedReadWriteLock catalog = DistributedReadWriteLock.of(recipes, "catalog");

      try (Lease one = catalog.readLock().acquire();
          Lease another = catalog.readLock().acquire()) {
        if (one.isHeld() && another.isHeld()) {
          System.out.println(catalog.readLock().holders().size() + " readers at once");
        }
      }

      catalog.writeLock().run(lease -> System.out.println("Rebuilt the catalog alone"));
    }
  }
}
