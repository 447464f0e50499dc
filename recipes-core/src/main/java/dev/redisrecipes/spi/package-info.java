/** What any recipe, a user's own too, is written with. Start at {@link Backend}. */
@NullMarked
package dev.redisrecipes.spi;

import org.jspecify.annotations.NullMarked;
