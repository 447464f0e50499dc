package dev.redisrecipes.examples.demo;

import static java.util.concurrent.TimeUnit.SECONDS;

import dev.redisrecipes.Recipes;
import dev.redisrecipes.locks.DistributedLock;
import dev.redisrecipes.locks.Lease;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;

/** Three clients want one lock, and get it in turn. */
final class TakingTurnsScene implements Scene {
  @Override
  public String title() {
    return "Three workers take turns at one lock, first come, first served";
  }

  @Override
  public void play(Stage stage) throws Exception {
    List<String> names = List.of("worker A", "worker B", "worker C");
    CyclicBarrier connected = new CyclicBarrier(names.size());
    ExecutorService threads = Executors.newCachedThreadPool();
    try {
      List<Callable<Boolean>> workers =
          names.stream()
              .<Callable<Boolean>>map(name -> () -> work(stage, name, connected))
              .toList();
      for (Future<Boolean> worker : threads.invokeAll(workers)) {
        worker.get();
      }
    } finally {
      threads.shutdownNow();
    }
  }

  private static boolean work(Stage stage, String name, CyclicBarrier connected) throws Exception {
    try (Recipes recipes = stage.connect()) {
      DistributedLock printer = DistributedLock.of(recipes, "printer");
      connected.await(10, SECONDS);
      for (int turn = 0; turn < 2; turn++) {
        try (Lease lease = printer.acquire()) {
          stage.say(name, "holds the lock, with token " + lease.token());
          Thread.sleep(150);
        }
      }
      return true;
    }
  }
}
