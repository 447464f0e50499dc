package dev.redisrecipes.locks;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.SECONDS;

import com.google.common.base.Splitter;
import com.google.common.collect.Lists;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.redisrecipes.spi.Alarm;
import dev.redisrecipes.spi.Backend;
import dev.redisrecipes.spi.Call;
import dev.redisrecipes.spi.Effect;
import dev.redisrecipes.spi.Futures;
import dev.redisrecipes.spi.Key;
import dev.redisrecipes.spi.Script;
import dev.redisrecipes.spi.Wakeups;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * All the places and leases of one {@code Recipes}. It renews them, delivers hand-offs, and
 * releases them. One alarm serves them all, so a short hold costs no timer work.
 */
final class Tickets implements Wakeups.Listener, AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Tickets.class);
  private static final Script RENEW = Script.load(Tickets.class, "renew", Effect.CONFIRMED);
  private static final Script LEAVE = Script.load(Tickets.class, "leave", Effect.REPEATABLE);
  private static final Splitter WORDS = Splitter.on(' ').omitEmptyStrings();
  private static final int MOST_IN_A_CALL = 100;
  private static final long RECHECK_INTERVAL = SECONDS.toNanos(1);
  private static final Duration LEAST_RENEWAL_LIMIT = Duration.ofMillis(500);

  private final Backend backend;
  private final Map<LineKind, LineMeters> meters = new ConcurrentHashMap<>();
  private final Map<String, Ticket> open = new ConcurrentHashMap<>();
  private final Alarm alarm;
  private volatile long nextRecheck = System.nanoTime();
  private volatile boolean closed;

  private Tickets(Backend backend) {
    this.backend = backend;
    this.alarm = backend.timers().alarm(this::tend);
    backend.wakeups().listen("line", this);
    // Holders listen too, for a forced release.
    backend.wakeups().expectHints();
    for (LineKind kind : LineKind.values()) {
      backend.sweeper().register(kind.inKeys, this::tidy);
    }
  }

  static Tickets of(Backend backend) {
    return backend.service(Tickets.class, Tickets::new);
  }

  void requireOpen() {
    if (closed) {
      throw closedException();
    }
  }

  LineMeters metersOf(LineKind kind) {
    LineMeters known = meters.get(kind);
    return known != null
        ? known
        : meters.computeIfAbsent(kind, ignored -> new LineMeters(backend.meters(), kind));
  }

  Ticket issue(Key key, Terms terms, boolean handsOverDirectly, LineMeters lineMeters) {
    Ticket ticket =
        new Ticket(backend.newId(), key, terms, handsOverDirectly, backend.timers(), lineMeters);
    open.put(ticket.id, ticket);
    if (closed) {
      open.remove(ticket.id);
      ticket.entered.complete(Ticket.Footprint.NOTHING);
      throw closedException();
    }
    return ticket;
  }

  /** Takes the reply of {@code enter.lua} or {@code renew.lua} for these tickets. */
  void answered(List<Ticket> asked, long sentAt, LineReply reply) {
    for (int i = 0; i < asked.size(); i++) {
      Ticket ticket = asked.get(i);
      LineReply.Position position = reply.positions().get(i);
      ticket.callAnswered(sentAt, position.status(), position.token(), reply.millisUntilMove());
      watch(ticket);
    }
    onHint(reply.hint());
  }

  /** Notes that a ticket stands right behind another. */
  void follow(String aheadId, Ticket ticket) {
    Ticket ahead = open.get(aheadId);
    if (ahead != null && ahead.handsOverDirectly) {
      ahead.precede(ticket);
    }
  }

  @Override
  public void onHint(String hint) {
    if (hint.isEmpty()) {
      return;
    }
    List<Ticket> unsure = new ArrayList<>(0);
    for (String word : WORDS.split(hint)) {
      boolean granted = !word.startsWith("?");
      Ticket ticket = open.get(granted ? word : word.substring(1));
      if (ticket == null) {
        continue;
      }
      // A hand-off is not confirmed by a replica until the waiter has renewed it.
      if (granted && ticket.takeHandOff(!backend.needsConfirmation(ticket.key))) {
        watch(ticket);
      } else {
        unsure.add(ticket);
      }
    }
    if (!unsure.isEmpty()) {
      renew(unsure);
    }
  }

  @Override
  public CompletableFuture<?> recheck() {
    return renew(
        open.values().stream()
            .filter(ticket -> ticket.isActive() && ticket.entered.isDone())
            .toList());
  }

  /** Releases on this thread if it can, and returns when the first try has ended. */
  void leaveAndWait(Ticket ticket) {
    leave(ticket, true);
    if (!ticket.left.isDone()) {
      Futures.awaitEnd(ticket.left, backend.timeLimit());
    }
  }

  /** Ends a request for good. The release follows the first call, so that it cannot overtake it. */
  void leave(Ticket ticket, boolean mayBlock) {
    Ticket heir = ticket.heir();
    if (!ticket.close()) {
      return;
    }
    // Redis can grant nobody else before the heir, whose place is a lease and who has its token. So
    // the heir need not wait for the release to get there.
    if (heir != null
        && !ticket.wasLost()
        && !backend.needsConfirmation(heir.key)
        && heir.takeHandOff(true)) {
      watch(heir);
      // Unless the release names the heir too, Redis may have lost the line, which the heir must
      // learn.
      Futures.whenEnded(
          ticket.left,
          (hint, failure) -> {
            if (heir.isHeld() && (hint == null || !hint.endsWith(" " + heir.id))) {
              renew(List.of(heir));
            }
          });
    }
    Ticket.Footprint footprint = ticket.entered.getNow(null);
    if (footprint != null) {
      release(ticket, footprint, mayBlock, System.nanoTime());
    } else {
      Futures.whenEnded(
          ticket.entered,
          (late, failure) -> release(ticket, requireNonNull(late), false, System.nanoTime()));
    }
  }

  @Override
  public void close() {
    closed = true;
    List<Ticket> all = List.copyOf(open.values());
    all.forEach(ticket -> ticket.abort(closedException()));
    all.forEach(ticket -> leave(ticket, false));
    Futures.awaitEnd(
        CompletableFuture.allOf(
            all.stream().map(ticket -> ticket.left).toArray(CompletableFuture<?>[]::new)),
        backend.timeLimit());
  }

  private void release(
      Ticket ticket, Ticket.Footprint footprint, boolean mayBlock, long firstTriedAt) {
    if (footprint == Ticket.Footprint.NOTHING) {
      open.remove(ticket.id);
      ticket.left.complete("");
      return;
    }
    Call call = LEAVE.call(ticket.key).arg(ticket.id).toleratingEviction();
    if (footprint == Ticket.Footprint.ENTRY_AND_STRAY_COPIES) {
      call.arg(backend.timeLimit().toMillis());
    }
    Futures.whenEnded(
        mayBlock ? backend.runUnlessInterrupted(call) : backend.submit(call),
        (reply, failure) -> {
          open.remove(ticket.id);
          if (reply != null) {
            String hint = LineReply.of(reply).hint();
            onHint(hint);
            ticket.left.complete(hint);
            return;
          }
          if (ticket.left.completeExceptionally(requireNonNull(failure))) {
            LOG.warn("Could not yet release {}: {}", ticket.key, failure.getMessage());
          }
          if (System.nanoTime() - firstTriedAt < ticket.terms.lease().toNanos()) {
            backend
                .timers()
                .after(
                    Duration.ofMillis(250), () -> release(ticket, footprint, false, firstTriedAt));
          }
        });
  }

  private void watch(Ticket ticket) {
    ticket.nextEvent().ifPresent(alarm::ringBy);
    if (ticket.isWaiting()) {
      alarm.ringBy(nextRecheck);
    }
  }

  private void tend() {
    long now = System.nanoTime();
    boolean rechecks = now - nextRecheck >= 0;
    if (rechecks) {
      nextRecheck = now + RECHECK_INTERVAL;
    }
    List<Ticket> due = new ArrayList<>();
    Map<Key, List<Ticket>> waiters = new HashMap<>();
    for (Ticket ticket : open.values()) {
      if (ticket.isOverdue(now)) {
        leave(ticket, false);
      }
      ticket.loseIfOver();
      if (ticket.wantsRenewal(now)) {
        due.add(ticket);
      } else if (rechecks && ticket.isWaiting() && ticket.isIdle()) {
        waiters.computeIfAbsent(ticket.key, key -> new ArrayList<>()).add(ticket);
      }
    }
    // A lost hint concerns the front of a line, so one call for each line covers it.
    waiters
        .values()
        .forEach(
            line ->
                line.stream()
                    .sorted(Comparator.comparingLong(ticket -> ticket.createdAt - now))
                    .limit(MOST_IN_A_CALL)
                    .forEach(due::add));
    renew(due);
    open.values().forEach(this::watch);
  }

  @CanIgnoreReturnValue
  private CompletableFuture<?> renew(List<Ticket> tickets) {
    List<CompletableFuture<?>> calls = new ArrayList<>();
    for (List<Ticket> line :
        tickets.stream().collect(Collectors.groupingBy(ticket -> ticket.key)).values()) {
      Lists.partition(line, MOST_IN_A_CALL).forEach(chunk -> calls.add(renewInOneCall(chunk)));
    }
    return CompletableFuture.allOf(calls.toArray(CompletableFuture<?>[]::new));
  }

  private CompletableFuture<?> renewInOneCall(List<Ticket> chunk) {
    Call call = RENEW.call(chunk.get(0).key);
    chunk.forEach(ticket -> call.arg(ticket.id).arg(ticket.terms.lease().toMillis()));
    chunk.forEach(Ticket::callStarted);
    // A short lease cannot afford to wait long on a connection that has gone silent.
    Duration third =
        Collections.min(Lists.transform(chunk, ticket -> ticket.terms.lease())).dividedBy(3);
    long sentAt = System.nanoTime();
    CompletableFuture<Boolean> handled = new CompletableFuture<>();
    Futures.whenEnded(
        backend.submit(call.within(Collections.max(List.of(third, LEAST_RENEWAL_LIMIT)))),
        (reply, failure) -> {
          if (reply != null) {
            answered(chunk, sentAt, LineReply.of(reply));
          } else {
            failed(chunk, requireNonNull(failure));
          }
          handled.complete(true);
        });
    return handled;
  }

  private void failed(List<Ticket> asked, RuntimeException failure) {
    LOG.debug("Could not renew {}: {}", asked.get(0).key, failure.getMessage());
    for (Ticket ticket : asked) {
      ticket.callFailed(failure, backend.timeLimit());
      watch(ticket);
    }
  }

  /** Does all that a line has left to do. */
  void tidy(Key key) {
    while (LineReply.of(backend.run(LEAVE.call(key).arg("").toleratingEviction())).millisUntilMove()
        == 0) {
      LOG.trace("Tidying {}", key);
    }
  }

  private static IllegalStateException closedException() {
    return new IllegalStateException("This Recipes has been closed.");
  }
}
