/** A program to copy for each recipe. Each takes a Redis URI as its argument. */
@NullMarked
package dev.redisrecipes.examples;

import org.jspecify.annotations.NullMarked;
