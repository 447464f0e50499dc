package dev.redisrecipes.locks;

import java.time.Instant;

/**
 * A holder or a waiter, as an operator sees it. Times are the server's.
 *
 * @param permits how many it holds or wants; 1 for a lock
 * @param token its fencing token, which a waiter already has
 * @param since when it was granted, or began to wait
 * @param expiresAt when it runs out, unless it is renewed
 * @param revoked whether a forced release has stopped its renewals
 */
public record Participant(
    String host,
    long processId,
    int permits,
    long token,
    Instant since,
    Instant expiresAt,
    boolean revoked) {}
