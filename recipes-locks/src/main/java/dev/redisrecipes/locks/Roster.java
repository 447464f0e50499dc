package dev.redisrecipes.locks;

import dev.redisrecipes.spi.Call;
import dev.redisrecipes.spi.Effect;
import dev.redisrecipes.spi.Reply;
import dev.redisrecipes.spi.Script;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.LongPredicate;

/**
 * Who is in a line, in order of arrival. A long line is read in pages, so it is not of one instant.
 *
 * @param storedLimit 0 if there is none
 */
record Roster(Line line, int storedLimit, List<Entry> entries) {
  private static final Script LIST = Script.load(Roster.class, "list", Effect.FRESH_READ);
  private static final Script REVOKE = Script.load(Roster.class, "revoke", Effect.CONFIRMED);

  record Entry(
      String id,
      Status status,
      int weight,
      long token,
      Instant since,
      Instant expiry,
      Owner owner) {
    static Entry of(Reply fields) {
      return new Entry(
          fields.get(0).asText(),
          Status.of(fields.get(1)),
          (int) fields.get(2).asLong(),
          fields.get(3).asLong(),
          Instant.ofEpochMilli(fields.get(4).asLong()),
          Instant.ofEpochMilli(fields.get(5).asLong()),
          Owner.parse(fields.get(6).asText()));
    }

    boolean holds() {
      return status != Status.WAITING;
    }

    Participant participant() {
      return new Participant(
          owner.host(), owner.processId(), weight, token, since, expiry, status == Status.REVOKED);
    }
  }

  static Roster read(Line line) {
    Map<Long, Entry> byToken = new TreeMap<>();
    Reply page = null;
    do {
      page =
          line.backend()
              .run(LIST.call(line.key()).arg("").arg(page == null ? "0" : page.get(0).asText()));
      page.items().stream()
          .skip(2)
          .map(Entry::of)
          .forEach(entry -> byToken.put(entry.token(), entry));
    } while (!page.get(0).asText().equals("0"));
    return new Roster(line, (int) page.get(1).asLong(), List.copyOf(byToken.values()));
  }

  /** Only the requests of the line's own weight, such as the writers, each counted as one. */
  Roster ownKind() {
    return new Roster(
        line,
        storedLimit,
        entries.stream()
            .filter(e -> e.weight() == line.weight())
            .map(e -> new Entry(e.id(), e.status(), 1, e.token(), e.since(), e.expiry(), e.owner()))
            .toList());
  }

  List<Participant> holders() {
    return entries.stream().filter(Entry::holds).map(Entry::participant).toList();
  }

  List<Participant> waiters() {
    return entries.stream().filter(entry -> !entry.holds()).map(Entry::participant).toList();
  }

  /** Revokes the holders whose token passes the test, and returns whether there was any. */
  boolean revoke(LongPredicate chosen) {
    List<Call> calls =
        entries.stream()
            .filter(entry -> entry.holds() && chosen.test(entry.token()))
            .map(entry -> REVOKE.call(line.key()).arg(entry.id()))
            .toList();
    return line.backend().runAll(calls).stream().anyMatch(revoked -> revoked.asLong() == 1);
  }
}
