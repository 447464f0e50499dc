package dev.redisrecipes.web;

import static dev.redisrecipes.testing.Background.inParallel;
import static dev.redisrecipes.testing.Eventually.eventually;
import static java.time.Duration.ofMinutes;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.redisrecipes.Page;
import dev.redisrecipes.Recipes;
import dev.redisrecipes.embedded.EmbeddedRedis;
import dev.redisrecipes.testing.Background;
import dev.redisrecipes.testing.ChildJvm;
import dev.redisrecipes.testing.FaultProxy;
import dev.redisrecipes.testing.Fixture;
import dev.redisrecipes.web.Marketplace.Listing;
import dev.redisrecipes.web.Marketplace.Outcome;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class MarketplaceTest extends Fixture {
  private static final List<String> USERS = List.of("a", "ab", "0001a", "é\0", "用户");
  private static final List<String> ITEMS = List.of("b", "bb", "-", "剑", "x y", "🗡");

  /** The rules, with no thought for speed or failure. A price of 0 means not listed. */
  private static final class Model {
    final Map<String, Long> balances = new HashMap<>();
    final Map<String, Listing> items = new HashMap<>();

    Outcome move(String user, long amount) {
      if (balances.getOrDefault(user, 0L) + amount < 0) {
        return Outcome.INSUFFICIENT_FUNDS;
      }
      balances.merge(user, amount, Long::sum);
      return Outcome.DONE;
    }

    Outcome grant(String user, String item) {
      return items.putIfAbsent(item, new Listing(item, user, 0)) == null
          ? Outcome.DONE
          : Outcome.ITEM_EXISTS;
    }

    Outcome takeOut(String user, String item) {
      return items.values().removeIf(it -> it.item().equals(item) && it.seller().equals(user))
          ? Outcome.DONE
          : Outcome.NOT_OWNER;
    }

    Outcome setPrice(String user, String item, long price) {
      if (!items.containsKey(item) || !items.get(item).seller().equals(user)) {
        return Outcome.NOT_OWNER;
      }
      return items.put(item, new Listing(item, user, price)).price() == price
          ? Outcome.ALREADY_DONE
          : Outcome.DONE;
    }

    Outcome buy(String user, String item, long price) {
      Listing listing = items.get(item);
      if (listing == null || listing.price() == 0) {
        return Outcome.NOT_LISTED;
      } else if (listing.seller().equals(user)) {
        return Outcome.OWN_LISTING;
      } else if (listing.price() != price) {
        return Outcome.PRICE_CHANGED;
      } else if (!move(user, -price).isDone()) {
        return Outcome.INSUFFICIENT_FUNDS;
      }
      items.put(item, new Listing(item, user, 0));
      return move(listing.seller(), price);
    }
  }

  @Test
  void followsAModel() {
    Marketplace market = Marketplace.of(recipes, "m");
    Model model = new Model();
    Random random = new Random(7);
    Set<Outcome> seen = new HashSet<>();
    for (int step = 0; step < 800; step++) {
      String id = "id" + step;
      String user = USERS.get(random.nextInt(USERS.size()));
      String item = ITEMS.get(random.nextInt(ITEMS.size()));
      long amount = 9L + random.nextInt(2);
      List<Outcome> both =
          switch (random.nextInt(10)) {
            case 0 -> List.of(market.deposit(id, user, amount), model.move(user, amount));
            case 1 -> List.of(market.payOut(id, user, amount), model.move(user, -amount));
            case 2 -> List.of(market.grant(id, user, item), model.grant(user, item));
            case 3 -> List.of(market.takeOut(id, user, item), model.takeOut(user, item));
            case 4 -> List.of(market.withdraw(user, item), model.setPrice(user, item, 0));
            case 5, 6, 7 ->
                List.of(market.list(user, item, amount), model.setPrice(user, item, amount));
            default -> List.of(market.buy(id, user, item, amount), model.buy(user, item, amount));
          };
      assertThat(both.get(0)).isEqualTo(both.get(1));
      seen.add(both.get(0));
      assertThat(market.balance(user)).isEqualTo(model.balances.getOrDefault(user, 0L));
      if (step % 10 == 0) {
        List<Listing> listed = model.items.values().stream().filter(it -> it.price() > 0).toList();
        assertThat(Pages.all(cursor -> market.browse(2, cursor)))
            .containsExactlyInAnyOrderElementsOf(listed)
            .isSortedAccordingTo(Comparator.comparingLong(Listing::price));
        assertThat(market.listingsOf(user, 10).items())
            .containsExactlyInAnyOrderElementsOf(
                listed.stream().filter(it -> it.seller().equals(user)).toList());
        assertThat(Pages.all(cursor -> market.inventory(user, 1, cursor)))
            .containsExactlyInAnyOrderElementsOf(
                ITEMS.stream()
                    .filter(it -> new Listing(it, user, 0).equals(model.items.get(it)))
                    .toList());
        assertThat(market.owner(item))
            .isEqualTo(Optional.ofNullable(model.items.get(item)).map(Listing::seller));
        assertThat(market.listing(item))
            .isEqualTo(Optional.ofNullable(model.items.get(item)).filter(listed::contains));
      }
    }
    assertThat(seen).containsExactlyInAnyOrder(Outcome.values());
  }

  /** Trades, and reserves and releases stock, until it is killed. */
  public static final class Trader {
    private Trader() {}

    public static void main(String[] args) throws Exception {
      Recipes client = Recipes.builder().namespace(args[1]).connect(args[0]);
      Marketplace market = Marketplace.of(client, "m");
      Stock stock = Stock.of(client, "s");
      var unused =
          Background.start(
              () -> {
                Random random = new Random(99);
                for (int i = 0; true; i++) {
                  trade(market, random, "child" + i);
                  if (stock.reserve("order" + i, "child").hasUnits()) {
                    stock.release("order" + i);
                  }
                  if (i == 20) {
                    System.out.println("trading");
                  }
                }
              });
      ChildJvm.waitForParent();
    }
  }

  @CanIgnoreReturnValue
  private static Outcome trade(Marketplace market, Random random, String id) {
    String item = ITEMS.get(random.nextInt(ITEMS.size()));
    long price = 1L + random.nextInt(60);
    market.list(market.owner(item).orElseThrow(), item, price);
    return market.buy(id, USERS.get(random.nextInt(USERS.size())), item, price);
  }

  @Test
  void moneyItemsAndStockAreConservedThroughLostRepliesAndAKill() throws Exception {
    FaultProxy proxy = proxy();
    Marketplace market = Marketplace.of(client(proxy.uri()), "m");
    Stock stock = Stock.of(recipes, "s");
    stock.add(5);
    ITEMS.forEach(item -> market.grant(item, "a", item));
    proxy.dropRepliesAtRandom(8, 0.1);
    AtomicLong money = new AtomicLong();
    AtomicInteger purchases = new AtomicInteger();
    try (ChildJvm child = new ChildJvm(Trader.class, redis.uri().toString(), redis.namespace())) {
      assertThat(child.readLine()).isEqualTo("trading");
      inParallel(
          5,
          thread -> {
            Random random = new Random(thread);
            for (int i = 0; i < 40; i++) {
              String id = thread + "-" + i;
              assertThat(market.deposit(id, USERS.get(thread), 30)).isEqualTo(Outcome.DONE);
              money.addAndGet(market.payOut(id, USERS.get(thread), 25).isDone() ? 5 : 30);
              Outcome outcome = trade(market, random, id);
              assertThat(outcome).isNotEqualTo(Outcome.ALREADY_DONE);
              purchases.addAndGet(outcome.isDone() ? 1 : 0);
            }
          });
    }
    assertThat(purchases).hasValueGreaterThan(10);
    // The child's last request may still be on its way, so one look can straddle a purchase.
    eventually()
        .untilAsserted(
            () -> {
              List<Long> balances = USERS.stream().map(market::balance).toList();
              assertThat(balances).allMatch(balance -> balance >= 0);
              assertThat(balances.stream().mapToLong(b -> b).sum())
                  .isEqualTo(money.get())
                  .isEqualTo(market.totalBalance());
              List<String> items = new ArrayList<>(market.browse(10).map(Listing::item).items());
              USERS.forEach(user -> items.addAll(market.inventory(user, 10).items()));
              assertThat(items).containsExactlyInAnyOrderElementsOf(ITEMS);
            });
    assertThat(stock.levels()).isIn(new Stock.Levels(5, 0, 0), new Stock.Levels(4, 1, 0));
  }

  @Test
  void amountsAreExactToTheLastOf64Bits() {
    Marketplace market = Marketplace.of(recipes, "m");
    long most = Long.MAX_VALUE;
    market.deposit("1", "ada", most - 1);
    market.deposit("2", "bob", 1);
    assertThatThrownBy(() -> market.deposit("3", "eve", 1))
        .hasMessageContaining("sum of all balances");
    assertThatThrownBy(() -> market.deposit("3", "eve", -1)).hasMessageContaining("amount");
    market.grant("1", "bob", "moon");
    market.list("bob", "moon", most);
    assertThat(market.buy("1", "ada", "moon", most - 1)).isEqualTo(Outcome.PRICE_CHANGED);
    assertThat(market.buy("1", "ada", "moon", most)).isEqualTo(Outcome.INSUFFICIENT_FUNDS);
    assertThat(market.browse(0, most - 1, 5, null).items()).isEmpty();
    assertThat(market.browse(most, most, 5, null).items())
        .containsExactly(new Listing("moon", "bob", most));
    market.list("bob", "moon", most - 1);
    assertThat(market.buy("1", "ada", "moon", most - 1)).isEqualTo(Outcome.DONE);
    assertThat(market.balance("bob")).isEqualTo(most);
    assertThat(market.payOut("1", "bob", most)).isEqualTo(Outcome.DONE);
    assertThat(market.totalBalance()).isZero();
  }

  @Test
  void anIdAppliesOnceUntilItIsForgotten(EmbeddedRedis server) {
    Marketplace market =
        Marketplace.builder(client(server.uri()), "m").rememberFor(ofMinutes(5)).build();
    market.grant("1", "bob", "hat");
    market.deposit("1", "ada", 10);
    market.list("bob", "hat", 4);
    assertThat(market.buy("1", "ada", "hat", 4)).isEqualTo(Outcome.DONE);
    assertThat(market.payOut("1", "bob", 1)).isEqualTo(Outcome.DONE);
    assertThat(market.takeOut("1", "ada", "hat")).isEqualTo(Outcome.DONE);
    assertThat(
            List.of(
                market.grant("1", "bob", "hat"),
                market.deposit("1", "ada", 10),
                market.buy("1", "ada", "hat", 4),
                market.payOut("1", "bob", 1),
                market.takeOut("1", "ada", "hat")))
        .containsOnly(Outcome.ALREADY_DONE);
    assertThatThrownBy(() -> market.deposit("1", "ada", 11))
        .hasMessage("The deposit 1 was made with other terms");
    assertThat(market.totalBalance()).isEqualTo(9);
    server.advanceClock(ofMinutes(6));
    market.deposit("2", "ada", 1);
    assertThat(market.deposit("1", "ada", 11)).isEqualTo(Outcome.DONE);
  }

  @Test
  void aCursorFromAWiderRangeGivesNothingBelowTheLowestPrice() {
    Marketplace market = Marketplace.of(recipes, "m");
    for (int price = 1; price <= 4; price++) {
      market.grant("g" + price, "bob", "item" + price);
      market.list("bob", "item" + price, price);
    }
    String cursor = market.browse(1).next().orElseThrow();

    assertThat(market.browse(3, 4, 10, cursor).items()).map(Listing::price).containsExactly(3L, 4L);
  }

  @Test
  void pagesAtOnePriceHaveNoGapOrRepeatWhileListingsComeAndGo() {
    Marketplace market = Marketplace.of(recipes, "m");
    Consumer<String> offer =
        item -> {
          market.grant(item, "bob", item);
          market.list("bob", item, 5);
        };
    List<String> items = IntStream.range(10, 40).mapToObj(i -> "item" + i).toList();
    items.forEach(offer);
    List<Listing> seen =
        Pages.all(
            cursor -> {
              Page<Listing> page = market.browse(4, cursor);
              String last = page.items().get(page.items().size() - 1).item();
              market.withdraw("bob", last);
              offer.accept(last.replace("item", "axes"));
              return page;
            });
    assertThat(seen).map(Listing::item).isEqualTo(items);
    String cursor = market.inventory("bob", 1).next().orElseThrow();
    assertThatThrownBy(() -> market.inventory("ada", 1, cursor)).hasMessageContaining("cursor");
    market.delete();
    assertThat(keys()).noneMatch(key -> key.contains(":market:"));
  }
}
