/**
 * A Redis-protocol server that runs inside the JVM: start at {@link EmbeddedRedis}. Of its
 * sub-packages only {@code junit} is for users.
 */
@NullMarked
package dev.redisrecipes.embedded;

import org.jspecify.annotations.NullMarked;
