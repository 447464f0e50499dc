package dev.redisrecipes.embedded.engine;

/** A key with the number of its database. */
public record DatabaseKey(int database, String key) {}
