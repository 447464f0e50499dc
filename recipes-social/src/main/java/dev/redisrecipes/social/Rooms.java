package dev.redisrecipes.social;

import com.google.common.collect.Lists;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.redisrecipes.Page;
import dev.redisrecipes.RefusedException;
import dev.redisrecipes.social.Relation.Change;
import dev.redisrecipes.spi.Call;
import dev.redisrecipes.spi.Effect;
import dev.redisrecipes.spi.Key;
import dev.redisrecipes.spi.Outbox;
import dev.redisrecipes.spi.Progress;
import dev.redisrecipes.spi.Reply;
import dev.redisrecipes.spi.Script;
import java.time.Duration;
import java.util.List;

/** Chat rooms and who is in them. A room's members are the truth, and a user's rooms a copy. */
record Rooms(Spread spread) {
  static final int MOST_FOUNDERS = 1000;

  private static final Script JOIN = Script.load(Rooms.class, "join", Effect.ONCE);
  private static final Script LEAVE = Script.load(Rooms.class, "leave", Effect.ONCE);
  private static final Script DELETE = Script.load(Rooms.class, "delete-room", Effect.ONCE);
  private static final Script MIRROR = Script.load(Rooms.class, "mirror-member", Effect.CONFIRMED);
  private static final int USERS_IN_A_SCRIPT = 200;

  /** The keys of one room. */
  record Keys(Key partition, Key hash) {
    Key marks() {
      return hash.part("marks");
    }

    Key messages() {
      return hash.part("messages");
    }

    Key own(String user) {
      return hash.part("own").part(user);
    }
  }

  Keys keys(String room) {
    Key partition = spread.partitionOf(room);
    return new Keys(partition, partition.part("room").part(room));
  }

  Relation relation() {
    return new Relation(spread, "members", "rooms");
  }

  List<String> allOf(String user, Effect effect) {
    Key rooms = relation().reverse(user);
    return Bulk.everyPage(cursor -> relation().page(effect, rooms, 1000, cursor));
  }

  void create(String room, List<String> members, long history, long cap) {
    join(room, call(JOIN, room).arg(room).arg(history).arg(cap), members);
  }

  long join(String room, List<String> users) {
    return Progress.inTurn(
            Lists.partition(users, USERS_IN_A_SCRIPT),
            some -> join(room, call(JOIN, room).arg(room).arg("").arg(""), some))
        .stream()
        .mapToLong(Long::longValue)
        .sum();
  }

  boolean leave(String room, String user) {
    Reply reply = leave(room, List.of(user), false);
    if (reply.get(2).asLong() == 1) {
      spread.backend.timers().after(Duration.ZERO, () -> trimFully(room));
    }
    return reply.get(1).asLong() > 0;
  }

  boolean delete(String room) {
    Keys keys = keys(room);
    Reply step =
        spread.write(
            DELETE
                .call(Outbox.keyIn(keys.partition()), keys.hash(), keys.marks(), keys.messages())
                .arg(room));
    if (step.asBytes().length == 0) {
      return false;
    }
    spread.finishWhole(keys.partition(), step, this::run);
    return true;
  }

  /** Runs a step of links, or a piece of the step {@code delete, room}. */
  List<String> run(List<String> step) {
    if (step.get(0).equals("link")) {
      copy(relation().reread(step));
      return Spread.DONE;
    }
    String room = step.get(1);
    Page<String> members =
        relation().page(Effect.FRESH_READ, relation().forward(room), USERS_IN_A_SCRIPT, null);
    return leave(room, members.items(), true).get(2).asLong() == 1 ? step : Spread.DONE;
  }

  /**
   * Drops a long backlog that only a leaver had not read. Failing that, the next acknowledgement
   * does.
   */
  private void trimFully(String room) {
    boolean more = true;
    while (more) {
      more = leave(room, List.of(), false).get(2).asLong() == 1;
    }
  }

  @CanIgnoreReturnValue
  private long join(String room, Call call, List<String> users) {
    users.forEach(call::arg);
    Reply reply = spread.write(call);
    if (reply.size() == 1) {
      throw new RefusedException(
          reply.get(0).asText().equals("missing")
              ? "There is no room " + room + ": create it first."
              : "Room " + room + " is still being deleted.");
    }
    finish(room, reply.get(0));
    return reply.get(1).asLong();
  }

  private Reply leave(String room, List<String> users, boolean onlyIfDeleting) {
    Call call = call(LEAVE, room);
    Keys keys = keys(room);
    users.forEach(user -> call.key(keys.own(user)));
    call.arg(room).arg(onlyIfDeleting);
    users.forEach(call::arg);
    Reply reply = spread.write(call);
    finish(room, reply.get(0));
    return reply;
  }

  private Call call(Script script, String room) {
    Keys keys = keys(room);
    return script.call(
        keys.partition(),
        Outbox.keyIn(keys.partition()),
        keys.hash(),
        keys.marks(),
        keys.messages(),
        relation().forward(room));
  }

  private void finish(String room, Reply step) {
    if (step.asBytes().length > 0) {
      relation().finish(spread.partitionOf(room), step, this::copy);
    }
  }

  private void copy(Change change) {
    spread.writeAll(
        Lists.transform(
            change.links(),
            link -> {
              Subject user = Subject.user(link.to());
              Key active = Subject.activeIn(spread.partitionOf(link.to()));
              return relation()
                  .mirror(MIRROR, link, change.asOf(), user.hashIn(spread), active)
                  .arg(user.word());
            }));
  }
}
