package dev.redisrecipes.queues;

/** A listener's place on a {@link Topic}, until it or its {@code Recipes} is closed. */
public final class Subscription implements AutoCloseable {
  private final Consumers consumers;
  private final Inbox<?> inbox;
  private final Runnable unsubscribe;

  Subscription(Consumers consumers, Inbox<?> inbox, Runnable unsubscribe) {
    this.consumers = consumers;
    this.inbox = inbox;
    this.unsubscribe = unsubscribe;
    consumers.add(inbox, inbox::close);
  }

  /**
   * Drops the messages that wait. It does not wait for a call of the listener that is under way.
   */
  @Override
  public void close() {
    inbox.close();
    unsubscribe.run();
    consumers.remove(inbox);
  }
}
