package dev.redisrecipes.embedded.engine;

import dev.redisrecipes.embedded.data.Glob;
import dev.redisrecipes.embedded.protocol.Reply;
import java.util.List;
import java.util.Set;

/** Who has subscribed to what. */
public final class PubSub {
  public final Index<String> channels = new Index<>();
  public final Index<String> patterns = new Index<>();
  public final Index<String> shardChannels = new Index<>();

  public boolean isSubscribed(Client client) {
    return channels.has(client) || patterns.has(client) || shardChannels.has(client);
  }

  /** Returns the count of deliveries. */
  public int publish(String channel, String message) {
    int count = deliver(channels.clientsOf(channel), List.of("message", channel, message));
    for (String pattern : patterns.names()) {
      if (Glob.matches(pattern, channel)) {
        count +=
            deliver(patterns.clientsOf(pattern), List.of("pmessage", pattern, channel, message));
      }
    }
    return count;
  }

  public int publishToShard(String channel, String message) {
    return deliver(shardChannels.clientsOf(channel), List.of("smessage", channel, message));
  }

  void forget(Client client) {
    channels.removeAll(client);
    patterns.removeAll(client);
    shardChannels.removeAll(client);
  }

  private static int deliver(Set<Client> clients, List<String> message) {
    clients.forEach(client -> client.push(new Reply.Push(message)));
    return clients.size();
  }
}
