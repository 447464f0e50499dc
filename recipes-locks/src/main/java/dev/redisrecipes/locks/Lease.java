package dev.redisrecipes.locks;

import static java.util.Objects.requireNonNull;

/**
 * The right to something shared, which renews itself until it is closed. Any thread may use it.
 *
 * <p>A lease is lost when its renewals do not get through in time, when its longest hold is up,
 * when an operator forces its release, or when its {@code Recipes} closes. {@link #isHeld} turns
 * false before anyone else can be granted the same right. But a process can pause just after it has
 * looked, so what must never have two writers should check the {@link #token}.
 */
public final class Lease implements AutoCloseable {
  private final Tickets tickets;
  private final Ticket ticket;

  Lease(Tickets tickets, Ticket ticket) {
    this.tickets = tickets;
    this.ticket = ticket;
  }

  /**
   * A fencing token: greater than that of every earlier grant of this name, also after a failover.
   * Once a name has been free, this holds unless the server's clock is set back by more than that
   * time.
   */
  public long token() {
    return ticket.token();
  }

  /** Whether the lease is surely still held. It does no I/O, and once false it stays false. */
  public boolean isHeld() {
    return ticket.isHeld();
  }

  /**
   * Runs the callback once, on a background thread, if the lease is or has been lost. Closing is no
   * loss.
   */
  public void onLost(Runnable callback) {
    ticket.onLost(requireNonNull(callback, "callback"));
  }

  /**
   * Gives the right back, to the next in line if there is one. It may be called again, and never
   * frees another's grant. It does not throw: if Redis cannot be reached, the release goes on in
   * the background, and the lease runs out by itself.
   */
  @Override
  public void close() {
    tickets.leaveAndWait(ticket);
  }

  /** Starts the release, so that several can be under way at once. */
  void beginClosing() {
    tickets.leave(ticket, false);
  }

  boolean wasLost() {
    return ticket.wasLost();
  }

  @Override
  public String toString() {
    return "The lease on " + ticket.key + " with token " + token();
  }
}
