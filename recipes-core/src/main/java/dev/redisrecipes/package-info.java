/**
 * The connection that every recipe takes, {@link Recipes}, and the types that all of them share.
 */
@NullMarked
package dev.redisrecipes;

import org.jspecify.annotations.NullMarked;
