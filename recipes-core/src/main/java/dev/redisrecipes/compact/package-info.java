/**
 * Collections that take a fraction of the memory of Redis's plain types, and spread over a cluster.
 */
@NullMarked
package dev.redisrecipes.compact;

import org.jspecify.annotations.NullMarked;
