package dev.redisrecipes.embedded.engine;

/** How a server was set up. An empty password lets everyone in. */
public record Settings(
    String host, int port, String password, boolean cluster, boolean refusesEmptiedKeys) {
  @Override
  public String toString() {
    return host + ":" + port;
  }
}
