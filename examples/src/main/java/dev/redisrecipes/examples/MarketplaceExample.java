package dev.redisrecipes.examples;

import dev.redisrecipes.Recipes;
import dev.redisrecipes.web.Marketplace;

/** One player sells another a sword, and a repeated request buys nothing twice. */
public final class MarketplaceExample {
  private MarketplaceExample() {}

  public static void main(String[] args) {
    try (Recipes recipes = Recipes.connect(args[0])) {
      Marketplace market = Marketplace.of(recipes, "game");
      market.deposit("payment-1", "ada", 1000);
      market.grant("quest-7-bob", "bob", "sword-42");
      market.list("bob", "sword-42", 750);

      for (Marketplace.Listing offer : market.browse(20).items()) {
        System.out.println(market.buy("purchase-1", "ada", offer.item(), offer.price()));
        System.out.println(market.buy("purchase-1", "ada", offer.item(), offer.price()));
      }
      System.out.println(
          "Ada has " + market.inventory("ada", 20).items() + " and " + market.balance("ada"));
      System.out.println(market.payOut("payout-1", "bob", 800));
    }
  }
}
