/** Fair, fenced locks, and the coordination that is built on their waiting line. */
@NullMarked
package dev.redisrecipes.locks;

import org.jspecify.annotations.NullMarked;
