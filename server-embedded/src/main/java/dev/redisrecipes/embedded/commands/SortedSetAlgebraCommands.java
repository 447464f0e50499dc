package dev.redisrecipes.embedded.commands;

import static java.util.Objects.requireNonNull;

import dev.redisrecipes.embedded.data.Database;
import dev.redisrecipes.embedded.data.Dict;
import dev.redisrecipes.embedded.data.SetValue;
import dev.redisrecipes.embedded.data.SortedSetValue;
import dev.redisrecipes.embedded.engine.Command.Keys;
import dev.redisrecipes.embedded.engine.CommandTable;
import dev.redisrecipes.embedded.engine.Request;
import dev.redisrecipes.embedded.protocol.CommandError;
import dev.redisrecipes.embedded.protocol.Numbers;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.DoubleBinaryOperator;
import org.jspecify.annotations.Nullable;

/** Unions, intersections and differences of sorted sets, among which a plain set scores 1. */
final class SortedSetAlgebraCommands {
  private SortedSetAlgebraCommands() {}

  static void addTo(CommandTable table) {
    for (SetOperation operation : SetOperation.values()) {
      String name = "z" + operation.name().toLowerCase(Locale.ROOT);
      table.read(name, -3, Keys.countedAt(1), r -> combine(r, operation, null));
      table.write(name + "store", -4, new Keys(1, 1, 1, 2), r -> combine(r, operation, r.next()));
    }
    table.read(
        "zintercard",
        -3,
        Keys.countedAt(1),
        r -> SetOperation.common(sources(r), SetOperation.limit(r)).size());
  }

  private static List<Dict<?>> sources(Request request) {
    long count = request.nextLong();
    if (count < 1) {
      throw new CommandError(
          "ERR at least 1 input key is needed for '" + request.name() + "' command");
    }
    Database db = request.db();
    return request.take(count).stream()
        .<Dict<?>>map(
            key ->
                db.values().get(key) instanceof SetValue set
                    ? set.members()
                    : db.sortedSet(key).scores())
        .toList();
  }

  private static Object combine(Request request, SetOperation operation, @Nullable String target) {
    List<Dict<?>> sources = sources(request);
    double[] weights = new double[sources.size()];
    Arrays.fill(weights, 1);
    DoubleBinaryOperator aggregate = Double::sum;
    boolean withScores = false;
    while (request.hasMore()) {
      if (operation != SetOperation.DIFF && request.accept("WEIGHTS")) {
        weights =
            request.take(sources.size()).stream()
                .mapToDouble(
                    weight -> Numbers.parseDouble(weight, "ERR weight value is not a float"))
                .toArray();
      } else if (operation != SetOperation.DIFF && request.accept("AGGREGATE")) {
        aggregate = aggregate(request.option());
      } else if (target == null && request.accept("WITHSCORES")) {
        withScores = true;
      } else {
        throw CommandError.syntax();
      }
    }
    SortedSetValue result = new SortedSetValue();
    Set<String> members = new LinkedHashSet<>(operation.members(sources));
    Map<String, Double> scores = scores(members, sources, weights, aggregate);
    members.forEach(member -> result.put(member, requireNonNull(scores.get(member))));
    if (target != null) {
      request.db().replace(target, result, request.name());
      return result.size();
    }
    List<SortedSetValue.Item> items = result.range(0, result.size());
    return withScores ? SortedSetCommands.withScores(items) : SortedSetCommands.members(items);
  }

  private static DoubleBinaryOperator aggregate(String name) {
    return switch (name) {
      case "SUM" -> Double::sum;
      case "MIN" -> Math::min;
      case "MAX" -> Math::max;
      default -> throw CommandError.syntax();
    };
  }

  private static Map<String, Double> scores(
      Set<String> members,
      List<Dict<?>> sources,
      double[] weights,
      DoubleBinaryOperator aggregate) {
    Map<String, Double> scores = new HashMap<>();
    for (int i = 0; i < sources.size(); i++) {
      Dict<?> source = sources.get(i);
      for (String member : SetOperation.sharedWith(source, members)) {
        scores.merge(
            member,
            orZero(weights[i] * (source.get(member) instanceof Double score ? score : 1)),
            (a, b) -> orZero(aggregate.applyAsDouble(a, b)));
      }
    }
    return scores;
  }

  private static double orZero(double score) {
    return Double.isNaN(score) ? 0 : score;
  }
}
