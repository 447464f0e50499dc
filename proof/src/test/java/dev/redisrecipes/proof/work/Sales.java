package dev.redisrecipes.proof.work;

import static org.assertj.core.api.Assertions.assertThat;

import dev.redisrecipes.Recipes;
import dev.redisrecipes.web.Stock;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;

/** A flash sale: every unit is available, reserved or sold, and each order is as it was told. */
final class Sales implements Workload {
  private static final long UNITS = 1_000_000;

  private final Ledger reserved = new Ledger("reservations");
  private final Ledger confirmed = new Ledger("confirmations");
  private final Ledger released = new Ledger("releases");

  @Override
  public Step join(Recipes client) {
    Stock stock = stock(client);
    stock.add("delivery", UNITS);
    return random -> {
      String order =
          reserved.write(
              id ->
                  assertThat(stock.reserve(id, "buyer " + random.nextInt(9)))
                      .isEqualTo(Stock.Outcome.RESERVED));
      switch (random.nextInt(3)) {
        case 0 ->
            assertThat(
                    confirmed.attempt(order, () -> stock.confirm(order) == Stock.Status.CONFIRMED))
                .isTrue();
        case 1 ->
            assertThat(released.attempt(order, () -> stock.release(order) == Stock.Status.RELEASED))
                .isTrue();
        default -> {}
      }
    };
  }

  @Override
  public void check(Recipes client) {
    Stock stock = stock(client);
    Map<Stock.Status, List<String>> orders =
        reserved.possible().stream().collect(Collectors.groupingBy(stock::status));
    Function<Stock.Status, List<String>> in = status -> orders.getOrDefault(status, List.of());
    assertThat(in.apply(Stock.Status.UNKNOWN))
        .as("lost reservations")
        .noneMatch(reserved.confirmed()::contains);
    confirmed.assertStoredOnce(in.apply(Stock.Status.CONFIRMED));
    released.assertStoredOnce(in.apply(Stock.Status.RELEASED));
    long held = in.apply(Stock.Status.RESERVED).size();
    long sold = in.apply(Stock.Status.CONFIRMED).size();
    assertThat(stock.levels()).isEqualTo(new Stock.Levels(UNITS - held - sold, held, sold));
  }

  @Override
  public void tidy(Recipes client) {
    stock(client).delete();
  }

  private static Stock stock(Recipes client) {
    return Stock.of(client, "teapot");
  }
}
