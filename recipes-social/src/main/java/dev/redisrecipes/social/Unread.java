package dev.redisrecipes.social;

import com.google.common.collect.AbstractIterator;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterators;
import dev.redisrecipes.social.Messages.Batch;
import dev.redisrecipes.social.Messages.Reader;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What others have sent to one room since a member's mark, fetched as it is needed. */
final class Unread extends AbstractIterator<Message> {
  private static final int LEAST_AT_FIRST = 8;

  private final Messages messages;
  private final String user;
  private final String room;
  private final int limit;
  private Batch batch;
  private Iterator<Message> fetched;
  private long missed;

  private Unread(Messages messages, String user, String room, int limit, Batch first) {
    this.messages = messages;
    this.user = user;
    this.room = room;
    this.limit = limit;
    this.batch = first;
    this.fetched = first.messages().iterator();
    this.missed = first.missed();
  }

  /** The oldest unread messages of some rooms, so that a busy room starves no other. */
  static List<Message> oldest(Messages messages, String user, List<String> rooms, int limit) {
    int share = Math.min(limit, Math.max(LEAST_AT_FIRST, 4 * limit / Math.max(1, rooms.size())));
    List<Unread> all = new ArrayList<>();
    messages
        .fetch(user, Messages.fromMarks(rooms), share, Reader.UNREAD)
        .forEach((room, first) -> all.add(new Unread(messages, user, room, limit, first)));
    return ImmutableList.copyOf(
        Iterators.limit(Iterators.mergeSorted(all, Comparator.comparing(Message::time)), limit));
  }

  @Override
  protected @Nullable Message computeNext() {
    while (fetched.hasNext() || fetchMore()) {
      Message message = fetched.next();
      if (!message.sender().equals(user)) {
        long before = missed;
        missed = 0;
        return before == 0 ? message : message.afterMissing(before);
      }
    }
    return endOfData();
  }

  private boolean fetchMore() {
    while (batch.hasMore() && !fetched.hasNext()) {
      Batch next = messages.fetch(user, Map.of(room, batch.next()), limit, Reader.UNREAD).get(room);
      // A replica that lags, or a new primary, starts again at the mark.
      if (next == null
          || next.messages().stream().anyMatch(each -> each.id() <= batch.next().id())) {
        return false;
      }
      batch = next;
      fetched = next.messages().iterator();
      missed += next.missed();
    }
    return fetched.hasNext();
  }
}
