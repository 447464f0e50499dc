package dev.redisrecipes.embedded.commands;

import dev.redisrecipes.embedded.data.Glob;
import dev.redisrecipes.embedded.engine.Client;
import dev.redisrecipes.embedded.engine.Command.Flag;
import dev.redisrecipes.embedded.engine.CommandTable;
import dev.redisrecipes.embedded.engine.Index;
import dev.redisrecipes.embedded.engine.Request;
import dev.redisrecipes.embedded.protocol.Reply;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Publish and subscribe. */
final class PubSubCommands {
  private PubSubCommands() {}

  static void addTo(CommandTable table) {
    Flag[] flags = {Flag.NOSCRIPT, Flag.WHILE_SUBSCRIBED};
    table.keyless("subscribe", -2, r -> change(r, r.engine().pubSub.channels, true), flags);
    table.keyless("unsubscribe", -1, r -> change(r, r.engine().pubSub.channels, false), flags);
    table.keyless("psubscribe", -2, r -> change(r, r.engine().pubSub.patterns, true), flags);
    table.keyless("punsubscribe", -1, r -> change(r, r.engine().pubSub.patterns, false), flags);
    table.keyless("publish", 3, r -> r.engine().pubSub.publish(r.next(), r.next()));
    table.keyless("pubsub|channels", -2, PubSubCommands::channels);
    table.keyless(
        "pubsub|numsub",
        -2,
        r ->
            r.rest().stream()
                .flatMap(name -> Stream.of(name, r.engine().pubSub.channels.clientsOf(name).size()))
                .toList());
    table.keyless("pubsub|numpat", 2, r -> r.engine().pubSub.patterns.names().size());
  }

  private static Object change(Request request, Index<String> subscriptions, boolean subscribes) {
    Client client = request.client();
    List<String> names =
        request.hasMore() ? request.rest() : List.copyOf(subscriptions.namesOf(client));
    if (names.isEmpty()) {
      return confirmation(request, Reply.NIL);
    }
    List<Reply> replies = new ArrayList<>();
    for (String name : names) {
      if (subscribes) {
        subscriptions.add(name, client);
      } else {
        subscriptions.remove(name, client);
      }
      replies.add(confirmation(request, name));
    }
    return new Reply.Several(replies);
  }

  private static Reply confirmation(Request request, Object name) {
    return new Reply.Push(
        List.of(request.name(), name, request.engine().pubSub.subscriptions(request.client())));
  }

  private static Object channels(Request request) {
    String pattern = request.hasMore() ? request.next() : "*";
    return request.engine().pubSub.channels.names().stream()
        .filter(name -> Glob.matches(pattern, name))
        .toList();
  }
}
