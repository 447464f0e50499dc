package dev.redisrecipes.proof.work;

import static org.assertj.core.api.Assertions.assertThat;

import dev.redisrecipes.Recipes;
import dev.redisrecipes.web.Marketplace;
import java.util.ArrayList;
import java.util.List;

/** Money and items are conserved while users deposit, list and buy. */
final class Trades implements Workload {
  private static final List<String> USERS = List.of("ada", "bob", "eve");
  private static final long DEPOSIT = 10;

  private final Ledger deposits = new Ledger("deposits");
  private final Ledger grants = new Ledger("items");

  @Override
  public Step join(Recipes client) {
    Marketplace market = market(client);
    return random -> {
      String user = USERS.get(random.nextInt(USERS.size()));
      deposits.write(
          id -> assertThat(market.deposit(id, user, DEPOSIT)).isEqualTo(Marketplace.Outcome.DONE));
      String item =
          grants.write(
              id -> assertThat(market.grant(id, user, id)).isEqualTo(Marketplace.Outcome.DONE));
      assertThat(market.list(user, item, random.nextInt(1, 20)).isDone()).isTrue();
      for (Marketplace.Listing cheapest : market.browse(1).items()) {
        var unused = market.buy(Ledger.newId(), user, cheapest.item(), cheapest.price());
      }
    };
  }

  @Override
  public void check(Recipes client) {
    Marketplace market = market(client);
    assertThat(USERS.stream().map(market::balance)).allMatch(balance -> balance >= 0);
    assertThat(USERS.stream().mapToLong(market::balance).sum()).isEqualTo(market.totalBalance());
    assertThat(market.totalBalance() % DEPOSIT).isZero();
    deposits.assertCounted(market.totalBalance() / DEPOSIT);

    List<String> items = new ArrayList<>();
    Workload.everyPage(market.browse(1000), next -> market.browse(1000, next))
        .forEach(listing -> items.add(listing.item()));
    USERS.forEach(
        user ->
            items.addAll(
                Workload.everyPage(
                    market.inventory(user, 1000), next -> market.inventory(user, 1000, next))));
    grants.assertStoredOnce(items);
  }

  @Override
  public void tidy(Recipes client) {
    market(client).delete();
  }

  private static Marketplace market(Recipes client) {
    return Marketplace.of(client, "game");
  }
}
