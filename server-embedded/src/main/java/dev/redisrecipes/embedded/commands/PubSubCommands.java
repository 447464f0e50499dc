package dev.redisrecipes.embedded.commands;

import dev.redisrecipes.embedded.data.Glob;
import dev.redisrecipes.embedded.engine.Client;
import dev.redisrecipes.embedded.engine.Command.Flag;
import dev.redisrecipes.embedded.engine.Command.Keys;
import dev.redisrecipes.embedded.engine.CommandTable;
import dev.redisrecipes.embedded.engine.Index;
import dev.redisrecipes.embedded.engine.PubSub;
import dev.redisrecipes.embedded.engine.Request;
import dev.redisrecipes.embedded.protocol.Reply;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Publish and subscribe, by channel, by pattern and by shard channel. */
final class PubSubCommands {
  private PubSubCommands() {}

  static void addTo(CommandTable table) {
    for (String kind : List.of("", "p", "s")) {
      Keys keys = kind.equals("s") ? Keys.ALL : Keys.NONE;
      table.add(
          kind + "subscribe",
          -2,
          keys,
          r -> change(r, kind, true),
          Flag.NOSCRIPT,
          Flag.WHILE_SUBSCRIBED);
      table.add(
          kind + "unsubscribe",
          -1,
          keys,
          r -> change(r, kind, false),
          Flag.NOSCRIPT,
          Flag.WHILE_SUBSCRIBED);
    }
    table.keyless("publish", 3, r -> r.engine().pubSub.publish(r.next(), r.next()), Flag.MAY_WRITE);
    table.add(
        "spublish",
        3,
        Keys.ONE,
        r -> r.engine().pubSub.publishToShard(r.next(), r.next()),
        Flag.MAY_WRITE);
    table.keyless("pubsub|channels", -2, r -> channels(r, index(r, "")));
    table.keyless("pubsub|shardchannels", -2, r -> channels(r, index(r, "s")));
    table.keyless("pubsub|numsub", -2, r -> counts(r, index(r, "")));
    table.keyless("pubsub|shardnumsub", -2, r -> counts(r, index(r, "s")));
    table.keyless("pubsub|numpat", 2, r -> index(r, "p").names().size());
  }

  private static Index<String> index(Request request, String kind) {
    PubSub pubSub = request.engine().pubSub;
    return kind.isEmpty()
        ? pubSub.channels
        : kind.equals("p") ? pubSub.patterns : pubSub.shardChannels;
  }

  private static Object change(Request request, String kind, boolean subscribes) {
    Index<String> subscriptions = index(request, kind);
    Client client = request.client();
    List<String> names =
        request.hasMore() ? request.rest() : List.copyOf(subscriptions.namesOf(client));
    if (names.isEmpty()) {
      return confirmation(request, kind, Reply.NIL);
    }
    List<Reply> replies = new ArrayList<>();
    for (String name : names) {
      if (subscribes) {
        subscriptions.add(name, client);
      } else {
        subscriptions.remove(name, client);
      }
      replies.add(confirmation(request, kind, name));
    }
    return new Reply.Several(replies);
  }

  private static Reply confirmation(Request request, String kind, Object name) {
    int count =
        (kind.equals("s") ? Stream.of("s") : Stream.of("", "p"))
            .mapToInt(each -> index(request, each).namesOf(request.client()).size())
            .sum();
    return new Reply.Push(List.of(request.name(), name, count));
  }

  private static Object channels(Request request, Index<String> subscriptions) {
    String pattern = request.hasMore() ? request.next() : "*";
    return subscriptions.names().stream().filter(name -> Glob.matches(pattern, name)).toList();
  }

  private static Object counts(Request request, Index<String> subscriptions) {
    return request.rest().stream()
        .flatMap(name -> Stream.of(name, subscriptions.clientsOf(name).size()))
        .toList();
  }
}
