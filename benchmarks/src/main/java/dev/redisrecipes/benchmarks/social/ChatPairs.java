package dev.redisrecipes.benchmarks.social;

import static com.google.common.base.Preconditions.checkState;
import static dev.redisrecipes.benchmarks.MainCalls.act;
import static dev.redisrecipes.benchmarks.MainCalls.inMulti;
import static dev.redisrecipes.benchmarks.MainCalls.inPipeline;
import static dev.redisrecipes.benchmarks.MainCalls.ten;
import static dev.redisrecipes.benchmarks.social.SocialCalls.unique;

import dev.redisrecipes.Recipes;
import dev.redisrecipes.benchmarks.MainCalls.Pair;
import dev.redisrecipes.social.Chat;
import java.util.List;
import redis.clients.jedis.UnifiedJedis;

/** A room for every 20 entries, with ten messages that its reader has not read. */
final class ChatPairs {
  private static final String TEXT = "x".repeat(100);

  private final Chat chat;
  private final UnifiedJedis jedis;
  private final int rooms;

  ChatPairs(Recipes recipes, UnifiedJedis jedis, int entries) {
    this.chat = Chat.of(recipes, "chat");
    this.jedis = jedis;
    this.rooms = entries / 20;
    chat.createRoom("hall", List.of());
    SocialCalls.fill(
        rooms,
        i -> {
          List<String> members = List.of("ada", reader(i));
          chat.createRoom(room(i), members);
          checkState(bareJoin(room(i), members));
          for (String text : ten(0, each -> TEXT)) {
            chat.send(room(i), "ada", text);
          }
          jedis.rpush("messages:" + room(i), ten(0, each -> TEXT).toArray(String[]::new));
        });
  }

  List<Pair> pairs() {
    return List.of(
        new Pair(
            "Chat.createRoom, deleteRoom",
            i -> chat.deleteRoom(chat.createRoom(List.of("cy", "di"))),
            "4 ZADD in MULTI; ZRANGE, then 4 ZREM in MULTI",
            i -> {
              String room = unique();
              return bareJoin(room, List.of("cy", "di"))
                  && bareLeave(room, jedis.zrange("members:" + room, 0, -1));
            }),
        new Pair(
            "Chat.join, leave",
            i -> {
              String user = unique();
              return chat.join(room(i), user) && chat.leave(room(i), user);
            },
            "2 ZADD in MULTI; 2 ZREM in MULTI",
            i -> {
              List<String> user = List.of(unique());
              return bareJoin(room(i), user) && bareLeave(room(i), user);
            }),
        new Pair(
            "Chat.isMember",
            i -> chat.isMember(room(i), "ada"),
            "ZSCORE",
            i -> jedis.zscore("members:" + room(i), "ada") != null),
        new Pair(
            "Chat.memberCount",
            i -> chat.memberCount(room(i)) == 2,
            "ZCARD",
            i -> jedis.zcard("members:" + room(i)) == 2),
        new Pair(
            "Chat.members, rooms",
            i ->
                chat.members(room(i), 10).items().size() + chat.rooms("ada", 10).items().size()
                    == 12,
            "ZREVRANGE for each",
            i ->
                jedis.zrevrange("members:" + room(i), 0, 9).size()
                        + jedis.zrevrange("rooms:ada", 0, 9).size()
                    == 12),
        new Pair(
            "Chat.unread",
            i -> chat.unread(reader(i), 10).size() == 10,
            "ZRANGE, then LRANGE",
            i ->
                jedis
                        .lrange(
                            "messages:"
                                + jedis
                                    .zrangeWithScores("rooms:" + reader(i), 0, -1)
                                    .get(0)
                                    .getElement(),
                            0,
                            9)
                        .size()
                    == 10),
        new Pair(
            "Chat.unreadIn",
            i -> chat.unreadIn(room(i), reader(i), 10).size() == 10,
            "ZSCORE, then LRANGE",
            i ->
                jedis
                        .lrange(
                            "messages:" + room(i),
                            jedis.zscore("members:" + room(i), reader(i)).longValue(),
                            9)
                        .size()
                    == 10),
        new Pair(
            "Chat.unreadCounts",
            i -> chat.unreadCounts(reader(i)).size() == 1,
            "ZRANGE, then LLEN",
            i ->
                jedis.llen(
                        "messages:"
                            + jedis
                                .zrangeWithScores("rooms:" + reader(i), 0, -1)
                                .get(0)
                                .getElement())
                    > 0),
        new Pair(
            "Chat.history",
            i -> chat.history(room(i), "ada", 10).items().size() == 10,
            "ZSCORE, LRANGE",
            i ->
                inPipeline(
                    jedis,
                    both -> {
                      both.zscore("members:" + room(i), "ada");
                      both.lrange("messages:" + room(i), -10, -1);
                    })),
        new Pair(
            "Chat.acknowledge",
            act(i -> chat.acknowledge("ada", room(i), 10)),
            "ZADD, ZRANGE, LTRIM in MULTI",
            i ->
                inMulti(
                    jedis,
                    all -> {
                      all.zadd("members:" + room(i), 10, "ada");
                      all.zrangeWithScores("members:" + room(i), 0, 0);
                      all.ltrim("messages:" + room(i), 0, -1);
                    })),
        new Pair(
            "Chat.send",
            i -> chat.send(room(i), "ada", TEXT).id() > 10,
            "ZSCORE, then RPUSH",
            i ->
                jedis.zscore("members:" + room(i), "ada") != null
                    && jedis.rpush("messages:" + room(i), TEXT) > 10),
        new Pair(
            "Chat.joinAll",
            i -> chat.joinAll("hall", ten(0, each -> "new" + each + "-" + i)) >= 0,
            "20 ZADD in MULTI",
            i -> bareJoin("hall", ten(0, each -> "new" + each + "-" + i))));
  }

  private String room(int entry) {
    return "room" + entry % rooms;
  }

  private String reader(int entry) {
    return "reader" + entry % rooms;
  }

  private boolean bareJoin(String room, List<String> users) {
    return inMulti(
        jedis,
        all ->
            users.forEach(
                user -> {
                  all.zadd("members:" + room, 0, user);
                  all.zadd("rooms:" + user, 0, room);
                }));
  }

  private boolean bareLeave(String room, List<String> users) {
    return inMulti(
        jedis,
        all ->
            users.forEach(
                user -> {
                  all.zrem("members:" + room, user);
                  all.zrem("rooms:" + user, room);
                }));
  }
}
