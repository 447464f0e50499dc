package dev.redisrecipes.social;

import static com.google.common.base.Preconditions.checkState;
import static dev.redisrecipes.testing.Eventually.eventually;
import static dev.redisrecipes.testing.Eventually.holdsFor;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.redisrecipes.Recipes;
import dev.redisrecipes.embedded.EmbeddedRedis;
import dev.redisrecipes.spi.Key;
import dev.redisrecipes.spi.Partitions;
import dev.redisrecipes.testing.Background;
import dev.redisrecipes.testing.FaultProxy;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import redis.clients.jedis.Jedis;

class ChatTest extends SocialFixture {
  private final List<Message> heard = new CopyOnWriteArrayList<>();
  private Chat chat;

  @BeforeEach
  void open() {
    chat = Chat.of(recipes, "support");
  }

  @Test
  void onlyMembersSendAndRead() {
    String room = chat.createRoom(Set.of("ada"));
    Message before =
        chat.send(room, "ada", NewMessage.of("before").withAttributes(Map.of("kind", "note")));
    assertThatThrownBy(() -> chat.send(room, "bob", "hi")).isInstanceOf(NotAMemberException.class);
    assertThatThrownBy(() -> chat.history(room, "bob", 5)).isInstanceOf(NotAMemberException.class);
    assertThatThrownBy(() -> chat.join("nowhere", "bob")).hasMessageContaining("no room nowhere");

    assertThat(chat.join(room, "bob")).isTrue();
    assertThat(chat.joinAll(room, List.of("bob", "cy"))).isEqualTo(1);
    Message after = chat.send(room, "ada", "after");
    assertThat(chat.unreadIn(room, "bob", 5)).containsExactly(after);
    assertThat(all(chat.history(room, "bob", 1), next -> chat.history(room, "bob", 1, next)))
        .containsExactly(after, before);
    assertThat(all(chat.members(room, 2), next -> chat.members(room, 2, next)))
        .containsExactly("cy", "bob", "ada");

    assertThat(chat.leave(room, "bob")).isTrue();
    assertThat(chat.leave(room, "bob")).isFalse();
    assertThat(chat.isMember(room, "bob")).isFalse();
    assertThat(chat.memberCount(room)).isEqualTo(2);
    assertThat(chat.unreadIn(room, "bob", 5)).isEmpty();
    assertThat(chat.rooms("bob", 5).items()).isEmpty();
  }

  @Test
  void creatingARoomTwiceChangesNothing() {
    chat.createRoom("order-7", Set.of("ada", "bob"));
    chat.send("order-7", "ada", "hi");
    chat.leave("order-7", "bob");
    assertThat(chat.createRoom("order-7", Set.of("ada", "bob"))).isEqualTo("order-7");
    assertThat(chat.members("order-7", 5).items()).containsExactly("ada");
    assertThat(chat.send("order-7", "ada", "again").id()).isEqualTo(2);
  }

  @Test
  void fetchingRemovesNothingAndAMarkOnlyMovesForward() {
    String room = chat.createRoom(Set.of("ada", "bob"));
    names("", 5).forEach(text -> chat.send(room, "ada", text));
    List<Message> first = chat.unread("bob", 3);
    assertThat(chat.unread("bob", 3)).isEqualTo(first).map(Message::id).containsExactly(1L, 2L, 3L);
    chat.acknowledge("bob", first);
    chat.acknowledge("bob", room, 1);
    assertThat(chat.unreadCounts("bob")).isEqualTo(Map.of(room, 2L));
    assertThatThrownBy(() -> chat.acknowledge("bob", room, 6)).hasMessageContaining("no message 6");
    assertThat(chat.unreadCounts("ada")).isEmpty();
  }

  @Test
  void ownMessagesAreNeverUnreadAndHideNoOthers() {
    String room = chat.createRoom(Set.of("ada", "bob"));
    chat.send(room, "ada", "question");
    names("own", 40).forEach(text -> chat.send(room, "bob", text));
    chat.send(room, "ada", "thanks");
    chat.send(room, "bob", "bye");
    assertThat(chat.unreadCounts("bob")).containsEntry(room, 2L);
    List<Message> unread = chat.unread("bob", 2);
    assertThat(unread).map(Message::text).containsExactly("question", "thanks");
    chat.acknowledge("bob", unread);
    assertThat(keys()).noneMatch(key -> key.endsWith(":own:bob"));
  }

  @Test
  void theOldestComeFirstAcrossRoomsWithAnyNames() {
    ODD_NAMES.forEach(name -> chat.createRoom(name, List.of(name, "reader")));
    List<Message> sent = new ArrayList<>();
    Random random = new Random(1);
    for (int i = 0; i < 80; i++) {
      String name = ODD_NAMES.get(i < 40 ? 0 : random.nextInt(ODD_NAMES.size()));
      sent.add(chat.send(name, name, name + i));
    }
    List<Message> read = new ArrayList<>();
    while (read.size() < sent.size()) {
      List<Message> page = chat.unread("reader", 20);
      assertThat(page).hasSize(20);
      read.addAll(page);
      chat.acknowledge("reader", page);
    }
    assertThat(read)
        .containsExactlyInAnyOrderElementsOf(sent)
        .isSortedAccordingTo(Comparator.comparing(Message::time));
    assertThat(all(chat.rooms("reader", 3), next -> chat.rooms("reader", 3, next)))
        .hasSameElementsAs(ODD_NAMES);
  }

  @Test
  void largeMessagesStillFillTheirPages() {
    String room = chat.createRoom(Set.of("ada", "bob"));
    names("x".repeat(20_000), 70).forEach(text -> chat.send(room, "ada", text));
    assertThat(chat.unread("bob", 100)).hasSize(70);
    assertThat(chat.history(room, "bob", 69).items()).hasSize(69).last().returns(2L, Message::id);
  }

  @Test
  void aDamagedMessageBlocksNoOther() {
    chat.createRoom("r", Set.of("ada", "bob"));
    names("", 3).forEach(text -> chat.send("r", "ada", text));
    keys().stream()
        .filter(key -> key.endsWith(":messages"))
        .forEach(key -> jedis.lset(key, 1, "junk"));
    assertThat(chat.unread("bob", 5)).map(Message::id).containsExactly(1L, 3L);
    assertThat(chat.history("r", "bob", 2).items()).map(Message::id).containsExactly(3L, 1L);
  }

  @Test
  void aMessageGoesOnlyOnceAllHaveReadItAndTheHistoryCanSpareIt() {
    chat = Chat.builder(recipes, "support").history(2).build();
    String room = chat.createRoom(Set.of("ada", "bob", "cy"));
    names("", 6).forEach(text -> chat.send(room, "ada", text));
    chat.acknowledge("bob", room, 6);
    assertThat(chat.history(room, "ada", 9).items()).hasSize(6);
    chat.acknowledge("cy", room, 1);
    assertThat(chat.history(room, "ada", 9).items()).hasSize(5);
    chat.leave(room, "cy");
    assertThat(chat.history(room, "ada", 9).items()).map(Message::id).containsExactly(6L, 5L);
  }

  @Test
  void aLongBacklogIsAcknowledgedAndDroppedInPieces() throws Exception {
    chat = Chat.builder(recipes, "support").history(0).build();
    String room = chat.createRoom(Set.of("ada", "bob", "cy"));
    Background.inParallel(
        8, thread -> names("", 650).forEach(text -> chat.send(room, "ada", text)));
    chat.acknowledge("bob", room, 5200);
    assertThat(chat.unreadCounts("bob")).isEmpty();
    chat.leave(room, "cy");
    eventually().until(() -> chat.history(room, "ada", 1).items().isEmpty());
  }

  @Test
  void aHardCapTellsMembersWhatTheyMissed() {
    chat = Chat.builder(recipes, "support").hardCap(3).build();
    String room = chat.createRoom(Set.of("ada", "bob"));
    chat.acknowledge("bob", List.of(chat.send(room, "ada", "read")));
    names("", 7).forEach(text -> chat.send(room, "ada", text));
    closeLater(chat.listen("bob", heard::add));
    List<Message> unread = chat.unread("bob", 9);
    assertThat(unread).map(Message::id).containsExactly(6L, 7L, 8L);
    assertThat(unread).map(Message::missedBefore).containsExactly(4L, 0L, 0L);
    eventually().until(() -> heard.equals(unread));
    chat.acknowledge("bob", unread.subList(0, 1));
    assertThat(chat.unread("bob", 9)).map(Message::missedBefore).containsExactly(0L, 0L);
  }

  @Test
  void aCallersIdSendsOnceForADayThoughTheMessageIsGone(EmbeddedRedis server) {
    chat = Chat.builder(client(server.uri()), "support").history(0).build();
    String room = chat.createRoom(Set.of("ada", "bob"));
    NewMessage message = NewMessage.of("hi").withId("7");
    Message first = chat.send(room, "ada", message);
    chat.acknowledge("bob", List.of(first));
    assertThat(chat.send(room, "ada", message)).isEqualTo(first);
    assertThat(chat.send(room, "bob", message).id()).isEqualTo(2);
    server.advanceClock(Duration.ofHours(25));
    chat.send(room, "ada", message.withId("8"));
    assertThat(chat.send(room, "ada", message).id()).isEqualTo(4);
  }

  @Test
  void aDeletedRoomLeavesNothingForTheNextOfItsId() {
    chat.createRoom("r", names("m", 450));
    Message old = chat.send("r", "m0", "old");
    chat.send("r", "m1", "behind");
    assertThat(chat.deleteRoom("r")).isTrue();
    assertThat(chat.deleteRoom("r")).isFalse();
    assertThat(keys()).noneMatch(key -> key.matches(".*:(room|rooms|members):.*"));
    chat.createRoom("r", Set.of("m0", "m1"));
    chat.send("r", "m0", "new");
    chat.acknowledge("m1", List.of(old));
    assertThat(chat.unread("m1", 5)).map(Message::text).containsExactly("new");
  }

  @Test
  void acknowledgingAMessageThatRedisLostMarksNoOther() {
    chat.createRoom("r", Set.of("ada", "bob"));
    chat.send("r", "ada", "lost");
    List<Message> lost = chat.unread("bob", 5);
    loseAdasOnlyMessage();
    chat.acknowledge("bob", lost);
    Message real = chat.send("r", "ada", "real");
    chat.acknowledge("bob", lost);
    assertThat(chat.unread("bob", 5)).containsExactly(real);
  }

  @Test
  void aListenerSkipsNoMessageThatTookTheIdOfALostOne() {
    chat.createRoom("r", Set.of("ada", "bob"));
    chat.send("r", "ada", "lost");
    CompletableFuture<Void> replaced = new CompletableFuture<>();
    closeLater(
        chat.listen(
            "bob",
            message -> {
              heard.add(message);
              replaced.join();
            }));
    eventually().until(() -> heard.size() == 1);
    loseAdasOnlyMessage();
    chat.send("r", "ada", "real");
    chat.send("r", "ada", "next");
    replaced.complete(null);
    eventually().until(() -> heard.stream().anyMatch(message -> message.id() == 2));
    assertThat(heard).map(Message::text).containsExactly("lost", "real", "next");
  }

  private void loseAdasOnlyMessage() {
    Key room =
        Partitions.of(recipes.backend(), "chat", "support", 16).of("r").part("room").part("r");
    jedis.rpop(room.part("messages").toString());
    jedis.zadd(room.part("marks").toString(), 0, "ada");
  }

  @Test
  void aListenerGetsTheBacklogThenNewMessagesAndNewRooms() {
    String room = chat.createRoom(Set.of("ada", "bob"));
    List<Message> sent = new ArrayList<>();
    names("", 120).forEach(text -> sent.add(chat.send(room, "ada", text)));
    ChatSubscription subscription =
        Chat.of(client(), "support")
            .listen(
                "bob",
                message -> {
                  heard.add(message);
                  checkState(message.id() != 7, "A listener's failure stops nothing");
                });
    sent.add(chat.send(room, "bob", "from another device"));
    eventually().until(() -> heard.equals(sent));
    sent.add(chat.send(chat.createRoom(Set.of("cy", "bob")), "cy", "new room"));
    eventually().until(() -> heard.equals(sent));
    assertThat(chat.unread("bob", 1000)).hasSize(121);

    subscription.close();
    eventually().until(() -> keys().stream().noneMatch(key -> key.contains(":user:")));
    chat.send(room, "ada", "too late");
    holdsFor(ofMillis(100), () -> heard.equals(sent));
  }

  @Test
  void aListenerCatchesUpWithoutHintsAndAfterADisconnect() {
    String room = chat.createRoom(Set.of("ada", "bob"));
    FaultProxy proxy = proxy();
    proxy.blockSubscribers();
    closeLater(Chat.of(client(proxy.uri()), "support").listen("bob", heard::add));
    for (int count : List.of(1, 2)) {
      chat.send(room, "ada", "no hint");
      eventually().until(() -> heard.size() == count);
    }
    proxy.block();
    proxy.cutConnections();
    chat.send(room, "ada", "while away");
    proxy.heal();
    eventually().until(() -> heard.size() == 3);
    assertThat(heard).map(Message::id).containsExactly(1L, 2L, 3L);
  }

  @Test
  void aListenerWhoseLeaseRanOutCatchesUpAndACrashedOneIsSwept(EmbeddedRedis server) {
    Recipes client = client(server.uri());
    chat = Chat.of(client, "support");
    String room = chat.createRoom(Set.of("ada", "bob"));
    closeLater(chat.listen("bob", heard::add));
    try (Recipes crashed = client(server.uri())) {
      var unused = Chat.of(crashed, "support").listen("ada", message -> {});
    }
    server.advanceClock(ofMinutes(5));
    chat.send(room, "ada", "hi");
    client.recheck();
    eventually().until(() -> heard.size() == 1);
    client.backend().sweeper().sweepNow();
    assertThat(closeLater(new Jedis(server.uri())).keys("*:user:*"))
        .singleElement()
        .asString()
        .endsWith(":bob");
  }

  @Test
  void aMessageMayHaveAllOf64KiB() {
    String room = chat.createRoom(Set.of("ada"));
    NewMessage full = NewMessage.of("x".repeat(65_534)).withAttributes(Map.of("k", "v"));
    assertThat(chat.send(room, "ada", full).id()).isEqualTo(1);
    assertThatThrownBy(() -> chat.send(room, "ada", "x".repeat(65_537)))
        .hasMessageContaining("65537 bytes");
  }
}
