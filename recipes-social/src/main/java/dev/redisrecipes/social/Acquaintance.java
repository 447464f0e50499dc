package dev.redisrecipes.social;

/**
 * Somebody whom a user may know.
 *
 * @param followedBy how many of the people whom the user follows follow them
 */
public record Acquaintance(String user, int followedBy) {}
