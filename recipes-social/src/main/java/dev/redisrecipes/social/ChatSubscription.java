package dev.redisrecipes.social;

import static java.time.Duration.ofSeconds;

import dev.redisrecipes.social.Messages.Batch;
import dev.redisrecipes.social.Messages.Position;
import dev.redisrecipes.social.Messages.Reader;
import dev.redisrecipes.spi.Effect;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A listener's hold on a user's messages, from {@link Chat#listen} until it is closed. */
public final class ChatSubscription implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Chat.class);
  private static final int MESSAGES_IN_A_FETCH = 100;
  private static final int ROOMS_IN_A_TURN = 64;

  private final Spread spread;
  private final Watches watches;
  private final Subject user;
  private final MessageListener listener;
  private final Map<String, Position> positions = new ConcurrentHashMap<>();
  private final Map<String, Long> missed = new ConcurrentHashMap<>();
  private final Set<Subject> changed = new LinkedHashSet<>();
  private boolean busy = true;
  private volatile boolean closed;

  private ChatSubscription(Spread spread, String user, MessageListener listener) {
    this.spread = spread;
    this.watches = Watches.of(spread);
    this.user = Subject.user(user);
    this.listener = listener;
  }

  static ChatSubscription open(Spread spread, String user, MessageListener listener) {
    ChatSubscription subscription = new ChatSubscription(spread, user, listener);
    try {
      subscription.watches.add(subscription, List.of(subscription.user));
      subscription.findRooms();
      // This fixes where it starts, before the user's next send or acknowledgement moves a mark.
      subscription.deliver(List.copyOf(subscription.positions.keySet()), 0);
    } catch (RuntimeException e) {
      subscription.closed = true;
      spread.backend.timers().after(Duration.ZERO, subscription::close);
      throw e;
    }
    subscription.endTurn();
    return subscription;
  }

  /** Stops the messages. It does not wait for a call of the listener that is under way. */
  @Override
  public void close() {
    closed = true;
    List<Subject> all = new ArrayList<>(List.of(user));
    positions.keySet().forEach(room -> all.add(Subject.room(room)));
    watches.remove(this, all);
  }

  synchronized void signal(Collection<Subject> subjects) {
    changed.addAll(subjects);
    if (!busy) {
      endTurn();
    }
  }

  private synchronized void endTurn() {
    busy = !closed && !changed.isEmpty();
    if (busy) {
      watches.run(this::turn);
    }
  }

  private synchronized List<Subject> takeChanged() {
    List<Subject> taken = changed.stream().limit(ROOMS_IN_A_TURN).toList();
    taken.forEach(changed::remove);
    return taken;
  }

  private void turn() {
    List<Subject> subjects = takeChanged();
    try {
      if (subjects.contains(user)) {
        findRooms();
      }
      deliver(
          subjects.stream().filter(Subject::isRoom).map(Subject::id).toList(), MESSAGES_IN_A_FETCH);
      endTurn();
    } catch (RuntimeException e) {
      // Once the Recipes is closed its timers run nothing, which ends the subscription.
      LOG.debug("Could not fetch the messages of {}, and will try again", user.id(), e);
      signal(subjects);
      spread.backend.timers().after(ofSeconds(1), this::endTurn);
    }
  }

  private void findRooms() {
    Set<String> rooms = new HashSet<>(new Rooms(spread).allOf(user.id(), Effect.FRESH_READ));
    List<Subject> left =
        positions.keySet().stream()
            .filter(room -> !rooms.contains(room))
            .map(Subject::room)
            .toList();
    left.forEach(room -> positions.remove(room.id()));
    watches.remove(this, left);
    rooms.forEach(room -> positions.putIfAbsent(room, Position.MARK));
    // All, not just new ones: the user may have left a room and come back since the last look.
    List<Subject> all = rooms.stream().map(Subject::room).toList();
    try {
      watches.add(this, all);
    } finally {
      if (closed) {
        close();
      }
    }
    signal(all);
  }

  private void deliver(List<String> rooms, int count) {
    Map<String, Position> from = new LinkedHashMap<>();
    rooms.forEach(
        room -> Optional.ofNullable(positions.get(room)).ifPresent(at -> from.put(room, at)));
    Map<String, Batch> batches =
        new Messages(spread).fetch(user.id(), from, count, Reader.LISTENER);
    for (String room : from.keySet()) {
      Batch batch = batches.get(room);
      positions.put(room, batch == null ? Position.MARK : batch.next());
      if (batch != null) {
        deliver(room, batch);
      }
    }
  }

  private void deliver(String room, Batch batch) {
    if (batch.missed() > 0) {
      missed.merge(room, batch.missed(), Long::sum);
    }
    for (Message message : batch.messages()) {
      Long before = missed.remove(room);
      try {
        if (!closed) {
          listener.onMessage(before == null ? message : message.afterMissing(before));
        }
      } catch (Throwable e) {
        LOG.error(
            "The listener of {} failed on message {} of room {}", user.id(), message.id(), room, e);
      }
      Thread.interrupted();
    }
    if (batch.hasMore()) {
      signal(List.of(Subject.room(room)));
    }
  }
}
