package dev.redisrecipes.social;

import dev.redisrecipes.spi.Key;

/** What a chat listener waits on: a room for its messages, or a user for their list of rooms. */
record Subject(boolean isRoom, String id) {
  static final String USER_PART = "user";

  static Subject room(String id) {
    return new Subject(true, id);
  }

  static Subject user(String id) {
    return new Subject(false, id);
  }

  static Subject of(String word) {
    return new Subject(word.startsWith("r"), word.substring(1));
  }

  /** The subjects of a partition that changed last while somebody listened. */
  static Key activeIn(Key partition) {
    return partition.part("active");
  }

  /** As it stands in a hint. */
  String word() {
    return (isRoom ? "r" : "u") + id;
  }

  /** The hash that records which instances listen. */
  Key hashIn(Spread spread) {
    return spread.key(isRoom ? "room" : USER_PART, id);
  }
}
