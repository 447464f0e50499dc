/** Batching, routing, retries and the subscriber. Nothing here is API. */
@NullMarked
package dev.redisrecipes.internal;

import org.jspecify.annotations.NullMarked;
