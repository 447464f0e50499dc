package dev.redisrecipes.embedded.commands;

import dev.redisrecipes.embedded.engine.Client;
import dev.redisrecipes.embedded.engine.Command.Flag;
import dev.redisrecipes.embedded.engine.CommandTable;
import dev.redisrecipes.embedded.engine.Engine;
import dev.redisrecipes.embedded.engine.PubSub;
import dev.redisrecipes.embedded.engine.Request;
import dev.redisrecipes.embedded.protocol.CommandError;
import dev.redisrecipes.embedded.protocol.Numbers;
import dev.redisrecipes.embedded.protocol.Reply;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** Looking at connections and managing them. */
final class ClientCommands {
  private ClientCommands() {}

  static void addTo(CommandTable table) {
    add(table, "id", 2, r -> r.client().id);
    add(table, "getname", 2, r -> Reply.orNil(r.client().attributes.get("name")));
    add(table, "info", 2, r -> new Reply.Verbatim(describe(r, r.client())));
    add(table, "list", -2, ClientCommands::list);
    add(table, "kill", -3, ClientCommands::kill);
    add(table, "unblock", -3, ClientCommands::unblock);
    add(table, "reply", 3, ClientCommands::chooseReplies);
    add(table, "pause", -3, ClientCommands::pause);
    add(table, "unpause", 2, r -> ServerCommands.done(() -> r.engine().pause(0, false)));
    add(table, "no-evict", 3, r -> ServerCommands.done(() -> r.either("ON", "OFF")));
    add(table, "no-touch", 3, r -> ServerCommands.done(() -> r.either("ON", "OFF")));
    table.keyless("acl|whoami", 2, r -> "default", Flag.NOSCRIPT);
    table.keyless("acl|users", 2, r -> List.of("default"), Flag.NOSCRIPT);
  }

  private static void add(
      CommandTable table, String name, int arity, Function<Request, Object> handler) {
    table.keyless("client|" + name, arity, handler, Flag.NOSCRIPT);
  }

  private static Object list(Request request) {
    Predicate<Client> wanted = client -> true;
    if (request.remaining() == 2 && request.accept("TYPE")) {
      wanted = ofType(request);
    } else if (request.remaining() > 1 && request.accept("ID")) {
      List<Long> ids =
          request.rest().stream()
              .map(id -> Numbers.parseLong(id, "ERR Invalid client ID"))
              .toList();
      wanted = client -> ids.contains(client.id);
    }
    request.end();
    return new Reply.Verbatim(
        request.engine().clients.stream()
            .filter(wanted)
            .map(client -> describe(request, client))
            .collect(Collectors.joining()));
  }

  private static Predicate<Client> ofType(Request request) {
    String type = request.next();
    if (!type.matches("(?i)normal|pubsub|master|slave|replica")) {
      throw new CommandError("ERR Unknown client type '" + type + "'");
    }
    return client ->
        type.equalsIgnoreCase(request.engine().pubSub.isSubscribed(client) ? "pubsub" : "normal");
  }

  private static Object kill(Request request) {
    boolean byAddressAlone = request.remaining() == 1;
    boolean sparesCaller = !byAddressAlone;
    Predicate<Client> chosen = client -> true;
    while (request.hasMore()) {
      String filter = byAddressAlone ? "ADDR" : request.option();
      if (filter.equals("SKIPME")) {
        sparesCaller = request.either("YES", "NO");
      } else {
        chosen = chosen.and(filter(request, filter));
      }
    }
    Client spared = sparesCaller ? request.client() : null;
    List<Client> victims =
        request.engine().clients.stream()
            .filter(chosen)
            .filter(client -> !client.equals(spared))
            .toList();
    // A victim that went on waiting until its socket closed could be handed an item, and lose it.
    victims.forEach(request.engine()::reset);
    victims.forEach(Client::hangUp);
    if (byAddressAlone && victims.isEmpty()) {
      throw new CommandError("ERR No such client");
    }
    return byAddressAlone ? Reply.OK : victims.size();
  }

  private static Predicate<Client> filter(Request request, String name) {
    if (name.equals("TYPE")) {
      return ofType(request);
    }
    if (name.equals("ID")) {
      long id = request.nextAtLeast(1, "ERR client-id should be greater than 0");
      return client -> client.id == id;
    }
    String value = request.next();
    if (name.equals("USER") && !value.equals("default")) {
      throw new CommandError("ERR No such user '" + value + "'");
    }
    return switch (name) {
      case "ADDR" -> client -> client.address().equals(value);
      case "LADDR" -> client -> request.engine().settings.toString().equals(value);
      case "USER" -> client -> true;
      default -> throw CommandError.syntax();
    };
  }

  private static Object unblock(Request request) {
    long id = request.nextLong();
    boolean withError = request.accept("ERROR");
    if (request.hasMore() && !request.accept("TIMEOUT")) {
      throw new CommandError("ERR CLIENT UNBLOCK reason should be TIMEOUT or ERROR");
    }
    CommandError error =
        withError ? new CommandError("UNBLOCKED client unblocked via CLIENT UNBLOCK") : null;
    return request.engine().clients.stream()
        .filter(client -> client.id == id)
        .anyMatch(client -> request.engine().blocking.unblock(client, error));
  }

  private static Object chooseReplies(Request request) {
    Client client = request.client();
    client.unwantedReplies =
        switch (request.option()) {
          case "ON" -> 0;
          case "OFF" -> Long.MAX_VALUE;
          case "SKIP" -> Math.max(client.unwantedReplies, 2);
          default -> throw CommandError.syntax();
        };
    return Reply.OK;
  }

  private static Object pause(Request request) {
    long millis = ServerCommands.timeoutMillis(request);
    boolean reads = !request.accept("WRITE");
    if (request.hasMore() && !request.accept("ALL")) {
      throw new CommandError("ERR CLIENT PAUSE mode must be WRITE or ALL");
    }
    request.engine().pause(request.nowMillis() + millis, reads);
    return Reply.OK;
  }

  private static String describe(Request request, Client client) {
    Engine engine = request.engine();
    PubSub pubSub = engine.pubSub;
    int queued = engine.transactions.queued(client);
    String flags =
        (pubSub.isSubscribed(client) ? "P" : "")
            + (queued >= 0 ? "x" : "")
            + (engine.blocking.isBlocked(client) ? "b" : "");
    return String.format(
        Locale.ROOT,
        "id=%d addr=%s laddr=%s fd=%d name=%s age=%d idle=%d flags=%s db=%d sub=%d psub=%d ssub=%d"
            + " multi=%d qbuf=0 qbuf-free=0 argv-mem=0 multi-mem=0 rbs=0 rbp=0 obl=0 oll=0 omem=0"
            + " tot-mem=0 events=r cmd=%s user=default redir=-1 resp=%d lib-name=%s lib-ver=%s\n",
        client.id,
        client.address(),
        engine.settings,
        client.id,
        client.attributes.getOrDefault("name", ""),
        (request.nowMillis() - client.createdAt) / 1000,
        (request.nowMillis() - client.lastActiveAt) / 1000,
        flags.isEmpty() ? "N" : flags,
        client.database,
        pubSub.channels.namesOf(client).size(),
        pubSub.patterns.namesOf(client).size(),
        pubSub.shardChannels.namesOf(client).size(),
        queued,
        client.lastCommand,
        client.resp3 ? 3 : 2,
        client.attributes.getOrDefault("lib-name", ""),
        client.attributes.getOrDefault("lib-ver", ""));
  }
}
