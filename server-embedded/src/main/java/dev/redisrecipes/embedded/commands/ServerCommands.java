package dev.redisrecipes.embedded.commands;

import dev.redisrecipes.embedded.engine.Blocking;
import dev.redisrecipes.embedded.engine.Command;
import dev.redisrecipes.embedded.engine.Command.Flag;
import dev.redisrecipes.embedded.engine.Command.Keys;
import dev.redisrecipes.embedded.engine.CommandTable;
import dev.redisrecipes.embedded.engine.Engine;
import dev.redisrecipes.embedded.engine.Request;
import dev.redisrecipes.embedded.protocol.CommandError;
import dev.redisrecipes.embedded.protocol.Numbers;
import dev.redisrecipes.embedded.protocol.Reply;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Commands about the server as a whole. */
final class ServerCommands {
  private static final Set<Flag> OWN_FLAGS = Set.of(Flag.WHILE_SUBSCRIBED, Flag.NOT_QUEUED);

  private ServerCommands() {}

  static void addTo(CommandTable table) {
    table.keyless("time", 1, ServerCommands::time);
    table.keyless("info", -1, ServerCommands::info);
    table.keyless("role", 1, r -> List.of("master", 0, List.of()), Flag.NOSCRIPT);
    table.keyless("wait", 3, ServerCommands::awaitReplicas);
    table.read("dbsize", 1, Keys.NONE, r -> r.db().values().size());
    table.write("flushdb", -1, Keys.NONE, r -> flush(r, r.db()::clear));
    table.write("flushall", -1, Keys.NONE, r -> flush(r, r.engine()::flushAll));
    table.keyless("command", -1, r -> topLevel(table).map(ServerCommands::describe).toList());
    table.keyless("command|count", 2, r -> topLevel(table).count());
    table.keyless(
        "command|info",
        -2,
        r ->
            r.rest().stream()
                .map(table::named)
                .map(command -> command == null ? Reply.NIL : describe(command))
                .toList());
    table.keyless("command|docs", -2, r -> new Reply.Mapping(List.of()));
  }

  static String mode(Request request) {
    return request.engine().settings.cluster() ? "cluster" : "standalone";
  }

  /** Takes {@code [SYNC|ASYNC]}, and flushes at once either way. */
  static Object flush(Request request, Runnable flush) {
    if (request.hasMore()) {
      request.either("SYNC", "ASYNC");
    }
    request.end();
    flush.run();
    return Reply.OK;
  }

  private static Object time(Request request) {
    long micros = request.engine().clock.micros();
    return List.of(Long.toString(micros / 1_000_000), Long.toString(micros % 1_000_000));
  }

  private static Object awaitReplicas(Request request) {
    long wanted = request.nextLong();
    long timeout =
        Numbers.parseLong(request.next(), "ERR timeout is not an integer or out of range");
    if (timeout < 0) {
      throw new CommandError("ERR timeout is negative");
    }
    return wanted <= 0 ? 0 : new Blocking.Wait(List.of(), timeout, 0, 0);
  }

  private static Object info(Request request) {
    Engine engine = request.engine();
    Map<String, List<String>> sections = new LinkedHashMap<>();
    sections.put(
        "Server",
        List.of(
            "redis_version:" + Engine.VERSION,
            "redis_mode:" + mode(request),
            "tcp_port:" + engine.settings.port()));
    sections.put(
        "Clients",
        List.of(
            "connected_clients:" + engine.clients.size(),
            "blocked_clients:" + engine.blocking.count()));
    sections.put("Memory", List.of("maxmemory:0", "maxmemory_policy:noeviction"));
    sections.put("Persistence", List.of("loading:0", "aof_enabled:0"));
    sections.put("Stats", List.of("total_commands_processed:" + engine.commandsProcessed()));
    sections.put("Replication", List.of("role:master", "connected_slaves:0"));
    sections.put("Cluster", List.of("cluster_enabled:" + (engine.settings.cluster() ? 1 : 0)));
    sections.put(
        "Keyspace",
        IntStream.range(0, Engine.DATABASES)
            .filter(n -> engine.database(n).values().size() > 0)
            .mapToObj(
                n ->
                    "db"
                        + n
                        + ":keys="
                        + engine.database(n).values().size()
                        + ",expires="
                        + engine.database(n).expiringKeys()
                        + ",avg_ttl=0")
            .toList());
    List<String> wanted = request.rest();
    if (!wanted.isEmpty()
        && wanted.stream().noneMatch(name -> name.matches("(?i)all|default|everything"))) {
      sections.keySet().removeIf(section -> wanted.stream().noneMatch(section::equalsIgnoreCase));
    }
    StringJoiner text = new StringJoiner("\r\n");
    sections.forEach(
        (name, lines) ->
            text.add(
                "# "
                    + name
                    + "\r\n"
                    + lines.stream().map(line -> line + "\r\n").collect(Collectors.joining())));
    return new Reply.Verbatim(text.toString());
  }

  private static Stream<Command> topLevel(CommandTable table) {
    return table.all().stream().filter(command -> !command.name().contains("|"));
  }

  private static Object describe(Command command) {
    List<Reply.Status> flags =
        command.flags().stream()
            .filter(flag -> !OWN_FLAGS.contains(flag))
            .map(flag -> new Reply.Status(flag.name().toLowerCase(Locale.ROOT)))
            .toList();
    Reply none = new Reply.Members(List.of());
    Keys keys = command.keys();
    return List.of(
        command.name(),
        command.arity(),
        new Reply.Members(flags),
        keys.first(),
        keys.last(),
        keys.step(),
        none,
        none,
        none,
        none);
  }
}
