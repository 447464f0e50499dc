package dev.redisrecipes.locks;

/** The recipes that keep a line, each under a kind of key of its own. */
enum LineKind {
  LOCK("lock"),
  SEMAPHORE("semaphore"),
  READ_WRITE("rw-lock"),
  RUN_ONCE("run-once"),
  ELECTION("election");

  final String inKeys;

  LineKind(String inKeys) {
    this.inKeys = inKeys;
  }
}
