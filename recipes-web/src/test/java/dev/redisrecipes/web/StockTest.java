package dev.redisrecipes.web;

import static dev.redisrecipes.testing.Background.inParallel;
import static java.time.Duration.ofMinutes;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.redisrecipes.embedded.EmbeddedRedis;
import dev.redisrecipes.testing.FaultProxy;
import dev.redisrecipes.testing.Fixture;
import dev.redisrecipes.web.Stock.Levels;
import dev.redisrecipes.web.Stock.Outcome;
import dev.redisrecipes.web.Stock.Status;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class StockTest extends Fixture {
  private record Order(String buyer, int quantity, Status status, int expiry) {
    Status at(int minute) {
      return status == Status.RESERVED && expiry <= minute ? Status.EXPIRED : status;
    }
  }

  private static long units(Collection<Order> orders, Predicate<Order> which) {
    return orders.stream().filter(which).mapToLong(Order::quantity).sum();
  }

  @Test
  void followsAModel(EmbeddedRedis server) {
    Stock stock =
        Stock.builder(client(server.uri()), "s").limitPerBuyer(9).holdFor(ofMinutes(30)).build();
    stock.add(60);
    Map<String, Order> orders = new HashMap<>();
    Set<Object> answers = new HashSet<>();
    Random random = new Random(4);
    int minute = 0;
    for (int step = 0; step < 600; step++) {
      if (step % 20 == 0) {
        server.advanceClock(ofMinutes(20));
        minute += 20;
      }
      int now = minute;
      int number = step / 3 + random.nextInt(12);
      String id = "order" + number;
      Order fresh = new Order("buyer" + number % 9, 1 + number % 4, Status.RESERVED, now + 30);
      Order order = orders.get(id);
      Status status = order == null ? Status.UNKNOWN : order.at(now);
      Predicate<Order> stands = o -> o.at(now) == Status.RESERVED || o.at(now) == Status.CONFIRMED;
      if (random.nextInt(3) > 0) {
        Outcome expected;
        if (order != null) {
          expected = stands.test(order) ? Outcome.ALREADY_RESERVED : Outcome.ENDED;
        } else if (units(orders.values(), stands.and(o -> o.buyer().equals(fresh.buyer())))
                + fresh.quantity()
            > 9) {
          expected = Outcome.OVER_LIMIT;
        } else if (units(orders.values(), stands) + fresh.quantity() > 60) {
          expected = Outcome.SOLD_OUT;
        } else {
          expected = Outcome.RESERVED;
          orders.put(id, fresh);
        }
        assertThat(stock.reserve(id, fresh.buyer(), fresh.quantity())).isEqualTo(expected);
        answers.add(expected);
      } else {
        Status wanted = random.nextInt(3) > 0 ? Status.CONFIRMED : Status.RELEASED;
        if (status == Status.RESERVED || (order == null && wanted == Status.RELEASED)) {
          orders.put(id, new Order(fresh.buyer(), fresh.quantity(), wanted, 0));
          status = wanted;
        }
        assertThat(wanted == Status.CONFIRMED ? stock.confirm(id) : stock.release(id))
            .isEqualTo(status);
        assertThat(stock.status(id)).isEqualTo(status);
        answers.add(status);
      }
      long reserved = units(orders.values(), o -> o.at(now) == Status.RESERVED);
      long sold = units(orders.values(), o -> o.at(now) == Status.CONFIRMED);
      assertThat(stock.levels()).isEqualTo(new Levels(60 - reserved - sold, reserved, sold));
    }
    assertThat(answers).containsAll(List.of(Outcome.values())).contains(Status.EXPIRED);
  }

  @Test
  void aRushWithLostRepliesSellsEachUnitOnce() throws Exception {
    FaultProxy proxy = proxy();
    List<Stock> stocks =
        Stream.of(client(proxy.uri()), client(proxy.uri()))
            .map(client -> Stock.builder(client, "s").limitPerBuyer(3).build())
            .toList();
    proxy.dropRepliesAtRandom(6, 0.1);
    stocks.get(0).add(100);
    Map<String, Integer> bought = new ConcurrentHashMap<>();
    inParallel(
        16,
        thread -> {
          Random random = new Random(thread);
          for (int i = 0; i < 40; i++) {
            String order = thread + "-" + i;
            String buyer = "buyer" + random.nextInt(60);
            Outcome outcome = stocks.get(i % 2).reserve(order, buyer);
            assertThat(outcome).isIn(Outcome.RESERVED, Outcome.SOLD_OUT, Outcome.OVER_LIMIT);
            if (outcome.hasUnits() && random.nextBoolean()) {
              stocks.forEach(stock -> assertThat(stock.confirm(order)).isEqualTo(Status.CONFIRMED));
              bought.merge(buyer, 1, Integer::sum);
            } else if (outcome.hasUnits()) {
              stocks.forEach(stock -> assertThat(stock.release(order)).isEqualTo(Status.RELEASED));
            }
          }
        });
    int sold = bought.values().stream().mapToInt(units -> units).sum();
    assertThat(sold).isBetween(80, 100);
    assertThat(bought.values()).allMatch(units -> units <= 3);
    assertThat(stocks.get(0).levels()).isEqualTo(new Levels(100 - sold, 0, sold));
  }

  @Test
  void aLateCopyOfARefusedReservationTakesNothing() {
    FaultProxy proxy = proxy();
    Stock stock = Stock.of(client(proxy.uri()), "s");
    assertThat(stock.reserve("first", "ada")).isEqualTo(Outcome.SOLD_OUT);
    FaultProxy.Trap copy = proxy.strand("late-order");
    assertThat(stock.reserve("late-order", "ada")).isEqualTo(Outcome.SOLD_OUT);
    stock.add(1);
    copy.release();
    assertThat(stock.levels()).isEqualTo(new Levels(1, 0, 0));
  }

  @Test
  void aBacklogOfExpiredReservationsIsFreeAtOnce(EmbeddedRedis server) throws Exception {
    Stock stock = Stock.builder(client(server.uri()), "s").holdFor(ofMinutes(5)).build();
    stock.add(2400);
    inParallel(
        12,
        thread ->
            IntStream.range(0, 100)
                .forEach(
                    i ->
                        assertThat(stock.reserve(thread + "-" + i, "ada", 2))
                            .isEqualTo(Outcome.RESERVED)));
    server.advanceClock(ofMinutes(5));
    assertThat(stock.levels()).isEqualTo(new Levels(2400, 0, 0));
    assertThat(stock.reserve("big", "bob", 1000)).isEqualTo(Outcome.RESERVED);
    assertThat(stock.remove(Long.MAX_VALUE)).isEqualTo(1400);
    assertThat(stock.levels()).isEqualTo(new Levels(0, 1000, 0));
  }

  @Test
  void endedOrdersAreForgottenInTime(EmbeddedRedis server) {
    Stock stock = Stock.builder(client(server.uri()), "s").rememberFor(ofMinutes(5)).build();
    stock.add(2);
    assertThat(List.of(stock.reserve("open", "ada"), stock.reserve("paid", "ada")))
        .containsOnly(Outcome.RESERVED);
    assertThat(stock.confirm("paid")).isEqualTo(Status.CONFIRMED);
    server.advanceClock(ofMinutes(6));
    stock.add(1);
    assertThat(stock.status("paid")).isEqualTo(Status.UNKNOWN);
    assertThat(stock.status("open")).isEqualTo(Status.RESERVED);
    assertThat(stock.levels()).isEqualTo(new Levels(1, 1, 1));
  }

  @Test
  void idsApplyOnceAndLargeCountsStayExact() {
    Stock stock = Stock.of(recipes, "{s}|é");
    assertThat(stock.add("delivery", 999_999_999_999_999L)).isTrue();
    assertThat(stock.add("delivery", 999_999_999_999_999L)).isFalse();
    assertThatThrownBy(() -> stock.add("delivery", 1)).hasMessageContaining("another quantity");
    assertThatThrownBy(() -> stock.add(2)).hasMessageContaining("at most");
    assertThat(stock.reserve("o", "ada", Integer.MAX_VALUE)).isEqualTo(Outcome.RESERVED);
    assertThatThrownBy(() -> stock.reserve("o", "bob")).hasMessageContaining("another buyer");
    assertThatThrownBy(() -> stock.reserve("p", "bob", 0)).hasMessageContaining("quantity");
    stock.release("o");
    assertThat(stock.remove(999_999_999_999_998L)).isEqualTo(999_999_999_999_998L);
    assertThat(stock.levels()).isEqualTo(new Levels(1, 0, 0));
    stock.delete();
    assertThat(keys()).noneMatch(key -> key.contains(":stock:"));
  }
}
