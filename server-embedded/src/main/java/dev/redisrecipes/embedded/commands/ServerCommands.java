package dev.redisrecipes.embedded.commands;

import dev.redisrecipes.embedded.data.Glob;
import dev.redisrecipes.embedded.engine.Blocking;
import dev.redisrecipes.embedded.engine.Command.Flag;
import dev.redisrecipes.embedded.engine.Command.Keys;
import dev.redisrecipes.embedded.engine.CommandTable;
import dev.redisrecipes.embedded.engine.Config;
import dev.redisrecipes.embedded.engine.Request;
import dev.redisrecipes.embedded.protocol.CommandError;
import dev.redisrecipes.embedded.protocol.Numbers;
import dev.redisrecipes.embedded.protocol.Reply;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** Commands about the server as a whole. */
final class ServerCommands {
  private ServerCommands() {}

  static void addTo(CommandTable table) {
    table.keyless("time", 1, ServerCommands::time);
    table.keyless("info", -1, Info::report);
    table.keyless("role", 1, r -> List.of("master", 0, List.of()), Flag.NOSCRIPT);
    table.keyless("lastsave", 1, r -> r.engine().startedAt / 1000);
    table.keyless("module|list", 2, r -> List.of(), Flag.NOSCRIPT);
    table.keyless("wait", 3, r -> awaitReplicas(r, 0));
    table.keyless("waitaof", 4, ServerCommands::awaitDisks, Flag.NOSCRIPT);
    table.keyless("shutdown", -1, ServerCommands::shutDown, Flag.NOSCRIPT, Flag.ALLOW_BUSY);
    table.read("dbsize", 1, Keys.NONE, r -> r.db().values().size());
    table.write(
        "flushdb", -1, Keys.NONE, r -> flush(r, () -> r.engine().flush(r.client().database)));
    table.write("flushall", -1, Keys.NONE, r -> flush(r, r.engine()::flushAll));
    table.write("swapdb", 3, Keys.NONE, ServerCommands::swap);
    table.keyless("config|get", -3, ServerCommands::getConfig, Flag.NOSCRIPT);
    table.keyless("config|set", -4, ServerCommands::setConfig, Flag.NOSCRIPT);
    table.keyless("config|resetstat", 2, r -> done(r.engine().statistics::reset), Flag.NOSCRIPT);
  }

  static Object done(Runnable action) {
    action.run();
    return Reply.OK;
  }

  /** Takes {@code [SYNC|ASYNC]}, and flushes at once either way. */
  static Object flush(Request request, Runnable flush) {
    if (request.hasMore()) {
      request.either("SYNC", "ASYNC");
    }
    request.end();
    return done(flush);
  }

  static long timeoutMillis(Request request) {
    long timeout =
        Numbers.parseLong(request.next(), "ERR timeout is not an integer or out of range");
    if (timeout < 0) {
      throw new CommandError("ERR timeout is negative");
    }
    if (timeout > Long.MAX_VALUE - request.nowMillis()) {
      throw new CommandError("ERR timeout is out of range");
    }
    return timeout;
  }

  private static Object time(Request request) {
    long micros = request.engine().clock.micros();
    return List.of(Long.toString(micros / 1_000_000), Long.toString(micros % 1_000_000));
  }

  private static Object awaitReplicas(Request request, Object none) {
    long wanted = request.nextLong();
    long timeout = timeoutMillis(request);
    return wanted <= 0 ? none : new Blocking.Wait(List.of(), timeout, none, none);
  }

  private static Object awaitDisks(Request request) {
    if (request.nextLong() != 0) {
      throw new CommandError(
          "ERR WAITAOF cannot be used when numlocal is set but appendonly is disabled.");
    }
    return awaitReplicas(request, List.of(0, 0));
  }

  private static Object shutDown(Request request) {
    if (!request.rest().stream().allMatch(option -> option.matches("(?i)nosave|now|force"))) {
      throw new CommandError(
          "ERR SHUTDOWN takes only NOSAVE, NOW and FORCE: the embedded server has no persistence");
    }
    request.engine().network.shutDown();
    return new Reply.Several(List.of());
  }

  private static Object swap(Request request) {
    ClusterCommands.refuseInCluster(request, "SWAPDB");
    int first = ConnectionCommands.database(request, "ERR invalid first DB index");
    int second = ConnectionCommands.database(request, "ERR invalid second DB index");
    return done(
        () ->
            request
                .engine()
                .swap(ConnectionCommands.existing(first), ConnectionCommands.existing(second)));
  }

  private static Object getConfig(Request request) {
    Config config = request.engine().config;
    List<String> patterns =
        request.rest().stream().map(pattern -> pattern.toLowerCase(Locale.ROOT)).toList();
    return new Reply.Mapping(
        config.names().stream()
            .filter(name -> patterns.stream().anyMatch(pattern -> Glob.matches(pattern, name)))
            .flatMap(name -> Stream.of(name, config.get(name)))
            .toList());
  }

  private static Object setConfig(Request request) {
    if (request.remaining() % 2 != 0) {
      throw CommandError.syntax();
    }
    return done(() -> request.engine().config.set(request.rest()));
  }
}
