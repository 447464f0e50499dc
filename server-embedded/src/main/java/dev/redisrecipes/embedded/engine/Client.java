package dev.redisrecipes.embedded.engine;

import java.util.HashMap;
import java.util.Map;

/** The state of one connection that commands read and change. */
public abstract class Client {
  public final long id;
  public final String address;
  public final Map<String, String> attributes = new HashMap<>();
  public int database;
  public boolean resp3;
  public boolean authenticated;

  protected Client(long id, String address) {
    this.id = id;
    this.address = address;
  }

  /** Queues a reply or a pushed message. */
  public abstract void send(Object reply);

  /** Stops reading, and closes once what is queued has been sent. */
  public abstract void hangUp();
}
