package dev.redisrecipes.examples;

import dev.redisrecipes.Recipes;
import dev.redisrecipes.locks.RateLimiter;
import java.time.Duration;

/** Refusing callers who ask too often, and pacing our own calls to someone else. */
public final class RateLimiterExample {
  private RateLimiterExample() {}

  public static void main(String[] args) throws InterruptedException {
    try (Recipes recipes = Recipes.connect(args[0])) {
      RateLimiter exports =
          RateLimiter.builder(recipes, "exports", 6, Duration.ofHours(1)).burst(3).build();
      for (int request = 0; request < 4; request++) {
        RateLimiter.Decision decision = exports.tryAcquire("user:7");
        System.out.println(
            decision.allowed()
                ? "200, " + decision.remaining() + " left"
                : "429, retry in " + (decision.retryAfter().toMinutes() + 1) + " minutes");
      }

      RateLimiter gateway =
          RateLimiter.builder(recipes, "sms", 50, Duration.ofSeconds(1)).burst(1).build();
      for (int message = 0; message < 5; message++) {
        gateway.acquire("everyone");
      }
      System.out.println("Sent 5 messages, evenly spaced");
    }
  }
}
