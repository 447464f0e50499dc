/** The default codec: Gson, set up so that what it writes reads back the same. */
@NullMarked
package dev.redisrecipes.internal.json;

import org.jspecify.annotations.NullMarked;
