package dev.redisrecipes.examples;

import dev.redisrecipes.Recipes;
import dev.redisrecipes.locks.Candidacy;
import dev.redisrecipes.locks.LeaderElection;
import java.util.concurrent.CountDownLatch;

/** Every instance stands, and the one that leads runs the scheduler. */
public final class LeaderElectionExample {
  private LeaderElectionExample() {}

  public static void main(String[] args) throws InterruptedException {
    try (Recipes recipes = Recipes.connect(args[0])) {
      LeaderElection election = LeaderElection.of(recipes, "scheduler");
      CountDownLatch elected = new CountDownLatch(1);
      LeaderElection.Listener listener =
          new LeaderElection.Listener() {
            @Override
            public void onElected(long token) {
              System.out.println("pod-1 leads");
              elected.countDown();
            }

            @Override
            public void onDeposed() {
              System.out.println("pod-1 no longer leads");
            }
          };

      // A service would keep its candidacy open until it shuts down.
      try (Candidacy candidacy = election.stand("pod-1", listener)) {
        elected.await();
        if (candidacy.isLeader()) {
          System.out.println("Everyone sees " + election.leader().orElseThrow().name());
        }
      }
    }
  }
}
