package dev.redisrecipes.internal;

import dev.redisrecipes.Durability;
import dev.redisrecipes.spi.Meters;
import java.time.Duration;

/** What the user chose. The namespace is escaped for use in keys. */
public record Settings(
    String namespace,
    Durability durability,
    Duration timeLimit,
    boolean readsFromReplicas,
    boolean allowsEviction,
    Meters meters) {}
