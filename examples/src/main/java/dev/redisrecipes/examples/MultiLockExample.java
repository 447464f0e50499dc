package dev.redisrecipes.examples;

import dev.redisrecipes.Recipes;
import dev.redisrecipes.locks.MultiLease;
import dev.redisrecipes.locks.MultiLock;

/** A transfer locks both accounts, and cannot deadlock with one that goes the other way. */
public final class MultiLockExample {
  private MultiLockExample() {}

  public static void main(String[] args) throws InterruptedException {
    try (Recipes recipes = Recipes.connect(args[0]);
        MultiLease both = MultiLock.of(recipes, "account:7", "account:3").acquire()) {
      System.out.println(
          "Transferring under tokens "
              + both.token("account:7")
              + " and "
              + both.token("account:3"));
    }
  }
}
