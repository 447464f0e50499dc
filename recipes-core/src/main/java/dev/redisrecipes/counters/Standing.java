package dev.redisrecipes.counters;

/** A member's place on a {@link Leaderboard}. The best has rank 1, and no two share a rank. */
public record Standing(long rank, String member, long score) {}
