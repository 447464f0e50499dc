/**
 * RESP2 and RESP3 on the wire. Here and in the rest of the server a {@code String} holds one byte
 * in each char, which makes it binary-safe, hashable and ordered as Redis orders bytes.
 */
@NullMarked
package dev.redisrecipes.embedded.protocol;

import org.jspecify.annotations.NullMarked;
