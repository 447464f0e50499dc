/** The keyspace and its data types. */
@NullMarked
package dev.redisrecipes.embedded.data;

import org.jspecify.annotations.NullMarked;
