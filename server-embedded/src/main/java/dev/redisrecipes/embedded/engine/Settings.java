package dev.redisrecipes.embedded.engine;

/** How a server was set up. An empty password lets everyone in. */
public record Settings(
    String host, int port, String password, boolean cluster, boolean refusesEmptiedKeys) {
  public Settings onPort(int bound) {
    return new Settings(host, bound, password, cluster, refusesEmptiedKeys);
  }

  public String mode() {
    return cluster ? "cluster" : "standalone";
  }

  @Override
  public String toString() {
    return host + ":" + port;
  }
}
