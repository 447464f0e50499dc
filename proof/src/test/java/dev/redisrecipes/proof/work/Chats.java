package dev.redisrecipes.proof.work;

import static dev.redisrecipes.testing.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Lists;
import com.google.common.collect.Sets;
import dev.redisrecipes.Recipes;
import dev.redisrecipes.social.Chat;
import dev.redisrecipes.social.ChatSubscription;
import dev.redisrecipes.social.Message;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.LongStream;

/** A room's messages are gapless, and a listener gets each of them once and in order. */
final class Chats implements Workload {
  private final String room = "room " + Ledger.newId();
  private final Ledger sent = new Ledger("messages");
  private final List<Queue<Message>> heard = new ArrayList<>();
  private final List<ChatSubscription> listeners = new ArrayList<>();

  @Override
  public Step join(Recipes client) {
    Chat chat = chat(client);
    chat.createRoom(room, Set.of("ada", "bob"));
    Queue<Message> messages = new ConcurrentLinkedQueue<>();
    heard.add(messages);
    listeners.add(chat.listen("bob", messages::add));
    return random -> sent.write(id -> chat.send(room, "ada", id));
  }

  @Override
  public void check(Recipes client) {
    Chat chat = chat(client);
    try {
      List<Message> history =
          Lists.reverse(
              Workload.everyPage(
                  chat.history(room, "bob", 1000), next -> chat.history(room, "bob", 1000, next)));
      sent.assertStoredOnce(Lists.transform(history, Message::text));
      assertThat(Lists.transform(history, Message::id))
          .isEqualTo(LongStream.rangeClosed(1, history.size()).boxed().toList());
      for (Queue<Message> messages : heard) {
        eventually().until(() -> messages.size() >= history.size());
        assertThat(Sets.symmetricDifference(Set.copyOf(messages), Set.copyOf(history)))
            .as("heard or stored, and not both")
            .isEmpty();
        assertThat(messages.stream().map(Message::id))
            .as("what a listener heard")
            .isSorted()
            .hasSameSizeAs(history);
      }
    } finally {
      listeners.forEach(ChatSubscription::close);
    }
  }

  @Override
  public void tidy(Recipes client) {
    chat(client).deleteRoom(room);
  }

  private static Chat chat(Recipes client) {
    return Chat.of(client, "support");
  }
}
